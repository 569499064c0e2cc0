-- One row per cut-off k: precision and nDCG of each row's k best labels.
WITH true_counts AS (
    SELECT instance, count(*) AS n_true
    FROM truth
    GROUP BY instance
),

-- A hit's worth depends only on its rank and on how many of the five places its row could fill.
hits AS (
    SELECT ranked.rank, least(n_true, 5) AS fillable, count(*) AS n_hits
    FROM ranked
    JOIN truth USING (instance, label)
    JOIN true_counts USING (instance)
    GROUP BY ranked.rank, fillable
),

gains AS (
    SELECT
        k,
        n_hits,
        n_hits / log2(rank + 1) AS gain,
        list_sum([1 / log2(place + 1) FOR place IN generate_series(1, least(k, fillable))]) AS ideal_gain
    FROM (VALUES (1), (3), (5)) AS cutoffs (k)
    LEFT JOIN hits ON rank <= k
)

SELECT
    k,
    ratio(sum(n_hits), k * n_rows) AS precision,
    exact_sum(ratio(gain, ideal_gain * n_rows)) AS ndcg
FROM gains, sizes
GROUP BY k, n_rows
ORDER BY k
