"""Watching the processes that a test started."""

import contextlib
import time

import psutil


def wait_for(find):
    deadline = time.monotonic() + 90
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def is_searching(process):
    """Only a long search takes this much of a core."""
    with contextlib.suppress(psutil.Error):
        return process.cpu_times().user > 1.5
    return False


def has_ended(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True
