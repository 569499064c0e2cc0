# The demo: five methods on a synthetic data set. docs/configuration.md explains every key.

datasets:
  - name: synthetic
    synthetic: {rows: 3000, labels: 120, features: 600}
  # Your own data, from one file or a list, or from a given `train:` and `test:` pair:
  # - name: tickets
  #   path: tickets.csv
  #   labels: tags            # a column of tags, a list of 0/1 columns, or a Mulan XML file
  #   text: [title, body]

# `name` is the row in the report. Parameters follow, under the estimators' own names.
methods:
  - {name: br, method: br}
  - {name: lp, method: lp}
  - {name: rakel, method: rakel, labelset_size: 3}
  - {name: frakel, method: frakel, labelset_size: 3, alpha: 0.1, beta: auto}
  - {name: homer, method: homer}
  # Let each fold choose a parameter, or bring an estimator of your own:
  # - {name: tuned, method: br, tune: {C: [0.1, 1, 10]}}
  # - {name: knn, method: sklearn.neighbors.KNeighborsClassifier, params: {n_neighbors: 25}}

features: auto                # or none, tfidf, standard, kernel

evaluation: {folds: 5, repeats: 1, seed: 0, stratify: false}

training:
  units_per_job: auto         # 1 gives each RAkEL model and each HOMER node its own job
