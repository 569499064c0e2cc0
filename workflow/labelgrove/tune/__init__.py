"""Choices made on held-out training rows: beta, thresholds and calibration."""
