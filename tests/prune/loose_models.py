"""A seeded generator of models whose steps share little, so that the reductions fire on most and can be fooled."""

import random

FIELDS = ["m.a", "m.b", "m.c", "m.d", "w[0].x", "w[1].x"]


def generate(seed):
    rng = random.Random(seed)

    def field(own):
        return "self.x" if own and rng.random() < 0.6 else rng.choice(FIELDS)

    def value(own, names):
        first = rng.choice([field(own), *names, "0", "1", "2"])
        return rng.choice([first, first, f"({first} + 1) % 3", f"max({first}, {field(own)})", "choose([1, 2])"])

    def test(own, names):
        left = rng.choice([field(own)] * 5 + [*names, *names, "len(m.inbox)"])
        return f"{left} {rng.choice(['==', '!=', '<'])} {rng.choice(['1', '1', '2', field(own)])}"

    def statement(own, names, sends):
        target = field(own)
        return rng.choice(
            [
                *[f"{target} = {value(own, names)}"] * 4,
                *[f"{target} = ({target} + 1) % 3"] * 2,
                *[f"m.{message}({value(own, names)})" for message in sends] * 2,
                f"require({test(own, names)})",
                f"require({test(own, names)})",
                f"if {test(own, names)}: {target} = {value(own, names)}",
                f"if {test(own, names)}: assert {test(own, names)}",
                f"m.a, m.b = [{value(own, names)}] * 2",
            ]
        )

    def method(role, name, args, sends, own=False, once=False):
        lines = [statement(own, args, sends) for _ in range(rng.choice([1, 1, 2, 3]))]
        head = [f"    {name}_done: bool = False"] * once
        lines = [f"require(not self.{name}_done)", f"self.{name}_done = True"] * once + lines
        signature = "".join(f", {arg}: Three" for arg in args)
        return [
            *head,
            f"    @{role}",
            f"    def {name}(self{signature}) -> None:",
            *(f"        {line}" for line in lines),
        ]

    def action(name, own=False):
        once = rng.random() < 0.8
        return method("action", name, ["v"] * (rng.random() < 0.25), ["one", "two"] * once, own, once)

    lines = [
        "from typing import Annotated",
        "from checker.lang import Channel, Machine, action, always, choose, message, param, reachable, require",
        "SLACK = param(0)",
        "Three = Annotated[int, range(3)]",
        "class M(Machine):",
        *(f"    {name}: Three = 0" for name in "abcd"),
        f"    inbox = Channel({rng.choice([1, 2, 4, 4])} + SLACK, ordered={rng.random() < 0.6})",
        *method(f"message(inbox, lossy={rng.random() < 0.3})", "one", ["v"], ["two"]),
        *method(f"message(inbox, lossy={rng.random() < 0.3})", "two", ["v"], []),
        *(line for number in range(rng.randint(1, 3)) for line in action(f"act{number}")),
        "class W(Machine):",
        "    x: Three = 0",
        *action("work", own=True),
        "m = M()",
        "w = [W() for _ in range(2)]",
    ]
    for number in range(rng.choice([0, 1, 1, 2])):
        condition = f"{test(False, [])} {rng.choice(['and', 'or'])} {test(False, [])}"
        lines += [f"@{rng.choice(['always', 'reachable'])}", f"def p{number}() -> bool:", f"    return {condition}"]
    return "\n".join(lines) + "\n"
