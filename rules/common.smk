# What the rules share. Each job's output is a folder named by its `key`, a hash of all that the job reads.
# labelgrove.schedule works the keys out from the config, and these functions look them up.
# Every use of Snakemake's internals is in this file, so check it when you raise Snakemake's upper bound.

import inspect
import logging
import os

from snakemake.dag import DAG
from snakemake.logging import logger
from snakemake.settings.types import DeploymentMethod, RerunTrigger

from labelgrove.jobs.job import STORE, Job
from labelgrove.jobs.store import KEY
from labelgrove.schedule.environment import pinned_versions, python_command

ENVIRONMENT = HOME / "envs/labelgrove.yaml"
CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
PROGRESS = os.environ.pop("LABELGROVE_PROGRESS", "") == "1"  # `labelgrove run` sets it, unless --verbose
LOG = ".labelgrove/logs/{key}.log"
RUN = python_command(CONDA) + " -m labelgrove.jobs {input.job} {threads} >{log} 2>&1"

# A cluster job parses the Snakefile again, but needs only its own description.
current, whole_graph, on_cluster, forced = None, True, True, True
if workflow.is_main_process:
    from labelgrove.schedule.run import Run

    with plain_errors():
        given = workflow.config_settings
        current = Run(config, HOME, given.configfiles, given.config, CONDA and pinned_versions(ENVIRONMENT))


def per_job(function):
    """Snakemake inspects such a function's signature several times for each job, unless it is stored."""
    function.__signature__ = inspect.signature(function)
    return function


@per_job
def job_of(wildcards):
    return current.graph.jobs[wildcards.key] if current else Job.read(wildcards.key)


@per_job
def description(wildcards):
    """The file that tells the job which function to call, and on what."""
    if not current:
        return ancient(str(Job.path_of(wildcards.key)))
    needed = whole_graph or (is_shown(wildcards.key) and not workflow.dryrun)
    return ancient(current.graph.describe(job_of(wildcards))) if needed else []


def read(output):
    """Those of another rule's outputs that a job reads. A finished job is current, whatever their times."""
    folder = output[0].removesuffix("{key}")

    @per_job
    def outputs(wildcards):
        own = job_of(wildcards).inputs if is_shown(wildcards.key) else []
        own = [path for path in own if path.startswith(folder)]
        own = [path for path in own if on_cluster or is_shown(path.removeprefix(folder))]
        # Snakemake would drop a pending job whose ancient input has just appeared, so those are left as they are.
        return own if forced or wildcards.key in current.graph.pending else ancient(own)

    return outputs


def users_files(wildcards):
    return ancient(list(job_of(wildcards).files) if is_shown(wildcards.key) else [])


def is_shown(key):
    """A plain run hides the jobs that finished before it began, since Snakemake is slow to walk a large graph."""
    return whole_graph or key in current.graph.pending


@per_job
def threads(wildcards):
    return job_of(wildcards).threads


NEEDS = {
    "mem_mb": per_job(lambda wildcards, attempt: job_of(wildcards).mem_mb(attempt)),
    "runtime": per_job(lambda wildcards, attempt: job_of(wildcards).runtime(attempt)),
}


def targets(wildcards):
    """The last job's output; or while checkpoints hide some jobs, those checkpoints and all other known work."""
    if not current:
        return []
    with plain_errors():
        if not current.begun:
            begin()
        outputs = current.targets()
    pending = [job.output for job in current.graph.pending.values()]
    if current.graph.mode != "run":  # a real run has removed the outputs that are unfit
        workflow.dag.forcefiles.update(pending)
    if pending and (name := wildcards.get("name")):  # a plain name says nothing of what it was made from
        workflow.dag.forcefiles.add(f"results/{name}")
    return outputs


def begin():
    """Only once the DAG is being built is it known whether jobs will run, and where."""
    global whole_graph, on_cluster, forced
    forced = workflow.dag_settings.forceall or workflow.dag_settings.forcerun
    whole_graph = forced or not workflow.executor_plugin or workflow.rerun_triggers - {RerunTrigger.MTIME}
    current.begun = True
    if not workflow.executor_plugin:
        label_jobs(workflow.dag)
        return
    local = not workflow.dryrun and workflow.local_exec
    on_cluster = not workflow.dryrun and not local  # there, --latency-wait must know of every input
    if local:
        # The rate limit leaves a timer behind for each job, and each pass weighs every waiting job.
        workflow.scheduling_settings.max_jobs_per_timespan = None
        workflow.scheduling_settings.subsample = max(16, 2 * workflow.cores)
    current.begin(
        workflow.dryrun, local and not CONDA, workflow.workflow_settings.cache is not None, PROGRESS
    )
    if forced:
        current.expect_work(forced=True)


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
    if not all(output.startswith(STORE) for output in outputs):
        await usual(dag, job, outputs)


DAG.check_output_mtime = check_output_mtime


wildcard_constraints:
    key=KEY,
