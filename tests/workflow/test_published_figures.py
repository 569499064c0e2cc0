import pytest

from labelgrove.errors import ConfigError
from labelgrove.schedule.published import read_published

ROWS = [["a", None, "rows", 12920, None], ["a", "lp, pruned", "micro_f1", 0.45, 0.01]]


def read(tmp_path, text):
    (tmp_path / "figures.csv").write_bytes(text.encode())
    return read_published(str(tmp_path / "figures.csv"))


@pytest.mark.parametrize(
    "text",
    [
        'dataset,method,metric,value,sd\na,,rows,12920,\na,"lp, pruned",micro_f1,0.45,0.01\n',
        "\ufeffTable 3\r\nDataset;Method;Metric;Value;SD\r\n"
        "a;;rows;12920;NA\r\n;;;;\r\na;lp, pruned;micro_f1;.45;.01",
        "value\tsd\tdataset\tmetric\tmethod\n12920\t\ta\trows\n0.45\t0.01\t a \tmicro_f1\tlp, pruned\n",
    ],
)
def test_spellings_of_one_table(tmp_path, text):
    assert read(tmp_path, text) == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,lp,micro_f1,0.45", "needs a header"),
        ("dataset,method,metric,values\na,lp,micro_f1,0.45", "needs a header"),
        ("dataset,method,metric,value\na,lp,micro_f1,0,45", "line 2: expected one value each"),
        ("dataset,method,metric,value\na,lp,micro_f1,45%", "line 2: '45%' is not a number"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(tmp_path, text, message):
    with pytest.raises(ConfigError, match=message):
        read(tmp_path, text)
