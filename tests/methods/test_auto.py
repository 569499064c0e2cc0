import numpy as np
import pytest
import scipy.sparse as sp
from samples import sample, split
from sklearn.kernel_ridge import KernelRidge as ReferenceKernelRidge
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.metrics.pairwise import cosine_similarity, rbf_kernel

import labelgrove as lg
from labelgrove.combine.similarity import Neighbours
from labelgrove.features.landmarks import Landmarks
from labelgrove.features.nystroem import Nystroem
from labelgrove.ingest.synthetic import generate
from labelgrove.methods import auto
from labelgrove.numeric.arrays import as_features, as_labels
from labelgrove.train.kernel_ridge import KernelRidge
from labelgrove.train.network import Network


@pytest.fixture(scope="module")
def words():
    X, Y = generate(1500, 60, 300, seed=1)
    return X[:1000], Y[:1000], X[1000:], Y[1000:].toarray()


@pytest.fixture(scope="module")
def fitted(words):
    return lg.AutoClassifier().fit(*words[:2])


def test_it_beats_untuned_binary_relevance(words, fitted):
    X, Y, X_test, Y_test = words
    assert fitted.score(X_test, Y_test) > lg.BinaryRelevance().fit(X, Y).score(X_test, Y_test) + 0.02


def test_the_metric_steers_it(words, fitted):
    X, Y, X_test, Y_test = words
    for_macro = lg.AutoClassifier(metric="macro_f1").fit(X, Y)
    macro = [
        f1_score(Y_test, m.predict(X_test), average="macro", zero_division=0) for m in (for_macro, fitted)
    ]
    assert macro[0] > macro[1]


def test_the_held_out_score_foretells_the_test_score(words, fitted):
    (chosen,) = [candidate for candidate in fitted.model_.choices.candidates if candidate.chosen]
    assert chosen.score == pytest.approx(fitted.score(*words[2:]), abs=0.04)


def test_its_probabilities_are_calibrated(words, fitted):
    probabilities, truth = fitted.predict_proba(words[2]).toarray(), words[3]
    for low, high in (0, 0.1), (0.1, 0.5), (0.5, 0.9), (0.9, 1):
        inside = (low <= probabilities) & (probabilities <= high)
        assert truth[inside].mean() == pytest.approx(probabilities[inside].mean(), abs=0.07)


def test_threads_change_nothing(words, fitted):
    again = lg.AutoClassifier(n_jobs=2).fit(*words[:2])
    assert np.array_equal(again.predict_top(words[2])[1], fitted.predict_top(words[2])[1])


def test_it_finds_what_no_linear_model_can():
    X = np.random.default_rng(0).normal(size=(600, 2)) * [1, 1000] + [0, 5000]
    centred = (X - [0, 5000]) / [1, 1000]
    Y = np.column_stack([np.hypot(*centred.T) < 1, centred.prod(axis=1) > 0])
    assert lg.AutoClassifier().fit(X[:400], Y[:400]).score(X[400:], Y[400:]) > 0.9


def test_large_data_gets_trees_and_neighbours(words, fitted, monkeypatch):
    monkeypatch.setattr(auto, "FLAT_WORK", 0)
    large = lg.AutoClassifier(keep_rows=True).fit(*words[:2])
    tried = {candidate.candidate.split()[0] for candidate in large.model_.choices.candidates}
    assert tried == {"homer", "label", "nearest", "average:", "reranked:"}
    assert large.score(*words[2:]) > fitted.score(*words[2:]) - 0.03


def test_reweighting_finds_keywords_among_noise(tmp_path):
    rng = np.random.default_rng(0)
    Y = rng.random((500, 3)) < 0.3
    X = sp.csr_array(np.hstack([Y, rng.random((500, 2000)) < 0.1]), dtype=float)
    model = lg.AutoClassifier().fit(X[:300], Y[:300])
    scores = {
        candidate.candidate.split()[0]: candidate.score for candidate in model.model_.choices.candidates
    }
    (importance,) = [
        m.scorer.importance for m in model.model_.scorer.members if hasattr(m.scorer, "importance")
    ]
    assert scores["reweighted"] > 0.95
    assert sorted(np.argsort(-importance)[:3]) == [0, 1, 2]
    lg.save_model(model, tmp_path / "model.lgm")
    assert lg.load_model(tmp_path / "model.lgm").score(X[300:], Y[300:]) > 0.95


