-- What is derived once every job's tables are in.

UPDATE labels SET rows = (SELECT count(*) FROM instance_labels AS i WHERE (i.dataset, i.label) = (labels.dataset, labels.label));

UPDATE units SET parent = NULL, parent_slot = NULL WHERE parent < 0;

-- Planning and predicting each report a part of a trial's time.
CREATE OR REPLACE TABLE timings AS
SELECT
    dataset, method, repeat, fold,
    sum(fit_seconds) AS fit_seconds, coalesce(sum(tune_seconds), 0) AS tune_seconds,
    sum(predict_seconds) AS predict_seconds
FROM timings
GROUP BY dataset, method, repeat, fold
ORDER BY min(rowid);

-- Where only some trials have repeated rows, all the test rows of the other trials are new.
INSERT INTO new_row_metrics
FROM metrics
SEMI JOIN (FROM repeated_rows WHERE repeated = 0) USING (dataset, method, repeat, fold)
WHERE dataset IN (SELECT dataset FROM repeated_rows WHERE repeated > 0);

-- One row per label of a training instance of a fold.
CREATE VIEW training_labels AS
SELECT dataset, repeat, fold, instance, label
FROM (SELECT DISTINCT dataset, repeat, fold FROM test_rows)
JOIN instance_labels USING (dataset)
ANTI JOIN test_rows USING (dataset, repeat, fold, instance)
ANTI JOIN unused_rows USING (dataset, repeat, fold, instance);
