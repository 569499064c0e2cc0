"""The built-in SVM and logistic regression reach liblinear's objective."""

import numpy as np
import pytest
from samples import sample
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.svm import LinearSVC

import labelgrove as lg
from labelgrove.numeric.arrays import as_features
from labelgrove.train import linear, newton

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
both_losses = pytest.mark.parametrize("learner", ["svm", "logistic"])


def weights_of(model, n_features):
    """(features + bias) x labels, read off the margins of the origin and of a far point on each axis."""
    probes = as_features(2.0**20 * np.eye(n_features + 1, n_features))
    rows = np.arange(n_features + 1, dtype=np.int32)
    units = model.model_.scorer.units
    margins = [units.margins(probes, rows, np.full_like(rows, unit)) for unit in range(len(units.n_rows))]
    margins = np.hstack([own.reshape(len(rows), -1) for own in margins]).astype(np.float64)
    return np.vstack([(margins[:-1] - margins[-1]) / 2**20, margins[-1]])


def objective(w, X, y, learner, C):
    margins = (2 * y - 1) * (X @ w[:-1] + w[-1])
    loss = np.maximum(0, 1 - margins) ** 2 if learner == "svm" else np.logaddexp(0, -margins)
    return w @ w / 2 + C * loss.sum()


def liblinear(X, y, learner, C):
    options = {"C": C, "tol": 1e-10, "max_iter": 2000, "dual": False}
    model = LinearSVC(**options) if learner == "svm" else LogisticRegression(solver="liblinear", **options)
    model.fit(X, y)
    return np.append(model.coef_, model.intercept_)


def check_objectives(X, Y, learner, C=1.0, within=1.01):
    found = weights_of(lg.BinaryRelevance(learner=learner, C=C).fit(X, Y), X.shape[1])
    for w, y in zip(found.T, Y.T, strict=True):
        best = objective(liblinear(X, y, learner, C), X, y, learner, C)
        assert objective(w, X, y, learner, C) <= within * best


def problem(kind):
    if kind in ("tf-idf", "counts"):
        X, Y = sample(200, 150, 4, density=0.05)
        return normalize(np.abs(X)) if kind == "tf-idf" else np.ceil(3 * np.abs(X)), Y
    if kind == "wide":
        return sample(40, 300, 4)
    X, Y = sample(150, 12, 4, density=1, noise=0 if kind == "separable" else 0.5, shares=(0.8, 0.02))
    changed = {
        "unscaled": (X + 3) * np.geomspace(1e-2, 1e3, 12),
        "far from zero": X + 900,
        "huge": X * 1e6,
        "tiny": X * 1e-6,
        "one huge offset": X + 1e6 * np.eye(12)[0],
        "repeated columns": X[:, [0, 1, 2] * 4] * 30,
    }
    return changed.get(kind, X), Y


KINDS = ["tf-idf", "counts", "wide", "standard", "separable", "unscaled", "far from zero"]


@both_losses
@pytest.mark.parametrize("kind", [*KINDS, "huge", "tiny", "one huge offset", "repeated columns"])
def test_objective_at_default_settings(kind, learner):
    check_objectives(*problem(kind), learner)


@both_losses
@pytest.mark.parametrize("C", [1e-4, 1e3])
@pytest.mark.parametrize("kind", KINDS)
def test_objective_at_extreme_C(kind, C, learner):
    check_objectives(*problem(kind), learner, C)


@both_losses
@pytest.mark.parametrize("scaled", [False, True])
@pytest.mark.parametrize("name", ["emotions", "cal500"])
def test_objective_on_the_hard_public_sets(reference_data, name, scaled, learner):
    folder = reference_data / "data" / "mulan" / name
    data = lg.read_dataset(folder / f"{name}.arff", folder / f"{name}.xml")
    X, Y = data.X.toarray().astype(np.float64), data.Y.toarray().astype(int)
    Y = Y[:, Y.sum(axis=0).argsort()[np.linspace(0, Y.shape[1] - 1, 4, dtype=int)]]
    check_objectives(StandardScaler().fit_transform(X) if scaled else X, Y, learner)


@both_losses
def test_newton_takes_over_where_descent_gives_up(monkeypatch, learner):
    calls, solve = [], newton.newton
    monkeypatch.setattr(newton, "newton", lambda *args: calls.append(args) or solve(*args))
    check_objectives(*problem("tf-idf"), learner)
    assert not calls
    X, Y = problem("separable")
    check_objectives(100 * X + 1000, Y, learner, C=1e4)
    assert calls


@both_losses
@pytest.mark.parametrize("offset", [2, 5, 50])
def test_descent_alone_solves_rare_labels_on_dense_rows_far_from_zero(monkeypatch, learner, offset):
    monkeypatch.setattr(newton, "newton", lambda *_: pytest.fail("descent gave up"))
    X, Y = sample(2000, 30, 4, density=1, shares=(0.1, 0.005))
    check_objectives(X + offset, Y, learner)


@both_losses
@pytest.mark.parametrize("n_features", [15, 1200], ids=["direct", "conjugate gradients"])
def test_newton_alone_is_right(monkeypatch, n_features, learner):
    def give_up(design, ptr, *_):
        return np.zeros((len(design.slack), len(ptr) - 1), np.float32), np.arange(len(ptr) - 1)

    monkeypatch.setattr(linear, "descend", give_up)
    check_objectives(*sample(60, n_features, 2, density=0.2), learner)


def test_repeated_and_opposite_labels_get_the_same_weights():
    X, Y = sample(n_labels=1)
    w = weights_of(lg.BinaryRelevance().fit(X, np.hstack([Y, Y, 1 - Y])), X.shape[1])
    assert w[:, 0].all()
    assert np.array_equal(w[:, 0], w[:, 1]) and np.array_equal(w[:, 0], -w[:, 2])


def test_pruning_drops_just_the_weights_that_add_little_at_a_typical_value():
    X, Y = sample()
    X *= np.geomspace(0.1, 100, X.shape[1])
    full, pruned = (weights_of(lg.BinaryRelevance(prune=p).fit(X, Y), X.shape[1]) for p in (0, 0.2))
    typical = np.sqrt((X**2).sum(axis=0) / (X != 0).sum(axis=0))
    kept = np.abs(full) * np.append(typical, np.inf)[:, None] > 0.2
    assert 0.1 < kept.mean() < 0.9
    assert np.allclose(pruned[:-1], (full * kept)[:-1], atol=1e-6)
    assert np.allclose(pruned[-1], full[-1] + X.mean(axis=0) @ (full - pruned)[:-1], atol=1e-5)


@both_losses
@pytest.mark.parametrize("size", [1e12, 1e20, 1e30])
def test_enormous_features_are_learned_from_or_refused(size, learner):
    X, Y = sample(80, 5, 2, density=1, noise=0, shares=(0.4, 0.3))
    try:
        predicted = lg.BinaryRelevance(learner=learner).fit(X * size, Y).predict(X * size)
    except lg.DataError as error:
        assert "scale" in str(error).lower()
    else:
        assert (predicted == Y).mean() > 0.85


@both_losses
@pytest.mark.parametrize("kind", KINDS)
def test_a_large_model_is_solved_roughly_but_not_badly(monkeypatch, kind, learner):
    monkeypatch.setattr("labelgrove.train.units.PRUNE_FROM", 0)
    check_objectives(*problem(kind), learner, within=1.15)
