"""`checker graph`"""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

import click

from checker.cli import options
from checker.report.console import paint, show
from checker.report.drawing import DrawingError, Format, draw
from checker.run import Options, Run
from checker.source import BadInput, Setting

_INCOMPLETE = 3


@click.command("graph")
@click.argument("spec", type=options.PATH)
@click.option(
    "--fields",
    multiple=True,
    metavar="MACHINE.FIELD,...",
    help="Draw the state machine that these fields go through. By default, the whole state graph.",
)
@click.option(
    "--format",
    type=click.Choice(["dot", "svg", "png"], case_sensitive=False),
    default="svg",
    show_default=True,
    help="The kind of file.",
)
@click.option(
    "--max-nodes",
    type=click.IntRange(min=1),
    default=300,
    show_default=True,
    metavar="N",
    help="Refuse to draw a larger graph.",
)
@options.fix_option()
@options.set_option
@options.out_option
@options.search_options
def command(
    spec: Path,
    fields: tuple[str, ...],
    format: Format,
    max_nodes: int,
    fixes: tuple[str, ...],
    settings: tuple[Setting, ...],
    out: Path,
    **search: Any,
) -> int:
    """Draw the states that a spec's model goes through, for each configuration.

    Exit status 3 means that a limit stopped the search.
    """
    from checker.budget import Stopped
    from checker.spec import load_spec, runs_of

    names = [name for text in fields for name in text.replace(",", " ").split()]
    status = 0
    for run in runs_of(load_spec(spec), fixes, settings):
        try:
            complete = _draw(run, names, max_nodes, Options(**search), out, format)
        except Stopped as stop:
            flag = stop.reason.replace("_", "-")
            show([paint(f"No graph of {run.spec}: the run reached its limit (--{flag}).")], err=True)
            complete = False
        status = status if complete else _INCOMPLETE
    return status


def _draw(run: Run, names: list[str], max_nodes: int, limits: Options, out: Path, format: Format) -> bool:
    """Whether the picture is of a complete search."""
    from checker.budget import Budget
    from checker.explain.projection import Projection
    from checker.pipeline import compile_run
    from checker.report.folder import write_whole
    from checker.report.paths import run_folder
    from checker.report.progress import ProgressDisplay
    from checker.report.state_machine import state_machine_dot
    from checker.report.wording import count, settings_text

    budget = Budget(limits.timeout, limits.max_memory)
    with budget.interrupting():
        program = compile_run(run)
    projection = Projection(program, names, max_nodes)
    with ProgressDisplay() as display:
        space = projection.search(budget, limits, partial(display.update, run.spec))
    varied = {name: value for name, value in program.params.items() if name in run.varied}
    notes = [*run.fixes, settings_text(varied), count(space.count, "state")]
    notes += ["search not complete"] * (not space.complete) + ["within bounds"] * bool(space.full_channels())
    graph = projection.graph(space, f"{Path(run.spec).name} ({', '.join(filter(None, notes))})")
    path = run_folder(out, run.spec, run.fixes, varied) / f"state-{'machine' if names else 'graph'}.{format}"
    try:
        write_whole(path, budget.run_or_abandon(partial(draw, state_machine_dot(graph), format)))
    except DrawingError as error:
        raise BadInput(str(error), hint="--format dot needs no drawing") from None
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror or error}", hint="choose another --out") from None
    size = f"{count(len(graph.nodes), 'node')}, {count(len(graph.edges), 'arrow')}"
    show([paint(f"{graph.title}: {size}"), paint(f"Graph: {path}")])
    return space.complete
