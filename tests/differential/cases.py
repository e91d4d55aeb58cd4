"""One model, as the checker and the reference each load it."""

import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path

from checker.source import Source
from tests.reference.loader import Program
from tests.reference.model import Model
from tests.reference.search import Graph


@dataclass(frozen=True)
class Case:
    source: str
    code: tuple = ()  # as in a spec, and then in each fix
    files: tuple = ()  # (name, text) of each file beside the model
    may_refuse: bool = False
    may_pass_limits: bool = False

    def graph(self, max_states, settings=None):
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
            warnings.simplefilter("ignore", SyntaxWarning)
            for name, text in (("model", self.source), *self.files):
                Path(folder, f"{name}.py").write_text(text, "utf-8")
            code = [(patch.text, patch.file) for patch in self.patches]
            return Graph(Model(Program(Path(folder, "model.py"), code, settings)), max_states)

    @property
    def model(self):
        imports = tuple((name, Source(f"{name}.py", text)) for name, text in self.files)
        return Source("model.py", self.source, imports=imports)

    @property
    def patches(self):
        return tuple(Source(f"code{number}.py", text) for number, text in enumerate(self.code))
