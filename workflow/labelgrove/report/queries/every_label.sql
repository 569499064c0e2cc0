-- One row per label that the tagger was trained on, tested on or gave, with its counts pooled over the trials.
WITH counts AS (
    SELECT dataset, name, shown, sum(tp)::BIGINT AS tp, sum(fp)::BIGINT AS fp, sum(fn)::BIGINT AS fn
    FROM label_metrics
    SEMI JOIN taggers USING (dataset, method)
    JOIN shown_labels USING (dataset, label)
    GROUP BY dataset, name, shown
)

SELECT
    dataset,
    shown AS name,
    -- A model from before release 0.3.0 does not say how many rows it learned from.
    coalesce(tagger_labels.training_rows, 0 * taggers.training_rows) AS training_rows,
    tp,
    fp,
    fn,
    round(tp / nullif(tp + fp, 0), 4) AS precision,
    round(tp / nullif(tp + fn, 0), 4) AS recall,
    round(2 * tp / nullif(2 * tp + fp + fn, 0), 4) AS f1
FROM counts
JOIN taggers USING (dataset)
LEFT JOIN tagger_labels USING (dataset, name)
WHERE tp + fp + fn > 0 OR tagger_labels.training_rows > 0 OR taggers.training_rows IS NULL
ORDER BY fp + fn DESC, shown
