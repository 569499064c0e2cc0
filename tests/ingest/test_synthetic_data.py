import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVC

from labelgrove.ingest.read import read_dataset
from labelgrove.ingest.synthetic import generate, write_synthetic


def test_labels_are_long_tailed_correlated_and_learnable():
    X, Y = generate(3000, 120, 600, seed=0)
    X, Y = TfidfTransformer().fit_transform(X), Y.toarray().astype(np.int64)
    counts = np.sort(Y.sum(axis=0))
    assert counts[-1] > 10 * counts[60] > 0
    assert np.triu(np.corrcoef(Y.T), 1).max() > 0.3
    model = OneVsRestClassifier(LinearSVC(random_state=0)).fit(X[:2400], Y[:2400])
    assert 0.5 < f1_score(Y[2400:], model.predict(X[2400:]), average="micro") < 0.7


@pytest.mark.parametrize("name", ["a.arff", "a.txt"])
@pytest.mark.parametrize("shape", [(50, 13, 40), (1, 1, 1)])
def test_the_written_file_holds_the_generated_data(tmp_path, name, shape):
    X, Y = generate(*shape, seed=3)
    write_synthetic(tmp_path / name, *shape, seed=3)
    data = read_dataset(tmp_path / name)
    np.testing.assert_array_equal(data.X.toarray(), X.toarray())
    np.testing.assert_array_equal(data.Y.toarray(), Y.toarray())
