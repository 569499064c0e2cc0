"""Proximal dual coordinate descent on 8 or 32 problems at once.

Each problem is liblinear's: minimise  |w|^2 / 2 + C * sum_i loss(y_i * w . x_i),  with the squared hinge or
the logistic loss, and with a bias that is the weight of a constant feature.

Plain dual descent crawls when features are frequent or large. So each epoch works on the problem plus a
pull towards a centre, which then moves to the new weights. The pull on feature j gives it the curvature
`stiffness / slack[j]` in place of 1: `slack` comes from the column's norm, and each problem adapts its own
`stiffness`. Columns are multiplied by sqrt(slack) beforehand, which keeps the inner loop plain.

A problem stops when its own duality gap proves it within TOLERANCE of the optimum. A `rough` one, whose
weights are to be pruned, stops when an estimate of that gap is within ROUGH_TOLERANCE.
"""

from typing import Any

import numpy as np

from labelgrove.numeric.compilation import compiled
from labelgrove.numeric.lanes import copysign, fma, load, nonzero, store, where_above, zeros
from labelgrove.numeric.loops import shuffle
from labelgrove.train.design import Design

TOLERANCE, ROUGH_TOLERANCE = 0.009, 0.05
MAX_EPOCHS = 400
NARROW, WIDE = 8, 32
_RUN = 8  # rows are shuffled once, and after that in runs, which keeps the reads sequential


def descend(
    design: Design, ptr: np.ndarray, positives: np.ndarray, C: float, logistic: bool, rough: bool
) -> tuple[np.ndarray, list[int]]:
    """The weights (columns x lanes) of up to WIDE problems, and which problems are not proved solved.

    Problem i has the positive rows positives[ptr[i]:ptr[i + 1]].
    """
    width = (0,) * (NARROW if len(ptr) <= NARROW + 1 else WIDE)
    lanes = start_lanes(design.position, design.slack, design.level, ptr, positives, len(width))
    unsolved = run_epochs(*design[:5], *lanes, C, logistic, rough, width)
    return lanes[1], [lane for lane in range(unsolved.bit_length()) if unsolved >> lane & 1]


@compiled
def start_lanes(
    position: np.ndarray, slack: np.ndarray, level: float, ptr: np.ndarray, positives: np.ndarray, width: int
) -> tuple[np.ndarray, ...]:
    """Give each lane its problem: the first dual variables, weights and centre, and 1 if it is in use."""
    n_rows, n_columns = len(position), len(slack)
    # The arrays start on a 64-byte boundary, so that reading a row touches the fewest cache lines.
    size = (n_rows + 2 * n_columns) * width
    memory = np.zeros(size + 16, np.float32)
    first = -np.int64(memory.ctypes.data) % 64 // 4
    table = memory[first : first + size].reshape(-1, width)
    weights, centre, dual = table[:n_columns], table[n_columns : 2 * n_columns], table[2 * n_columns :]
    in_use = np.zeros((1, width), np.float32)
    for lane in range(len(ptr) - 1):
        n_positives = ptr[lane + 1] - ptr[lane]
        if not 0 < n_positives < n_rows:
            continue
        in_use[0, lane] = 1
        # A dual variable is never negative, so its sign bit can hold the target: set for a positive row.
        for row in positives[ptr[lane] : ptr[lane + 1]]:
            dual[position[row], lane] = -0.0
        # The bias starts near the mean of the targets, since for a rare label that is where it ends.
        centre[-1, lane] = 0.9 * (2 * n_positives - n_rows) / n_rows / level
        weights[-1, lane] = centre[-1, lane] * (1 - slack[-1])
    return dual, weights, centre, in_use


@compiled
def _dot(
    columns: np.ndarray, values: np.ndarray, start: int, stop: int, weights: np.ndarray, zero: Any
) -> Any:
    """A sparse row times the weights. It keeps three sums, so that no addition waits for the last."""
    first, second, third, p = zero, zero, zero, np.uint64(start)
    one, two = np.uint64(1), np.uint64(2)
    while p + two < stop:
        first = fma(values[p], load(weights, columns[p], zero), first)
        second = fma(values[p + one], load(weights, columns[p + one], zero), second)
        third = fma(values[p + two], load(weights, columns[p + two], zero), third)
        p += two + one
    while p < stop:
        first = fma(values[p], load(weights, columns[p], zero), first)
        p += one
    return first + second + third


