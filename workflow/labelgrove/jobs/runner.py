"""Run one job: within its threads, into a temporary name, and with faults told plainly."""

import json
import pickle
import resource
import sys
import time
import traceback
import warnings
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from labelgrove.errors import LabelgroveError
from labelgrove.jobs.job import Call, Job, Outcome, Receipt
from labelgrove.jobs.preloading import for_fitting, limit_threads
from labelgrove.jobs.software import (
    FITTING,
    Loaded,
    loaded_code,
    software_now,
)
from labelgrove.jobs.store import copy_output
from labelgrove.numeric import clock
from labelgrove.stages.steps import Context
from labelgrove.storage.atomic import staged
from labelgrove.storage.checksums import file_sha256, folder_sha256
from labelgrove.storage.packing import digest, pack

_receipt: Any = cache(Receipt.read)


def run_job(description: str, threads: str) -> int:
    limit_threads(int(threads))
    try:
        _run(Job.read(Path(description).name), int(threads))
        return 0
    except (LabelgroveError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
    except MemoryError:
        print("Error: out of memory. Use fewer --cores, or give the job more.", file=sys.stderr)
    except (Exception, SystemExit) as error:
        # DuckDB, which not every job loads, has errors of its own for a full disk.
        if type(error).__name__ not in ("IOException", "TransactionException", "FatalException"):
            traceback.print_exc()
            error = Exception(f"{type(error).__name__}: {error}")
        print(f"Error: {error}", file=sys.stderr)
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 1


def _run(job: Job, threads: int) -> None:
    started = time.time()
    sys.path += job.module_folders or []
    if job.stage in FITTING:
        for_fitting()
    said: dict[str, None] = {}

    def note(message: Any, *_: Any) -> None:
        said[str(message)] = None
        print(f"Warning: {message}", file=sys.stderr)

    warnings.showwarning = note  # type: ignore[assignment]
    with staged(Path(job.output)) as folder:
        outcomes = [_step(job.stage, call, folder / str(i), threads) for i, call in enumerate(job.calls)]
        loaded = set() if job.module_folders is None else loaded_code(started)
        loaded = loaded.union(*(_receipt(parent).loaded for parent in job.inputs))
        _check_unchanged(job, loaded)
        Receipt(folder_sha256(folder), outcomes, loaded, list(said)).write(folder)
        _record_usage(job)
    if job.cache:
        try:
            copy_output(Path(job.output), job.cache / job.key)
        except OSError as error:
            note(f"the shared cache could not be written: {error}")


def _step(stage: str, call: Call, folder: Path, threads: int) -> Outcome:
    from labelgrove.storage.sql import write_table

    # `fit_seconds` adds up these times. A trained batch or router may outlive the plan that led to it, so it
    # passes on only its own time, or an old plan's time would be counted beside the new one's.
    builds_on = call.reads if stage in (*FITTING, "predict") and stage not in ("train", "route") else []
    spent = {key: cost for job, step in builds_on for key, cost in _receipt(job).outcomes[step].spent.items()}
    by_stage: Any = Counter()
    for earlier, seconds in spent.values():
        by_stage[earlier] += seconds

    folder.mkdir(parents=True)
    work, arguments = pickle.loads(call.work)
    start = clock.now()
    outputs = work(Context(threads, folder, dict(by_stage)), *arguments) or {}
    spent[call.key] = stage, clock.now() - start

    facts = outputs.pop("facts", None)
    for name, value in outputs.items():
        (write_table if name.endswith(".parquet") else pack)(value, folder / name)
    digests = {} if facts is None else {name: digest(value) for name, value in outputs.items()}
    return Outcome(facts, digests, spent if stage in FITTING else {})


def _check_unchanged(job: Job, loaded: set[Loaded]) -> None:
    """A result made from other bytes than its key says would be wrong for good."""
    for file, sha256 in job.files.items():
        if file_sha256(file) != sha256:
            raise LabelgroveError(f"{file} changed during the run. Run again.")
    if len(states := {(one.name, one.state) for one in loaded}) > len(dict(states)):
        raise LabelgroveError("a module of your own changed during the run. Run again.")
    if software_now(job.stage) != job.software:
        raise LabelgroveError(
            "labelgrove or a library changed during the run, or differs on this node. Run again."
        )


def _record_usage(job: Job) -> None:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    usage = {"stage": job.stage, "cpu_seconds": round(time.process_time(), 3), "peak_mb": round(peak)}
    job.log.with_suffix(".json").write_text(json.dumps(usage))
