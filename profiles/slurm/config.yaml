# Slurm, through the official executor plugin. See docs/cluster.md.
executor: slurm
jobs: 100
local-cores: 2            # for the steps that are not submitted
retries: 2                # each doubles the job's memory and runtime
latency-wait: 60
# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition
