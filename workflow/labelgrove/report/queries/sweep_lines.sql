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

-- A family runs along its longest numeric parameter, and its other parameters tell its lines apart.
axes AS (
    SELECT family, parameter AS axis, numeric
    FROM parameters
    QUALIFY row_number() OVER (PARTITION BY family ORDER BY n_values > 1 DESC, numeric DESC, n_values DESC, parameter) = 1
)

SELECT
    method AS name,
    kind,
    if(axis IS NULL, method, family) || coalesce(
        '[' || string_agg(parameter || '=' || value, ',' ORDER BY parameter) FILTER (parameter <> axis) || ']', ''
    ) AS line,
    axis,
    numeric,
    any_value(value) FILTER (parameter = axis) AS x
FROM methods
LEFT JOIN sweeps USING (method)
LEFT JOIN axes USING (family)
GROUP BY method, position, kind, family, axis, numeric
ORDER BY position
