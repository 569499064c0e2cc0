# The six built-in methods beside a random forest, classifier chains and ML-kNN, on the sets of accuracy.yaml.
# --config data_folder=FOLDER reads a copy of Mulan's data/multi-label.

download:
  url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label
  checksums: mulan.sha256

datasets:
  - {name: scene, path: [scene/scene-train.arff, scene/scene-test.arff], labels: scene/scene.xml}
  - {name: emotions, path: emotions/emotions.arff, labels: emotions/emotions.xml}
  - {name: genbase, path: genbase/genbase.arff, labels: genbase/genbase.xml}
  - {name: yeast, path: yeast/yeast.arff, labels: yeast/yeast.xml}
  - {name: medical, path: medical/medical.arff, labels: medical/medical.xml}
  - {name: enron, path: enron/enron.arff, labels: enron/enron.xml}
  - {name: cal500, path: cal500/cal500.arff, labels: cal500/cal500.xml}
  - {name: corel5k, path: corel5k/Corel5k-sparse.arff, labels: corel5k/Corel5k.xml}
  - {name: bibtex, path: bibtex/bibtex.arff, labels: bibtex/bibtex.xml}
  - {name: tmc2007, path: tmc2007/tmc2007-500.arff, labels: tmc2007/tmc2007-500.xml}
  - name: delicious
    path: [delicious/delicious-train.arff, delicious/delicious-test.arff]
    labels: delicious/delicious.xml

evaluation: {folds: 3, repeats: 1, seed: 0}

# Each method but auto chooses among three values of one parameter, and then a threshold, on two inner folds.
methods:
  - {name: auto, method: auto}
  - &built-in {name: br, tune: {C: [0.03, 0.3, 3]}, threshold: global, inner_folds: 2}
  - {<<: *built-in, name: lp}
  - {<<: *built-in, name: rakel}
  - {<<: *built-in, name: frakel}
  - {<<: *built-in, name: homer}
  - name: ml-knn
    method: mlknn.MLkNN
    tune: {k: [5, 10, 20]}
    threshold: global
    inner_folds: 2
  - name: chain
    method: sklearn.multioutput.ClassifierChain
    datasets: &smaller [scene, emotions, genbase, yeast, medical, enron, cal500, corel5k, bibtex, tmc2007]
    params:
      estimator: {class: sklearn.linear_model.LogisticRegression, params: {solver: liblinear}}
      order: random
    tune: {estimator__C: [0.1, 1, 10]}
    threshold: global
    inner_folds: 2
  - name: forest
    method: sklearn.ensemble.RandomForestClassifier
    datasets: *smaller
    params: {n_estimators: 50}
    tune: {min_samples_leaf: [1, 3, 9]}
    threshold: global
    inner_folds: 2

report:
  title: The built-in methods beside three peers
  metrics:
    - micro_f1
    - macro_f1
    - jaccard
    - ranking_loss
    - one_error
    - coverage
    - average_precision
    - micro_auc
    - macro_auc
    - precision_at_5
    - psp_at_5
  notes:
    - >-
      Each method but auto chose among three values of one parameter, and then one threshold, by micro-F1 on two
      inner folds of a trial's training rows. Fast RAkEL also chose β there. auto ran its own, larger search.
    - The forest has 50 trees. The chain is a single chain of logistic regressions, in a random order.
    - >-
      The forest and the chain are left out on delicious. From a timed trial, each would take about 20 minutes
      there, and the study's limit is ten.
