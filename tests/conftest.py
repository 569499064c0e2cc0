import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference_data():
    """A folder with `data/` (public data sets) and `cases/` (tricky input files)."""
    folder = os.environ.get("LABELGROVE_TEST_DATA")
    if not folder:
        pytest.skip("LABELGROVE_TEST_DATA is not set")
    return Path(folder).resolve()
