# Kimura, Kudo, Sun and Koujaku (2016): Fast Random k-Labelsets for Large-Scale Multi-Label Classification.
# The data sets are Mulan's (Tsoumakas et al. 2011); its folder for each one names the authors.
#   --config data_folder=FOLDER            reads them from a copy of Mulan's data/multi-label
#   --config 'folders={mediamill: FOLDER}' adds mediamill, which that repository lacks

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
  - name: mediamill
    path: [mediamill/mediamill-train.arff, mediamill/mediamill-test.arff]
    labels: mediamill/mediamill.xml
    optional: true
  - name: delicious
    path: [delicious/delicious-train.arff, delicious/delicious-test.arff]
    labels: delicious/delicious.xml

features: none
evaluation: {folds: 5, repeats: 1, seed: 0, repeated_rows: apart}  # plain folds, as in the paper

methods:
  # Tables III to VIII. The defaults are the paper's: K = 3, M = 2L, alpha = 0.1. `cv` is its five inner folds.
  - {name: LP, method: lp}
  - {name: RAkEL, method: rakel}
  - {name: fRAkEL, method: frakel, router: ridge, beta: cv}
  # Figures 2 to 4. enron has L = 53 labels.
  - {name: RAkEL-K, method: rakel, datasets: [enron], sweep: &K {labelset_size: [2, 3, 4, 5, 6, 8, 10]}}
  - {name: fRAkEL-K, method: frakel, router: ridge, beta: cv, datasets: [enron], sweep: *K}
  - {name: RAkEL-M, method: rakel, datasets: [enron], sweep: &M {n_models: [27, 53, 106, 159, 212, 265]}}
  - {name: fRAkEL-M, method: frakel, router: ridge, beta: cv, datasets: [enron], sweep: *M}

report:
  title: Fast RAkEL, reproduced
  published: fast-rakel.csv
  source: the paper
  notes:
    - "The paper is Kimura, Kudo, Sun and Koujaku (2016). Where it is silent, the next three points are our reading."
    - "Vote rule: a label's votes are divided by all members that contain it, so a member that the router did not select votes no. A label needs more than half."
    - "The ridge router has an intercept, which is not penalised."
    - "The paper's five trials are taken to be five folds, with new labelsets in each."
    - "Our times are CPU seconds per fold, and fast RAkEL's include choosing β. The paper's come from MATLAB on other hardware."
