"""Stage 2: folds, and feature transforms fitted on training rows only."""
