import os
import subprocess
import sys

import pytest

ONE_FUNCTION = """
from labelgrove.numeric.compilation import compiled

@compiled
def double(x):
    return 2 * x

print(double(21), len(double.stats.cache_misses))
"""

EVERY_METHOD = """
import numpy as np
from numba.core import event

import labelgrove as lg

X = np.random.default_rng(0).normal(size=(40, 6))
with event.install_recorder("numba:compile") as compiled:
    for model in lg.BinaryRelevance(), lg.RAkEL(), lg.FastRAkEL(), lg.HOMER(k=2):
        model.fit(X, X > 0).predict_top(X)
"""


def run(script, **environment):
    command = [sys.executable, script]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.fixture
def script(tmp_path):
    return tmp_path / "script.py"


def test_a_second_process_compiles_nothing(script):
    exec(EVERY_METHOD, {})
    script.write_text(EVERY_METHOD + "print(len(compiled.buffer))")
    assert run(script) == ["0"]


def test_a_compiled_function_is_cached_in_the_chosen_folder(script, tmp_path):
    script.write_text(ONE_FUNCTION)
    assert run(script, NUMBA_CACHE_DIR=str(tmp_path / "cache")) == ["42", "1"]
    assert list((tmp_path / "cache").rglob("*double*.nbc"))


def test_an_edit_to_an_imported_compiled_function_reaches_its_callers(script, tmp_path):
    header = "from labelgrove.numeric.compilation import compiled\n"
    script.write_text(
        f"{header}from inner import factor\n@compiled\ndef f(): return 21 * factor()\nprint(f())"
    )
    for factor in 2, 30:
        (tmp_path / "inner.py").write_text(f"{header}@compiled\ndef factor(): return {factor}")
        assert run(script, NUMBA_CACHE_DIR=str(tmp_path / "cache")) == [str(21 * factor)]


def test_a_compiled_function_runs_where_no_cache_can_be_written(script):
    script.write_text(ONE_FUNCTION)
    # Not even root can make a folder inside a file.
    assert run(script, NUMBA_CACHE_DIR=str(script / "cache")) == ["42", "1"]
