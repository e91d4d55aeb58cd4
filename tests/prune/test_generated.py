"""For a long campaign: `python -m tests.prune.test_generated FIRST_SEED COUNT`."""

import collections
import sys

from checker import frontend
from checker.prune.pruner import prune
from checker.source import Source
from tests.prune import loose_models
from tests.prune.audit import TooBig, audit, graph_of

REDUCTIONS = ["dead_steps", "dead_branches", "narrowed_steps", "invariants", "independent_steps"]


def audited(seeds, most_states):
    """How many models each reduction fired on."""
    fired = collections.Counter()
    for seed in seeds:
        program = frontend.lower(Source(f"seed{seed}.py", loose_models.generate(seed)), (), ())
        try:
            graph = graph_of(program, most_states)
        except TooBig:
            continue
        pruned = prune(program)
        try:
            audit(program, pruned, graph)
        except AssertionError as error:
            error.add_note(f"seed {seed}")
            raise
        fired.update(["audited", *(name for name in REDUCTIONS if getattr(pruned.report, name))])
    return fired


def test_every_claim_about_generated_models_is_true():
    fired = audited(range(30), 100)
    assert all(fired[name] for name in ["dead_steps", "dead_branches", "invariants", "independent_steps"])


def test_pruning_repeats():
    programs = [frontend.lower(Source("model.py", loose_models.generate(seed // 2)), (), ()) for seed in range(12)]
    reports = [prune(program).report for program in programs]
    assert reports[0::2] == reports[1::2]


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    print(audited(range(first, first + count), 400))
