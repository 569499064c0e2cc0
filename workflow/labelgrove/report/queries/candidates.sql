-- One row per candidate of a method's inner search, over the trials that scored it, highest score first.
SELECT
    dataset,
    method,
    choice,
    candidate,
    any_value(metric) AS metric,
    avg(score) AS mean,
    stddev_samp(score) AS sd,
    count(*) AS scored,
    count(*) FILTER (chosen) AS chosen
FROM candidates
WHERE isfinite(score)
GROUP BY dataset, method, choice, candidate
ORDER BY mean DESC, candidate
