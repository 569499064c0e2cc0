# Every job runs a recipe, whose hash is the `key` in its output's path. labelgrove.schedule derives the
# recipes from the config; this file shows them to Snakemake.

import sys
from contextlib import contextmanager

from snakemake.settings.types import DeploymentMethod

from labelgrove.errors import LabelgroveError
from labelgrove.schedule.environment import prepare_environment
from labelgrove.schedule.recipes import KEY, STORE, Book, output_of

ENVIRONMENT = HOME / "envs/labelgrove.yaml"
CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
LOG = f"{STORE}/logs/{{key}}.log"
COMMAND = "python -P -m labelgrove.jobs {params.key} {threads} 2>&1 | tee {log} >&2"

book = Book(software=(HOME / "envs/requirements.txt").read_text() if CONDA else "")
prepare_environment(CONDA)


@contextmanager
def plain_errors():
    try:
        yield
    except LabelgroveError as error:
        sys.exit(f"Error: {error}")


def wait_for(recipe):
    getattr(checkpoints, recipe.stage).get(key=recipe.key)


# A cluster job parses this file again, but needs only its own recipe.
if workflow.is_main_process:
    from labelgrove.schedule.run import Run

    with plain_errors():
        given = workflow.config_settings
        current = Run(config, HOME / "config.yaml", given.configfiles, given.config, book, wait_for)


def targets():
    def as_input(target):
        def files(wildcards):
            with plain_errors():
                if workflow.executor_plugin and not workflow.dryrun:
                    current.begin(warm=workflow.local_exec and not CONDA)
                return target()

        return files

    return list(map(as_input, current.targets())) if workflow.is_main_process else []


def inputs(wildcards):
    """The key covers the inputs' content, so their times mean nothing."""
    return list(map(ancient, book[wildcards.key].inputs))


def threads(wildcards):
    return book[wildcards.key].cost.threads


def mem_mb(wildcards, attempt):
    return book[wildcards.key].cost.mem_mb(attempt)


def runtime(wildcards, attempt):
    return book[wildcards.key].cost.runtime(attempt)


def show_results():
    print(current.summary())


def show_failures():
    for failure in current.failures():
        print(failure, file=sys.stderr)


wildcard_constraints:
    key=KEY,
