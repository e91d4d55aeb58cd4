"""What the names and values typed in a spec mean to its model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from checker import frontend
from checker.result.trace import Value
from checker.source import BadInput, Setting, Word
from checker.spec.spec import Fix, Spec


class Parameters:
    def __init__(self, spec: Spec, fixes: Sequence[Fix], overrides: Sequence[Setting]) -> None:
        self._spec = spec
        self._fixes = fixes
        self._later = [*(setting for fix in fixes for setting in fix.params), *overrides]
        try:
            self.declared = self._settle([])
        except BadInput:
            if not spec.matrix:
                raise
            # The code may make sense only with the matrix's values.
            self.declared = self._settle([Setting(name, values[0]) for name, values in spec.matrix])

    def moved_by(self, chosen: Sequence[Setting]) -> list[str]:
        """The parameters whose values change with these settings: their own, and any whose default reads them."""
        try:
            settled = self._settle(chosen)
        except BadInput:
            return []
        return [name for name, each in self.declared.items() if name in settled and settled[name].value != each.value]

    def name(self, typed: Word) -> str:
        return frontend.find_parameter(typed, self.declared).name

    def as_declared(self, setting: Setting) -> Setting:
        return replace(setting, name=replace(setting.name, text=self.name(setting.name)))

    def value(self, setting: Setting) -> Value:
        parameter = frontend.find_parameter(setting.name, self.declared)
        # An integer's domain may depend on another parameter, so each run checks it.
        return (replace(parameter, domain=None) if parameter.kind == "int" else parameter).parse(setting.value)

    def _settle(self, chosen: Sequence[Setting]) -> dict[str, frontend.Parameter]:
        spec = self._spec
        return frontend.parameters(spec.model, spec.patches(self._fixes), [*spec.params, *chosen, *self._later])
