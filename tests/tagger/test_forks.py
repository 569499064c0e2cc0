"""A tagger that has tagged works in a forked child, where Polars' own threads are gone."""

import multiprocessing
import subprocess
import sys

import polars as pl
import pytest
from taggers import NEW, VERSION_1

import labelgrove as lg

TAGGER = lg.load_model(VERSION_1 / "homer.lgm")
FRAME = pl.concat([pl.DataFrame(NEW)] * 2, rechunk=False)


def tag_in_every_way(path):
    unfinished = TAGGER.tag_file(path)
    found = [next(unfinished), TAGGER.tag(NEW), TAGGER.tag(FRAME, top_k=2), TAGGER.tag(path)]
    found.append(TAGGER.tag(FRAME.to_dict()))
    with pytest.raises(lg.DataError, match="note"):
        TAGGER.tag({"price": [1]})
    return [*found, *TAGGER.tag_file(path, 1), *unfinished]


@pytest.mark.filterwarnings("ignore:.*fork.*")
def test_a_pools_worker_gives_the_parents_tags(tmp_path):
    FRAME.write_csv(path := tmp_path / "new.csv")
    expected = tag_in_every_way(path)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.apply_async(tag_in_every_way, [path]).get(timeout=60)
    assert [tags.to_dicts() for tags in found] == [tags.to_dicts() for tags in expected]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows whether Polars has threads")
def test_only_a_fork_after_polars_first_query_needs_another_process():
    program = """
import os, labelgrove, polars as pl
def fork():
    if not os.fork():
        os._exit(labelgrove.tagger.polars_threads.lost())
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
fork()
pl.DataFrame({"a": [1, 1]}).group_by("a").len()
fork()
"""
    assert subprocess.check_output([sys.executable, "-W", "ignore", "-c", program]).split() == [b"0", b"1"]
