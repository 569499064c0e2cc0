-- One row per (instance, label) that is true, predicted or both; exactly one of tp, fp and fn is 1.
SELECT
    instance,
    label,
    (truth.label IS NOT NULL AND predicted.label IS NOT NULL)::TINYINT AS tp,
    (truth.label IS NULL)::TINYINT AS fp,
    (predicted.label IS NULL)::TINYINT AS fn
FROM truth
FULL JOIN predicted USING (instance, label)
