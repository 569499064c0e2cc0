# Any scheduler with a submit command; this one is for PBS. See docs/cluster.md.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime={resources.runtime}:00
cluster-generic-cancel-cmd: qdel
jobs: 100
local-cores: 2            # for the steps that are not submitted
retries: 2                # each doubles the job's memory and runtime
latency-wait: 60
