"""What a trial's predictions are compared with."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from labelgrove.evaluate import MOST_SCORES


@dataclass(frozen=True)
class Truth:
    rows: np.ndarray  # the test rows' instance numbers
    Y: sp.csr_array  # test rows x all the data set's labels
    known: np.ndarray  # the data set's label for each of the model's; those with only a text come last
    label_rows: np.ndarray  # how many training rows have each of the data set's labels
    n_train: int
    repeated: np.ndarray  # for each test row, whether the training rows had the same row

    @property
    def ranks_every_label(self) -> bool:
        return self.Y.shape[0] * self.Y.shape[1] <= MOST_SCORES

    def table(self) -> dict[str, np.ndarray]:
        """One (instance, label) for each true label."""
        return {"instance": np.repeat(self.rows, np.diff(self.Y.indptr)), "label": self.Y.indices}
