-- One row per data set, with the title under which it is shown.
SELECT
    *,
    dataset || if(synthetic AND dataset NOT ILIKE '%synthetic%', ' (synthetic)', '') AS title
FROM datasets
ORDER BY position
