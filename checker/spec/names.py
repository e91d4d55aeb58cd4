"""Names as people type them."""

from __future__ import annotations

from collections.abc import Collection

from checker.source import BadInput, Word

_MAX_LISTED = 20


def pick(word: Word, names: Collection[str], what: str) -> str:
    """The name that `word` spells, in any letter case and with `-` for `_`."""
    if word.text in names:
        return word.text
    matches = [name for name in names if _folded(name) == _folded(word.text)]
    if len(matches) == 1:
        return matches[0]
    raise BadInput(f"there is no {what} `{word.text}`", word.position, suggestion(word.text, names))


def suggestion(text: str, names: Collection[str]) -> str:
    import difflib

    if not names:
        return "there is none to choose from"
    by_folded = {_folded(name): name for name in names}
    choices = "choose from " + ", ".join(list(names)[:_MAX_LISTED]) + (", ..." if len(names) > _MAX_LISTED else "")
    nearest = difflib.get_close_matches(_folded(text[:100]), by_folded, n=1, cutoff=0.5)
    return f"did you mean `{by_folded[nearest[0]]}`? Or {choices}" if nearest else choices


def _folded(name: str) -> str:
    return name.casefold().replace("-", "_")
