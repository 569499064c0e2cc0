-- One row per pair of a label that the tagger missed and one that it wrongly gave in the same row: the 200 most frequent.
WITH given AS (
    SELECT dataset, repeat, fold, instance, label FROM predictions SEMI JOIN taggers USING (dataset, method)
),

missed AS (
    SELECT *, count(*) OVER (PARTITION BY label) AS misses
    FROM test_rows
    SEMI JOIN taggers USING (dataset)
    JOIN instance_labels USING (dataset, instance)
    ANTI JOIN given USING (dataset, repeat, fold, instance, label)
),

wrong AS (
    FROM given ANTI JOIN instance_labels USING (dataset, instance, label)
),

pairs AS (
    SELECT dataset, missed.label AS first, wrong.label AS second, count(*) AS rows, count(*) / misses AS share
    FROM missed
    JOIN wrong USING (dataset, repeat, fold, instance)
    GROUP BY dataset, first, second, misses
    ORDER BY rows DESC, share DESC, first, second
    LIMIT 200
)

SELECT pairs.dataset, missed.shown AS missed, given.shown AS given, pairs.rows, share
FROM pairs
JOIN shown_labels AS missed ON (missed.dataset, missed.label) = (pairs.dataset, first)
JOIN shown_labels AS given ON (given.dataset, given.label) = (pairs.dataset, second)
ORDER BY pairs.rows DESC, share DESC, first, second
