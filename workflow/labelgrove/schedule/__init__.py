"""From the config to keyed jobs. The Snakefile imports this, so it loads no numerical library."""
