import shutil
from argparse import Namespace

from labelgrove.cli import clean


def test_a_second_folder_trains_nothing_and_models_never_collide(base, tmp_path):
    first = base.copy(tmp_path / "copy").fresh("first")
    first.config["training"] = {"units_per_job": 1}
    second, cache = first.fresh("second"), tmp_path / "cache"
    cache.mkdir()
    environment = {"SNAKEMAKE_OUTPUT_CACHE": str(cache)}

    stored = first.run("--cache", environment=environment).console.count("Moving output file")
    assert stored == len(list(cache.iterdir())) == 2 * (5 + 1 + 4)  # folds x (members + router + nodes)
    console = second.run("--cache", environment=environment).console
    assert "Moving output file" not in console
    assert console.count("Symlinking output file") == stored
    assert first.metrics == second.metrics == base.metrics

    shutil.rmtree(cache)
    second.method("beta")["beta"] = 0.6
    assert second.run("--dry-run").stages() >= {"train", "route"}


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
