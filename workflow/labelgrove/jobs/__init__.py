"""What the workflow's rules run: the stages, with keyed files in between."""
