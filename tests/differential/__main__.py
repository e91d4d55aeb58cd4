"""A long campaign: `python -m tests.differential protocols --count 20000`."""

import argparse
import collections
import dataclasses
import itertools
import time

from tests.differential.campaigns import CAMPAIGNS
from tests.differential.shrink import shrink
from tests.reference.values import BadInput


def fault_in(compare, case, seed):
    """The kind of the mismatch or crash, with the exception. None and the labels when there is neither."""
    try:
        return None, compare(case, seed)
    except (Exception, BadInput) as error:
        return getattr(error, "kind", f"{type(error).__name__}: {str(error)[:30]}"), error


def shrunk(compare, case, seed, kind):
    source = shrink(case.source, lambda s: fault_in(compare, dataclasses.replace(case, source=s), seed)[0] == kind)
    return f"{source}\n{fault_in(compare, dataclasses.replace(case, source=source), seed)[1]}"


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.differential", description="Compare with the reference.")
    parser.add_argument("campaign", choices=CAMPAIGNS)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000, help="how many models to compare")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="stop after this long")
    parser.add_argument("--shrink", action="store_true", help="print a small model for each kind of mismatch")
    options = parser.parse_args()
    make, compare = CAMPAIGNS[options.campaign]
    labels, faults, deadline = collections.Counter(), collections.Counter(), time.monotonic() + options.seconds
    for seed in itertools.count(options.first):
        kind, detail = fault_in(compare, make(seed), seed)
        if kind is None:
            labels.update(detail)
        else:
            faults[kind] += 1
            print(f"seed {seed}: {detail}", flush=True)
            if options.shrink and faults[kind] == 1:
                print(shrunk(compare, make(seed), seed, kind), flush=True)
        if labels["compared"] + faults.total() >= options.count or time.monotonic() > deadline:
            break
    print(f"seeds {options.first} to {seed}: {faults.total()} mismatches")
    for label, count in [*sorted(labels.items()), *faults.most_common()]:
        print(f"{count:7} {label}")
    return bool(faults)


raise SystemExit(main())
