-- One row per evaluation: the metrics that compare predicted label sets with the true ones.
WITH over_labels AS (
    SELECT
        sum(tp) AS tp,
        -- A label that has only a text is not in label_metrics, but to predict it is an error all the same.
        (SELECT sum(fp) FROM outcomes) AS fp,
        sum(fn) AS fn,
        exact_sum(precision) AS precision,
        exact_sum(recall) AS recall,
        exact_sum(f1) AS f1
    FROM label_metrics
),

row_counts AS (
    SELECT sum(tp)::INTEGER AS tp, sum(fp)::INTEGER AS fp, sum(fn)::INTEGER AS fn
    FROM outcomes
    GROUP BY instance
),

-- A row with no true and no predicted label is absent here: it scores 0, yet is an exact match.
over_rows AS (
    SELECT
        count(*) FILTER (fp + fn > 0) AS wrong,
        exact_sum(ratio(tp, tp + fp)) AS precision,
        exact_sum(ratio(tp, tp + fn)) AS recall,
        exact_sum(ratio(2 * tp, 2 * tp + fp + fn)) AS f1,
        exact_sum(ratio(tp, tp + fp + fn)) AS jaccard
    FROM row_counts
)

SELECT
    ratio(2 * tp, 2 * tp + fp + fn) AS micro_f1,
    ratio(over_labels.f1, n_labels) AS macro_f1,
    ratio(over_rows.f1, n_rows) AS example_f1,
    ratio(tp, tp + fp) AS micro_precision,
    ratio(tp, tp + fn) AS micro_recall,
    ratio(over_labels.precision, n_labels) AS macro_precision,
    ratio(over_labels.recall, n_labels) AS macro_recall,
    ratio(over_rows.precision, n_rows) AS example_precision,
    ratio(over_rows.recall, n_rows) AS example_recall,
    ratio(fp + fn, n_rows * n_labels) AS hamming_loss,
    ratio(n_rows - wrong, n_rows) AS subset_accuracy,
    ratio(jaccard, n_rows) AS jaccard
FROM over_labels, over_rows, sizes
