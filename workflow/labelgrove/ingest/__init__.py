"""Stage 1: any input format to typed columns and sparse label tables."""
