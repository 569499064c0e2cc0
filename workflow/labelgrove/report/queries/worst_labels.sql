-- One row per label among a method's ten lowest F1 scores. Of labels that tie, the most frequent comes first.
WITH worst AS (
    SELECT dataset, method, unnest(min_by(label, (f1, -(tp + fn), label), 10)) AS label
    FROM label_totals
    GROUP BY dataset, method
)

SELECT dataset, method, shown AS name, tp, fp, fn, f1
FROM worst
JOIN label_totals USING (dataset, method, label)
JOIN shown_labels USING (dataset, label)
ORDER BY f1, tp + fn DESC, label
