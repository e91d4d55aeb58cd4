import argparse
from pathlib import Path

from tests.reference.search import Graph
from tests.reference.spec import load


def print_path(graph, path):
    model, before = graph.model, None
    for count, (step, number) in enumerate(path):
        state = graph.states[number]
        changes = [
            f"{slot.owner}.{slot.name}={slot.json(state[place])}"
            for place, slot in enumerate(model.slots)
            if before is None or before[place] != state[place]
        ]
        print(f"    {count}. {label(model, step) if step else 'start'}: {', '.join(changes)}")
        before = state


def label(model, step):
    return "{kind} {machine}.{name}{args}".format(**model.step_json(step))


def print_verdict(graph, name):
    verdict = graph.judge(name)
    print(f"{name}{list(verdict.args) or ''}: {verdict.verdict}", f"({verdict.length})" if verdict.path else "")
    if verdict.verdict != "violated" or not verdict.path:
        return
    print_path(graph, verdict.path)
    if name == "no_errors":
        step, failure = graph.failures[verdict.path[-1][1]][0]
        frames = [frame for frame in failure.frames if Path(frame[0]).parent != Path(__file__).parent]
        print(f"    then {label(graph.model, step)} fails: {failure.message}, at {frames}")
    if loop := verdict.component:
        steps = {label(graph.model, step) for state in loop for step, to in graph.edges[state] if to in loop}
        print(f"    then a fair loop among {len(loop)} states, by {sorted(steps)}" if steps else "    then it stays")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.reference", description="Check a spec in CPython.")
    parser.add_argument("spec")
    parser.add_argument("--fix", action="append", default=[])
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    options = parser.parse_args()
    model, names = load(options.spec, options.fix, dict(setting.split("=") for setting in options.set))
    graph = Graph(model)
    print(len(graph.states), "states", f"bounded by {sorted(graph.full_channels)}" if graph.bounded else "")
    for name in names:
        print_verdict(graph, name)
    fired = {(step.machine, step.name) for step in graph.fired}
    print("never fire:", [f"{machine}.{name}" for machine, name in model.methods if (machine, name) not in fired])


main()
