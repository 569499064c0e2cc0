-- One row per label that has test rows, for each method. Counts are pooled over the trials,
-- because a rare label is missing from most folds.
SELECT
    dataset,
    method,
    label,
    sum(tp)::BIGINT AS tp,
    sum(fp)::BIGINT AS fp,
    sum(fn)::BIGINT AS fn,
    2 * sum(tp) / sum(2 * tp + fp + fn) AS f1
FROM label_metrics
GROUP BY dataset, method, label
HAVING sum(tp + fn) > 0
