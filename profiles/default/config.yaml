# Snakemake loads this by itself, also beside another profile.
nolock: true              # the workflow takes a lock of its own, which a killed run does not leave behind
rerun-incomplete: true
rerun-triggers: [mtime]   # keys already cover code, parameters and inputs
scheduler: greedy         # the default one is slow with thousands of small jobs
quiet: [reason, host]
