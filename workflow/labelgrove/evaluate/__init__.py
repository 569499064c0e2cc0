"""Stage 7: metrics, as joins of predictions with the truth."""
