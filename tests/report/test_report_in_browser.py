import shutil
from xml.etree import ElementTree

import polars as pl
import pytest
from report.report_fixture import AWKWARD
from taggers import notes, on_notes

import labelgrove as lg

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens a report, unfolded, at a phone's width. Any console message or other request fails the test."""
    page = browser.new_page(viewport={"width": 390, "height": 800})
    problems, requests = [], []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def visit(folder):
        page.goto((folder / "report.html").as_uri())
        page.locator(".fold").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
        return page

    yield visit
    assert problems == []
    assert requests == [page.url]
    page.close()


@pytest.mark.parametrize("report", ["one_set", "five_sets", "awkward"])
def test_charts_are_drawn_and_the_page_fits_a_phone(visit, request, report):
    folder = request.getfixturevalue(report)
    page = visit(folder)
    boxes = page.locator(".chart svg").evaluate_all(
        "charts => charts.map(chart => chart.getBoundingClientRect())"
    )
    assert len(boxes) == len(list(folder.glob("figures/*.svg"))) > 0
    assert all(box["width"] > 300 and box["height"] > 100 for box in boxes)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    ids = page.locator("[id]").evaluate_all("nodes => nodes.map(node => node.id)")
    assert len(ids) == len(set(ids))


def test_awkward_names_stay_text(visit, awkward):
    page = visit(awkward)
    assert page.locator("b").count() == 0
    assert page.locator("#scores tbody").first.locator("th").all_inner_texts() == AWKWARD
    assert page.locator("select").first.locator("option").all_inner_texts() == AWKWARD


def test_the_tree_opens_and_finds_labels(visit, one_set):
    page = visit(one_set)
    page.select_option("select", "homer[clustering=random,k=2]")
    nodes = page.locator(".nodes summary")
    assert nodes.all_inner_texts()[:3] == [
        "<b>, C#, a_b, =1+1, $x$, … 16 labels, 1,600 rows",
        "<b>, C#, a_b, =1+1 4 labels, 800 rows",
        "$x$, música, 标签, </script> 4 labels, 533 rows",
    ]
    assert page.locator(".leaf").count() == 0
    nodes.nth(1).click()
    page.wait_for_selector(".leaf")
    # Like the nodes, the labels count the first trial's training rows: two thirds of 1,001 and of 667.
    assert page.locator(".leaf").all_inner_texts()[:2] == ["<b> 667 rows", "C# 444 rows"]
    page.fill("input", "MÚS")
    assert page.inner_text(".found") == "música 190 rows"
    assert page.inner_text("output") == "1 label found"


def test_the_search_marks_every_match_and_scrolls_to_each(visit, one_set):
    page = visit(one_set)
    page.set_viewport_size({"width": 390, "height": 300})
    page.fill("input", "label")
    assert page.locator(".found").count() == 6
    for number in range(10, 16):
        assert page.inner_text(".current").startswith(f"label {number}")
        assert page.evaluate(
            """() => {
                const mark = document.querySelector(".current"), box = mark.getBoundingClientRect();
                return document.elementFromPoint(box.left + 5, box.top + 5) === mark;
            }"""
        )
        page.press("input", "Enter")


@pytest.mark.parametrize("report", ["own_study", "awkward"])
def test_in_print_every_table_fits_letter_paper(visit, request, report):
    page, width = visit(request.getfixturevalue(report)), 702  # 8.5 inches less the margins
    page.set_viewport_size({"width": width, "height": 900})
    page.emulate_media(media="print")
    edges = page.locator("table").evaluate_all("all => all.map(table => table.getBoundingClientRect().right)")
    assert max(edges) <= width
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_the_page_carries_its_own_downloads(visit, one_set):
    page = visit(one_set)
    saved = {}
    for name in (
        "demo-synthetic-accuracy.csv",
        "demo-synthetic-reliability.svg",
        "demo-synthetic-reliability.pdf",
    ):
        with page.expect_download() as download:
            page.click(f'a[download="{name}"]')
        saved[name[-3:]] = download.value.path().read_bytes()
    assert saved["csv"] == (one_set / "tables/demo-synthetic-accuracy.csv").read_bytes()
    assert saved["pdf"] == (one_set / "figures/demo-synthetic-reliability.pdf").read_bytes()
    assert "Predicted probability" in "".join(ElementTree.fromstring(saved["svg"]).itertext())
    with page.expect_download() as download:
        page.click('a[download="config.yaml"]')
    assert download.value.path().read_text() == "seed: 0\n"


def test_a_long_table_is_paged_sorted_and_searched(visit, tmp_path):
    rows = notes(100, seed=1).with_row_index()
    unknown = pl.format("|{} {}", pl.lit("</script><b>"), pl.col("index") // 2)
    rows.with_columns(tags=pl.col("tags") + unknown).write_csv(tmp_path / "new.csv")
    lg.save_model(on_notes(), tmp_path / "model.lgm")
    evaluation = on_notes().evaluate(tmp_path / "new.csv", tag_form="plain")
    lg.write_evaluation(tmp_path / "report.html", [(tmp_path / "model.lgm", evaluation)], show_text=True)
    page = visit(tmp_path)
    labels = page.locator("#errors .listing").first
    names = labels.locator("tbody td:first-child")
    assert labels.locator("output").inner_text() == "1 to 15 of 54"
    labels.get_by_role("button", name="Label").click()
    labels.get_by_role("button", name="Next").click()
    assert names.all_inner_texts() == [f"</script><b> {number}" for number in range(15, 30)]
    for _ in range(2):
        labels.get_by_role("button", name="Precision").click()
    assert names.all_inner_texts()[:4] == evaluation.labels.sort(-pl.col("precision"))["label"][:4].to_list()
    labels.locator("input").fill("COF")
    assert names.all_inner_texts() == ["coffee"]
    assert page.locator("b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390
