# The study of tibkat.yaml with a multilingual sentence encoder. It needs the extra `encoder`.

datasets:
  - name: tibkat
    train: [en_train.parquet, de_train.parquet]
    test: [en_dev.parquet, de_dev.parquet]
    labels: labels
    text: text
    id: id
    ignore: record_type
    label_texts: label_texts.parquet
    encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2

methods:
  - {name: auto}

report:
  title: Subject indexing on TIBKAT, with an encoder
  metrics: [f1_at_5, ndcg_at_10, precision_at_1, precision_at_5, micro_f1, macro_f1]
