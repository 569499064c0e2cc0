-- One row per meta-label of a HOMER node's instance: it has at least one of the labels under that child.
SELECT DISTINCT unit_labels.* EXCLUDE (label), training_labels.instance
FROM training_labels
NATURAL JOIN unit_labels
