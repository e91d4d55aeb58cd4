"""The names of what the model can find."""

from enum import StrEnum
from typing import Literal

Level = Literal["error", "warning"]


class Rule(StrEnum):
    FAST_ARRAY_BEFORE_WAKE = "fast-array-before-wake"
    NEVER_WOKEN = "never-woken"
    NOT_MARKED = "not-marked"
    FORCE_UPDATE_BEFORE_LISTEN = "force-update-before-listen"
    WRITE_BEFORE_WAKE = "write-before-wake"

    @property
    def level(self) -> Level:
        return "warning" if self in (Rule.FORCE_UPDATE_BEFORE_LISTEN, Rule.WRITE_BEFORE_WAKE) else "error"

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]


_MEANINGS = {
    Rule.FAST_ARRAY_BEFORE_WAKE: "A FastArray changes and is marked, and only then is the actor woken.",
    Rule.NEVER_WOKEN: "Some path changes replicated state and never wakes the actor.",
    Rule.NOT_MARKED: "A push-based property or a FastArray changes with no mark.",
    Rule.FORCE_UPDATE_BEFORE_LISTEN: "A DORM_Initial actor's only wake is ForceNetUpdate.",
    Rule.WRITE_BEFORE_WAKE: "An ordinary property is written before the flush.",
}
