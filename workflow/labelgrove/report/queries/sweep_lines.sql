-- One row per method: the line that it lies on in the figures and, if it is swept, its place along that line.
WITH parameters AS (
    SELECT
        family,
        parameter,
        bool_and(coalesce(isfinite(try_cast(value AS DOUBLE)), false)) AS numeric,
        count(DISTINCT value) AS n_values
    FROM sweeps
    JOIN methods USING (method)
    GROUP BY family, parameter
),

-- A sweep runs along its longest numeric parameter, and its other parameters tell its lines apart.
axes AS (
    SELECT DISTINCT ON (method) method, parameter AS axis, numeric, value AS x
    FROM sweeps
    JOIN methods USING (method)
    JOIN parameters USING (family, parameter)
    ORDER BY n_values > 1 DESC, numeric DESC, n_values DESC, parameter
),

lines AS (
    SELECT
        method,
        string_agg(parameter || '=' || if(parameter = axis, '*', value), ',' ORDER BY parameter) AS pattern
    FROM sweeps
    JOIN axes USING (method)
    GROUP BY method
)

SELECT method AS name, coalesce(family || '[' || pattern || ']', method) AS line, axis, numeric, x
FROM methods
LEFT JOIN axes USING (method)
LEFT JOIN lines USING (method)
ORDER BY position
