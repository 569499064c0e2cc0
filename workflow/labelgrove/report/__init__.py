"""Stage 8: one results database, one HTML page."""
