-- One row per label, including those that are neither true nor predicted anywhere.
WITH seen AS (
    SELECT label, sum(tp) AS tp, sum(fp) AS fp, sum(fn) AS fn
    FROM outcomes
    GROUP BY label
),

counts AS (
    SELECT
        label::INTEGER AS label,
        coalesce(tp, 0)::BIGINT AS tp,
        coalesce(fp, 0)::BIGINT AS fp,
        coalesce(fn, 0)::BIGINT AS fn
    FROM (SELECT unnest(range(n_labels)) AS label FROM sizes)
    LEFT JOIN seen USING (label)
)

SELECT
    *,
    ratio(tp, tp + fp) AS precision,
    ratio(tp, tp + fn) AS recall,
    ratio(2 * tp, 2 * tp + fp + fn) AS f1
FROM counts
ORDER BY label
