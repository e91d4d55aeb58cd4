"""A seeded generator of small models: simple code, but every kind of step, channel and property."""

import random
from dataclasses import dataclass, field

HEADER = """\
from enum import Enum
from typing import Annotated

from checker.lang import Channel, Machine, action, always, always_eventually, choose, eventually, eventually_always
from checker.lang import leads_to, message, param, reachable, require, setup

SLACK = param(0)
OFF = param(False)
Two = Annotated[int, range(2)]
Three = Annotated[int, range(3)]


class Mode(Enum):
    IDLE = 1
    BUSY = 2
    DONE = 3
"""

VALUES = {
    "bool": ["False", "True"],
    "Two": ["0", "1"],
    "Three": ["0", "1", "2"],
    "Mode": ["Mode.IDLE", "Mode.BUSY", "Mode.DONE"],
    "Two | None": ["None", "0", "1"],
}
LIST, SET = "Annotated[list[Two], range(3)]", "set[Two]"
EMPTY = {LIST: "[]", SET: "set()"}
LIVENESS = ["eventually", "always_eventually", "eventually_always", "leads_to"]


@dataclass
class Group:
    name: str
    size: int  # 0 for a machine that is not in a list
    fields: dict
    channels: list
    messages: dict = field(default_factory=dict)  # name: the arguments' types


@dataclass
class Scope:
    group: Group | None = None
    args: dict = field(default_factory=dict)


def indent(lines):
    return [f"    {line}" if line else "" for line in lines]


