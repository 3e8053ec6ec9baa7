"""One run of the solver as MiniZinc sees it. The main thread only prints and watches; all work is done by others."""

import os
import resource
import signal
import sys
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread
from time import monotonic, sleep
from typing import Any

from fzn_genet.cli.launch import Launch
from fzn_genet.core.errors import DelegateFailure, GenetError, Stopped
from fzn_genet.portfolio.run import Figures, Printable, Run, Verdict

POLL = 0.02  # seconds between looks at the clock and the parent process
GATHERING = 0.002  # seconds for solutions to pile up, since waking for each costs more than finding it
GRACE = 0.03  # seconds for the workers to hand in their last slice
DRIVER_SPEED = 1e6  # bytes of solutions a second that MiniZinc digests without slowing the search
BACKLOG = 1000  # solutions that may wait for a slow reader before the search waits too
ENDINGS = (Verdict, BaseException)
LAST_LINES = {
    Verdict.OPTIMAL: "==========",
    Verdict.ALL_FOUND: "==========",
    Verdict.UNSATISFIABLE: "=====UNSATISFIABLE=====",
}


class Session:
    def __init__(self, path: Path, options: dict[str, Any], began: float) -> None:
        self.path, self.began = path, began
        self.launch = Launch(path, options, self.announce, self.log)
        self.settings = self.launch.settings
        self.events: SimpleQueue[Printable | Verdict | BaseException | str] = SimpleQueue()  # a text says why to stop
        self.solving: Run | None = None
        self.unprinted: Printable | None = None
        self.next_print = 0.0
        self.output = os.fdopen(sys.stdout.fileno(), "wb", closefd=False)  # buffered even under PYTHONUNBUFFERED
        self.outcome: Verdict | BaseException | None = None

    def run(self) -> None:
        try:
            self.conduct()
        finally:
            self.launch.close()

    def conduct(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda number, _: self.events.put(f"it received {signal.Signals(number).name}"))
        sys.setswitchinterval(0.0005)  # building an engine holds the GIL, and must not delay a stop
        sys.unraisablehook = self.halt_thread
        Thread(target=self.solve, daemon=True).start()
        reason = self.watch()
        if self.solving and not self.outcome:
            self.solving.stop()
            end = monotonic() + GRACE
            while not self.outcome and monotonic() < end:
                self.receive(end - monotonic())
            if isinstance(self.outcome, DelegateFailure):  # the signal reached it too, and Chuffed then fails
                self.outcome = Verdict.STOPPED
        self.finish(reason)

    def solve(self) -> None:
        try:
            self.solving = self.launch.start()
            self.events.put(self.solving.run())
        except BaseException as error:
            self.events.put(error)

    def announce(self, solution: Printable) -> None:
        self.events.put(solution)
        while self.events.qsize() > BACKLOG:
            sleep(POLL)

    def halt_thread(self, unraisable: Any) -> None:
        """Compiled search code cannot raise, so after running out of memory it must not go on."""
        self.events.put(unraisable.exc_value)
        Event().wait()

    def watch(self) -> str:
        parent, limit = os.getppid(), self.settings.time_limit
        deadline = float("inf") if limit is None else self.began + limit / 1000
        while not self.outcome:
            if monotonic() >= deadline:
                return "the time limit was reached"
            if self.events.empty() and os.getppid() != parent:
                return "the process that started it has gone"
            if reason := self.receive(min(POLL, deadline - monotonic())):
                return reason
            if (self.settings.intermediate or self.settings.all_solutions) and monotonic() >= self.next_print:
                self.print_solution()
        return self.outcome.value if isinstance(self.outcome, Verdict) else "of an error"

    def receive(self, timeout: float) -> str | None:
        if self.events.empty():
            self.output.flush()
            sleep(GATHERING if self.next_print and timeout else 0)
        try:
            event = self.events.get(timeout=max(timeout, 0))
        except Empty:
            return None
        if isinstance(event, str):
            return event
        if isinstance(event, ENDINGS):
            self.outcome = Verdict.STOPPED if isinstance(event, Stopped) else event
        else:
            self.unprinted = event
            if self.solving and not self.solving.optimises:
                self.print_solution()
        return None

    def print_solution(self) -> None:
        if self.unprinted:
            text = self.unprinted.text()
            self.output.write(text + b"----------\n")
            self.unprinted = None
            now = monotonic()
            self.next_print = now + max(min((now - self.began) / 20, 0.2), len(text) / DRIVER_SPEED)

    def finish(self, reason: str) -> None:
        for _ in range(self.events.qsize()):
            self.receive(0)
        self.print_solution()
        self.output.flush()
        if isinstance(self.outcome, MemoryError):
            raise GenetError(f"{self.path}: out of memory")
        if isinstance(self.outcome, DelegateFailure) and self.next_print:
            sys.stderr.write(f"fzn-genet: {self.outcome}\n")  # after a failing exit, python-minizinc drops solutions
        elif isinstance(self.outcome, BaseException):
            raise self.outcome
        for line in self.solving.summary() if self.solving else ():
            self.log(line)
        self.log(f"the search ended because {reason}")
        lines = []
        if self.settings.statistics:
            lines += [f"%%%mzn-stat: {name}={value}" for name, value in self.statistics().items()] + ["%%%mzn-stat-end"]
        if self.outcome in LAST_LINES:
            lines.append(LAST_LINES[self.outcome])
        elif not self.next_print:
            lines.append("=====UNKNOWN=====")
        self.output.write("".join(f"{line}\n" for line in lines).encode())
        self.output.flush()

    def statistics(self) -> Figures:
        now = monotonic()
        search_began = (self.solving and self.solving.search_began) or now
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        figures = {"initTime": search_began - self.began, "solveTime": now - search_began, "peakMem": peak}
        rounded: Figures = {name: round(value, 3) for name, value in figures.items()}
        return rounded | (self.solving.statistics() if self.solving else {})

    def log(self, message: str) -> None:
        if self.settings.verbose:
            sys.stderr.write(f"% {monotonic() - self.began:7.3f} s  {message}\n")
