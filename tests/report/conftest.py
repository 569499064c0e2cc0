import pytest
from report.report_fixture import AWKWARD, build, method

from labelgrove.report.page import write_report


def _written(tmp_path_factory, *arguments, **options):
    folder = tmp_path_factory.mktemp("report")
    write_report(build(folder / "results.duckdb", *arguments, **options), folder)
    return folder


@pytest.fixture(scope="session")
def one_set(tmp_path_factory):
    methods = [method("br", "br", 0.5, 0.2), method("frakel", "frakel", 0.55, 0.8)]
    methods += [method("auto", "auto", 0.58, 4)]
    methods += [
        method("homer", "homer", quality + k / 100, k, clustering=clustering, k=k)
        for clustering, quality in [("balanced", 0.4), ("random", 0.3)]
        for k in (2, 4, 10)
    ]
    return _written(tmp_path_factory, ["demo"], methods)


@pytest.fixture(scope="session")
def five_sets(tmp_path_factory):
    methods = [method("LP", "lp", 0.4, 5), method("RAkEL", "rakel", 0.5, 2), method("fRAkEL", "br", 0.6)]
    methods += [method("extra", "sklearn.ensemble.RandomForestClassifier", 0.9, only="b")]
    extra = {
        "published": [
            ("a", "fRAkEL", "micro_f1", 0.7, 0.03, "A paper"),
            ("a", "LP", "micro_f1", None, None, "A paper"),
            ("a", None, "features", 301, None, "A paper"),
        ],
        "splits": [(name, "time" if name == "e" else "random") for name in "abcde"],
        "repeated_rows": [("c", "fRAkEL", 0, fold, 200, 10, 25) for fold in range(3)],
        "new_row_metrics": [("c", "fRAkEL", 0, fold, "micro_f1", 0.25) for fold in range(3)],
        "skipped": [("video", "no path was given.")],
        "provenance": [("title", "A study"), ("note", "Five folds are our reading.")],
    }
    return _written(tmp_path_factory, list("abcde"), methods, extra=extra)


@pytest.fixture(scope="session")
def own_study(tmp_path_factory):
    """A tuned outside estimator, on given folds with repeated rows, led by a metric where lower is better."""
    methods = [method("br", "br", 0.5), method("knn", "mine.Neighbours", 0.6)]
    trials = [("a", name, 0, fold) for name in ("br", "knn") for fold in range(3)]
    asked = ["ranking_loss", *(f"{name}_at_{k}" for name in ("psp", "psndcg", "f1") for k in (1, 3, 5, 10))]
    extra = {
        "provenance": [("metric", name) for name in asked],
        "splits": [("a", "fold_column")],
        "repeated_rows": [(*trial, 200, 50, 125) for trial in trials],
        "reliability": [("a", "br", 0, fold, 19, 100, 0.97, 90) for fold in range(3)],
        "new_row_metrics": [(*trial, "ranking_loss", 0.2 if "br" in trial else 0.3) for trial in trials],
        "candidates": [
            ("a", "knn", 0, fold, "tune", f"k={k}", "ranking_loss", loss, k == chosen)
            for fold, chosen in enumerate([5, 25, 5])
            for k, loss in [(5, 0.1), (25, 0.2)]
        ],
    }
    return _written(tmp_path_factory, ["a"], methods, extra=extra)


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    methods = [method(name, "homer", 0.5 - place / 100) for place, name in enumerate(AWKWARD)]
    extra = {"provenance": [(key, "<b>" + "long" * 60) for key in ("title", "note", "config", "command")]}
    return _written(tmp_path_factory, ["C#", "C", "<b>$x$标签"], methods, n_labels=10, extra=extra)
