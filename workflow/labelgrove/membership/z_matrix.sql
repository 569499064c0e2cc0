-- One row per 1 in Z, equation (1): the instance has at least one of the member's labels.
SELECT DISTINCT unit_labels.* EXCLUDE (slot, label), training_labels.instance
FROM training_labels
NATURAL JOIN unit_labels
