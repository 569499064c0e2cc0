"""One train/test split on disk, in forms that every environment can read."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp


@dataclass(frozen=True)
class Fold:
    """Its parts are X_train, Y_train, X_test and Y_test. Each is CSR, a dense array or a list of texts."""

    folder: Path

    def write(self, **parts: Any) -> None:
        self.folder.mkdir(parents=True)
        for name, part in parts.items():
            path = self.folder / name
            if sp.issparse(part):
                # Rounded once here, so that float32 and float64 contestants see the same values.
                sp.save_npz(path, sp.csr_matrix(part, dtype=np.float32).sorted_indices(), compressed=False)
            elif isinstance(part, np.ndarray):
                np.save(path, part.astype(np.float32))
            else:
                path.with_suffix(".json").write_text(json.dumps(part))

    def read(self, name: str) -> Any:
        [path] = self.folder.glob(f"{name}.*")
        if path.suffix == ".json":
            return json.loads(path.read_text())
        return sp.load_npz(path) if path.suffix == ".npz" else np.load(path)
