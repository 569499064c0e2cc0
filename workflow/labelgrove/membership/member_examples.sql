-- One row per label that a training instance shares with a member's labelset: D^(m), line 6 of Algorithm 1.
SELECT unit_labels.* EXCLUDE (label), training_labels.instance
FROM training_labels
NATURAL JOIN unit_labels
