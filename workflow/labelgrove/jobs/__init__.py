"""How a job runs: from its description to a checked folder in the store. `schedule/` decides which run."""
