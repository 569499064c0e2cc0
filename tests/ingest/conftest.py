import numpy as np
import pytest


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file of the given name, with line endings as given."""

    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def label_sets():
    """Each row's labels as a sorted list of names."""
    return lambda data: [sorted(np.array(data.label_names)[row > 0]) for row in data.Y.toarray()]
