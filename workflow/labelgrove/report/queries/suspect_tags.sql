-- One row per tag that the data may have wrong, going by the scores of models that did not learn from its row.
-- As in confident learning (Northcutt, Jiang and Chuang 2021), a score is judged against its label's usual one.
WITH tested AS (
    SELECT dataset, instance, count(*) AS trials FROM test_rows SEMI JOIN taggers USING (dataset) GROUP BY ALL
),

-- A score that a trial did not keep counts as 0. Sums are in fixed point, so that their order does not matter.
sums AS (
    SELECT dataset, instance, label, sum(score::DECIMAL(18, 9))::DOUBLE AS total
    FROM (
        SELECT dataset, method, instance, label, score FROM true_scores
        UNION ALL
        SELECT dataset, method, instance, label, score
        FROM rankings ANTI JOIN instance_labels USING (dataset, instance, label)
    )
    SEMI JOIN taggers USING (dataset, method)
    GROUP BY ALL
),

present AS (
    SELECT dataset, instance, label, coalesce(total, 0) / trials AS score
    FROM tested
    JOIN instance_labels USING (dataset, instance)
    LEFT JOIN sums USING (dataset, instance, label)
),

absent AS (
    SELECT dataset, instance, label, total / trials AS score
    FROM sums
    JOIN tested USING (dataset, instance)
    ANTI JOIN instance_labels USING (dataset, instance, label)
),

usual AS (
    SELECT label, sum(score::DECIMAL(18, 9))::DOUBLE / count(*) AS usual, count(*) AS rows FROM present GROUP BY label
),

-- A label with few rows is too poorly learned for a low score to tell against a row.
doubted AS (
    SELECT *, 'extra' AS problem, (score + 0.01) / usual AS trust
    FROM present JOIN usual USING (label)
    WHERE score < usual / 3 AND rows >= 5
    UNION ALL
    SELECT *, 'missing', 1 - score
    FROM absent JOIN usual USING (label)
    WHERE score >= greatest(usual, 0.5)
),

-- Each kind gets a place for every twentieth row, but at least 20 and at most 2,500.
listed AS (
    SELECT *, row_number() OVER (PARTITION BY problem ORDER BY trust, instance, label) AS place
    FROM doubted
    QUALIFY place <= (SELECT least(greatest(count(*) / 20, 20), 2500) FROM tested)
),

tags AS (
    SELECT dataset, instance, string_agg(shown, ', ' ORDER BY label) AS tags
    FROM instance_labels
    SEMI JOIN listed USING (dataset, instance)
    JOIN shown_labels USING (dataset, label)
    GROUP BY ALL
)

SELECT
    dataset,
    instance + 1 - coalesce(train_rows, 0) AS row,
    id,
    problem,
    shown AS name,
    round(score, 4) AS score,
    round(usual, 4) AS usual,
    tags,
    text
FROM listed
JOIN datasets USING (dataset)
JOIN shown_labels USING (dataset, label)
LEFT JOIN tags USING (dataset, instance)
LEFT JOIN ids USING (dataset, instance)
LEFT JOIN texts USING (dataset, instance)
ORDER BY place, problem DESC
