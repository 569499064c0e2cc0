-- The fixture's tables that grow with the labels. Label j is the (j + 1)th most frequent, and the rarer
-- a label is, the less of it is found.
INSERT INTO labels
SELECT dataset, j, coalesce(getvariable('names')[j + 1], 'label ' || j), 1 + 2000 // (j + 2)
FROM (SELECT dataset, unnest(range(labels)) AS j FROM datasets);

-- A label is on the first instances, and the folds take the instances in turn.
INSERT INTO instance_labels SELECT dataset, unnest(range(rows)), label FROM labels;

INSERT INTO test_rows
SELECT dataset, 0, instance % (SELECT max(fold) + 1 FROM metrics), instance FROM datasets, range(2000) AS t (instance);

CREATE TEMP VIEW trials AS
FROM metrics JOIN methods USING (method) WHERE metric = 'micro_f1';

INSERT INTO label_metrics
SELECT
    dataset, method, repeat, fold, label,
    floor(labels.rows * value * (1 - (label + 1) / datasets.labels)) AS found, 1, labels.rows - found, 0, 0, 0
FROM trials JOIN labels USING (dataset) JOIN datasets USING (dataset);

-- HOMER's tree is a heap in which node n has the children 4n + 1 to 4n + 4, and the labels come last.
CREATE TEMP TABLE heap AS
WITH RECURSIVE upwards (label, node) AS (
    SELECT DISTINCT label, label + (datasets.labels + 1) // 3 FROM labels JOIN datasets USING (dataset)
    UNION ALL
    SELECT label, (node - 1) // 4 FROM upwards WHERE node > 4
)
SELECT label, (node - 1) // 4 AS unit, (node - 1) % 4 AS slot FROM upwards;

INSERT INTO unit_labels
SELECT dataset, method, repeat, fold, unit, slot, label FROM trials, heap WHERE kind = 'homer';

INSERT INTO units
SELECT dataset, method, repeat, fold, unit, (nullif(unit, 0) - 1) // 4, (nullif(unit, 0) - 1) % 4, 1600 // (unit + 1)
FROM trials, (SELECT DISTINCT unit FROM heap)
WHERE kind = 'homer'
ORDER BY unit;
