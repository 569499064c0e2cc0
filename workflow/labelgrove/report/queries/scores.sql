-- One row per measure (metric, diagnostic or time) of a method on a data set, over its trials.
-- Where test rows repeat training rows, a metric has a second row, with `new_rows` set, that leaves them out.
WITH times AS (
    UNPIVOT (
        SELECT
            * REPLACE (nullif(tune_seconds, 0) AS tune_seconds),
            fit_seconds + predict_seconds AS total_seconds,
            if(sum(timings.tune_seconds) OVER () > 0, total_seconds - timings.tune_seconds, NULL) AS untuned_seconds
        FROM timings
    )
    ON fit_seconds, tune_seconds, predict_seconds, total_seconds, untuned_seconds
    INTO NAME measure VALUE value
),

-- A mean over only some folds would pass for the mean over all, so such a metric is left out.
complete_metrics AS (
    FROM metrics
    QUALIFY count(*) OVER (PARTITION BY dataset, method, metric)
        = count(DISTINCT (repeat, fold)) OVER (PARTITION BY dataset, method)
),

measured AS (
    SELECT dataset, method, repeat, fold, metric AS measure, value, false AS new_rows FROM complete_metrics
    UNION ALL
    SELECT dataset, method, repeat, fold, metric, value, true FROM new_row_metrics
    UNION ALL
    SELECT dataset, method, repeat, fold, name, value, false FROM diagnostics
    UNION ALL
    SELECT dataset, method, repeat, fold, measure, value, false FROM times
)

SELECT
    dataset,
    method,
    measure,
    new_rows,
    avg(value ORDER BY repeat, fold) AS mean,
    stddev_samp(value ORDER BY repeat, fold) AS sd,
    list(value ORDER BY repeat, fold) AS trials
FROM measured
WHERE isfinite(value)
GROUP BY dataset, method, measure, new_rows
ORDER BY measure
