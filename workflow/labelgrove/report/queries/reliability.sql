-- One row per occupied probability bin of a method, pooled over its trials. precision and coverage
-- describe the tags that are accepted when the bin's lower edge is the cut-off.
WITH pooled AS (
    SELECT
        dataset,
        method,
        bin,
        sum(pairs * probability) / sum(pairs) AS probability,
        sum(pairs) AS pairs,
        sum(hits) AS hits
    FROM reliability
    WHERE pairs > 0
    GROUP BY dataset, method, bin
),

true_tags AS (
    SELECT dataset, method, sum(tags) AS n_true
    FROM (
        SELECT dataset, method, tp + fn AS tags FROM label_totals
        UNION ALL
        SELECT dataset, method, -repeated_tags FROM repeated_rows  -- reliability leaves these rows out
    )
    GROUP BY dataset, method
)

SELECT
    dataset,
    method,
    bin / 20 AS cutoff,
    probability,
    hits / pairs AS observed,
    sum(hits) OVER accepted / sum(pairs) OVER accepted AS precision,
    sum(hits) OVER accepted / n_true AS coverage
FROM pooled
JOIN true_tags USING (dataset, method)
WINDOW accepted AS (PARTITION BY dataset, method ORDER BY bin DESC)
ORDER BY bin
