"""One open model, used by several threads and handed to other processes."""

import multiprocessing
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import chdir

import pytest

import hierdb
from hierdb.demo import TEXTS

# A fork can hang or crash, so it is tried in a program of its own, which has a time limit.
FORKING = """
import gc, multiprocessing, os, signal, sys, threading
import hierdb

model = hierdb.open(sys.argv[1])
texts = ["wireless earbuds", "frying pan"] * 600

def answers():
    return (
        model.classify(texts[0], k=3),
        model.classify(texts[0], method="bm25", under="Electronics"),
        model.classify_many(texts).to_pylist(),
    )

def work():
    assert answers() == expected
    model.close()
    gc.collect()

def keep_busy():
    with model._lock:
        busy.set()
        forked.wait()

expected = answers()
gc.disable()
litter = [hierdb.open(sys.argv[1]).snapshot()]  # left for the child's collector to find
litter.append(litter)
del litter
busy, forked = threading.Event(), threading.Event()
threading.Thread(target=keep_busy).start()
busy.wait()
worker = multiprocessing.get_context("fork").Process(target=work, daemon=True)
worker.start()
forked.set()
worker.join(40)
assert worker.exitcode == 0, worker.exitcode
if (child := os.fork()) == 0:  # as a preforking web server does, whose workers exit in full
    signal.alarm(40)
    work()
    sys.exit()
assert os.waitpid(child, 0)[1] == 0
assert answers() == expected
"""


def test_threads_get_the_answers_of_one_thread_from_the_first_call_on(shop):
    jobs = [
        *(lambda model, text=text: model.classify(text, k=3) for text in TEXTS),
        lambda model: model.classify(TEXTS[0], k=2, under="electronics"),
        lambda model: model.classify(TEXTS[1], method="bm25"),
        lambda model: model.classify(TEXTS[2], method="bm25", min_confidence=0.9),
        lambda model: model.classify_many(TEXTS * 50, k=2).to_pylist(),
        lambda model: model.classify_many(TEXTS[::-1] * 50).to_pylist(),
        lambda model: model.explain(TEXTS[3]),
    ]
    start = threading.Barrier(len(jobs))

    def together(job):
        start.wait()
        return [job(model) for _ in range(2)]

    with hierdb.open(shop.file) as model, ThreadPoolExecutor(len(jobs)) as pool:
        assert list(pool.map(together, jobs)) == [[job(shop)] * 2 for job in jobs]


def test_a_pickle_is_small_and_works_from_another_folder(shop, tmp_path):
    with chdir(shop.file.parent), hierdb.open(shop.file.name, threads=1) as model:
        expected = model.classify(TEXTS[0], k=3)
        pickled = pickle.dumps(model)
    assert len(pickled) < 1000
    with chdir(tmp_path), pickle.loads(pickled) as copy:
        assert copy.classify(TEXTS[0], k=3) == expected
        assert copy.snapshot().resources.threads == 1


def test_spawned_workers_give_the_same_answers(shop):
    expected = [shop.classify(text) for text in TEXTS]
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(shop.classify, TEXTS)) == expected


def times_used(model):
    model.uses = getattr(model, "uses", 0) + 1
    return model.uses, model.info()["documents"]


@pytest.mark.skipif(sys.platform != "linux", reason="fork is only safe on Linux")
def test_a_worker_loads_a_model_once_until_its_file_changes(build):
    model = build([("apple", "Food")])
    context = multiprocessing.get_context("fork")
    with context.Pool(1) as pool:
        assert pool.map(times_used, [model] * 3, chunksize=1) == [(1, 1), (2, 1), (3, 1)]
        build([("apple", "Food"), ("saw", "Tools")]).file.replace(model.file)
        assert pool.apply(times_used, [model]) == (1, 2)


@pytest.mark.skipif(sys.platform != "linux", reason="fork is only safe on Linux")
def test_a_model_in_use_survives_a_fork_on_both_sides(shop):
    done = subprocess.run(
        [sys.executable, "-c", FORKING, shop.file], capture_output=True, timeout=120
    )
    assert done.returncode == 0, done.stderr.decode()
