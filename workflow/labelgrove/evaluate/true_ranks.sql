-- One row per true label, with where its score stands among the others. `cells` has every row's every label.
--   row_rank      how many of the row's labels score at least as high, so that a tie counts against it
--   label_rank    its rank from the bottom among the label's scores, with ties sharing their mean rank
--   overall_rank  the same among all scores
-- The columns that start with `new_` leave out the test rows that repeat a training row.

-- The ranks of the true labels' scores, within each label or within one pool of all labels.
CREATE TEMP MACRO mean_ranks(by_label) AS TABLE
WITH steps AS (
    SELECT DISTINCT if(by_label, label, 0) AS pool, score FROM true_scores
),

-- Each cell is counted at the lowest true score that it does not exceed.
counts AS (
    SELECT
        steps.pool,
        steps.score,
        count(*) AS cells,
        count_if(pooled.score = steps.score) AS tied,
        count_if(NOT repeated) AS new_cells,
        count_if(pooled.score = steps.score AND NOT repeated) AS new_tied
    FROM (SELECT if(by_label, label, 0) AS pool, score, repeated FROM cells) AS pooled
    ASOF JOIN steps ON pooled.pool = steps.pool AND pooled.score <= steps.score
    GROUP BY ALL
)

SELECT
    pool,
    score,
    sum(cells) OVER upwards - (tied - 1) / 2 AS rank,
    sum(new_cells) OVER upwards - (new_tied - 1) / 2 AS new_rank
FROM counts
WINDOW upwards AS (PARTITION BY pool ORDER BY score ROWS UNBOUNDED PRECEDING);

WITH in_row AS (
    SELECT instance, score, max(rank) AS rank
    FROM cells
    SEMI JOIN true_scores USING (instance, score)
    GROUP BY instance, score
)

SELECT
    instance,
    label,
    in_row.rank AS row_rank,
    in_label.rank AS label_rank,
    overall.rank AS overall_rank,
    in_label.new_rank AS new_label_rank,
    overall.new_rank AS new_overall_rank
FROM true_scores
JOIN in_row USING (instance, score)
JOIN mean_ranks(true) AS in_label ON in_label.pool = label AND in_label.score = true_scores.score
JOIN mean_ranks(false) AS overall ON overall.score = true_scores.score
ORDER BY instance, label
