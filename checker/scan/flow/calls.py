"""Follow calls into the scanned code."""

from collections import ChainMap
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from tree_sitter import Node

from checker.scan.cpp.declarations import Function, Parameter, read_parameters
from checker.scan.cpp.syntax import Type, qualified_name, text
from checker.scan.flow import engine
from checker.scan.flow.context import THIS, Frame
from checker.scan.flow.engine_calls import Call, EngineCalls
from checker.scan.flow.roles import phase_of, runs_on_client_only
from checker.scan.flow.steps import Block, Formula, Phase, Step, Test, join
from checker.scan.flow.values import Closure, Value, constant, is_flag

MAX_CALL_DEPTH = 24
# A body this short is followed for its result alone: an accessor, or a check for authority.
SHORT_BODY = 400
MAX_ASIDES = 3
MAX_HOPS = 2


class Calls(EngineCalls):
    def call(self, node: Node) -> Value:
        callee, listed = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        receiver, implicit = self.frame.this and self.dereference(self.frame.this), True
        if callee and callee.type == "field_expression":
            receiver, implicit, callee = self.receiver(callee), False, callee.child_by_field_name("field")
        elif callee and callee.type not in (
            "identifier",
            "qualified_identifier",
            "template_function",
            "primitive_type",
        ):
            receiver, implicit = self.evaluate(callee), False
            if receiver.closure:
                return self.invoke(
                    node, receiver.closure, [self.evaluate(each) for each in listed.named_children] if listed else []
                )
        (*scopes, name), template = qualified_name(callee)
        nodes = listed.named_children if listed else []
        call = Call(
            node, name, scopes[-1] if scopes else "", receiver, implicit, template, nodes, [*map(self.evaluate, nodes)]
        )
        if implicit and not scopes and name in self.frame.names:
            closure = self.frame.names[name].closure
            return self.invoke(node, closure, call.arguments) if closure else self.unknown()
        if name.startswith("Execute_") and call.arguments:
            target = (
                self.cast(self.dereference(call.arguments[0]), Type(call.scope))
                if call.arguments[0].type.name in ("", "AActor", "UObject")
                else self.dereference(call.arguments[0])
            )
            call = call._replace(
                name=name.removeprefix("Execute_"),
                scope="",
                receiver=target,
                implicit=False,
                arguments=call.arguments[1:],
            )
        return self._dispatch(call)

    def subscript(self, node: Node, container: Value, index: Value) -> Value:
        if container.place and self.project.find_definitions(container.type.name, "operator[]"):
            return self._dispatch(Call(node, "operator[]", "", container, False, (), [], [index]))
        return self.element(container, index)

    def _dispatch(self, call: Call) -> Value:
        targets = [] if call.name in engine.KNOWN_ANSWERS or call.name in engine.CASTS else self._targets(call)
        # A class's own ForceNetUpdate, say, stands in for the engine's.
        is_replaced = bool(targets) and targets[-1][0] is True and not call.scope.endswith("NetPushModelHelpers")
        if not is_replaced and self.replication_call(call):
            return self.unknown()
        if pooled := self.pool_call(call):
            return pooled
        if not targets:
            return self._leave_scanned_code(call)
        result, values = self.fresh(), []
        chain: list[Step] = []
        choices = [(when, receiver, each) for when, receiver, functions in targets for each in functions]
        for index, (when, receiver, function) in reversed(list(enumerate(choices))):
            with self.collecting() as steps:
                value = self._follow(call, receiver, function, len(choices) == 1)
                self.store(result, value)
            values.append(value)
            if index + 1 < len(choices) and choices[index + 1][0] == when:
                when = join(False, when, Test(self.fresh()))
            with self.collecting() as chosen:
                self.branch(when if index + 1 < len(choices) else True, steps, chain)
            chain = chosen
        self.steps += chain
        return values[0] if len(values) == 1 else self.merge(result, values)

    def _leave_scanned_code(self, call: Call) -> Value:
        if engine.IMMEDIATE_CALLS.fullmatch(call.name):
            container = call.argument(0) if call.implicit or not call.receiver else call.receiver
            for argument in call.arguments:
                if argument.closure:
                    with self.collecting() as steps:
                        self.invoke(call.node, argument.closure, [self.element(container, self.unknown())])
                    self.branch(Test(self.fresh(), likely=True), steps, [])
        return self.engine_call(call)

    def _targets(self, call: Call) -> list[tuple[Formula, Value | None, list[Function]]]:
        """The functions that a call may reach: each with the condition for it, and the receiver as it then is."""
        receiver, project = call.receiver, self.project
        if call.scope:
            bases = project.lineage(self.frame.function.scope)
            scope = {"Super": bases[1] if bases[1:] else "", "ThisClass": bases[0]}.get(call.scope, call.scope)
            found = self._overloads(call, scope) if scope else []
            own = receiver and (scope in project.lineage(receiver.type.name))
            return [(True, receiver if own else None, found)] if found else []
        if receiver is None or (call.implicit and not self._is_method(receiver.type.name, call.name)):
            free = [each for each in project.named.get(call.name, ()) if not project.is_class(each.scope)]
            if free or receiver is None:
                return [(True, None, self._best(call, free))] if free else []
        kind = receiver.type.name
        if kind in ("", "auto") and not call.implicit and not receiver.place:
            named = project.named.get(call.name, ())
            if 0 < len(named) < 8 and len({each.scope for each in named}) == 1 and _is_distinctive(call.name):
                kind = named[0].scope
                receiver = self.cast(receiver, Type(kind, pointer=True))
        found = self._overloads(call, kind) if kind else []
        targets: list[tuple[Formula, Value | None, list[Function]]] = []
        declarations = project.find_methods(kind, call.name)
        if (
            any(each.virtual or "blueprintnativeevent" in (each.specifiers or ()) for each in declarations)
            and not receiver.place
        ):
            targets = self._overrides(call, receiver, found)
        return [*targets, (True, receiver, found)] if found else targets

    def _is_method(self, kind: str, name: str) -> bool:
        return bool(self.project.find_methods(kind, name) or self.project.find_definitions(kind, name))

    def _overrides(
        self, call: Call, receiver: Value, inherited: list[Function]
    ) -> list[tuple[Formula, Value | None, list[Function]]]:
        reaching: dict[str, list[str]] = {}
        is_own = receiver.identity in (THIS, f"{THIS}.owner")
        for subclass in self.project.descendants(receiver.type.name):
            self.spend()
            found = self._overloads(call, subclass)
            matters = found and (found[0] in self.relevance.writing or (is_own and found[0] in self.relevance.waking))
            if found and found != inherited and (matters or (is_own and not inherited)):
                reaching.setdefault(found[0].scope, []).append(subclass)
        return [
            (
                _any_of([Test(f"class of {receiver.identity}", each) for each in subclasses]),
                self.cast(receiver, Type(scope, pointer=True)),
                self._overloads(call, subclasses[0]),
            )
            for scope, subclasses in reaching.items()
        ]

    def _overloads(self, call: Call, scope: str) -> list[Function]:
        find = self.project.find_definitions
        return self._best(call, find(scope, call.name) or find(scope, f"{call.name}_Implementation"))

    def _best(self, call: Call, functions: list[Function]) -> list[Function]:
        """The overloads that fit the arguments best."""
        if len(functions) < 2:
            return functions

        here = PurePath(self.frame.function.file).parts

        def fit(function: Function) -> tuple[int, ...]:
            extra = len(function.parameters) - len(call.arguments)
            pairs = zip(function.parameters, call.arguments, strict=False)
            matches = sum(parameter.type.name in self.project.lineage(value.type.name) for parameter, value in pairs)
            is_caller = function is self.frame.function
            nearness = sum(a == b for a, b in zip(PurePath(function.file).parts, here, strict=False))
            return extra >= 0, not is_caller, matches, -abs(extra), not function.const, nearness

        fits = [fit(function) for function in functions]
        best = max(fits)
        return [function for function, each in zip(functions, fits, strict=True) if each == best][:4]

    def _follow(self, call: Call, receiver: Value | None, function: Function, is_only_target: bool) -> Value:
        values = [receiver, *call.arguments] if receiver else call.arguments
        opaque = Value(
            self.term(function.title, *(Value(each.identity) for each in values)), self.resolve(function.returns)
        )
        if any(frame.function is function for frame in self.frames):
            return opaque
        self.called.add(function)
        key = (function, tuple(each.type.name for each in values))
        lent = self._lends(call, receiver, function)
        writes = function in self.relevance.writing
        # A wake or a mark far off among other objects is unlikely to be the caller's.
        own = self.frame.this.identity if self.frame.this else None
        hops = self.frame.hops + (receiver is not None and not receiver.place and receiver.identity != own)
        wakes = function in self.relevance.waking and key not in self.relevance.idle and hops <= MAX_HOPS
        acts = lent or ((writes or wakes) and not (receiver and receiver.fresh and self.relevance.tracked))
        is_short = len(function.body) < SHORT_BODY and function.returns != Type("void")
        answers = is_short and is_only_target and self.frame.asides < MAX_ASIDES
        if runs_on_client_only(self.project, function) or not (acts or answers):
            return opaque
        if len(self.frames) >= MAX_CALL_DEPTH:
            self.doubt(call.node, f"calls nest more than {MAX_CALL_DEPTH} deep")
            return opaque
        caller, site = self.frame, self.note(call.node, f"calls {function.title}")
        frame = self.new_frame(function, receiver, caller.phase)
        if self.properties.is_rep_notify(function) or (
            caller.phase is Phase.PLAY and phase_of(self.project, self.properties, function) is Phase.ELSEWHERE
        ):
            frame.phase = Phase.ELSEWHERE
        frame.calls = (*caller.calls, site)
        frame.asides = 0 if acts else caller.asides + 1
        frame.hops = 0 if writes else hops
        frame.within = frame.within or caller.within
        in_array = self.project.is_fast_array(function.scope)
        if in_array or (receiver and receiver.place) or not self.project.is_class(function.scope):
            frame.reported_at = caller.reported_at or (site if in_array else None)
        declared = [each.parameters for each in self.project.find_methods(function.scope, function.name)]
        defaults = next((each for each in declared if len(each) == len(function.parameters)), function.parameters)
        missing = [_default(each.default) or self.unknown() for each in defaults[len(call.arguments) :]]
        events, first_step, first_lambda = self.events, len(self.steps), len(self.lambdas)
        result = self.run(frame, function.tree, function.parameters, [*call.arguments, *missing])
        if not writes and not lent:
            # No lambda of the callee's has a write that could be a finding.
            del self.lambdas[first_lambda:]
        if self.events == events and not lent and not writes:
            if not result.place and not result.fresh and not frame.hops:
                self.relevance.idle.add(key)
            if not answers and not result.place and not result.fresh:
                del self.steps[first_step:]
                return opaque
        has_answer = result.fresh or result.constant or result.truth is not None or result.place or result.type.name
        return result if has_answer else opaque

    def _lends(self, call: Call, receiver: Value | None, function: Function) -> bool:
        """Whether a call hands over something of the caller's that the callee can change or run."""
        if receiver and receiver.place and receiver.place.property in self.relevance.tracked and not function.const:
            return True
        for (_, kind, _), value in zip(function.parameters, call.arguments, strict=False):
            is_tracked = value.place is not None and value.place.property in self.relevance.tracked
            is_writable = not kind.const and (kind.reference or value.address)
            if (value.closure and self.relevance.tracked) or (is_writable and (is_tracked or is_flag(value))):
                return True
        return False

    def new_frame(self, function: Function, this: Value | None, phase: Phase) -> Frame:
        if this:
            this = this._replace(address=this.place is not None, truth=True)
        within = (this, function.scope) if this and not this.place and function.scope[:1] in "AU" else None
        return Frame(function, this, ChainMap(), self.fresh(), phase, within=within, returns=function.returns)

    def invoke(self, node: Node, closure: Closure, arguments: list[Value]) -> Value:
        self.invoked[id(closure)] = closure
        if len(self.frames) >= MAX_CALL_DEPTH:
            self.doubt(node, f"calls nest more than {MAX_CALL_DEPTH} deep")
            return self.unknown()
        frame = self.new_frame(closure.function, closure.this, self.frame.phase)
        frame = replace(
            frame, calls=self.frame.calls, reported_at=self.frame.reported_at, returns=Type("auto", reference=True)
        )
        frame.within = frame.within or self.frame.within
        frame.names.update(closure.names)
        for capture in (closure.node.child_by_field_name("captures") or closure.node).named_children:
            if capture.type == "lambda_capture_initializer":
                self.frames.append(frame)
                frame.names[text(capture.child_by_field_name("left"))] = self.evaluate(
                    capture.child_by_field_name("right")
                )
                self.frames.pop()
        parameters = read_parameters(closure.node.child_by_field_name("declarator"))
        return self.run(frame, closure.node.child_by_field_name("body"), parameters, arguments)

    def run(
        self, frame: Frame, body: Node | None, parameters: Sequence[Parameter], arguments: Sequence[Value]
    ) -> Value:
        """Walk a body in a new frame, and give its result."""
        self.frames.append(frame)
        for index, (name, kind, _) in enumerate(parameters):
            self.bind(name, kind, arguments[index] if index < len(arguments) else self.unknown(), is_parameter=True)
        with self.collecting() as steps:
            self.statement(body)
        self.steps.append(Block(frame.label, steps))
        for reached, closure in reversed(frame.at_exit):
            with self.collecting() as cleanup:
                self.invoke(closure.node, closure, [])
            self.branch(reached, cleanup, [])
        self.frames.pop()
        result = frame.results[0] if len(frame.results) == 1 else self.merge(frame.label, frame.results)
        if not frame.returns.reference and not result.address:
            result = result._replace(place=None)
        return self.cast(result, frame.returns) if frame.results else self.unknown()

    def bind(self, name: str, kind: Type, value: Value, is_parameter: bool = False) -> Value:
        """Give a new variable its first value."""
        kind = self.resolve(kind)
        if kind.name == "auto":
            kind = value.type._replace(pointer=kind.pointer or value.type.pointer, reference=kind.reference)
        bound = self.cast(value, kind)._replace(name=name)
        if kind.pointer:
            bound = bound._replace(type=bound.type._replace(pointer=True))
        if not kind.reference:
            if not value.address and kind.name != "TArrayView":
                bound = bound._replace(place=None)
            assigned = self.frame.function.assignments.get(name, 0) > (not is_parameter)
            # A variable that is only ever given a constant is there to be filled in through a reference.
            is_output = value.constant and not is_parameter and not kind.const and not name.startswith("DORM")
            if assigned or is_output or value.mutable or is_flag(bound):
                bound = bound._replace(
                    term=self.fresh(), points_to=value.identity, truth=None, constant=False, member=False
                )
                bound = bound._replace(mutable=assigned or is_output or not kind.const)
                self.store(bound.term, value, flag=is_flag(bound))
        self.frame.names[name] = bound
        return bound


def _any_of(tests: list[Test]) -> Formula:
    half = len(tests) // 2
    return join(True, _any_of(tests[:half]), _any_of(tests[half:])) if half else tests[0]


def _is_distinctive(name: str) -> bool:
    """Whether a method's name is unlikely to be also that of one of the engine's."""
    return sum(letter.isupper() for letter in name) > 1 or not name.isascii()


def _default(written: str | None) -> Value | None:
    name = (written or "").rpartition(":")[2]
    return constant(name) if name in ("true", "false", "nullptr", "0") or name.startswith("DORM_") else None
