"""What pruning costs and what it gains: `python -m benchmarks.pruning [--rounds N] [--only costs|gains] [WORD]...`."""

from __future__ import annotations

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.measure import CHECKER, ROOT, Measurement, in_turns, measure

CASES = ROOT / "tests" / "conformance" / "cases"
NEEDLE = """\
from typing import Annotated

from checker.lang import Machine, action, require

Digit = Annotated[int, range(100)]


class Dial(Machine):
    turns: Annotated[int, range(2000)] = 0

    @action
    def turn(self, a: Digit, b: Digit, c: Digit) -> None:
        require(a < 10 and b == 2 * a and c == a + b)
        self.turns = (self.turns + c + 1) % 2000


dial = Dial()
"""


def processor_time(command: Sequence[str]) -> Measurement:
    """Unlike the time on the clock, this hardly depends on what else the machine is doing."""
    before = os.times()
    run = measure(command, statuses=(0, 1, 3))
    after = os.times()
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return replace(run, seconds=used)


def both_ways(spec: Path, flags: Sequence[str], out: Path, rounds: int) -> tuple[Measurement, Measurement]:
    """The pruned and the unpruned run, as whole processes."""
    command = [*CHECKER, "verify", str(spec), "--json", "--workers", "1", "--out", str(out), *flags]
    jobs = {flag: partial(processor_time, command + flag.split()) for flag in ("", "--no-prune")}
    pruned, plain = in_turns(jobs, rounds).values()
    return pruned, plain


def states(run: Measurement) -> int:
    return sum(each["states"] for each in json.loads(run.output)["runs"])


def costs(words: Sequence[str], out: Path, rounds: int) -> bool:
    """Whether every spec stays within a quarter more time, or within the cost of importing z3."""
    imports = {code: partial(processor_time, [sys.executable, "-c", code]) for code in ("import z3", "pass")}
    with_z3, bare = in_turns(imports, 2 * rounds).values()
    z3_seconds = with_z3.seconds - bare.seconds
    print(f"importing z3: {z3_seconds:.3f} s\n{'spec':48} pruned  --no-prune  extra  allowed")
    all_met = True
    for spec in [*sorted((ROOT / "specs").rglob("*.yml")), *sorted(CASES.glob("*.yml"))]:
        name = spec.relative_to(ROOT).as_posix()
        if not words or any(word in name for word in words):
            pruned, plain = both_ways(spec, [], out, rounds)
            extra, allowed = pruned.seconds - plain.seconds, max(plain.seconds / 4, z3_seconds)
            all_met &= extra <= allowed
            verdict = "met" if extra <= allowed else "MISSED"
            print(f"{name:48} {pruned.seconds:6.2f} {plain.seconds:11.2f} {extra:+6.2f} {allowed:8.2f}  {verdict}")
    return all_met


def gains(out: Path, rounds: int) -> None:
    (out / "needle.py").write_text(NEEDLE, encoding="utf-8")
    (out / "needle.yml").write_text("model: needle.py\n", encoding="utf-8")
    for name, spec, flags in [
        ("ring_election, n=12", CASES / "ring_election.yml", ["--set", "n=12"]),
        ("ring_election, n=30", CASES / "ring_election.yml", ["--set", "n=30", "--max-states", "2000000"]),
        ("ten of a million arguments", out / "needle.yml", []),
    ]:
        pruned, plain = both_ways(spec, flags, out / "out", rounds)
        print(
            f"{name}: {states(pruned):,} states in {pruned.seconds:.2f} s; {states(plain):,} in {plain.seconds:.2f} s"
        )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pruning")
    parser.add_argument("words", nargs="*", help="time only the specs whose paths have one of these")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", choices=["costs", "gains"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.only != "costs":
            gains(Path(folder), options.rounds)
        return int(options.only != "gains" and not costs(options.words, Path(folder), options.rounds))


if __name__ == "__main__":
    sys.exit(main())
