# `method: auto` on the fast RAkEL paper's sets, with one configuration for all, and fast RAkEL's routers
# and votes on the middle-sized ones. --config data_folder=FOLDER reads a copy of Mulan's data/multi-label.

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

evaluation: {folds: 5, repeats: 1, seed: 0, repeated_rows: apart}  # plain folds, to compare with the paper

methods:
  - {name: auto-micro, method: auto, metric: micro_f1}
  - {name: auto-macro, method: auto, metric: macro_f1}
  - name: frakel
    method: frakel
    datasets: &middle [yeast, medical, enron, corel5k, bibtex]
    sweep: {router: [ridge, logistic, svm, tree]}
  - {name: frakel-confidence, method: frakel, datasets: *middle, votes: confidence, beta: 0.05, threshold: global}

report:
  title: auto on eleven sets
