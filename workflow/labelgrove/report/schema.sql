-- The tables of results.duckdb. A "trial" is one (dataset, method, repeat, fold).
-- Instances and labels are numbered from 0 within their data set. A given train/test pair is repeat 0, fold 0.

-- One row per data set, in the config's order. train_rows and test_rows are set for a given pair only.
CREATE TABLE datasets (
    dataset VARCHAR, position INTEGER, synthetic BOOLEAN, scaling VARCHAR,
    rows BIGINT, train_rows BIGINT, test_rows BIGINT, features BIGINT, labels BIGINT,
    cardinality DOUBLE, density DOUBLE, distinct_labelsets BIGINT
);

-- One row per optional data set that was not run.
CREATE TABLE skipped (dataset VARCHAR, reason VARCHAR);

-- One row per input file.
CREATE TABLE files (dataset VARCHAR, path VARCHAR, sha256 VARCHAR);

-- One row per method, in the config's order. kind is br, lp, rakel, frakel, homer, auto or the import path
-- of an outside estimator; family is the name before a sweep was expanded; settings is JSON.
CREATE TABLE methods (method VARCHAR, position INTEGER, kind VARCHAR, family VARCHAR, settings VARCHAR);

-- One row per swept parameter of a method.
CREATE TABLE sweeps (method VARCHAR, parameter VARCHAR, value VARCHAR);

-- One row per label, with the number of rows that carry it. After the data set's own labels come those that have
-- only a text, as far as a method predicted or ranked them.
CREATE TABLE labels (dataset VARCHAR, label INTEGER, name VARCHAR, rows BIGINT);

-- One row per label of `labels` that the file of `label_texts` describes, with the start of its first text.
CREATE TABLE label_texts (dataset VARCHAR, label INTEGER, text VARCHAR);

-- One row per label of an instance.
CREATE TABLE instance_labels (dataset VARCHAR, instance INTEGER, label INTEGER);

-- One row per data set. split is 'random', 'repeats together', 'groups', 'fold_column', 'time' or 'given'.
CREATE TABLE splits (dataset VARCHAR, split VARCHAR);

-- One row per test instance of a fold.
CREATE TABLE test_rows (dataset VARCHAR, repeat INTEGER, fold INTEGER, instance INTEGER);

-- One row per instance that a fold neither tests nor trains on, such as a later row in a split by time.
CREATE TABLE unused_rows (dataset VARCHAR, repeat INTEGER, fold INTEGER, instance INTEGER);

-- One row per test instance of a data set that has an id column.
CREATE TABLE ids (dataset VARCHAR, instance INTEGER, id VARCHAR);

-- One row per test instance of the tagger's data set, with the start of its text. Empty without report.show_text.
CREATE TABLE texts (dataset VARCHAR, instance INTEGER, text VARCHAR);

-- One row for the saved tagger, if there is one.
CREATE TABLE taggers (
    dataset VARCHAR, method VARCHAR, file VARCHAR, bytes BIGINT, sha256 VARCHAR, training_rows BIGINT,
    min_precision DOUBLE, encoder VARCHAR
);

-- One row per label that some of the tagger's training rows have.
CREATE TABLE tagger_labels (dataset VARCHAR, method VARCHAR, name VARCHAR, training_rows BIGINT);

-- One row per precision that the tagger might be held to, with what that gave on its held-out training rows.
-- precision and recall are NULL where it is out of reach.
CREATE TABLE precision_levels (dataset VARCHAR, method VARCHAR, wanted DOUBLE, precision DOUBLE, recall DOUBLE);

-- One row per precision in reach and label with a cut-off of its own. A NULL name stands for all other labels,
-- and a NULL cutoff accepts no tag.
CREATE TABLE cutoffs (dataset VARCHAR, method VARCHAR, wanted DOUBLE, name VARCHAR, cutoff DOUBLE);

-- One row per unit of a trial: a RAkEL member, a HOMER node or a block of labels.
-- parent and parent_slot place a HOMER node in its tree; rows is the number of rows that it learned from.
CREATE TABLE units (
    dataset VARCHAR, method VARCHAR, repeat INTEGER, fold INTEGER,
    unit INTEGER, parent INTEGER, parent_slot INTEGER, rows BIGINT
);

-- One row per label of a unit. A slot is one label, or in HOMER one child with all the labels under it.
CREATE TABLE unit_labels (
    dataset VARCHAR, method VARCHAR, repeat INTEGER, fold INTEGER, unit INTEGER, slot INTEGER, label INTEGER
);

