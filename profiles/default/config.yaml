# Snakemake loads this by itself, also beside another profile.
nolock: true              # the workflow takes a lock of its own, which a killed run does not leave behind
ignore-incomplete: true   # outputs appear by renaming, so one that exists is whole
rerun-triggers: [mtime]   # the keys already cover code, parameters and inputs
scheduler: greedy         # the default one is slow with thousands of small jobs
quiet: [reason, host]
