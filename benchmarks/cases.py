"""What is run, on which data, and what is compared with what."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from benchmarks.accuracy import F1_SCORES, PRECISIONS
from benchmarks.datasets import Scaling
from benchmarks.environments import RELEASED


@dataclass(frozen=True)
class Entry:
    """An adapter in `contestants/` with its parameters. No environment means labelgrove's own."""

    name: str
    adapter: str
    environment: str | None
    params: dict[str, Any] = field(default_factory=dict)
    threads: int = 1


@dataclass(frozen=True)
class Comparison:
    """`ours` against the best of `peers` in one measure, judged by `metrics` or else by all of the case's."""

    measure: str
    ours: str
    peers: Sequence[str]
    metrics: Sequence[str] = ()


@dataclass(frozen=True)
class Case:
    """`task` is to predict label sets, to rank labels, or to rank them with a saved model."""

    sets: Sequence[str]
    scaling: Scaling
    task: Literal["classify", "rank", "serve"]
    entries: Sequence[Entry]
    comparisons: Sequence[Comparison] = ()

    @property
    def metrics(self) -> Sequence[str]:
        return F1_SCORES if self.task == "classify" else list(PRECISIONS)


def _ours(name: str, method: str, **settings: Any) -> Entry:
    return Entry(name, "grove:Estimator", None, {"method": method, "settings": settings})


FIVE = ("enron", "corel5k", "bibtex", "tmc2007", "delicious")
BETA = 0.2

BR = _ours("BR", "BinaryRelevance")
BR_HALF = _ours("BR-C0.5", "BinaryRelevance", C=0.5)  # PECOS ranks like a more regularised SVM
HOMER = _ours("HOMER", "HOMER", threshold=0.5)  # the cases rank labels, and need no tuned threshold
RAKEL = _ours("RAkEL", "RAkEL")
FAST_RAKEL = _ours("fRAkEL", "FastRAkEL", beta=BETA)
DEFAULT_FAST_RAKEL = _ours("fRAkEL-default", "FastRAkEL")
AUTO_MICRO = _ours("auto-micro", "AutoClassifier", metric="micro_f1")
AUTO_MACRO = _ours("auto-macro", "AutoClassifier", metric="macro_f1")

SKLEARN = Entry("scikit-learn", "scikit:OneVsRest", "scikit-learn")
LIBMULTILABEL = Entry("LibMultiLabel", "libmultilabel:Linear", "libmultilabel", {"trainer": "train_1vsrest"})
THRESHOLDING = replace(LIBMULTILABEL, name="thresholding", params={"trainer": "train_thresholding"})
PECOS = Entry("PECOS", "pecos:XLinear", "pecos")
NAPKINXC = Entry("napkinXC", "napkinxc:LabelTree", "napkinxc")
OMIKUJI = Entry("Omikuji", "omikuji:Forest", "omikuji")
RAKELO = Entry("RakelO", "rakelo:Rakel", "scikit-multilearn")
RAKELO_DUAL = replace(RAKELO, name="RakelO-dual", params={"dual": True})  # often the faster solver
PLAIN_LOOP = Entry("plain-loop", "plain_frakel:FastRakel", "scikit-learn", {"beta": BETA})


def _released(entry: Entry) -> Entry:
    return replace(entry, name=f"{entry.name}-0.1.0", environment=RELEASED)


def _goemotions(terms: list[str]) -> Case:
    """Both sides start from the raw text, and may use the same kinds of terms."""
    auto = replace(AUTO_MACRO, adapter="grove:TextEstimator", params=AUTO_MACRO.params | {"terms": terms})
    tuned = Entry("scikit-learn", "tuned_text:TunedLogistic", "scikit-learn", {"terms": terms})
    comparison = Comparison("fit", auto.name, [tuned.name], ["macro-F1"])
    return Case(["goemotions"], "none", "classify", [auto, tuned], [comparison])


