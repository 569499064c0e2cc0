import csv
import subprocess
import sys
from xml.etree import ElementTree

import duckdb
import pytest
from report.report_fixture import AWKWARD, build, method

from labelgrove.report.console import summary
from labelgrove.report.escape import spreadsheet_safe
from labelgrove.report.figure import look
from labelgrove.report.page import write_report
from labelgrove.report.results import open_results


def table(folder, name):
    with (folder / "tables" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def texts(folder, name):
    svg = ElementTree.parse(folder / "figures" / f"{name}.svg")
    return [node.text for node in svg.iter("{http://www.w3.org/2000/svg}text")]


def html(folder):
    return (folder / "report.html").read_text(encoding="utf-8")


def test_the_answer_gives_winner_margin_and_cost(one_set):
    assert "On the demo (synthetic) data set, auto has the best micro-F1: 0.580." in html(one_set)
    assert "It leads frakel by 0.030 and wins 3 of 3 trials." in html(one_set)
    assert "in 4.00 CPU seconds, against 0.800. Tuning takes 50% of its time." in html(one_set)


def test_tables_hold_the_mean_and_the_sample_sd(one_set):
    br = table(one_set, "demo-synthetic-accuracy")[0]
    assert (br["Method"], br["Micro-F1"], br["Micro-F1 sd"], br["Hamming loss"]) == (
        "br",
        "0.5",
        "0.01",
        "0.05",
    )
    tex = (one_set / "tables/demo-synthetic-accuracy.tex").read_text()
    assert r"auto & \textbf{0.580} $\pm$ 0.010 & " in tex
    assert r"\caption{demo (synthetic): Accuracy.}" in tex


def test_times_are_given_with_and_without_tuning(one_set, five_sets):
    br, _, auto, *_ = table(one_set, "demo-synthetic-cpu-seconds")
    columns = ["Fit + predict (s)", "Fit + predict less tuning (s)", "Tuning, within fit (s)"]
    assert [[row[column] for column in columns] for row in (br, auto)] == [
        ["0.2", "0.2", ""],
        ["4", "2", "2"],
    ]
    assert "uning" not in html(five_sets)


def test_every_figure_of_a_synthetic_set_says_so(one_set):
    figures = list(one_set.glob("figures/*.svg"))
    assert len(figures) == 15
    assert all("demo (synthetic)" in figure.read_text() for figure in figures)
    assert all(figure.with_suffix(".pdf").read_bytes().startswith(b"%PDF") for figure in figures)


def test_swept_methods_have_markers_of_their_own(one_set):
    with open_results(one_set / "results.duckdb") as results:
        assert len({look(results, name)["marker"] for name in results.methods}) == len(results.methods) == 9
        assert texts(one_set, "demo-synthetic-accuracy-against-time")[-9:] == list(results.methods)


def test_a_sweep_runs_along_its_numeric_parameter(one_set):
    legend = texts(one_set, "sweep-of-k-on-demo-synthetic-micro-f1")[-5:]
    assert legend == [
        "homer[clustering=balanced,k=*]",
        "homer[clustering=random,k=*]",
        "br",
        "frakel",
        "auto",
    ]


def test_one_name_can_be_run_plain_and_swept_in_two_ways(tmp_path):
    methods = [
        method("r", "rakel", 0.5),
        method("r", "rakel", 0.5, size=2),
        method("r", "rakel", 0.5, base="nb"),
    ]
    with open_results(build(tmp_path / "results.duckdb", ["a"], methods)) as results:
        assert [(row.line, row.axis, row.numeric, row.x) for row in results.methods.values()] == [
            ("r", None, None, None),
            ("r[size=*]", "size", True, "2"),
            ("r[base=*]", "base", False, "nb"),
        ]


def test_worst_labels_pool_the_trials(one_set):
    worst, second = table(one_set, "demo-synthetic-worst-labels")[:2]
    assert list(worst.values()) == ["label 15", "0", "354", "0", "354", "3"]
    assert (second["Label"], second["Found"], second["Missed"]) == ("label 14", "12", "366")
    assert float(second["F1"]) == pytest.approx(24 / (24 + 366 + 3))


def test_frequency_bands_average_their_labels(one_set):
    with open_results(one_set / "results.duckdb") as results:
        results.store("label_totals")
        bands = [row for row in results.rows("f1_by_frequency", results.datasets[0]) if row.method == "br"]
    # The top band holds label 0 alone: 1001 rows, of which 459, 469 and 478 are found in the three folds.
    assert bands[-1].rows == pytest.approx(1001)
    assert bands[-1].f1 == pytest.approx(2 * 1406 / (1406 + 3003 + 3))


def test_auto_and_calibration(one_set):
    assert "auto chose br + kernel, γ=2, α=1 in 3 of 3 trials." in html(one_set)
    candidates = table(one_set, "demo-synthetic-candidates-of-auto")
    assert [(row["Candidate"], row["Micro-F1"]) for row in candidates] == [
        ("br + kernel, γ=2, α=1", "0.58"),
        ("br, C=1", "0.48"),
    ]
    sure = table(one_set, "demo-synthetic-accepting-sure-tags")[-1]
    true_tags = sum(1 + 2000 // (label + 2) for label in range(16))
    assert (sure["Cut-off"], sure["Precision"]) == ("0.9", "0.95")
    assert float(sure["Coverage"]) == pytest.approx((185 + 195) / true_tags)


def test_coverage_leaves_out_the_tags_of_repeated_rows(own_study):
    with duckdb.connect(own_study / "results.duckdb", read_only=True) as db:
        [(true_tags,)] = db.sql("SELECT sum(tp + fn) FROM label_metrics WHERE method = 'br'").fetchall()
    sure = table(own_study, "a-accepting-sure-tags")[-1]
    assert float(sure["Coverage"]) == pytest.approx(3 * 90 / (true_tags - 3 * 125))


def test_published_figures_stand_beside_ours(five_sets):
    first = table(five_sets, "micro-f1")[0]
    assert (first["fRAkEL"], first["fRAkEL published"], first["fRAkEL published sd"]) == (
        "0.6",
        "0.7",
        "0.03",
    )
    assert first["LP published"] == "gave up"
    assert r"\textbf{0.600} $\pm$ 0.010 (0.70 $\pm$ 0.03)" in (five_sets / "tables/micro-f1.tex").read_text()
    assert table(five_sets, "data-sets")[0]["Features published"] == "301"


def test_tables_across_sets_have_gaps_and_rank_the_methods_that_ran_everywhere(five_sets):
    columns = ["Data set", "LP", "RAkEL", "fRAkEL", "extra"]
    a, b, *_, mean, rank = ([row[column] for column in columns] for row in table(five_sets, "macro-f1"))
    assert (a, b) == (["a", "0.4", "0.5", "0.6", ""], ["b", "0.38", "0.48", "0.58", "0.88"])
    assert (mean, rank) == (["Mean", "0.36", "0.46", "0.56", ""], ["Mean rank", "3", "2", "1", ""])
    assert [table(five_sets, "ranking-loss")[-1][column] for column in columns] == rank
    assert table(five_sets, "friedman-test")[0]["Chi-squared"] == "10"
    assert "fRAkEL has the best micro-F1 on 4 of 5 data sets." in html(five_sets)
    assert "extra is best on 1." in html(five_sets)
    assert [row["Method"] for row in table(five_sets, "b-accuracy")] == ["LP", "RAkEL", "fRAkEL", "extra"]


def test_significance_names_the_pairs_and_its_diagram_names_the_metric(five_sets):
    # Over five sets the critical difference of three methods is 1.48.
    assert "By macro-F1 over 5 data sets, fRAkEL is better than LP. No other pair differs." in html(five_sets)
    assert "Mean rank by macro-F1 (1 is best)" in texts(five_sets, "macro-f1-critical-difference")


def test_the_first_metric_asked_for_leads_even_if_lower_is_better(own_study):
    assert "knn has the best ranking loss: 0.0400." in html(own_study)
    assert "It leads br by 0.0100 and wins 3 of 3 trials." in html(own_study)
    assert list(table(own_study, "a-metrics")[0])[:4] == [
        "Method",
        "Ranking loss",
        "Ranking loss sd",
        "PSP@1",
    ]
    assert "icro-F1" not in html(own_study)
    assert summary(own_study / "results.duckdb").startswith("data set  method  ranking loss  PSP@1")


def test_the_taggers_metric_leads_if_none_is_asked_for(tmp_path):
    extra = {"provenance": [("tagger_metric", "precision_at_5")]}
    database = build(
        tmp_path / "r.duckdb", ["a"], [method("br", "br", 0.5), method("lp", "lp", 0.4)], extra=extra
    )
    write_report(database, tmp_path)
    assert "br has the best P@5: 0.500." in html(tmp_path)
    assert html(tmp_path).index("a-ranking.csv") < html(tmp_path).index("a-accuracy.csv")
    assert summary(database).startswith("data set  method    P@5  micro-F1")


def test_a_metric_that_one_trial_lacks_is_left_out_and_cannot_lead(tmp_path):
    extra = {"provenance": [("metric", "coverage"), ("metric", "ndcg_at_5")]}
    database = build(tmp_path / "r.duckdb", ["a", "b"], [method("br", "br", 0.5)], extra=extra)
    with duckdb.connect(database) as connection:
        connection.execute("DELETE FROM metrics WHERE (dataset, fold, metric) = ('b', 1, 'coverage')")
    write_report(database, tmp_path)
    assert "br has the best nDCG@5 on 2 of 2 data sets." in html(tmp_path)
    assert [row["Data set"] for row in table(tmp_path, "coverage")] == ["a", "Mean"]
    for text in (html(tmp_path), summary(database)):
        assert "Left out on b: coverage. There, a trial has more than 5,000,000 test rows × labels" in text


def test_repeated_rows_are_counted_and_scored_apart_in_the_summary(own_study, five_sets):
    caveat = (
        "On a, 150 of 600 test rows (25%) repeat a training row, counted over all trials. Without such rows, "
        "the ranking loss of knn is 0.300 in place of 0.0400, and br is best with 0.200."
    )
    assert caveat in html(own_study).partition('id="scores"')[0]
    assert caveat in summary(own_study / "results.duckdb")
    assert [row["Ranking loss"] for row in table(own_study, "a-without-repeated-rows")] == ["0.2", "0.3"]
    (row,) = table(five_sets, "test-rows-that-repeat-a-training-row")
    columns = ["Data set", "Test rows", "Repeated", "Micro-F1", "Micro-F1 without them"]
    assert [row[column] for column in columns] == ["c", "600", "30", "0.56", "0.25"]


def test_splits_are_stated_in_words(own_study, five_sets):
    assert "The folds are given by a column of the data." in html(own_study)
    assert "On a, b, c and d, rows are assigned to folds at random. On e, each fold trains on" in html(
        five_sets
    )


def test_what_tuning_chose(own_study):
    assert [row["knn"] for row in table(own_study, "a-chosen-in-each-trial")] == ["k=5", "k=25", "k=5"]
    assert (
        r"k=5 & \textbf{0.100} $\pm$ 0.000 & 2 of 3"
        in (own_study / "tables/a-candidates-of-knn.tex").read_text()
    )


def test_notes_skipped_sets_and_provenance_are_shown(five_sets):
    for text in [
        "video was not run: no path",
        "Five folds are our reading.",
        "snakemake --cores 8",
        "ab12" * 16,
    ]:
        assert text in html(five_sets)


def test_too_few_sets_get_no_significance_test(awkward):
    assert "Friedman" not in html(awkward)


def test_the_least_run_has_no_empty_sections_and_replaces_old_files(tmp_path):
    database = build(
        tmp_path / "results.duckdb", ["a"], [method("br", "br", 0, seconds=0)], n_labels=1, folds=1
    )
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures/old.svg").touch()
    write_report(database, tmp_path)
    first = html(tmp_path)
    assert "On the a data set, the micro-F1 of br is 0.000." in first
    assert not any(title in first for title in ["Sweeps", "Calibration", "Label tree", "RAkEL", "What auto"])
    assert not (tmp_path / "figures/old.svg").exists()
    write_report(database, tmp_path)
    assert html(tmp_path) == first


def test_awkward_names_stay_text_in_csv_and_svg(awkward):
    # C# and C share a file name, so the later one is numbered.
    for name in ("c-accuracy", "c-accuracy_2"):
        assert [row["Method"] for row in table(awkward, name)] == [n.replace("=1", "'=1") for n in AWKWARD]
    assert texts(awkward, "b-x-accuracy-against-time")[-11:] == ["<b>$x$标签", *AWKWARD]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\tx", "\rx"])
def test_formulas_are_disarmed(text):
    assert spreadsheet_safe(text) == "'" + text


def test_the_console_table_is_aligned(tmp_path):
    database = build(
        tmp_path / "results.duckdb", ["demo"], [method("标签", "br", 0.5), method("a", "br", 0.25, 40)]
    )
    assert summary(database).splitlines() == [
        "data set          method  micro-F1  macro-F1    P@1  fit s  predict s",
        "demo (synthetic)  标签       0.500     0.500  0.500  0.750      0.250",
        "demo (synthetic)  a          0.250     0.250  0.250   30.0       10.0",
    ]


def test_the_console_table_needs_no_library_but_duckdb(one_set):
    code = (
        "import sys; from labelgrove.report.console import summary; summary(sys.argv[1]); print(*sys.modules)"
    )
    loaded = subprocess.check_output(
        [sys.executable, "-c", code, one_set / "results.duckdb"], text=True
    ).split()
    assert not {"numpy", "scipy", "matplotlib", "jinja2", "pandas"} & set(loaded)
