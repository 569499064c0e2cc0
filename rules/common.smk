# What the rules share. Each job's output is a folder named by its `key`, a hash of all that the job reads.
# labelgrove.schedule works the keys out from the config, and these functions look them up.

import inspect

from snakemake.settings.types import DeploymentMethod

from labelgrove.jobs.job import Job
from labelgrove.jobs.store import KEY
from labelgrove.schedule.environment import pinned_versions, python_command

ENVIRONMENT = HOME / "envs/labelgrove.yaml"
CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
LOG = ".labelgrove/logs/{key}.log"
RUN = python_command(CONDA) + " -m labelgrove.jobs {input.job} {threads} >{log} 2>&1"

# A cluster job parses the Snakefile again, but needs only its own description, so it has no `current` run.
current = None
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
    return current.graph.describe(job_of(wildcards)) if current else str(Job.path_of(wildcards.key))


def read(output):
    """The input function for those of another rule's outputs that a job reads."""
    folder = output[0].removesuffix("{key}")

    @per_job
    def outputs(wildcards):
        own = current.graph.shown_inputs(job_of(wildcards)) if current else job_of(wildcards).inputs
        return by_key([path for path in own if path.startswith(folder)], wildcards)

    return outputs


def users_files(wildcards):
    return ancient(list(job_of(wildcards).files))


def by_key(inputs, wildcards):
    """A finished job is current whatever the times of its inputs, which `ancient` tells Snakemake.

    A pending job's inputs must not be ancient. Snakemake would take the job for finished, and end the run
    early, if a checkpoint finished just as one of them appeared.
    """
    return inputs if not current or wildcards.key in current.graph.pending else ancient(inputs)


@per_job
def threads(wildcards):
    return job_of(wildcards).threads


NEEDS = {
    "mem_mb": per_job(lambda wildcards, attempt: job_of(wildcards).mem_mb(attempt)),
    "runtime": per_job(lambda wildcards, attempt: job_of(wildcards).runtime(attempt)),
}


def targets(wildcards):
    """The outputs to ask for: the last job's, or while checkpoints hide some jobs, those of all known work."""
    if not current:
        return []
    with plain_errors():
        if not current.begun:
            begin()
        outputs = current.targets(wildcards.get("name"))
    force_pending(wildcards.get("name"))
    return outputs


wildcard_constraints:
    key=KEY,
