"""Collect all results in one database, and show them on one HTML page."""
