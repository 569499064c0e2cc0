"""Stage 3: which labels each unit has."""
