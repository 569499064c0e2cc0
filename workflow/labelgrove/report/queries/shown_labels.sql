-- One row per label, with the words that the report shows for it: its text and its name, or its name alone.
SELECT dataset, label, name, if(text <> name, text || ' (' || name || ')', name) AS shown
FROM labels
LEFT JOIN label_texts USING (dataset, label)
