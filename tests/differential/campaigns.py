"""What is compared for one seed. Each function returns labels, which say what the model exercised."""

from tests.differential import compare, programs, protocols
from tests.differential.cases import Case
from tests.differential.snippets import folded, model_of
from tests.prune import loose_models
from tests.reference.search import TooBig

REDUCTIONS = ("dead_steps", "dead_branches", "narrowed_steps", "invariants", "independent_steps")


def protocol_case(seed):
    # Loosely coupled machines are where the reduction of orderings has most to get wrong.
    return Case(loose_models.generate(seed) if seed % 5 == 4 else protocols.generate(seed))


def loose_case(seed):
    return Case(loose_models.generate(seed))


def program_case(seed):
    wild = seed % 3 == 0
    snippet = programs.generate(seed, wild)
    source = model_of(folded(snippet, seed) if seed % 5 == 0 else snippet, 10, seed)
    return Case(source, may_refuse=wild, may_pass_limits=True)


def compare_protocol(case, seed):
    try:
        graph = compare.reference_graph(case)
    except TooBig:
        return ["too big"]
    if graph is None:
        return ["bad input"]
    deadlock = seed % 3 == 0
    plain, pruned = compare.compare_pruning(case, graph, deadlock)
    if seed % 4 == 0:
        compare.compare_verdicts(case, graph, deadlock, prune=seed % 8 == 0, exhaustive=False)
    labels = ["compared", *{f"{outcome['kind']} {outcome['verdict']}" for outcome in plain["properties"].values()}]
    labels += [key for key in REDUCTIONS if pruned["pruning"][key]]
    labels += ["pruning stores fewer states"] * (pruned["states"] < plain["states"])
    return (
        labels + ["bounded"] * plain["bounded"] + ["pruning lifts the bound"] * (plain["bounded"] > pruned["bounded"])
    )


def compare_code(case, *comparisons):
    try:
        graph = compare.reference_graph(case)
    except TooBig:
        return ["too big"]
    if graph is None:
        return ["bad input"]
    if (program := compare.lower(case)) is None:
        return ["refused"]
    for comparison in comparisons:
        comparison(program, graph)
    return ["compared"]


def compare_interpreted(case, seed=0):
    return compare_code(case, compare.compare_steps)


def compare_compiled(case, seed=0):
    return compare_code(case, compare.compare_steps, compare.compare_native)


CAMPAIGNS = {
    "protocols": (protocol_case, compare_protocol),
    "compiled-protocols": (protocol_case, compare_compiled),
    "loose-protocols": (loose_case, compare_protocol),
    "programs": (program_case, compare_interpreted),
    "compiled-programs": (program_case, compare_compiled),
}
