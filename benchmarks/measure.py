"""The wall time and peak memory of a whole process, and the time of calls within this one."""

import json
import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from wekaecoc.reporting.table import Column

WEKAECOC = [sys.executable, "-m", "wekaecoc"]
STUDY = ["--preset", "quickecoc"]
"""What is timed where a benchmark names no decoder."""
COST = [Column("seconds", ".2f"), Column("MB", ".0f")]


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float
    output: str

    @property
    def json(self) -> Any:
        return json.loads(self.output)

    @property
    def cost(self) -> list[float]:
        return [self.seconds, self.megabytes]


def once(*command: object) -> Measured:
    words = [sys.executable, "-m", "benchmarks.launch", *map(str, command)]
    ran = subprocess.run(words, capture_output=True, encoding="utf-8")
    if ran.returncode:
        raise SystemExit(f"{' '.join(words[3:])} failed:\n{ran.stderr}")
    seconds, megabytes = map(float, ran.stderr.split()[-2:])
    return Measured(seconds, megabytes, ran.stdout)


def median(runs: list[Measured]) -> Measured:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def thrice(*command: object) -> Measured:
    return median([once(*command) for _ in range(3)])


def in_turns(*calls: Callable[[], object], repeats: int = 5) -> list[float]:
    """Each call's median seconds. They take turns, since the machine's speed drifts."""
    timers = [timeit.Timer(call, "gc.enable()") for call in calls]
    turns = [[timer.timeit(1) for timer in timers] for _ in range(repeats)]
    return [statistics.median(seconds) for seconds in zip(*turns, strict=True)]


def evaluate(*arguments: object) -> Measured:
    return thrice(*WEKAECOC, "evaluate", "--json", *STUDY, *arguments)


def must_agree(ours: object, theirs: object, what: str) -> None:
    if ours != theirs:
        raise SystemExit(f"{what}: the results differ, so the times cannot be compared")
