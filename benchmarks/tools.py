"""Each tool's whole job on one model: generate, compile and search, with the flags that suit it best."""

from __future__ import annotations

import json
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.measure import CHECKER, ROOT, Measurement, measure

_PEERS = ROOT / "benchmarks" / "peers"
CASES = ROOT / "tests" / "conformance" / "cases"
_SAFETY = ("-DSAFETY", "-DNOFAIR", "-DNOCOMP")


def spin(model: str, n: int, table_bits: int, depth: int, *, liveness: bool = False) -> Measurement:
    generate = ["spin", f"-DN={n}", *(["-DLIVE"] if liveness else []), "-a", _PEERS / f"{model}.pml"]
    flags = ("-DNFAIR=3",) if liveness else _SAFETY
    build = ["gcc", "-O2", "-DNOREDUCE", "-DNOBOUNDCHECK", "-DMEMLIM=16000", *flags, "-w", "-o", "pan", "pan.c"]
    search = ["./pan", "-n", *(["-a", "-f"] if liveness else []), f"-w{table_bits}", f"-m{depth}"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        built = measure(generate, folder).then(measure(build, folder))
        whole = built.then(measure(search, folder, environment={"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}))
    if "errors: 0" not in whole.output or "too small" in whole.output:
        raise SystemExit(f"SPIN did not prove {model}:\n{whole.output}")
    return whole


def rumur(model: str, n: int, capacity: int) -> Measurement:
    options = ["--symmetry-reduction", "off", "--deadlock-detection", "off", "--pack-state", "off", "--colour", "off"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source = (_PEERS / f"{model}.m").read_text()
        (folder / "m.m").write_text(re.sub(r"(?m)^const N: .*", f"const N: {n};", source))
        generate = ["rumur", "--threads", "2", *options, "--set-capacity", str(capacity), "-o", "m.c", "m.m"]
        build = ["gcc", "-std=c11", "-O3", "-march=native", "-mcx16", "-o", "m", "m.c", "-lpthread"]
        return measure(generate, folder).then(measure(build, folder)).then(measure(["./m"], folder))


def checker(spec: Path, flags: Sequence[str], status: int = 0) -> Measurement:
    with tempfile.TemporaryDirectory() as out:
        return measure([*CHECKER, "verify", spec, "--json", "--out", out, *flags], statuses=[status])


def unpruned(model: str, n: int, subject: str, *flags: str) -> Measurement:
    return checker(CASES / f"{model}.yml", ["--no-prune", "--set", f"n={n}", "--property", subject, *flags])


def states(run: Measurement) -> int:
    """As whichever tool made the output counts them."""
    if counted := re.search(r"(\d+) states, (?:stored|\d+ rules fired in)", run.output):
        return int(counted[1])
    return int(json.loads(run.output)["runs"][0]["states"])


def search_seconds(run: Measurement) -> float:
    """The checker's own time for the run: no start-up, imports or reports."""
    return float(json.loads(run.output)["runs"][0]["seconds"])
