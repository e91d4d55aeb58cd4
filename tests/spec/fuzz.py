"""Feeds the spec reader mutated and generated files: `python -m tests.spec.fuzz SECONDS [SEED]`.

Anything but runs or a `BadInput` with a place is a fault.
"""

import itertools
import random
import shutil
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

from checker.source import BadInput
from checker.spec import load_spec, runs_of
from tests.commands import ROOT

CASES = ROOT / "tests" / "conformance" / "cases"
KEYS = ["model", "description", "params", "matrix", "where", "code", "check", "expect", "fixes", "retry", "<<", "a"]
WORDS = [
    *("door.py", "dormancy", "true", "off", "1", "-0", "0x10", "1_0", "9" * 5000, "²", "~", "''", "holds", "문", "*a"),
    *("RETRY == 1", "10**10**10", "X = param(1)", "../x.py", "/", ".", "x" * 300 + ".py", r'"\0.py"', r'"\ud800"'),
    *(r'"\UFFFFFFFF"', r'"\U00110000"', r'"a\rb"', r'"X=1\n\x85Y=("', "|\n      X = 1", ">-\n      a\n      b"),
]
PIECES = [
    *"[]{}:,-?&*!|>'\"%@`#\t\n\r \\\0\x1b\x85\xa0\u2028\ufeff문",
    *("&a ", "*a", "<<: ", "<<: *a", "!!set ", "!!binary ", "!<x> ", "!%ff ", "!e!x ", "|9", "|+", ": ", "- ", "? "),
    *("\n---\n", "\n...\n", "%YAML 1.1\n---\n", "%YAML 1.9\n---\n", "%YAML 2.0\n", "%TAG ! x\n---\n", "\n  "),
    *KEYS,
    *WORDS,
]


def generated(rng, depth=0):
    kind = rng.random()
    if depth and (kind < 0.5 or depth > 3):
        return rng.choice(["", "", "", "&a "]) + rng.choice(WORDS)
    if depth and kind < 0.65:
        return f"[{', '.join(rng.choices(WORDS, k=rng.randrange(4)))}]"
    keys = rng.sample(KEYS[1:], rng.randrange(4))
    entries = "".join(f"\n{'  ' * depth}{key}: {generated(rng, depth + 1)}" for key in keys)
    return entries if depth else f"model: {rng.choice(['door.py'] * 30 + WORDS)}{entries}"


def mutated(rng, text):
    for _ in range(rng.choice([1, 1, 2, 4])):
        start = rng.choice([0, len(text), *rng.choices(range(len(text) + 1), k=10)])
        end = start + rng.choice([0, 0, 1, 3, 20])
        other = rng.randrange(len(text) + 1)
        text = text[:start] + rng.choice(["", text[other : other + 30], *rng.choices(PIECES, k=4)]) + text[end:]
    return text


def inputs(seed):
    rng = random.Random(seed)
    paths = sorted([*CASES.glob("*.yml"), *(ROOT / "specs").glob("*.yml")])
    samples = [path.read_text(encoding="utf-8") for path in paths]
    while True:
        text = generated(rng) if rng.random() < 0.6 else mutated(rng, rng.choice(samples))
        data = bytearray((mutated(rng, text) if rng.random() < 0.3 else text).encode())
        if data and rng.random() < 0.02:
            data[rng.randrange(len(data))] = rng.randrange(256)
        yield bytes(data)


def read(folder, data):
    """`accepted` or `refused`."""
    path = folder / "fuzzed.yml"
    path.write_bytes(data)
    try:
        spec = load_spec(path)
        for fixes in ([], *([fix.name] for fix in spec.fixes[:2])):
            runs_of(spec, fixes)
    except BadInput as error:
        assert error.position, str(error)
        str(error).encode()
        return "refused"
    return "accepted"


def main(seconds, seed=0):
    counts, slowest = Counter(), 0
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(CASES, folder, dirs_exist_ok=True)
        deadline = time.monotonic() + seconds
        for data in itertools.takewhile(lambda _: time.monotonic() < deadline, inputs(seed)):
            started = time.process_time()
            try:
                counts[read(Path(folder), data)] += 1
            except Exception as error:
                frame = traceback.extract_tb(error.__traceback__)[-1]
                kind = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
                if kind not in counts:
                    print(kind, repr(error)[:200], data[:400], flush=True)
                counts[kind] += 1
            slowest = max(slowest, time.process_time() - started)
    print(f"{counts.total():,} inputs: {dict(counts)}; the slowest took {slowest:.2f} s")
    return int(bool(counts.keys() - {"accepted", "refused"}))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
