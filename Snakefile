# labelgrove: compare multi-label methods on your data, and ship the best as a tagger.
# The rule files are in the order of the pipeline. docs/architecture.md has its picture.

from pathlib import Path

from snakemake.utils import min_version

from labelgrove.schedule.config_file import read_yaml
from labelgrove.schedule.stopping import plain_errors

min_version("9.27")

HOME = Path(str(workflow.current_basedir))

if not workflow.config_settings.configfiles and Path("config.yaml").is_file():
    with plain_errors():
        read_yaml(Path("config.yaml"))

    configfile: "config.yaml"


include: "rules/common.smk"
include: "rules/internals.smk"
include: "rules/data.smk"
include: "rules/train.smk"
include: "rules/tune.smk"
include: "rules/evaluate.smk"
include: "rules/tagger.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        results=targets,
    message:
        "all results"
