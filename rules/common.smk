# Every job runs a recipe, whose hash is the `key` in its output's path. labelgrove.schedule derives the
# recipes from the config; this file shows them to Snakemake.

from snakemake.settings.types import DeploymentMethod, RerunTrigger

from labelgrove.schedule.environment import job_command, pinned_versions
from labelgrove.schedule.recipes import KEY, STORE, Book, output_of
from labelgrove.schedule.stopping import plain_errors

ENVIRONMENT = HOME / "envs/labelgrove.yaml"
CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
CACHE = workflow.workflow_settings.cache is not None
LOG = f"{STORE}/logs/{{key}}.log"
COMMAND = f"{job_command(CONDA)} {{params.key}} {{threads}} 2>&1 | tee {{log}} >&2"

book = Book(pinned_versions(ENVIRONMENT) if CONDA else {})


def wait_for(recipe):
    getattr(checkpoints, recipe.stage).get(key=recipe.key)


# A cluster job parses this file again, but needs only its own recipe.
if workflow.is_main_process:
    from labelgrove.schedule.run import Run

    with plain_errors():
        given = workflow.config_settings
        current = Run(config, HOME / "config.yaml", given.configfiles, given.config, book, wait_for)


def forced():
    return workflow.dag_settings.forceall or workflow.dag_settings.forcerun


def begin():
    """Only once the DAG is being built is it known whether jobs will run, and where."""
    if current.begun or not workflow.executor_plugin:
        return
    local = not workflow.dryrun and workflow.local_exec
    if local:
        # The rate limit leaves a timer behind for each job, and each pass weighs every waiting job.
        workflow.scheduling_settings.max_jobs_per_timespan = None
        workflow.scheduling_settings.subsample = max(16, 2 * workflow.cores)
    current.begin(workflow.dryrun, warm=local and not CONDA)
    if forced():
        current.expect_work()


def targets():
    def as_input(target):
        def files(wildcards):
            with plain_errors():
                begin()
                try:
                    return target()
                finally:  # also while a checkpoint is awaited
                    # A plain name in results/ says nothing of what it was made from.
                    if current.outdated:
                        workflow.dag.forcefiles.update(current.outdated_outputs(wildcards.get("name")))

        return files

    return list(map(as_input, current.targets())) if workflow.is_main_process else []


def inputs(wildcards):
    """What lies behind a finished job stays out of the DAG, unless Snakemake was asked to look at it."""
    recipe = book[wildcards.key]
    plain_run = workflow.executor_plugin and not forced() and workflow.rerun_triggers <= {RerunTrigger.MTIME}
    return [] if plain_run and recipe.finished and recipe.stage != "publish" else recipe.inputs


class TitledKey(str):
    """A rule's message reads `job`. As a param of its own it would be hashed by `--cache`."""


def titled_key(wildcards):
    key = TitledKey(wildcards.key)
    key.job = f"{book[key].stage} {book[key].title}"
    return key


def threads(wildcards):
    return book[wildcards.key].cost.threads


def mem_mb(wildcards, attempt):
    return book[wildcards.key].cost.mem_mb(attempt)


def runtime(wildcards, attempt):
    return book[wildcards.key].cost.runtime(attempt)


wildcard_constraints:
    key=KEY,
