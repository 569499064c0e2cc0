"""Stage 5: fit units from their rows and targets."""