@compiled
def _row_terms(margin: Any, alpha: Any, C: float, logistic: bool) -> tuple[Any, Any, Any]:
    """A row's loss, its share of the duality gap, and the dual variable that its margin calls for.

    To avoid logarithms, the logistic loss gives a lower bound of the first and an upper bound of the second.
    """
    if logistic:
        t = where_above(margin, 30.0, 30.0, where_above(margin, -30.0, margin, -30.0)) * (1 / 128)
        odds = fma(t, fma(t, fma(t, fma(t, 1 / 24, 1 / 6), 0.5), 1.0), 1.0)
        for _ in range(7):
            odds = odds * odds
        target = C / (1.0 + odds)
        error = alpha - target
        return target * fma(target, 0.5 / C, 1.0), error * error * (1.0 + odds) / (odds * target), target
    shortfall = 1.0 - margin
    hinge = where_above(shortfall, 0.0, shortfall, 0.0)
    loss = hinge * hinge * C
    return loss, fma(alpha, alpha * (0.25 / C) - shortfall, loss), shortfall * (2 * C)


@compiled
def run_epochs(
    ptr: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    row_norms: np.ndarray,
    slack: np.ndarray,
    dual: np.ndarray,
    weights: np.ndarray,
    centre: np.ndarray,
    in_use: np.ndarray,
    C: float,
    logistic: bool,
    rough: bool,
    width: tuple[int, ...],
) -> int:
    """Improve `weights` in place. The result has a bit set for each lane that is not proved solved."""
    zero = zeros(width)
    n_rows, runs, state = len(row_norms), np.arange((len(row_norms) + _RUN - 1) // _RUN), 1
    curvature = np.float32(C / 4 if logistic else 2 * C)
    tolerance = ROUGH_TOLERANCE if rough else TOLERANCE
    stiffness, running = zero + 1.0, load(in_use, 0, zero)

    for epoch in range(MAX_EPOCHS):
        step, loss, gap = 1.0 / stiffness, zero, zero
        state = shuffle(runs, state)
        for run in runs:
            first = int(run) * _RUN
            for i in range(first, min(first + _RUN, n_rows)):
                score, signed = _dot(columns, values, ptr[i], ptr[i + 1], weights, zero), load(dual, i, zero)
                y, alpha = zero - copysign(1.0, signed), copysign(signed, 1.0)
                row_loss, row_gap, target = _row_terms(y * score, alpha, C, logistic)
                loss, gap = loss + row_loss, gap + row_gap
                new = alpha + (target - alpha) / fma(curvature * row_norms[i], step, 1.0)
                new = where_above(running, 0.0, where_above(new, 0.0, new, 0.0), alpha)
                change = (new - alpha) * y * step
                if nonzero(change):
                    store(dual, i, copysign(new, signed))
                    for p in range(ptr[i], ptr[i + 1]):
                        store(weights, columns[p], fma(values[p], change, load(weights, columns[p], zero)))

        penalty, pull_gap = zero, zero
        for j in range(len(slack)):
            weight = load(weights, j, zero)
            pull = (stiffness - slack[j]) * (weight - load(centre, j, zero))
            penalty = fma(weight * weight, 0.5 * slack[j], penalty)
            pull_gap = fma(pull * pull, 0.5 / slack[j], pull_gap)

        # The weights changed while these sums were taken. If the gap looks small, measure it exactly, unless
        # the problem is rough. The first epochs are not worth a look.
        due = epoch >= (2 if rough else 3) and epoch % (1 if epoch < 8 else 2 if epoch < 24 else 4) == 0
        solved = where_above(tolerance * (loss + penalty), fma(gap, 0.3, pull_gap), running * due, 0.0)
        if nonzero(solved) and not rough:
            loss, true_gap = zero, pull_gap
            for i in range(n_rows):
                score, signed = _dot(columns, values, ptr[i], ptr[i + 1], weights, zero), load(dual, i, zero)
                margin = zero - copysign(1.0, signed) * score
                row_loss, row_gap, _ = _row_terms(margin, copysign(signed, 1.0), C, logistic)
                loss, true_gap = loss + row_loss, true_gap + row_gap
            solved = where_above(tolerance * (loss + penalty), true_gap, solved, 0.0)
        running = running - solved
        if not nonzero(running):
            break

        # Adapt the stiffness to balance the rows' gap with the pull's. Move the centre to the weights,
        # and once they have settled, a little past them.
        adapted = stiffness * where_above(gap, 2.0 * pull_gap, 1.3, 1 / 1.3) if epoch else stiffness
        adapted = where_above(adapted, 1.0, adapted, 1.0)
        step = 1.0 / adapted
        for j in range(len(slack)):
            weight, old = load(weights, j, zero), load(centre, j, zero)
            from_rows = stiffness * weight - (stiffness - slack[j]) * old
            moved = where_above(running, 0.0, fma(weight - old, 0.15 * (epoch > 2), weight), old)
            store(centre, j, moved)
            store(
                weights,
                j,
                where_above(running, 0.0, fma(adapted - slack[j], moved, from_rows) * step, weight),
            )
        stiffness = adapted
    for j in range(len(slack)):
        store(weights, j, load(weights, j, zero) * np.sqrt(slack[j]))
    return nonzero(running)
