"""Where compiled kernels are kept, and the intrinsics."""

import os
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import hierdb
from hierdb.jit import row_adder

PROGRAM = """
import numpy as np
from scipy.sparse import csr_array
from hierdb.learn.products import best_products
print(best_products(csr_array(np.eye(2)), csr_array(np.eye(2)), 1).columns)
"""


def run_a_kernel(cache):
    environment = os.environ | {"HOME": str(cache), "XDG_CACHE_HOME": str(cache)}
    environment.pop("NUMBA_CACHE_DIR", None)
    done = subprocess.run([sys.executable, "-c", PROGRAM], env=environment, capture_output=True)
    assert done.stdout.strip() == b"[0 1]", done.stderr
    assert list(Path(hierdb.__file__).parent.rglob("*.nbi")) == []


@pytest.mark.skipif(os.name != "posix", reason="Windows has no variable for the cache folder")
def test_kernels_go_to_the_users_cache_folder(tmp_path):
    run_a_kernel(tmp_path)
    assert list(tmp_path.rglob("hierdb/**/*.nbi"))


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "a file").touch()
    run_a_kernel(tmp_path / "a file")


@pytest.mark.parametrize("width", [2, 9])
def test_rows_of_any_width_are_added(width):
    add = row_adder(width)
    sums, rows = np.ones((3, width)), np.arange(4 * width, dtype=np.float32).reshape(4, width)
    numba.njit(lambda sums, rows: add(sums, 1, 0.5, rows, 2))(sums, rows)
    assert (sums == 1 + np.outer([0, 0.5, 0], rows[2])).all()
