"""Run one recipe: within its threads, into a temporary name, and with faults told plainly."""

import json
import os
import resource
import sys
import time
import traceback
import warnings
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from labelgrove.errors import LabelgroveError
from labelgrove.schedule.fingerprint import file_sha256, software_hash
from labelgrove.schedule.recipes import STORE, STORED, Recipe
from labelgrove.storage.atomic import staged


@dataclass(frozen=True)
class Job:
    recipe: Recipe
    output: Path  # to be written, as a file or a folder
    threads: int

    def place(self, name: str) -> str:
        return self.recipe.places[name]


def limit_threads(threads: int) -> None:
    """Libraries read these when they load. BLAS always gets one thread, so that results never vary."""
    os.environ.update(
        dict.fromkeys(
            ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"
        )
    )
    os.environ["POLARS_MAX_THREADS"] = str(threads)


def preload() -> None:
    """What most jobs need, short of anything that starts a thread, which a fork would lose."""
    limit_threads(1)
    for stage in ("plan", "train", "route", "tune", "predict", "evaluate"):
        import_module(f"labelgrove.jobs.{stage}")
        software_hash(stage)
    import_module("labelgrove.numeric.compilation").load_cached()
    with import_module("labelgrove.numeric.threads").serial_blas():
        pass


def run_job(key: str, threads: str) -> int:
    limit_threads(int(threads))
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    try:
        recipe = Recipe.read(key)
        stage = import_module(f"labelgrove.jobs.{recipe.stage}")
        with staged(Path(recipe.output)) as output:
            if not output.suffix:
                output.mkdir()
            stage.run(Job(recipe, output, int(threads)), **recipe.arguments)
            _check_unchanged(recipe)
            _record_usage(recipe)
        return 0
    except (LabelgroveError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
    except MemoryError:
        print("Error: out of memory. Use fewer --cores, or give the job more.", file=sys.stderr)
    except Exception as error:
        # DuckDB, which not every job loads, has an error of its own for a full disk.
        if type(error).__name__ in ("IOException", "TransactionException", "FatalException"):
            print(f"Error: {error}", file=sys.stderr)
        else:
            traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 1


def _record_usage(recipe: Recipe) -> None:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    usage = {"stage": recipe.stage, "cpu_seconds": round(time.process_time(), 3), "peak_mb": round(peak)}
    with staged(Path(STORE, "logs", f"{recipe.key}.json")) as temporary:
        temporary.write_text(json.dumps(usage))


def _check_unchanged(recipe: Recipe) -> None:
    """A result made from other bytes than its key says would be wrong for good."""
    for name, place in recipe.places.items():
        if not STORED.match(place) and not name.startswith(file_sha256(place)):
            raise LabelgroveError(f"{place} changed during the run. Run again.")
    if software_hash(recipe.stage) != recipe.software:
        raise LabelgroveError(
            "labelgrove or a library changed during the run, or differs on this node. Run again."
        )
