# Every use of Snakemake's internals. Check this file when you raise the upper bound on Snakemake's version.

import logging
import os

from snakemake.dag import DAG
from snakemake.logging import logger

from labelgrove.jobs.job import STORE

PROGRESS = os.environ.pop("LABELGROVE_PROGRESS", "") == "1"  # `labelgrove run` sets it, unless --verbose


def in_store(outputs):
    return bool(outputs) and all(output.startswith(STORE) for output in outputs)


def begin():
    """Only once the DAG is being built is it known whether jobs will run, and where."""
    dag, current.begun = workflow.dag, True
    ignore_metadata(workflow.persistence)
    current.results.skip_comparison(workflow.dag_settings.targets)
    if not workflow.executor_plugin:
        label_jobs(dag)
        return
    local = not workflow.dryrun and workflow.local_exec
    if local:
        # With thousands of jobs, the rate limit's timers pile up, and the scheduler is slow to weigh them all.
        workflow.scheduling_settings.max_jobs_per_timespan = None
        workflow.scheduling_settings.subsample = workflow.scheduling_settings.subsample or 16 + workflow.cores
    forced = [*dag.forcefiles, *(rule.output[0] for rule in dag.forcerules if rule.output)]
    current.graph.forced = tuple(path.partition("{")[0] for path in forced if path.startswith(STORE))
    current.graph.on_cluster = not workflow.dryrun and not local
    current.partial = bool(workflow.dag_settings.until or workflow.dag_settings.omit_from)
    current.begin(
        workflow.dryrun, local and not CONDA, workflow.workflow_settings.cache is not None, PROGRESS
    )


def force_pending(name):
    """Make Snakemake treat pending jobs as unfinished.

    A dry run removes no stale output, and results/NAME may be from an earlier run.
    """
    if current.graph.mode != "run":
        workflow.dag.forcefiles.update(job.output for job in current.graph.pending.values())
    if name and current.graph.pending:
        workflow.dag.forcefiles.add(f"results/{name}")


def ignore_metadata(persistence):
    """Keys decide what runs again. Snakemake's own triggers stay on for the rules of a parent workflow."""
    for name in ("input_changed", "params_changed", "code_changed", "software_stack_changed"):
        usual = getattr(persistence, name)
        setattr(
            persistence,
            name,
            lambda job, usual=usual, **more: () if in_store(job.output) else usual(job, **more),
        )


def label_jobs(dag):
    """In --dag, a job shows its data set and method in place of its key."""
    usual, jobs = dag.new_wildcards, current.graph.jobs
    dag.new_wildcards = lambda job: (
        jobs[key].subject.items() if (key := job.wildcards.get("key")) in jobs else usual(job)
    )


def reaches_console(record):
    """The progress display replaces Snakemake's log, whose errors are kept in case no job explains a failure."""
    if current.graph.mode != "run":
        return current.begun or record.levelno > logging.INFO
    if record.levelno >= logging.ERROR:
        current.errors.append(record.getMessage())
    return False


for handler in logger.handlers if current and PROGRESS else []:
    if type(handler) is not logging.FileHandler and isinstance(handler, logging.StreamHandler):
        handler.addFilter(reaches_console)


async def check_output_mtime(dag, job, outputs, usual=DAG.check_output_mtime):
    """Snakemake fails a job whose input is dated in the future, as a file from another time zone can be."""
    if not in_store(outputs):
        await usual(dag, job, outputs)


DAG.check_output_mtime = check_output_mtime
