# Subject indexing of library records, in English and German (D'Souza et al., SemEval-2025 Task 5).
# --config data_folder=FOLDER names the folder of the files, which docs/studies.md describes.

datasets:
  - name: tibkat
    train: [en_train.parquet, de_train.parquet]
    test: [en_dev.parquet, de_dev.parquet]
    labels: labels
    text: text
    id: id
    ignore: record_type
    label_texts: label_texts.parquet

methods:
  - {name: auto}

report:
  title: Subject indexing on TIBKAT
  metrics: [f1_at_5, ndcg_at_10, precision_at_1, precision_at_5, micro_f1, macro_f1]
