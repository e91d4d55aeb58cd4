"""Remarks about a line of C++."""

from typing import NamedTuple


class Note(NamedTuple):
    """A step on the way to a finding, or something that the scan did not understand."""

    file: str
    line: int
    text: str
    function: str = ""
