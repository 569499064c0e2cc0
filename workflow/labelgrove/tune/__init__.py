"""Choose beta, thresholds, calibrations and an average's weights on held-out training rows."""
