# Tsoumakas, Katakis and Vlahavas (2008): Effective and Efficient Multilabel Classification in Domains with
# Large Number of Labels. delicious is theirs, through Mulan; mediamill is from Snoek et al. (2006).
#   --config data_folder=FOLDER            reads delicious from a copy of Mulan's data/multi-label
#   --config 'folders={mediamill: FOLDER}' adds mediamill, which that repository lacks

download:
  url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label
  checksums: mulan.sha256

datasets:
  - name: delicious
    train: delicious/delicious-train.arff
    test: delicious/delicious-test.arff
    labels: delicious/delicious.xml
  - name: mediamill
    train: mediamill/mediamill-train.arff
    test: mediamill/mediamill-test.arff
    labels: mediamill/mediamill.xml
    optional: true

features: none
evaluation: {repeated_rows: apart}

methods:
  - {name: BR, method: br, learner: naive_bayes}
  - &HOMER
    name: HOMER-B
    method: homer
    learner: naive_bayes
    threshold: 0.5
    cluster_on: labels
    clustering: balanced
    sweep: {k: [2, 3, 4, 5, 6, 7, 8]}
  - {<<: *HOMER, name: HOMER-R, clustering: random}
  - {<<: *HOMER, name: HOMER-K, clustering: kmeans}

report:
  title: HOMER, reproduced
  published: homer.csv
  source: the paper
  notes:
    - "The paper is Tsoumakas, Katakis and Vlahavas (2008). It gives figures for BR only; HOMER's results are curves there."
    - "Naive Bayes is Bernoulli, with Laplace smoothing, on 0/1 features and Gaussian on numeric ones."
    - "Balanced k-means runs up to ten iterations from distinct first centres. A node that it cannot split is divided evenly."
    - "Our times are CPU seconds. The paper's are wall time on other hardware."
