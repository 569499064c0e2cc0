-- One row per data set: its labels' names, and their training rows in the first trial, as lists indexed by label.
WITH first_trials AS (
    SELECT DISTINCT ON (dataset) dataset, repeat, fold
    FROM test_rows
    ORDER BY repeat, fold
),

counts AS (
    SELECT dataset, label, count(*) AS training_rows
    FROM training_labels
    SEMI JOIN first_trials USING (dataset, repeat, fold)
    GROUP BY dataset, label
)

SELECT dataset, list(shown ORDER BY label) AS names, list(coalesce(training_rows, 0) ORDER BY label) AS rows
FROM shown_labels
LEFT JOIN counts USING (dataset, label)
GROUP BY dataset
