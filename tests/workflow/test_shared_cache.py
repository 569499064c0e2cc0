import shutil
from argparse import Namespace

from labelgrove.cli import clean


def test_a_second_folder_trains_only_what_the_cache_lacks_or_has_damaged(base, tmp_path):
    first = base.copy(tmp_path / "copy").fresh("first")
    first.config["methods"] = [first.method("frakel"), first.method("homer")]
    first.config["training"] = {"units_per_job": 1}
    second, cache = first.fresh("second"), tmp_path / "cache"
    cache.mkdir()
    environment = {"SNAKEMAKE_OUTPUT_CACHE": str(cache)}

    first.run("--cache", environment=environment)
    assert len(list(cache.iterdir())) == 2 * (5 + 1 + 4)  # folds x (members + router + nodes)
    damaged = next(cache.glob("*/0/units"))
    damaged.write_bytes(b"")
    outcome = second.run("--cache", environment=environment)
    assert len([job for job in outcome.jobs if job.startswith(("train", "route"))]) == 1
    assert damaged.stat().st_size
    assert first.metrics == second.metrics
    assert set(second.metrics.split()) < set(base.metrics.split())

    shutil.rmtree(cache)
    second.method("frakel")["beta"] = 0.6
    assert not second.run("--dry-run").stages() & {"train", "route"}


def test_clean_removes_only_what_the_latest_run_did_not_use(project, base, monkeypatch, capsys):
    def stored():
        return set((project / ".labelgrove").glob("*/*"))

    monkeypatch.chdir(project.folder)
    project.config["methods"] = [project.method("homer")]
    project.run()
    own = [project / name for name in ("results/notes.txt", ".labelgrove/train/notes.txt")]
    leftover = project / f".labelgrove/train/.tmp-0123456789ab-{'0' * 24}.npz"
    for path in (*own, leftover):
        path.write_text("text")
    before = stored()

    clean.main(Namespace(directory=project.folder, dry_run=True))
    listed = {project / line.split()[-1] for line in capsys.readouterr().out.splitlines()[:-1]}
    assert stored() == before
    clean.main(Namespace(directory=project.folder, dry_run=False))
    assert before - stored() == listed >= {leftover}
    assert all(path.exists() for path in own)
    assert not list((project / ".labelgrove/route").iterdir())

    # What is left is enough to predict again.
    project.method("homer")["beam_width"] = 9
    assert project.run().stages() == {"predict", "evaluate", "collect", "report", "publish"}
