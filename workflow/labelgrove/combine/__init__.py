"""Stage 6: from the units' outputs to scores and predictions."""
