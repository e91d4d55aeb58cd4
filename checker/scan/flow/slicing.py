"""Keep only the steps that bear on some events."""

from collections.abc import Callable

from checker.scan.flow.steps import Assign, Block, Branch, Change, Exit, Formula, Later, Step, variables


class Slice:
    """Made backwards, so as to know at each step which variables are still to be tested.

    Positions therefore count from the end of the function.
    """

    def __init__(self, steps: list[Step], concerns: Callable[[Step], bool]) -> None:
        self._concerns = concerns
        self._position: dict[Step, int] = {}
        self._last_use: dict[str, int] = {}
        self._deciding: set[str] = set()
        self.steps = self._keep(steps, frozenset())

    def is_tested_after(self, variable: str, step: Step) -> bool:
        return variable in self._last_use and self._last_use[variable] <= self._position[step]

    def _keep(self, steps: list[Step], idle: frozenset[str]) -> list[Step]:
        """An exit from an `idle` block skips nothing that was kept."""
        kept: list[Step] = []
        for original in reversed(steps):
            position = len(self._position)
            if step := self._kept(original, idle):
                self._position[step] = position
                for variable in variables(_tested_by(step)):
                    self._last_use.setdefault(variable, len(self._position))
                    if not isinstance(step, Change):
                        self._deciding.add(variable)
                idle = frozenset()
                kept.append(step)
        return kept[::-1]

    def _kept(self, step: Step, idle: frozenset[str]) -> Step | None:
        match step:
            case Assign():
                if step.variable in self._deciding:
                    return step
                # Only a write asks for this value, to see whether it is redundant. That is not worth a path each.
                return Assign(step.variable, None) if step.variable in self._last_use else None
            case Branch():
                otherwise, then = self._keep(step.otherwise, idle), self._keep(step.then, idle)
                return Branch(step.condition, then, otherwise, step.site) if then or otherwise else None
            case Block():
                body = self._keep(step.body, idle | {step.label})
                return Block(step.label, body) if body else None
            case Exit():
                return None if step.label in idle else step
            case Later():
                body = self._keep(step.body, frozenset())
                return Later(body, step.site) if body else None
        return step if self._concerns(step) else None


def _tested_by(step: Step) -> Formula:
    if isinstance(step, Assign):
        return False if step.value is None or isinstance(step.value, str) else step.value
    return step.condition if isinstance(step, Branch) else step.redundant if isinstance(step, Change) else False
