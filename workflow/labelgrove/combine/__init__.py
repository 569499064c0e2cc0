"""The scorers, which turn what was trained into scores, and the `Model` that turns scores into labels."""
