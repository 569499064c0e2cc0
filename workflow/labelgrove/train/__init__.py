"""The learners, which fit units to their rows and targets, and the other models that `auto` can fit."""
