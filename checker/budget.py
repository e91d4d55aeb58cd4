"""A run's time and memory, and how work that cannot watch the clock is stopped."""

from __future__ import annotations

import ctypes
import math
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from types import FrameType
from typing import TypeVar

from checker.result.verdicts import Stop

T = TypeVar("T")

_TICK_SECONDS = 0.03
_SHORT_LOOP = 1000
# What Python, LLVM and z3 take before the first state is stored.
_RUNTIME_BYTES = 150 << 20
_ALWAYS_FREE_BYTES = 32 << 20
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


class Stopped(BaseException):
    """A limit or Ctrl-C ended the work. Like `KeyboardInterrupt`, it is no `Exception`: no handler swallows it."""

    def __init__(self, reason: Stop = "timeout") -> None:
        super().__init__(reason)
        self.reason = reason


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spare_memory() -> int:
    """Most of what is free. In a container, psutil sees the host's memory."""
    import psutil

    free = int(psutil.virtual_memory().available)
    if _CONTAINER_LIMIT.exists() and (limit := _CONTAINER_LIMIT.read_text().strip()).isdigit():
        free = min(free, int(limit) - _RUNTIME_BYTES)
    return free * 4 // 5


def in_background(work: Callable[[], T]) -> Future[T]:
    """Unlike an executor's thread, this one does not keep the process alive."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class Budget:
    def __init__(self, seconds: float | None = None, max_memory: int | None = None) -> None:
        self.deadline = math.inf if seconds is None else time.monotonic() + seconds
        self.memory_used = 0
        self._max_memory = max_memory
        # Native code polls this, and returns when it is set.
        self.halt = ctypes.c_int64(0)
        self._waiting_interrupt: Callable[[], object] | None = None

    def check(self) -> None:
        self._deliver_interrupt()
        if time.monotonic() >= self.deadline:
            raise Stopped("timeout")

    def paced(self, items: Iterable[T]) -> Iterator[T]:
        """Watches the clock on a long loop. A short one always finishes, so a late run keeps its usual evidence."""
        for count, item in enumerate(items, 1):
            if count % _SHORT_LOOP == 0:
                self.check()
            yield item

    def allow(self, seconds: float) -> None:
        """Sets a new deadline, for putting together what a stopped run found."""
        self.deadline = time.monotonic() + seconds

    def fits(self, more_bytes: int) -> bool:
        wanted = self.memory_used + more_bytes
        return (self._max_memory is None and wanted <= _ALWAYS_FREE_BYTES) or wanted <= self._memory_allowed

    def charge(self, more_bytes: int) -> None:
        if more_bytes > 0 and not self.fits(more_bytes):
            raise Stopped("max_memory")
        self.memory_used += more_bytes

    @cached_property
    def _memory_allowed(self) -> int:
        if self._max_memory is not None:
            return max(self._max_memory - _RUNTIME_BYTES, self._max_memory // 4)
        return spare_memory()

    def run_native(self, calls: Sequence[Callable[[], T]], on_tick: Callable[[], None] | None = None) -> list[T]:
        """Runs calls that poll `halt`, a thread each. All have returned by the time that this does, or raises."""
        self.check()
        futures: list[Future[T]] = []
        try:
            futures.extend(map(in_background, calls))
            self._wait(futures, on_tick)
        except BaseException:
            self.halt.value = 1
            wait(futures)
            self.halt.value = 0
            raise
        return [future.result() for future in futures]

    def run_or_abandon(self, work: Callable[[], T]) -> T:
        """Runs a call that nothing can interrupt. At a stop it is left to finish unheard."""
        self.check()
        future = in_background(work)
        self._wait([future], None)
        return future.result()

    def _wait(self, futures: Sequence[Future[T]], on_tick: Callable[[], None] | None) -> None:
        while wait(futures, _TICK_SECONDS).not_done:
            self.check()
            if on_tick:
                on_tick()

    def _deliver_interrupt(self) -> None:
        waiting, self._waiting_interrupt = self._waiting_interrupt, None
        if waiting:
            waiting()

    @contextmanager
    def deferring_interrupts(self) -> Iterator[None]:
        """Ctrl-C waits for the next `check`, or the block's end. For code that must not be left half done."""
        handler = signal.getsignal(signal.SIGINT)
        if not callable(handler) or threading.current_thread() is not threading.main_thread():
            yield
            return

        def defer(number: int, frame: FrameType | None) -> None:
            self._waiting_interrupt = partial(handler, number, frame)

        signal.signal(signal.SIGINT, defer)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, handler)
            self._deliver_interrupt()

    @contextmanager
    def interrupting(self) -> Iterator[None]:
        """Raises `Stopped` in the block's Python code at the deadline, wherever it is, as Ctrl-C would."""
        if self.deadline == math.inf:
            yield
            return
        thread = ctypes.c_ulong(threading.get_ident())
        finished, firing = threading.Event(), threading.Lock()

        def watch() -> None:
            # A finaliser can swallow the exception, so it is raised until the block ends.
            while not finished.wait(min(max(self.deadline - time.monotonic(), 0.2), 60)):
                with firing:
                    if time.monotonic() >= self.deadline and not finished.is_set():
                        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Stopped))

        in_background(watch)
        try:
            yield
        finally:
            with firing:
                finished.set()
