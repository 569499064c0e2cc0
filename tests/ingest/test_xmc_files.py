import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.datasets import dump_svmlight_file

from labelgrove.errors import DataError
from labelgrove.ingest import lines
from labelgrove.ingest.read import read_dataset


def test_reads_what_scikit_learn_writes(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "PIECE", 200)
    rng = np.random.default_rng(0)
    X = (rng.normal(size=(60, 30)) * (rng.random((60, 30)) < 0.1)).astype(np.float32)
    Y = (rng.random((60, 12)) < 0.15).astype(int)
    dump_svmlight_file(
        X, sp.csr_matrix(Y), str(tmp_path / "a.txt"), multilabel=True, comment="drawn at random"
    )
    data = read_dataset(tmp_path / "a.txt")
    np.testing.assert_array_equal(data.X.toarray(), X)
    np.testing.assert_array_equal(data.Y.toarray(), Y)
    assert (data.label_names, data.declared_labels) == ([str(j) for j in range(12)], 0)


def test_the_first_line_declares_the_shape(write):
    path = write("a.txt", "\ufeff4 4 3\r\n1, 0\t2:1.5  0:2 # a note\r\n 1:1\r\n\r\n1\r\n \r\n \r\n")
    data = read_dataset(path, label_names=write("names.txt", "a\nb\nc"))
    assert data.X.toarray().tolist() == [[2, 0, 1.5, 0], [0, 1, 0, 0], [0] * 4, [0] * 4]
    assert data.Y.toarray().tolist() == [[1, 1, 0], [0, 0, 0], [0, 1, 0], [0, 0, 0]]
    assert (data.label_names, data.declared_labels) == (["a", "b", "c"], 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3 2 2\n0 1:1\n", "promises 3 rows, but the file has 1"),
        ("1 2 2\n0 1:1\n1 1:1\n", "promises 1 rows, but the file has 2"),
        ("2 2 2\n0 1:1\n0 2:1\n", "line 3: index 2 is past the 2 features"),
        ("2 2 2\n0 1:1\n2 1:1\n", "line 3: index 2 is past the 2 labels"),
        ("0 1:1\n1 0:1 1:\n", "line 2: '1:' is not index:value"),
        ("0 1:1\n1 0:nan\n", "line 2: '0:nan' is not index:value"),
        ("0 1:1\n1 1:1 1:2\n", "line 2: a feature index occurs twice"),
        ("0 1:1\n? 1:1\n", "line 2, column 'labels': the labels are unknown"),
        ("1 1000000000 2\n0 1:1\n", "1,000,000,000 features is past the limit"),
        ("1 2 1000000000\n0 1:1\n", "1,000,000,000 labels is past the limit"),
        ("0 99999999999:1\n", "line 1: 100,000,000,000 features is past the limit"),
        ("99999999999 1:1\n", "line 1: 100,000,000,000 labels is past the limit"),
    ],
)
def test_a_broken_file_is_named_with_its_line(write, text, message):
    with pytest.raises(DataError, match=f"bad.txt.*{message}"):
        read_dataset(write("bad.txt", text))
