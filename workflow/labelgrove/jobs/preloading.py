"""What is loaded before a job runs, so that it is not timed, and so that forked jobs share the work."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

from labelgrove.jobs.job import Job
from labelgrove.jobs.software import installed_packages, software_hash

# What the fitting stages import inside their functions.
_NUMERICAL = (
    "methods.registry methods.br methods.lp methods.frakel methods.homer combine.average train.kernel_ridge "
    "combine.mentions combine.directions train.forest features.text "
    "split.inner tune.beta tune.combining tune.leave_one_out tune.thresholds tune.calibration "
    "evaluate.predictions evaluate.metrics"
)


def limit_threads(threads: int) -> None:
    """Libraries read these when they load. BLAS always gets one thread, so that results never vary."""
    names = "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "NUMBA_NUM_THREADS"
    os.environ.update(dict.fromkeys(names, "1"), POLARS_MAX_THREADS=str(threads))


def for_fitting() -> None:
    for name in (*(f"labelgrove.{name}" for name in _NUMERICAL.split()), "scipy.optimize"):
        import_module(name)


def for_most_jobs() -> None:
    """Nothing here may start a thread, which a fork would lose."""
    limit_threads(1)
    for_fitting()
    software_hash("report")
    import_module("labelgrove.numeric.compilation").load_cached()
    with import_module("labelgrove.numeric.threads").serial_blas():
        import_module("labelgrove.storage.sql").connect({}).execute("SELECT 1").fetchnumpy()


@contextmanager
def around(description: str) -> Iterator[None]:
    """Load what only some runs need: before this job if it needs it, or meanwhile if the next one does."""
    job = None
    with suppress(Exception):  # the job itself says what is wrong
        job = Job.read(Path(description).name)
    if job and job.module_folders is not None:
        import_module("sklearn.base")
        installed_packages()
    yield
    if job and job.stage == "collect":
        with suppress(Exception):
            for name in "labelgrove.report.page", "matplotlib.backends.backend_pdf", "fontTools.subset":
                import_module(name)
