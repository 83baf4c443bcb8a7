"""The hierarchical SVM against scikit-learn's own pipeline, walked in Python."""

import math
import random
import subprocess
import sys

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from hierdb.learn import svm
from tests.methods.test_oh_myaeng import confidences, shares
from tests.samples import random_examples, random_text

pytestmark = pytest.mark.usefixtures("converged")


def walk(vectors, paths, text, node=(), score=0):
    rows = [row for row, path in enumerate(paths) if path[: len(node)] == node]
    names = sorted({paths[row][: len(node) + 1] for row in rows})
    margins = [0]
    if len(names) > 1:
        labels = [names.index(paths[row][: len(node) + 1]) for row in rows]
        (margins,) = LinearSVC(dual=False).fit(vectors[rows], labels).decision_function(text)
        margins = margins if len(names) > 2 else [-margins, margins]
    for name, margin in zip(names, margins, strict=True):
        reached = score + margin - max(margins)
        if name == node:
            yield " > ".join(node), math.exp(reached)
        else:
            yield from walk(vectors, paths, text, name, reached)


def test_the_walk_equals_scikit_learn(build):
    examples, rng = random_examples(2, size=80), random.Random(2)
    model = build(examples, language="none", methods="top-down", parameters={"prune": 0})
    texts = [random_text(rng) for _ in range(8)]
    coder = TfidfVectorizer(sublinear_tf=True)
    vectors = coder.fit_transform(text for text, _ in examples)
    paths = [tuple(path.split(" > ")) for _, path in examples]

    wide, greedy = (confidences(model, texts, "top-down", {"beam": beam}) for beam in (99, 1))
    for text, ranked, alone in zip(texts, wide, greedy, strict=True):
        expected = shares(dict(walk(vectors, paths, coder.transform([text]))))
        assert ranked == pytest.approx(expected, abs=1e-3)
        assert alone == {max(expected, key=expected.get): 1}


def test_a_wide_fork_trained_in_groups_equals_one_training():
    rng = np.random.default_rng(0)
    vectors, classes = rng.random((402, 6)), np.arange(402) % (2 * svm.CLASSES_AT_ONCE + 1)
    names, weights, biases = zip(*svm.hyperplanes(csr_array(vectors), classes, 1), strict=True)
    whole = LinearSVC(dual=False, tol=1e-8).fit(vectors, classes)
    assert list(names) == list(whole.classes_)
    assert np.array(weights) == pytest.approx(whole.coef_, abs=1e-3)
    assert biases == pytest.approx(whole.intercept_, abs=1e-3)


def test_missing_scikit_learn_is_one_message(tmp_path):
    (tmp_path / "rows.csv").write_text("text,path\napple,Food\nsaw,Tools\n")
    program = "import sys; sys.modules['sklearn'] = None; from hierdb.cli import main; main()"
    command = [sys.executable, "-c", program, "build", "m.duckdb", "rows.csv", "--method=top-down"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    how_it_read, error = done.stderr.splitlines()
    assert how_it_read.startswith("rows.csv: texts from")
    assert error == "Error: SVMs need scikit-learn. Run: pip install '.[sklearn]'"
    assert not (tmp_path / "m.duckdb").exists()
