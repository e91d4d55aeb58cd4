"""The `checker` command."""

from __future__ import annotations

import contextlib
import io
import os
import sys
from typing import NoReturn


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        from checker.cli.group import run

        status = run()
    except KeyboardInterrupt:
        status = 130
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with contextlib.suppress(OSError, KeyboardInterrupt):
            stream.flush()
    # After a limit or Ctrl-C, native code may still be running in a thread, and a teardown would free its memory.
    os._exit(status)
