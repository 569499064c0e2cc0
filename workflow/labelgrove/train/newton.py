"""Newton's method in float64, for the rare problem that coordinate descent cannot prove solved."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

from labelgrove.numeric.arrays import mostly_zero
from labelgrove.train.design import Design

_DIRECT_COLUMNS = 1000


def newton(design: Design, positives: np.ndarray, C: float, logistic: bool) -> np.ndarray:
    """The weights of one problem, in the form that `descend` gives them."""
    y = np.full(len(design.position), -1.0)
    y[design.position[positives]] = 1
    rows = sp.csr_array((design.values, design.columns, design.ptr), dtype=np.float64) * y[:, None]
    rows = rows.tocsr() if mostly_zero(rows) else rows.toarray()
    penalty = design.slack.astype(np.float64)

    def objective(w: np.ndarray) -> float:
        margins = rows @ w
        loss = np.logaddexp(0, -margins) if logistic else np.maximum(0, 1 - margins) ** 2
        return penalty @ w**2 / 2 + C * loss.sum()

    w = np.zeros(len(penalty))
    for _ in range(1000):
        margins, value = rows @ w, objective(w)
        slope = expit(-margins) if logistic else 2 * np.maximum(0, 1 - margins)
        curvature = slope * (1 - slope) if logistic else 2.0 * (margins < 1)
        gradient = penalty * w - C * (slope @ rows)
        active = curvature > 0
        step = _solve(rows[active] * np.sqrt(C * curvature[active])[:, None], penalty, -gradient)
        decrease = -gradient @ step
        if decrease < 1e-7 * value:
            break
        length = 1.0
        while length > 1e-12 and objective(w + length * step) > value - 0.01 * length * decrease:
            length /= 2
        w += length * step
    return w * np.sqrt(penalty)


def _solve(rows: sp.csr_array | np.ndarray, penalty: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Solve (rows' rows + diag(penalty)) x = right."""
    if rows.shape[0] < min(len(penalty) / 2, _DIRECT_COLUMNS):  # Woodbury's identity gives a smaller system
        scaled = rows / penalty
        small = (scaled @ rows.T).toarray() if sp.issparse(rows) else scaled @ rows.T
        np.fill_diagonal(small, 1 + small.diagonal() * (1 + 1e-13))
        return right / penalty - np.linalg.solve(small, scaled @ right) @ scaled
    diagonal = (rows * rows).sum(axis=0) + penalty
    if len(penalty) <= _DIRECT_COLUMNS:
        hessian = (rows.T @ rows).toarray() if sp.issparse(rows) else rows.T @ rows
        np.fill_diagonal(hessian, diagonal * (1 + 1e-13))
        return np.linalg.solve(hessian, right)
    hessian = LinearOperator((len(right),) * 2, lambda x: (rows @ x) @ rows + penalty * x, dtype=np.float64)
    return cg(hessian, right, rtol=1e-4, maxiter=2000, M=sp.diags_array(1 / diagonal))[0]
