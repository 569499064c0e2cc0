# labelgrove: compare multi-label methods on your data, and ship the best as a tagger.

from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

HOME = Path(str(workflow.current_basedir))

if not workflow.config_settings.configfiles and Path("config.yaml").is_file():

    configfile: "config.yaml"


include: "rules/common.smk"
include: "rules/ingest.smk"
include: "rules/plan.smk"
include: "rules/train.smk"
include: "rules/evaluate.smk"
include: "rules/tagger.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        targets(),
    message:
        "all results"
