"""Feeds `checker render` damaged and invented results. For a long run: python -m tests.report.fuzz SECONDS"""

import dataclasses
import json
import random
import shutil
import sys
import tempfile
import time
import types
import typing
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from checker.result.verdicts import Result
from tests.commands import checker
from tests.report.samples import HOSTILE

# What released versions wrote. Never write these again: they must go on loading as they are.
SAVED_FOLDER = Path(__file__).parent / "saved"
SAVED = sorted(SAVED_FOLDER.glob("*.json"))
WORDS = [
    "a",
    "b",
    "A",
    "",
    " ",
    "..",
    "../..",
    "\0",
    "\ud800",
    "a\nb",
    "`",
    "\\",
    "\u0301",
    "문 " * 90,
    "x" * 999,
    HOSTILE,
]
NUMBERS = [0, 0, 1, 1, 2, 3, -1, 99, 2**63]
ODD = [None, True, 0.5, 1e400, 2**70, [], {}, [[]], [None], {"name": "a", "args": []}, [{"name": "a", "args": [1]}, 2]]


def invent(annotation, dice):
    """A value that fits an annotation, and need make no sense."""
    origin, args = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType):
        return None if dice.random() < 0.35 else invent(args[0], dice)
    if origin is list:
        return [invent(args[0], dice) for _ in range(dice.choice([0, 1, 1, 2]))]
    if origin is dict:
        return {dice.choice(WORDS): invent(args[1], dice) for _ in range(dice.choice([0, 1, 2]))}
    if dataclasses.is_dataclass(annotation):
        return coherent({name: invent(hint, dice) for name, hint in typing.get_type_hints(annotation).items()}, dice)
    choices = {str: WORDS, int: NUMBERS, float: NUMBERS, bool: [False, True], typing.Any: ODD + WORDS + NUMBERS}
    return dice.choice(args if origin is typing.Literal else choices[annotation])


def coherent(record, dice):
    """Mends what the reader would refuse, so that most inventions get as far as the drawing."""
    if record.get("loop_start") is not None:
        record["loop_start"] = dice.randint(0, len(record["steps"]))
    if record.get("trace") and record.get("explanation"):
        trace, explanation = record["trace"], record["explanation"]
        length = min(len(trace["steps"]), len(explanation["steps"]))
        del trace["steps"][length:], explanation["steps"][length:]
        coherent(trace, dice)
    if record.get("rows"):
        record["rows"][0]["fixes"] = []
    for row in record["review"]["rows"] if record.get("review") else ():
        row["runs"] = [0]
        for cell in row["cells"].values():
            cell["run"] = 0
    return record


def slots(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        if key != "sources":
            yield from slots(value[key])


def mutate(document, dice):
    places = list(slots(document))
    for holder, key in dice.sample(places, dice.choice([1, 1, 2, 5])):
        if key not in (holder if isinstance(holder, dict) else range(len(holder))):
            continue
        donor, donated = dice.choice(places)
        alike = {str: WORDS, int: NUMBERS, bool: [False, True], list: [[]], dict: [{}]}.get(type(holder[key]), ODD)
        roll = dice.random()
        if roll < 0.15:
            del holder[key]
        elif roll < 0.25 and isinstance(donor, dict):
            holder[key] = json.loads(json.dumps(donor.get(donated)))
        else:
            holder[key] = dice.choice(ODD if roll < 0.35 else alike)
    return document


def damaged(seed):
    dice = random.Random(seed)
    data = dice.choice(SAVED).read_bytes()
    roll = dice.random()
    if roll < 0.1:
        cut = dice.randrange(len(data))
        return data[:cut] + dice.randbytes(dice.randrange(3)) + data[cut + dice.choice([0, 1, 9, len(data)]) :]
    document = {"format": 1, **invent(Result, dice)} if roll < 0.5 else mutate(json.loads(data), dice)
    return json.dumps(document).encode()


def render(seed, folder):
    """Whether the input was drawn. Fails on anything but that or a clear refusal."""
    saved, out = folder / "saved.json", folder / "deep" / "out"
    saved.write_bytes(damaged(seed))
    done = checker("render", saved, "--out", out, "--junit", out / "junit.xml", *["--verbose"] * (seed % 2))
    assert done.status == 0 or (done.status == 2 and "error: " in done.err and not done.out), done.err
    assert "\x1b" not in done.out + done.err
    assert all(path == saved or out in path.parents for path in folder.rglob("*") if path.is_file())
    for path in [*out.rglob("*.svg"), *out.glob("*.xml")]:
        ElementTree.parse(path)
    shutil.rmtree(out, ignore_errors=True)
    return done.status == 0


def main(seconds, seed=0):
    outcomes, slowest, end = Counter(), 0.0, time.monotonic() + seconds
    with tempfile.TemporaryDirectory() as folder:
        while (start := time.monotonic()) < end:
            try:
                outcomes["drawn" if render(seed, Path(folder)) else "refused"] += 1
            except (AssertionError, ElementTree.ParseError) as fault:
                outcomes["faults"] += 1
                print(f"seed {seed}: {fault!a}")
                shutil.rmtree(Path(folder, "deep"), ignore_errors=True)
            slowest, seed = max(slowest, time.monotonic() - start), seed + 1
    print(f"{outcomes.total()} inputs, {dict(outcomes)}, the slowest {slowest:.1f} s")
    return outcomes["faults"]


if __name__ == "__main__":
    sys.exit(bool(main(*map(int, sys.argv[1:]))))
