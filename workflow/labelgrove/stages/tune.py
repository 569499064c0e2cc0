"""Choose thresholds, calibration and the weights of an average, from candidates' held-out rows."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from labelgrove.split.rows import Rows, Size
from labelgrove.stages.steps import Context, Outputs

if TYPE_CHECKING:
    from labelgrove.stages.candidate import HeldOut


def thresholds(context: Context, method: Any, held_out: "HeldOut") -> Outputs:
    from labelgrove.combine.model import Choices
    from labelgrove.tune.calibration import calibrate
    from labelgrove.tune.cutoffs import find_cutoffs
    from labelgrove.tune.thresholds import thresholds_for

    choices = held_out.choices or Choices()
    if held_out.ranking is not None:
        choices = replace(choices, cutoffs=find_cutoffs(held_out.ranking, held_out.Y))
    if isinstance(method.threshold_rule, str):
        choices = replace(choices, thresholds=thresholds_for(method, held_out.ranking, held_out.Y))
    if method.calibrates:
        choices = replace(choices, calibration=calibrate(held_out.ranking, held_out.Y))
    return {"choices": choices}


def estimate_threshold(context: Context, method: Any, tree: Any, rows: Rows, examples: Any) -> Outputs:
    """One threshold for a tree of SVMs, from an estimate of how it would score rows that it had not seen."""
    import numpy as np

    from labelgrove.combine.model import Choices
    from labelgrove.membership.joins import read_examples
    from labelgrove.split.inner import ties_of
    from labelgrove.tune.leave_one_out import rank_left_out
    from labelgrove.tune.thresholds import thresholds_for

    slot_rows, groups = read_examples(examples, 0, tree.plan.slot_ptr, rows.size.rows), ties_of(rows).copies
    copies = np.bincount(groups)[groups]
    ranking, Y = rank_left_out(tree, float(method.C), rows.X, rows.Y, slot_rows, copies, context.threads)
    return {"choices": Choices(thresholds=thresholds_for(method, ranking, Y))}


def estimate_beta(context: Context, method: Any, voting: Any, routers: Any, rows: Rows) -> Outputs:
    """Fast RAkEL's beta, from the trained members and routers that have not seen the rows that they route.

    The members have seen some of those rows, so the scores would flatter, and are not kept.
    """
    from labelgrove.combine.model import Choices
    from labelgrove.tune import beta

    inner = [(replace(voting, router=router), rows.X[held], rows.Y[held]) for router, held in routers]
    return {
        "choices": Choices(beta.estimate_beta(inner, method.metric, method.fixed_threshold, context.threads))
    }


def average(
    context: Context, method: Any, members: dict[str, "HeldOut"], views: list[str], rows: Rows, tried: Any
) -> Outputs:
    """Which of the `members` to keep, how to combine them, and the choices for that. Each has a view."""
    import numpy as np

    from labelgrove.combine.model import Candidate
    from labelgrove.numeric.threads import serial_blas
    from labelgrove.stages.compare import score
    from labelgrove.tune.combining import combine

    names, held_outs = list(members), list(members.values())
    label_rows = np.bincount(rows.Y.indices, minlength=rows.size.described or rows.size.labels)

    def judge(ranking: Any) -> float:
        return score(method, replace(held_outs[0], ranking=ranking))

    with serial_blas():
        *others, best = combine(held_outs, views, label_rows, judge, method.random_state, context.threads)
    candidates = [replace(one, chosen=False) for comparison in tried for one in comparison]
    for one in (*others, best):
        way = "reranked" if one.combination.reranker else "average" if len(one.kept) > 1 else "calibrated"
        name = f"{way}: {' + '.join(names[i] for i in one.kept)}"
        candidates.append(Candidate("model", name, method.metric, one.score, one is best))
    choices = thresholds(context, method, replace(held_outs[0], ranking=best.ranking))["choices"]
    return {"combined": replace(best, ranking=None), "choices": replace(choices, candidates=candidates)}


def finish(method: Any, scorer: Any, choices: Any, size: Size) -> Any:
    """The `Model` that a scorer and its choices make up."""
    from labelgrove.combine.model import Choices, Model

    choices = choices or Choices()
    scorer = scorer if choices.beta is None else replace(scorer, beta=choices.beta)
    depth = min(size.labels, max(size.depth, method.top_k))
    return Model(
        scorer,
        size.features,
        size.labels,
        depth,
        method.fixed_threshold,
        method.at_least_one,
        choices,
        size.view,
    )
