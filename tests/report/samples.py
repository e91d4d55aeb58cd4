"""Results made without the engine, for the shapes that no bundled spec gives."""

from checker.result.trace import Trace, TraceStep
from checker.result.verdicts import PropertyResult, Result, RunResult

HOSTILE = "<script>alert(\"x\")</script> ]]> '\\N\\' &lt; 문열림 \x1b[2J {a|b} #35; %% --"


def run(spec="door.yml", properties=None, **fields):
    defaults = dict(fixes=[], params={"RETRY": False}, states=4, complete=True, bounded=False, seconds=0.4, warnings=[])  # noqa: C408
    properties = {"door_opens": violated()} if properties is None else properties
    return RunResult(spec=spec, properties=properties, **defaults | fields)


def result(*arguments, **fields):
    return Result([run(*arguments, **fields)])


def holds(kind="always"):
    return PropertyResult("holds", kind)


def violated(trace=None, **fields):
    return PropertyResult("violated", "leads_to", trace=trace or lost_request(), **fields)


def lost_request(server="server", client="client", message="server_open_door", field="asked"):
    def state(asked, inbox):
        return {server: {"is_open": False, "inbox": inbox}, client: {field: asked}}

    steps = [
        TraceStep("action", client, "press_use", [], state(1, [{"name": message, "args": []}])),
        TraceStep("lose", server, message, [], state(1, [])),
    ]
    return Trace(state(0, []), steps, loop_start=2)


def relay(length, machines=("server", "client", "replay"), fields=1, loop_start=None):
    """Machines pass a counter round a ring."""

    def state(number):
        view = {name: {f"count_{index}": number for index in range(fields)} | {"inbox": []} for name in machines}
        view[machines[(number + 1) % len(machines)]]["inbox"] = [{"name": "pass_on", "args": [number]}]
        return view

    steps = [
        TraceStep("deliver", machines[number % len(machines)], "pass_on", [number - 1], state(number))
        for number in range(1, length + 1)
    ]
    return Trace(state(0), steps, loop_start)
