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
    methods += [method("extra", "br", 0.9, only="b")]
    extra = {
        "published": [
            ("a", "fRAkEL", "micro_f1", 0.7, 0.03, "A paper"),
            ("a", "LP", "micro_f1", None, None, "A paper"),
            ("a", None, "features", 301, None, "A paper"),
        ],
        "skipped": [("video", "no path was given.")],
        "provenance": [("title", "A study"), ("note", "Five folds are our reading.")],
    }
    return _written(tmp_path_factory, list("abcde"), methods, extra=extra)


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    methods = [method(name, "homer", 0.5 - place / 100) for place, name in enumerate(AWKWARD)]
    extra = {"provenance": [(key, "<b>" + "long" * 60) for key in ("title", "note", "config", "command")]}
    return _written(tmp_path_factory, ["C#", "C", "<b>$x$标签"], methods, n_labels=10, extra=extra)
