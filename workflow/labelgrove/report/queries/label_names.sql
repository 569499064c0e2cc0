-- One row per data set: its labels' names and frequencies, as lists indexed by label.
SELECT dataset, list(name ORDER BY label) AS names, list(rows ORDER BY label) AS rows
FROM labels
GROUP BY dataset