@pytest.mark.parametrize("metric", ["micro_f1", "macro_f1", "example_f1", "precision_at_k"])
@pytest.mark.parametrize(
    ("X", "Y"),
    [
        (np.eye(2), np.eye(2)),
        (np.zeros((9, 3)), np.eye(9)[:, :4]),
        (np.eye(9), np.zeros((9, 40))),
        (np.eye(9), np.ones((9, 1))),
    ],
    ids=["two rows", "no features", "no positives", "one constant label"],
)
def test_degenerate_data_gives_sensible_results(X, Y, metric):
    model = lg.AutoClassifier(metric=metric).fit(X, Y)
    predicted, probabilities = model.predict(X), model.predict_proba(X)
    constant = Y.min(axis=0) == Y.max(axis=0)
    assert np.array_equal(predicted[:, constant], Y[:, constant])
    assert ((probabilities >= 0) & (probabilities <= 1)).all()


@pytest.mark.parametrize("density", [0.1, 1])
def test_nystroem_features_reproduce_the_kernel(density):
    X = as_features(sample(80, density=density)[0])
    features = Nystroem.fit(Landmarks.draw(X, 80, sharpness=1, seed=0, keep_rows=True))
    mapped = features.transform(X)
    assert np.allclose(mapped @ mapped.T, rbf_kernel(X, gamma=features.landmarks.gamma), atol=0.01)


def by_label(ranking):
    return np.take_along_axis(ranking.scores, ranking.labels.argsort(axis=1), axis=1)


def test_kernel_ridge_on_exact_landmarks_equals_scikit_learn():
    X, Y = sample(60, density=1)
    ridge = KernelRidge(as_features(X), as_labels(Y), [(np.arange(50), np.arange(50, 60))], 60, 0, True)
    reference = ReferenceKernelRidge(alpha=0.5, kernel="rbf", gamma=2 / (2 * X[:50].var(axis=0).sum()))
    mean = Y[:50].mean(axis=0)
    expected = reference.fit(X[:50], Y[:50] - mean).predict(X[50:]) + mean
    assert np.allclose(by_label(ridge.held_out(2, 0.5, 8)), expected, atol=0.01)


def test_kernel_ridge_treats_held_out_rows_as_new_ones():
    X, Y = (convert(part) for convert, part in zip((as_features, as_labels), sample(400), strict=True))
    folds = [(np.arange(330), np.arange(330, 360)), (np.arange(360), np.arange(360, 400))]
    expected = [
        by_label(KernelRidge(X[kept], Y[kept], [], 400, 0).fit(2, 0.5).top(X[held], 8))
        for kept, held in folds
    ]
    assert np.allclose(by_label(KernelRidge(X, Y, folds, 400, 0).held_out(2, 0.5, 8)), np.vstack(expected))


def test_the_network_learns_what_no_linear_model_can():
    X = np.random.default_rng(0).normal(size=(900, 2))
    Y = np.column_stack([np.hypot(*X.T) < 1, X.prod(axis=1) > 0])
    network = Network.fit(as_features(X[:600]), as_labels(Y[:600]), seed=0)
    shares = by_label(network.top(as_features(X[600:]), 2))
    assert roc_auc_score(Y[600:], shares) > 0.97


def test_a_row_with_one_near_neighbour_gets_its_labels():
    X, _, X_test, _ = split(density=1)
    ranking = Neighbours.fit(as_features(X), as_labels(sp.eye_array(len(X)))).top(as_features(X_test), 3)
    assert np.array_equal(ranking.labels, np.argsort(-cosine_similarity(X_test, X))[:, :3])


def test_a_row_scores_the_same_alone_as_in_a_batch():
    X, Y = np.random.default_rng(0).normal(size=(150, 4)), np.eye(3)[np.arange(150) % 3]
    X[:, :3] += 2 * Y
    model = lg.AutoClassifier().fit(X, Y)
    assert "Regression" in {type(member.scorer).__name__ for member in model.model_.scorer.members}
    assert np.array_equal(
        np.vstack([model.predict_proba(row[None]) for row in X[:20]]), model.predict_proba(X)[:20]
    )
