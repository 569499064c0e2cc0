-- One row per data set in which some test rows repeat a training row, with the counts summed over its trials.
SELECT dataset, sum(test_rows)::BIGINT AS test_rows, sum(repeated)::BIGINT AS repeated, count(*) AS trials
FROM (SELECT DISTINCT dataset, repeat, fold, test_rows, repeated FROM repeated_rows)
GROUP BY dataset
HAVING sum(repeated) > 0
