"""Run a measurement in a process of its own (Linux).

A child's peak memory starts at its parent's, so a script that reads it leaves all heavy imports
and data to the children.
"""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

HIERDB = Path(sys.executable).with_name("hierdb")


@dataclass(frozen=True)
class Finished:
    seconds: float
    peak_mb: float
    output: str


def run(*command: object) -> Finished:
    arguments = [str(part) for part in command]
    start = perf_counter()
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    return Finished(perf_counter() - start, usage.ru_maxrss / 1024, output)


def probe(
    module: str, task: str, *arguments: object, python: Path | str = sys.executable
) -> dict[str, float]:
    """The figures that the function `task` in `probes/<module>.py` returns, and its `peak_mb`."""
    script = Path(__file__).with_name("probes") / f"{module}.py"
    finished = run(python, script, task, *arguments)
    return json.loads(finished.output.splitlines()[-1]) | {"peak_mb": finished.peak_mb}
