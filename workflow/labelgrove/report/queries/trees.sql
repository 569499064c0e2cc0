-- One row per method whose units form a tree: the tree of its first trial as JSON. Nodes are parallel
-- lists, and `homes` gives, for each of `labels`, the node that predicts it directly.
WITH first_trials AS (
    SELECT DISTINCT ON (dataset, method) dataset, method, repeat, fold
    FROM units
    QUALIFY bool_or(parent IS NOT NULL) OVER (PARTITION BY dataset, method)
    ORDER BY repeat, fold
),

nodes AS (
    FROM units
    SEMI JOIN first_trials USING (dataset, method, repeat, fold)
),

node_lists AS (
    SELECT dataset, method, list(unit) AS units, list(parent) AS parents, list(rows) AS rows
    FROM nodes
    GROUP BY dataset, method
),

leaf_lists AS (
    SELECT dataset, method, list(label) AS labels, list(unit) AS homes
    FROM unit_labels
    SEMI JOIN first_trials USING (dataset, method, repeat, fold)
    ANTI JOIN (SELECT dataset, method, parent AS unit, parent_slot AS slot FROM nodes)
        USING (dataset, method, unit, slot)
    GROUP BY dataset, method
)

SELECT dataset, method, to_json({units: units, parents: parents, rows: rows, labels: labels, homes: homes}) AS tree
FROM node_lists
JOIN leaf_lists USING (dataset, method)