-- One row per label predicted for a test instance.
CREATE TABLE predictions (
    dataset VARCHAR, method VARCHAR, repeat INTEGER, fold INTEGER, instance INTEGER, label INTEGER, score DOUBLE
);

-- One row for each of a test instance's ten best labels. The best has rank 1.
CREATE TABLE rankings (
    dataset VARCHAR, method VARCHAR, repeat INTEGER, fold INTEGER,
    instance INTEGER, rank INTEGER, label INTEGER, score DOUBLE
);

-- One row per true label of a test instance, with its score. In a trial that is too large to rank every
-- label, only the true labels among a row's best (64 or more) are here.
CREATE TABLE true_scores (
    dataset VARCHAR, method VARCHAR, repeat INTEGER, fold INTEGER, instance INTEGER, label INTEGER, score DOUBLE
);

-- One row per metric of a trial.
CREATE TABLE metrics (dataset VARCHAR, method VARCHAR, repeat INTEGER, fold INTEGER, metric VARCHAR, value DOUBLE);

-- One row per trial: how many test rows it has, how many of them repeat one of its training rows, and how
-- many true tags those have.
CREATE TABLE repeated_rows (
    dataset VARCHAR, method VARCHAR, repeat INTEGER, fold INTEGER,
    test_rows BIGINT, repeated BIGINT, repeated_tags BIGINT
);

-- Like metrics, but without the test rows that repeat a training row, for the data sets that have such rows.
CREATE TABLE new_row_metrics (
    dataset VARCHAR, method VARCHAR, repeat INTEGER, fold INTEGER, metric VARCHAR, value DOUBLE
);

-- One row per label of a trial.
CREATE TABLE label_metrics (
    dataset VARCHAR, method VARCHAR, repeat INTEGER, fold INTEGER, label INTEGER,
    tp BIGINT, fp BIGINT, fn BIGINT, precision DOUBLE, recall DOUBLE, f1 DOUBLE
);

-- One row per trial, in CPU seconds. tune_seconds, spent on inner folds, is a part of fit_seconds.
CREATE TABLE timings (
    dataset VARCHAR, method VARCHAR, repeat INTEGER, fold INTEGER,
    fit_seconds DOUBLE, tune_seconds DOUBLE, predict_seconds DOUBLE
);

-- One row per figure that describes the inside of a trial's model.
--   all but auto: classifiers_trained, examples_processed, classifiers_fired (per test row)
--   rakel, frakel: member_accuracy (on the test rows that have one of the member's labels)
--   frakel: member_rows_share (|D^(m)|/|D|), selected_share, router_threat_score, beta
--   with a tuned threshold: threshold
CREATE TABLE diagnostics (
    dataset VARCHAR, method VARCHAR, repeat INTEGER, fold INTEGER, name VARCHAR, value DOUBLE
);

-- One row per candidate that a trial scored on held-out training rows.
-- choice is 'beta' (candidate is a number), 'model' (candidate describes one of auto's models or averages)
-- or 'tune' (candidate gives parameters, such as 'C=0.1').
CREATE TABLE candidates (
    dataset VARCHAR, method VARCHAR, repeat INTEGER, fold INTEGER,
    choice VARCHAR, candidate VARCHAR, metric VARCHAR, score DOUBLE, chosen BOOLEAN
);

-- One row per probability bin (0 to 19, each .05 wide) of a calibrated trial: how many (test row, label)
-- pairs fell in it, their mean probability, and how many of them were true. Test rows that repeat a training row
-- are left out.
CREATE TABLE reliability (
    dataset VARCHAR, method VARCHAR, repeat INTEGER, fold INTEGER,
    bin INTEGER, pairs BIGINT, probability DOUBLE, hits BIGINT
);

-- One row per published figure. metric names a metric, a diagnostic, fit_seconds, predict_seconds or
-- total_seconds; with a NULL method it names a column of datasets. value is NULL where the source gave up.
CREATE TABLE published (dataset VARCHAR, method VARCHAR, metric VARCHAR, value DOUBLE, sd DOUBLE, source VARCHAR);

-- One row per fact about the run: title, note (any number of them), config (YAML), seed, command,
-- config_file (where that command looks for the config),
-- metric (those of report.metrics, in order), tagger (the method that was saved), tagger_metric, and
-- 'version <package>'.
CREATE TABLE provenance (key VARCHAR, value VARCHAR);
