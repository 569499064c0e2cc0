-- One row per measure (metric, diagnostic or time) of a method on a data set, over its trials.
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

measured AS (
    SELECT dataset, method, repeat, fold, metric AS measure, value FROM metrics
    UNION ALL
    SELECT dataset, method, repeat, fold, name, value FROM diagnostics
    UNION ALL
    SELECT dataset, method, repeat, fold, measure, value FROM times
)

SELECT
    dataset,
    method,
    measure,
    avg(value ORDER BY repeat, fold) AS mean,
    stddev_samp(value ORDER BY repeat, fold) AS sd,
    list(value ORDER BY repeat, fold) AS trials
FROM measured
WHERE isfinite(value)
GROUP BY dataset, method, measure
ORDER BY measure
