"""Rebuild a part's data and model from the files that a recipe names.

A trial is one fold of one method. A part is a model within it: of all its training rows, or an inner fold's.
"""

from dataclasses import replace
from typing import Any

import scipy.sparse as sp

from labelgrove.combine.model import Choices, Model
from labelgrove.jobs.files import get, item
from labelgrove.methods import pipeline
from labelgrove.methods.settings import KINDS
from labelgrove.numeric import clock
from labelgrove.train.units import Units

Part = dict[str, Any]


def settings_of(kind: str, values: dict[str, Any], part: Part) -> Any:
    return replace(KINDS[kind](**values), random_state=part.get("seed", 0))


def rows_of(part: Part, which: str = "rows") -> tuple[sp.csr_array, sp.csr_array]:
    X, Y = get(part["features"]), get(part["labels"])
    return (X[get(part[which])], Y[get(part[which])]) if which in part else (X, Y)


def scorer_of(settings: Any, part: Part) -> Any:
    with clock.paused():
        units = Units.join([item(*batch)["value"] for batch in part["units"]])
    router = item(*part["router"])["value"] if "router" in part else None
    return pipeline.assemble(settings, get(part["plan"]), units, router)


def model_of(settings: Any, trial: Part) -> Model:
    if "model" in trial:
        return item(*trial["model"])["value"]
    choices = item(*trial["choices"])["value"] if "choices" in trial else Choices()
    return pipeline.finish(
        settings, scorer_of(settings, trial), choices, trial["n_features"], get(trial["labels"])
    )


def seconds_of(part: Part, *steps: str) -> float:
    """The CPU time of training the part's units, and of its other `steps`."""
    places = [*part.get("units", []), *(part[step] for step in steps if step in part)]
    return sum(item(*place)["seconds"] for place in places)
