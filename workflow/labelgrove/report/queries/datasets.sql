-- One row per data set, with how it was split and the title under which it is shown.
SELECT
    *,
    dataset || if(synthetic AND dataset NOT ILIKE '%synthetic%', ' (synthetic)', '') AS title
FROM datasets
LEFT JOIN splits USING (dataset)
ORDER BY position
