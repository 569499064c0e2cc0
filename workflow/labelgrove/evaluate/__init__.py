"""Compute the metrics, as joins of predictions with the truth."""

# The measures of the whole ranking need every label's score. They are left out past this many rows x labels.
MOST_SCORES = 5_000_000