def _across_threads(sets: Sequence[str], methods: Sequence[Entry], counts: Sequence[int]) -> Case:
    entries, comparisons = [], []
    for method in methods:
        first, *others = (replace(method, name=f"{method.name}/{n}", threads=n) for n in counts)
        entries += [first, *others]
        comparisons += [Comparison("fit", other.name, [first.name]) for other in others]
    return Case(sets, "tfidf", "rank", entries, comparisons)


def all_cases(threads: Sequence[int]) -> dict[str, Case]:
    """The `threads` cases compare each count with the first. All others run on the first."""

    def side_by_side(case: Case) -> Case:
        return replace(case, entries=[replace(entry, threads=threads[0]) for entry in case.entries])

    trees = [PECOS.name, NAPKINXC.name, OMIKUJI.name]
    cases = {
        "fit": Case(
            FIVE,
            "tfidf",
            "rank",
            [BR, BR_HALF, HOMER, LIBMULTILABEL, SKLEARN, PECOS],
            [
                Comparison("fit", BR.name, [LIBMULTILABEL.name, SKLEARN.name]),
                Comparison("fit", BR_HALF.name, [PECOS.name]),
                Comparison("fit", HOMER.name, [PECOS.name]),
            ],
        ),
        "tibkat": Case(
            ["tibkat", "tibkat-de"],
            "tfidf",
            "serve",
            [HOMER, _released(HOMER), PECOS, NAPKINXC, OMIKUJI],
            [Comparison(measure, HOMER.name, trees) for measure in ("fit", "predict", "one row")]
            + [Comparison(measure, HOMER.name, [PECOS.name]) for measure in ("fit peak", "peak", "model")]
            + [Comparison("fit", HOMER.name, [_released(HOMER).name])],
        ),
        "rakel": Case(
            FIVE,
            "none",
            "classify",
            [RAKEL, RAKELO, RAKELO_DUAL],
            [Comparison("fit + predict", RAKEL.name, [RAKELO.name, RAKELO_DUAL.name])],
        ),
        "frakel": Case(
            FIVE,
            "none",
            "classify",
            [FAST_RAKEL, RAKEL, PLAIN_LOOP],
            [Comparison("fit + predict", FAST_RAKEL.name, [peer.name]) for peer in (PLAIN_LOOP, RAKEL)],
        ),
        "frakel-default": Case(
            ["birds", "enron", "cal500", "corel5k", "bibtex", "delicious"],
            "none",
            "classify",
            [DEFAULT_FAST_RAKEL, *(others := [RAKEL, _released(DEFAULT_FAST_RAKEL)])],
            [
                Comparison("fit + predict", DEFAULT_FAST_RAKEL.name, [one.name], ["micro-F1"])
                for one in others
            ],
        ),
        "frakel-tibkat": Case(["tibkat"], "tfidf", "rank", [FAST_RAKEL]),
        "dense": Case(["dense"], "none", "rank", [BR, SKLEARN], [Comparison("fit", BR.name, [SKLEARN.name])]),
        "auto": Case(
            FIVE[:4],
            "tfidf",
            "classify",
            [AUTO_MICRO, AUTO_MACRO, THRESHOLDING],
            [
                Comparison("fit", AUTO_MICRO.name, [THRESHOLDING.name], ["micro-F1"]),
                Comparison("fit", AUTO_MACRO.name, [THRESHOLDING.name], ["macro-F1"]),
            ],
        ),
        "goemotions": _goemotions(["words"]),
        "goemotions-ngrams": _goemotions(["words", "pairs", "characters"]),
    }
    return {name: side_by_side(case) for name, case in cases.items()} | {
        "threads": _across_threads(FIVE[2:], [BR, HOMER, RAKEL, DEFAULT_FAST_RAKEL, AUTO_MICRO], threads),
        "threads-tibkat": _across_threads(["tibkat"], [HOMER, DEFAULT_FAST_RAKEL, AUTO_MICRO], threads),
    }
