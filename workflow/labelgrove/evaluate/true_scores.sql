-- One row per true label that was ranked, with its score.
SELECT instance, label, score
FROM cells
SEMI JOIN truth USING (instance, label)
ORDER BY instance, label
