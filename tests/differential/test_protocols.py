"""The search, the fairness analysis and the pruning give the reference's answers."""

import collections

from tests.differential.campaigns import compare_protocol, protocol_case
from tests.reference.loader import LIVENESS


def test_generated_models():
    seen = collections.Counter(label for seed in range(70) for label in compare_protocol(protocol_case(seed), seed))
    kinds = ["always", "reachable", "no_errors", "no_deadlock", *LIVENESS]
    wanted = {f"{kind} {verdict}" for kind in kinds for verdict in ("holds", "violated")}
    wanted |= {"bounded", "leads_to unknown", "reachable unknown", "dead_steps", "independent_steps"}
    assert not wanted - seen.keys(), "the generator no longer exercises these"
