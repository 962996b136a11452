"""Archives that are being written."""

from __future__ import annotations

import atexit
import contextlib
import io
import os
import stat
import sys
import threading
import weakref
from typing import TYPE_CHECKING, Self, cast

from ._arguments import Path, is_path
from ._process import CHUNK_SIZE, Job, Writable, write_all

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_MODE_FLAGS = {"w": ["--force"], "x": [], "a": ["--append"]}

_writers: weakref.WeakSet[Writer] = weakref.WeakSet()


class Drainer(threading.Thread):
    """Copies a job's output to a file object."""

    def __init__(self, job: Job, target: Writable) -> None:
        super().__init__(name="ccompress drainer", daemon=True)
        self._job, self._target = job, target
        self.failure: BaseException | None = None

    def run(self) -> None:
        try:
            while chunk := self._job.stdout.read(CHUNK_SIZE):
                write_all(self._target, chunk)
        except BaseException as failure:
            self.failure = failure
            self._job.cancel()


class Writer(io.BufferedIOBase):
    """Closing completes the archive. A failed write or `with` block abandons it.

    It has its own buffer, as the garbage collector may close a file before the buffer around it.
    """

    def __init__(self, target: Path | Writable, mode: str, arguments: list[str]) -> None:
        self._job: Job | None = None
        self._drainer: Drainer | None = None
        self._cleanup = contextlib.ExitStack()
        self._lock = threading.RLock()
        self._pending = bytearray()
        self._position = 0
        self._replaced: tuple[str, int] | None = None
        self._in_block = False
        self._handled: BaseException | None = None  # when the `with` block began
        self.mode = mode + "b"
        self.name = os.fspath(target) if is_path(target) else getattr(target, "name", "")
        try:
            self._start(target, mode, arguments)
        except BaseException:
            self.abandon()
            raise
        _writers.add(self)

    def _start(self, target: Path | Writable, mode: str, arguments: list[str]) -> None:
        if is_path(target) and _is_special(target):
            target = self._cleanup.enter_context(io.FileIO(target, mode))
        if is_path(target):
            path = os.path.realpath(os.fsdecode(target))  # the command would replace a link
            if mode == "w" and os.path.exists(path):
                os.close(os.open(path, os.O_WRONLY))  # it would replace a read-only file, too
                self._replaced = path, stat.S_IMODE(os.stat(path).st_mode)
            self._job = Job([*arguments, *_MODE_FLAGS[mode], f"--output={path}"])
            self._job.writes_file = True
        elif hasattr(target, "write"):
            self._job = Job([*arguments, "--stdout"])
            self._drainer = Drainer(self._job, cast(Writable, target))
        else:
            raise TypeError(f"want a path or a binary file, not {type(target).__name__}")
        if not self._job.stdout.read(1):  # which says that the output is open
            self._job.finish("stdin: ")
        if self._drainer is not None:
            self._drainer.start()

    def writable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True  # as in gzip, for text files need it to tell their position and to begin UTF-16

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        if offset != (self._position if whence == io.SEEK_SET else 0):
            raise io.UnsupportedOperation("cannot seek while writing")
        return self._position

    def write(self, data: ReadableBuffer, /) -> int:
        self._running_job()
        with self._lock, memoryview(data) as view, view.cast("B") if view.nbytes else view as octets:
            for start in range(0, view.nbytes, CHUNK_SIZE):
                self._pending += octets[start : start + CHUNK_SIZE]
                if len(self._pending) >= CHUNK_SIZE:
                    self._send_pending()
            self._position += view.nbytes
            return view.nbytes

    def _running_job(self) -> Job:
        if self._job is None:
            raise ValueError("I/O operation on closed file")
        self._job.check_owner()
        return self._job

    def _send_pending(self) -> None:
        job = self._running_job()
        try:
            if self._pending and not job.send(bytes(self._pending)):
                self._finish(job)
            self._pending.clear()
        except BaseException:
            self.abandon()  # there is no telling how much was sent
            raise

    def _finish(self, job: Job) -> None:
        if self._drainer is not None:
            self._drainer.join()
            if self._drainer.failure is not None:
                raise self._drainer.failure
        job.finish("stdin: ")

    def close(self) -> None:
        if self._job is None or self._job.inherited:
            return self.abandon()
        # A wrapper such as io.TextIOWrapper closes this file as an exception passes. __exit__ decides.
        if self._in_block and sys.exception() not in (None, self._handled):
            return None
        with self._lock:
            try:
                self._send_pending()
                self._job.send(b"")
                self._finish(self._job)
                if self._replaced is not None:
                    with contextlib.suppress(OSError):  # not every file system has permissions
                        os.chmod(*self._replaced)
            finally:
                self.abandon()

    def abandon(self) -> None:
        """Close the file, and leave the archive as it is by now."""
        job, self._job = self._job, None
        with self._cleanup:
            super().close()
            if job is not None and not job.inherited:
                self._cleanup.callback(job.stop)
                job.cancel()
                if self._drainer is not None and self._drainer.is_alive():
                    self._drainer.join()

    def __enter__(self) -> Self:
        super().__enter__()
        self._in_block, self._handled = True, sys.exception()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._in_block, self._handled = False, None
        if kind is not None:
            self.abandon()
        self.close()


class TextWriter(io.TextIOWrapper):
    def __init__(self, writer: Writer, encoding: str, errors: str | None, newline: str | None) -> None:
        super().__init__(writer, encoding, errors, newline, write_through=True)
        self._writer = writer

    def __enter__(self) -> Self:
        self._writer.__enter__()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None:
                self.close()
        finally:
            self._writer.__exit__(kind)


def _is_special(path: Path) -> bool:
    """Tell a device, FIFO or directory, for which Python's own open knows best."""
    return not os.path.isfile(path) and (os.path.exists(path) or not os.path.basename(os.fsdecode(path)))


@atexit.register
def _close_all() -> None:
    """Complete the archives that a program left open, as Python does with files, unless it has crashed."""
    crashed = hasattr(sys, "last_value") and not hasattr(sys, "ps1")
    with contextlib.ExitStack() as stack:
        for writer in list(_writers):
            stack.callback(writer.abandon if crashed else writer.close)
