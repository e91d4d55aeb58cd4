"""What the names and values typed in a spec mean to its model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from checker import frontend
from checker.ir.types import EnumType
from checker.result.trace import Value
from checker.source import Setting, Word
from checker.spec.names import pick
from checker.spec.spec import Fix, Spec


class Parameters:
    def __init__(self, spec: Spec, fixes: Sequence[Fix]) -> None:
        self._code = spec.model, spec.patches(fixes)
        self._declared = frontend.parameters(*self._code, spec.params)

    def name(self, typed: Word) -> str:
        return pick(typed, self._declared, "parameter")

    def as_declared(self, setting: Setting) -> Setting:
        return replace(setting, name=replace(setting.name, text=self.name(setting.name)))

    def value(self, setting: Setting) -> Value:
        return self.settled([setting])[self.name(setting.name)]

    def enum(self, name: str) -> EnumType | None:
        return self._declared[name].enum

    def settled(self, settings: Sequence[Setting]) -> dict[str, Value]:
        return {name: each.value for name, each in frontend.parameters(*self._code, settings).items()}
