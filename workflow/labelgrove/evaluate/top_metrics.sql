-- One row per cut-off k: the measures of each row's k best labels. A row with no true label scores 0.

-- A label's weight is its inverse propensity, from Jain, Prabhu and Varma (2016) with A = 0.55 and B = 1.5.
WITH weights AS (
    SELECT label, 1 + greatest(ln(n_train) - 1, 0) * pow((1 + 1.5) / (rows + 1.5), 0.55) AS weight
    FROM label_rows, sizes
),

-- Each true label's place in the method's ranking, if it has one, and in the best ranking by weight.
places AS (
    SELECT
        weight,
        ranked.rank,
        row_number() OVER (PARTITION BY instance ORDER BY weight DESC, label) AS best_rank,
        count(*) OVER (PARTITION BY instance) AS n_true
    FROM truth
    JOIN weights USING (label)
    LEFT JOIN ranked USING (instance, label)
),

-- The gain of a ranking whose first places are all true.
ideals AS (
    SELECT filled, list_sum([1 / log2(place + 1) FOR place IN generate_series(1, filled)]) AS ideal_gain
    FROM generate_series(1, 10) AS series (filled)
),

sums AS (
    SELECT
        k,
        count(*) FILTER (rank <= k) AS hits,
        exact_sum(if(rank <= k, 1 / log2(rank + 1) / ideal_gain, 0)) AS ndcg,
        exact_sum(if(rank <= k, 1 / n_true, 0)) AS recall,
        exact_sum(if(rank <= k, 2 / (k + n_true), 0)) AS f1,
        exact_sum(if(rank <= k, weight, 0)) AS psp,
        exact_sum(if(best_rank <= k, weight, 0)) AS best_psp,
        exact_sum(if(rank <= k, weight / log2(rank + 1) / ideal_gain, 0)) AS psndcg,
        exact_sum(if(best_rank <= k, weight / log2(best_rank + 1) / ideal_gain, 0)) AS best_psndcg
    FROM (VALUES (1), (3), (5), (10)) AS cutoffs (k)
    LEFT JOIN places ON true
    LEFT JOIN ideals ON filled = least(k, n_true)
    GROUP BY k
)

SELECT
    k,
    ratio(hits, k * n_rows) AS precision,
    ratio(ndcg, n_rows) AS ndcg,
    ratio(recall, n_rows) AS recall,
    ratio(f1, n_rows) AS f1,
    ratio(psp, best_psp) AS psp,
    ratio(psndcg, best_psndcg) AS psndcg
FROM sums, sizes
ORDER BY k
