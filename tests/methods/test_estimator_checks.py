"""scikit-learn's own checks. Many assume one target with several classes, not a 0/1 matrix."""

import pytest
from samples import METHODS
from sklearn.utils.estimator_checks import check_estimator

import labelgrove as lg
from labelgrove.train import network

ONE_AND_TWO = "It codes two classes as 1 and 2. A label matrix that holds a 2 is refused as a mistake."
VECTOR = "It passes y as a vector of classes. Y must be a matrix, and the message says so."
EXPECTED = {
    "check_estimators_dtypes": ONE_AND_TWO,
    "check_classifier_data_not_an_array": ONE_AND_TWO,
    "check_fit2d_1feature": ONE_AND_TWO,
    "check_classifiers_one_label": VECTOR,
    "check_classifiers_regression_target": VECTOR,
    "check_classifier_not_supporting_multiclass": VECTOR,
    "check_classifiers_classes": "It names classes by strings. Labels are Y's columns, never its values.",
    "check_dtype_object": "It wants the words 'Unknown label type' where Y of objects is refused in others.",
    "check_classifiers_train": "It wants predict to give a vector. A single label gives one column.",
    "check_classifier_multioutput": "It cuts decision_function at 0. Scores run from 0 to 1.",
}
TWO_COLUMNS = "It wants predict_proba to have two columns for a single label. Each label has one."
EXPECTED_OF_AUTO = {
    "check_estimator_sparse_array": TWO_COLUMNS,
    "check_estimator_sparse_matrix": TWO_COLUMNS,
    "check_decision_proba_consistency": VECTOR,
    "check_fit2d_1sample": "It wants the words 'one sample' where a single row is refused in others.",
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("method", [*METHODS, lg.AutoClassifier])
def test_exactly_the_expected_checks_fail(monkeypatch, method):
    monkeypatch.setattr(network, "EPOCHS", 1)  # the checks fit some hundred models
    is_auto = method is lg.AutoClassifier
    estimator = method(beta=0.3) if method is lg.FastRAkEL else method()
    results = check_estimator(estimator, on_fail=None)
    failed = {result["check_name"] for result in results if result["status"] == "failed"}
    assert failed == {*EXPECTED, *(EXPECTED_OF_AUTO if is_auto else ())}
    assert sum(result["status"] == "passed" for result in results) > 40
