"""Write a model in forked children that die or run out of space, and print what each one left.

Run as `python -m tests.store.crashing MODEL`. It forks because a new interpreter for each death
would take several times as long, and it is a program of its own because pytest has threads.
"""

import itertools
import json
import os
import resource
import signal
import sys
import time
from pathlib import Path

import hierdb
from hierdb.store import swapping, writing
from hierdb.store.connection import Resources
from tests.contents import documents

FILE = Path(sys.argv[1])
OLD = FILE.read_bytes()
ROW = ("rye bread", "Food > Bakery")
TIMED_DEATHS = 5


def bare_write():
    with writing.updated_model(FILE, Resources(threads=1)) as connection:
        connection.execute("INSERT INTO _hierdb.documents VALUES (0, ?, 1, 0)", [ROW[0]])


def add():
    hierdb.add(FILE, [ROW])


def rebuild():
    hierdb.build(FILE, [ROW], replace=True)


def die_at_line(number):
    lines = itertools.count()

    def trace(frame, event, _):
        if frame.f_code.co_filename not in (swapping.__file__, writing.__file__):
            return None
        if event == "line" and next(lines) == number:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace

    sys.settrace(trace)


def attempt(write, *, before=lambda: None, kill_after=None):
    """(how the child ended, the model that it left). What an earlier child left lying stays."""
    FILE.write_bytes(OLD)
    if not (child := os.fork()):
        status = 2
        try:
            before()
            write()
            status = 0
        except hierdb.HierDBError:
            status = 1
        finally:
            os._exit(status)
    if kill_after is not None:
        time.sleep(kill_after)
        os.kill(child, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    ending = {0: "done", 1: "refused", -signal.SIGKILL: "killed"}.get(status, "crashed")
    if FILE.read_bytes() == OLD:
        return ending, "old"
    with hierdb.open(FILE) as model:
        whole = ROW[0] in dict(documents(model))
        if write is not bare_write:
            whole &= model.classify("bread")[0].category == ROW[1]
    return ending, "new" if whole else "broken"


def main():
    results = {"lines": [], "moments": [], "full": []}
    for write in (add, rebuild):
        for _ in range(2):  # the first loads the libraries
            FILE.write_bytes(OLD)
            start = time.perf_counter()
            write()
        step = (time.perf_counter() - start) / TIMED_DEATHS
        results["moments"] += [
            attempt(write, kill_after=step * (n + 1)) for n in range(TIMED_DEATHS)
        ]
        for size in (0, 5000, len(OLD) // 2, len(OLD) + 5000):
            limit = lambda size=size: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))  # noqa: E731
            results["full"].append(attempt(write, before=limit))
    for number in itertools.count(0, 2):
        results["lines"].append(attempt(bare_write, before=lambda n=number: die_at_line(n)))
        if results["lines"][-1][0] != "killed":
            break
    print(json.dumps(results))


main()
