"""Sparse arrays, compiled loops and threads. Nothing here knows of labels or methods."""
