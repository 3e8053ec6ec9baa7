"""The processes and files of one run, which must all be gone when it ends, whichever thread ends it."""

import shutil
import signal
import subprocess
from collections.abc import Generator, Sequence
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp
from threading import Lock

from fzn_genet.core.errors import DelegateFailure, Stopped
from fzn_genet.core.installation import one_line

STOPS = (signal.SIGINT, signal.SIGTERM)


class Children:
    def __init__(self) -> None:
        self.lock = Lock()
        self.folder: Path | None = None
        self.process: subprocess.Popen[bytes] | None = None
        self.interrupted: subprocess.Popen[bytes] | None = None
        self.stopped = False

    def write(self, name: str, *pieces: bytes) -> Path:
        with self.lock:
            if self.stopped:
                raise Stopped
            self.folder = self.folder or Path(mkdtemp(prefix="genet-"))
            file = (self.folder / name).open("wb")
        with file:
            file.writelines(pieces)
        return self.folder / name

    def run(self, label: str, command: Sequence[str | Path]) -> Generator[bytes]:
        """Yields its output as it comes. It stays in our process group, so that MiniZinc's signals reach it too."""
        with TemporaryFile() as errors:
            with self.lock:
                if self.stopped:
                    raise Stopped
                try:
                    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors)
                except OSError as error:
                    raise DelegateFailure(f"{label} could not be started: {error}") from None
                self.process = process
            with process:
                try:
                    while chunk := process.stdout.read1(1 << 20):  # type: ignore[union-attr]
                        yield chunk
                except BaseException:
                    process.terminate()
                    raise
            status = process.returncode
            if status and -status not in STOPS and process is self.process:
                errors.seek(0)
                cause = f"was killed by signal {-status}" if status < 0 else f"failed with status {status}"
                raise DelegateFailure(
                    one_line(f"{label} {cause}: {errors.read().decode(errors='replace')}").rstrip(":")
                )

    def interrupt(self) -> None:
        """Asks the present process to print its statistics and go. However it then ends, that is no crash."""
        with self.lock:
            process, self.process = self.process, None
            self.interrupted = process or self.interrupted
        if process:
            process.send_signal(signal.SIGINT)

    def stop(self) -> None:
        with self.lock:
            self.stopped = True
        self.interrupt()

    def close(self) -> None:
        """A nested MiniZinc must get the chance to stop its own solver."""
        self.stop()
        if process := self.interrupted:
            process.terminate()
            try:
                process.wait(1)
            except subprocess.TimeoutExpired:
                process.kill()
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)