def signature(args, *first):
    return ", ".join([*first, *(f"{name}: {type_}" for name, type_ in args.items())])


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        # Each model has a character, since an even mix of everything is rarely independent, live or free of errors.
        self.safety_only = self.chance(0.5)
        self.nosiness = self.pick([0, 0, 0.1, 0.4] if self.safety_only else [0, 0.1, 0.3, 0.5])
        self.staged = self.pick([0.3, 0.7, 1, 1, 1])
        self.risk = self.pick([0, 0, 0.1, 0.3])
        self.fairness = self.pick([0.5, 0.9, 1])
        self.chatter = self.pick([0, 0.4, 0.7, 1])
        self.groups = [self.group(name) for name in "abcd"[: self.pick([1, 2, 2, 2, 3, 3, 4])]]

    def chance(self, probability):
        return self.random.random() < probability

    def group(self, name):
        types = [self.pick([*VALUES, "bool", "Three", LIST, SET]) for _ in range(self.pick([1, 1, 2]))]
        fields = {"stage": "Three"} | dict(zip("xy", types, strict=False))
        channels = ["inbox", "side"][: self.pick([1, 1, 1, 2])] if self.chance(self.chatter) else []
        group = Group(name, self.pick([0, 0, 0, 0, 0, 0, 0, 1, 2, 2, 2, 3]), fields, channels)
        for number in range(self.pick([1, 1, 2, 3]) if channels else 0):
            group.messages[f"on_{number}"] = self.arguments(0.5, containers=True)
        return group

    def arguments(self, probability, containers=False):
        types = [*VALUES, "bool", "Two", *([LIST, SET] if containers and self.chance(0.3) else [])]
        count = self.pick([1, 1, 1, 2]) if self.chance(probability) else 0
        return {name: self.pick(types) for name in "uv"[:count]}

    def machine(self, group, scope):
        if not group.size:
            return group.name
        indexes = [str(self.random.randrange(group.size))]
        if scope.group and scope.group.size:
            indexes += [f"(self.index + {self.pick([0, 1, 1])}) % {group.size}"] * 3
        indexes += [f"{name} % {group.size}" for name, type_ in scope.args.items() if type_ in ("Two", "Three")]
        if scope.group and scope.group.fields["x"] == "Two":
            indexes.append(f"self.x % {group.size}")
        return f"{group.name}[{self.pick(indexes)}]"

    def owner(self, scope):
        if scope.group and not self.chance(self.nosiness):
            return scope.group, "self"
        group = self.pick(self.groups if scope.group else self.watched)
        return group, self.machine(group, scope)

    def place(self, scope):
        group, machine = self.owner(scope)
        name = self.pick([name for name in group.fields if name != "stage" or self.chance(0.3)])
        return f"{machine}.{name}", group.fields[name]

    def value(self, type_, scope):
        sources = [name for name, other in scope.args.items() if other == type_]
        place, other = self.place(scope)
        sources += [place] * (other == type_)
        if type_ in EMPTY:
            item = self.value("Two", scope)
            copies = [f"{source}.copy()" for source in sources]
            return self.pick([*copies, EMPTY[type_], f"[{item}]" if type_ == LIST else f"{{{item}}}"])
        if sources and self.chance(0.6):
            return self.pick(sources)
        if scope.group and self.chance(0.15):
            return f"choose([{', '.join(self.random.sample(VALUES[type_], 2))}])"
        return self.pick(VALUES[type_])

    def condition(self, scope):
        if self.chance(0.25):
            return f"({self.condition(scope)} {self.pick(['and', 'or'])} {self.condition(scope)})"
        group, machine = self.owner(scope)
        if group.channels and self.chance(0.1):
            return f"len({machine}.{self.pick(group.channels)}) {self.pick(['== 0', '> 0', '< 2', '== 1'])}"
        place, type_ = self.pick(list(scope.args.items())) if scope.args and self.chance(0.3) else self.place(scope)
        if type_ in EMPTY:
            return self.pick([f"len({place}) < 2", f"not {place}", f"{self.value('Two', scope)} in {place}"])
        if type_ == "bool" and self.chance(0.7):
            return self.pick([place, f"not {place}"])
        operators = ["==", "!=", *(["<", ">="] if type_ in ("Two", "Three") else [])]
        return f"{place} {self.pick(operators)} {self.value(type_, scope)}"

    def write(self, scope):
        place, type_ = self.place(scope)
        risky = self.chance(self.risk)
        if type_ == LIST:
            change, guard = self.pick([(f"append({self.value('Two', scope)})", "< 2"), ("pop(0)", "> 0")])
            return [f"{place}.{change}"] if risky else [f"if len({place}) {guard}:", f"    {place}.{change}"]
        if type_ == SET:
            return [f"{place}.{'remove' if risky else self.pick(['add', 'discard'])}({self.value('Two', scope)})"]
        if type_ in ("Two", "Three") and self.chance(0.5):
            size = len(VALUES[type_])
            steps = [f"({place} + 1) % {size}", f"min({place} + 1, {size - 1})"]
            return [f"{place} += 1" if risky else f"{place} = {self.pick(steps)}"]
        if type_ == "bool" and self.chance(0.5):
            return [f"{place} = {self.pick([f'not {place}', 'True', self.condition(scope)])}"]
        return [f"{place} = {self.value(type_, scope)}"]

    def send(self, scope):
        group = self.pick([group for group in self.groups if group.messages])
        name, args = self.pick(list(group.messages.items()))
        values = ", ".join(self.value(type_, scope) for type_ in args.values())
        call = f"{self.machine(group, scope)}.{name}({values})"
        return [call] * self.pick([1] * 9 + [2])

    def statement(self, scope, sending):
        if self.chance(0.2):
            lines = [f"if {self.condition(scope)}:", *indent(self.statement(scope, sending))]
            return [*lines, "else:", *indent(self.statement(scope, sending))] if self.chance(0.4) else lines
        if self.chance(sending) and any(group.messages for group in self.groups):
            return self.send(scope)
        if self.chance(self.risk / 2):
            return [f"assert {self.condition(scope)}"]
        return [f"require({self.condition(scope)})"] if self.chance(0.06) else self.write(scope)

    def body(self, scope, sending, guarding):
        lines = [f"require({self.condition(scope)})"] if self.chance(guarding) else []
        return lines + [line for _ in range(self.pick([1, 1, 2])) for line in self.statement(scope, sending)]

    def action(self, group, number, stages):
        scope = Scope(group, self.arguments(0.25))
        fair = f'(fair="{self.pick(["weak", "weak", "strong"])}")' if self.chance(self.fairness) else ""
        lines = self.body(scope, 0.6, 0.25)
        if self.chance(self.staged):
            stage = number if self.chance(0.8) else self.random.randrange(3)
            following = (stage + 1) % stages if stage + 1 < stages or self.chance(0.35) else min(stages, 2)
            lines = [f"require(self.stage == {stage})", f"self.stage = {following}", *lines]
        if self.chance(0.04):
            lines.insert(0, self.pick(["require(OFF)", "require(self.stage > 2)", "require(self.stage * 2 == 3)"]))
        return ["", f"@action{fair}", f"def do_{number}({signature(scope.args, 'self')}) -> None:", *indent(lines)]

    def twins(self, group):
        """Two fields that change together, and a step that needs them to differ. Sometimes they can."""
        slip = f" and {self.condition(Scope(group))}" if self.chance(0.3) else ""
        return [
            *["", "left: bool = False", "right: bool = False"],
            *["", '@action(fair="weak")', "def pair(self) -> None:"],
            *indent(["self.left = not self.left", f"self.right = not self.right{slip}"]),
            *["", "@action", "def apart(self) -> None:"],
            *indent(["require(self.left != self.right)", *self.statement(Scope(group), 0.3)]),
        ]

    def picky(self, group):
        """An action with many combinations of arguments, most of which it turns down."""
        scope, wide = Scope(group), "Annotated[int, range(-3, 6)]"
        tests = ["p * q == 4", "p + q == self.stage and p > 2", "p == q == self.stage", "p % 4 == 3 and q // 2 == -1"]
        lines = [f"require({self.pick(tests)})", f"if p {self.pick(['==', '>'])} {self.pick([-2, 1, 2, 3])}:"]
        lines += indent(self.statement(scope, 0.3))
        lines.insert(0, "assert p + q < 10 or self.stage == 0" if self.chance(self.risk) else "pass")
        return ["", '@action(fair="weak")', f"def picky(self, p: {wide}, q: {wide}) -> None:", *indent(lines)]

    def message(self, group, name):
        scope, lines, options = Scope(group, group.messages[name]), [], self.pick(group.channels)
        if self.chance(0.3):
            options += ", lossy=True"
            if self.chance(0.4):
                options += f", on_loss=lost_{name}"
                lines += ["", f"def lost_{name}({signature(scope.args, 'self')}) -> None:"]
                lines += indent(self.body(scope, 0.4, 0.1))
        lines += ["", f"@message({options})", f"def {name}({signature(scope.args, 'self')}) -> None:"]
        return lines + indent(self.body(scope, 0.25, 0.2))

    def machine_class(self, group):
        lines = [
            f"{name}: {type_} = {EMPTY.get(type_) or (self.pick(VALUES[type_]) if name != 'stage' else 0)}"
            for name, type_ in group.fields.items()
        ]
        for name in group.channels:
            lines.append(f"{name} = Channel({self.pick([1, 2, 2, 3, 4])} + SLACK, ordered={self.chance(0.65)})")
        stages = self.pick([0, 1, 1, 2, 2, 3] if group.messages and group.name != "a" else [1, 2, 2, 3])
        lines += [line for number in range(stages) for line in self.action(group, number, stages)]
        lines += self.twins(group) if self.chance(0.08) else []
        lines += self.picky(group) if self.chance(0.05) else []
        lines += [line for name in group.messages for line in self.message(group, name)]
        return ["", "", f"class {group.name.upper()}(Machine):", *indent(lines)]

    def setup(self, number):
        place, type_ = self.place(Scope())
        options = VALUES.get(type_) or [EMPTY[type_], "[1]" if type_ == LIST else "{1}"]
        lines = [f"{place} = choose([{', '.join(options)}])"]
        if type_ in EMPTY:
            lines = ["if choose([False, True]):", f"    {place} = {options[1]}"]
        if self.chance(0.3) and any(group.messages for group in self.groups):
            lines += self.send(Scope())[:1]
        return ["", "", "@setup", f"def start_{number}() -> None:", *indent(lines)]

    def moment(self, scope):
        """A condition that is false at first, and that one order of two machines' steps may step round."""
        machine = self.owner(scope)[1]
        parts = [f"{machine}.stage == {self.pick([1, 1, 2])}"]
        for _ in range(self.pick([0, 1, 1, 2])):
            parts.append(self.pick([f"{self.owner(scope)[1]}.stage == {self.pick([0, 1, 2])}", self.condition(scope)]))
        return " and ".join(parts)

    def property(self, number):
        kind = self.pick(["always", "always", "reachable", *([] if self.safety_only else LIVENESS * 2)])
        scope = Scope(None, self.arguments(0.25))
        # Many alternatives make a condition that is false in a few states only, as a real one is.
        count = self.pick([1, 2, 3] if kind in ("always", "reachable") else [1, 1, 2])
        condition = (" and " if kind == "reachable" else " or ").join(self.condition(scope) for _ in range(count))
        if self.chance(0.6):
            wanted = kind == "reachable" or (kind in LIVENESS and self.chance(0.3))
            condition = self.moment(scope) if wanted else f"not ({self.moment(scope)})"
        if kind == "leads_to":
            kind += f"(lambda {', '.join(scope.args)}: {self.condition(scope)})"
        return ["", "", f"@{kind}", f"def claim_{number}({signature(scope.args)}) -> bool:", f"    return {condition}"]

    def source(self):
        self.watched = self.groups if self.chance(0.5) else [self.pick(self.groups)]
        lines = [line for group in self.groups for line in self.machine_class(group)] + ["", ""]
        for group in self.groups:
            made = f"{group.name.upper()}()"
            lines.append(f"{group.name} = " + (f"[{made} for _ in range({group.size})]" if group.size else made))
        lines += [line for number in range(self.pick([0, 0, 0, 1, 1, 2])) for line in self.setup(number)]
        count = self.pick([0, 1, 1, 2] if self.safety_only else [1, 2, 3, 4])
        lines += [line for number in range(count) for line in self.property(number)]
        return HEADER + "\n".join(lines) + "\n"


def generate(seed):
    return Generator(seed).source()
