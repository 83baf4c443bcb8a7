import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and kill -9")
def test_a_killed_write_or_a_full_disk_leaves_the_old_model_or_the_new(file):
    done = subprocess.run(
        [sys.executable, "-m", "tests.store.crashing", file],
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        check=True,
    )
    results = json.loads(done.stdout)
    lines, moments, full = ({tuple(x) for x in results[n]} for n in ("lines", "moments", "full"))
    whole = {("killed", "old"), ("killed", "new"), ("done", "new")}
    assert lines == whole and len(results["lines"]) > 30
    assert ("killed", "old") in moments and moments <= whole
    assert ("refused", "old") in full and full <= {("refused", "old"), ("done", "new")}
    assert list(file.parent.iterdir()) == [file]
