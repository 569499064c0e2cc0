-- One row per method and band of label frequency. Eight bands divide a data set's range on a log scale.
WITH banded AS (
    SELECT
        dataset,
        label,
        rows,
        floor(8 * ln(rows / min(rows) OVER same_set) / ln((max(rows) OVER same_set + 1) / min(rows) OVER same_set)) AS band
    FROM labels
    WHERE rows > 0
    WINDOW same_set AS (PARTITION BY dataset)
)

SELECT dataset, method, geomean(rows) AS rows, avg(f1) AS f1
FROM label_totals
JOIN banded USING (dataset, label)
GROUP BY dataset, method, band
ORDER BY band
