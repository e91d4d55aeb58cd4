"""A run's source text, so that a report can show it without the model."""

from __future__ import annotations

import re

from checker.run import Run


def source_lines(run: Run) -> dict[str, list[str]]:
    """By file. Code inside a spec stands at its own lines, and the rest of that file is blank."""
    files: dict[str, list[str]] = {}
    sources = [run.model, *run.patches]
    for source in sources:
        sources += (imported for _, imported in source.imports if imported not in sources)
        own = [" " * source.indent + line for line in re.split(r"\r\n?|\n", source.text.rstrip())]
        lines, start = files.setdefault(source.file, []), source.first_line - 1
        lines += [""] * (start - len(lines))
        lines[start : start + len(own)] = own
    return files
