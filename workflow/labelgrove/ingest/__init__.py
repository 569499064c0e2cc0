"""Read any input format into typed columns and sparse label tables."""
