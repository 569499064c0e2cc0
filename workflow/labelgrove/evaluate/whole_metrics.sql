-- One row per evaluation: the measures of the whole ranking, from the ranks that rankings.py finds.
-- As in scikit-learn, a row with no true label has no loss, a coverage of 0 and an average precision of 1.
WITH in_rows AS (
    SELECT
        instance,
        row_rank,
        count(*) OVER (PARTITION BY instance ORDER BY row_rank) AS true_rank
    FROM true_ranks
),

each_row AS (
    SELECT
        ratio(sum(row_rank - true_rank), count(*) * (n_labels - count(*))) AS ranking_loss,
        max(row_rank) AS coverage,
        exact_sum(true_rank / row_rank) / count(*) AS average_precision
    FROM in_rows, sizes
    GROUP BY instance, n_labels
),

over_rows AS (
    SELECT
        count(*) AS labelled,
        exact_sum(ranking_loss) AS ranking_loss,
        sum(coverage) AS coverage,
        exact_sum(average_precision) AS average_precision
    FROM each_row
),

-- Ranks are multiples of a half, so their sums are exact.
each_label AS (
    SELECT auc(sum(label_rank), count(*), n_rows) AS auc
    FROM true_ranks, sizes
    GROUP BY label, n_rows
),

over_cells AS (
    SELECT sum(overall_rank) AS rank_sum, count(*) AS n_true FROM true_ranks
)

SELECT
    ratio(ranking_loss, n_rows) AS ranking_loss,
    ratio(coverage, n_rows) AS coverage,
    ratio(average_precision + n_rows - labelled, n_rows) AS average_precision,
    auc(rank_sum, n_true, n_rows * n_labels) AS micro_auc,
    (SELECT exact_sum(auc) / nullif(count(auc), 0) FROM each_label) AS macro_auc
FROM over_rows, over_cells, sizes
