from dataclasses import asdict

import pytest

from labelgrove.errors import DataError
from labelgrove.ingest.guess import guess_options
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.read import read_dataset

SHORT = {"terms": ["words", "pairs", "characters"]}
ARFF = "@relation 'r{}'\n@attribute a {{0,1}}\n@attribute x real\n@attribute b {{0,1}}\n@data\n1,2,0\n0,3,1\n"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.csv",
            'ticket id,body,team,kind\n1,"it broke, again",a,"x,y"\n2,no sound at all,a,y\n'
            '3,will not start,b,"x,y"\n',
            {"labels": "kind", "text": ["body"], "id": "ticket id", **SHORT},
        ),
        ("a.csv", "size;Kind\n1,5;p\n2,5;q\n1,5;p\n", {"labels": "Kind"}),
        ("a.csv", "size,team,a,b\n3,p,0,1\n4,p,1,1\n5,q,1,0\n", {"labels": ["a", "b"]}),
        ("a.csv", "new,label_a,label_b\n1,0,1\n0,1,1\n", {"labels": ["label_a", "label_b"]}),
        ("a.csv", "n,tags\n3,a b\n4,b\n5,a\n6,b a\n", {"labels": "tags", "tag_separator": " "}),
        ("a.csv", 'n,tags\n3,"a, b|c"\n4,c\n', {"labels": "tags", "tag_separator": "|"}),
        ("a.jsonl", '{"n": 2, "about": ["x"]}\n{"n": 3, "about": []}\n', {"labels": "about"}),
        ("a.arff", ARFF.format(" -C 1"), {}),
        ("a.arff", ARFF.format(""), {"labels": ["a", "b"]}),
        ("a.txt", "1 3 2\n1 0:1\n", {}),
    ],
)
def test_guesses_read_the_file(write, name, text, expected):
    path = write(name, text)
    options, notes = guess_options(path)
    assert options == ReadOptions(**expected)
    assert notes
    assert read_dataset(path, **asdict(options)).Y.nnz


def test_an_xml_beside_the_file_wins(write):
    write("aa.xml", "<labels><label name='other'/></labels>")
    xml = write("set.xml", "<labels><label name='b'/></labels>")
    assert guess_options(write("set-train.arff", ARFF.format(" -C 1")))[0].labels == str(xml)


def test_a_file_without_header(write):
    names = write("labels.txt", "a\nb\nc\n")
    path = write(
        "a.tsv", "".join(f"the {i}th cup was fine\t{i % 2}{',2' * (i > 6)}\tr{i}x\n" for i in range(9))
    )
    expected = {"labels": "labels", "text": ["text"], "id": "id", "label_names": str(names)}
    assert guess_options(path)[0] == ReadOptions(columns=["text", "labels", "id"], **expected, **SHORT)


@pytest.mark.parametrize(
    "files", [{"labels.txt": "a\nb\n", "tags.txt": "c\nd\n"}, {"labels.txt": "a\nb\nc\n"}]
)
def test_a_doubtful_file_of_names_is_not_taken(write, files):
    for name, content in files.items():
        write(name, content)
    options, notes = guess_options(write("a.csv", 'size,tags\n3.5,"0,1"\n4.5,1\n'))
    assert options.label_names is None
    assert "`label_names`" in " ".join(notes)


@pytest.mark.parametrize(
    ("given", "guessed"),
    [
        ({"labels": "kind"}, {"tag_separator": "|"}),
        ({"labels": "kind", "tag_separator": ","}, {}),
        ({"ignore": ["tags"]}, {"labels": "kind", "tag_separator": "|"}),
        ({"text": ["tags", "kind"], "terms": ["pairs"]}, {"labels": ["hot"]}),
    ],
)
def test_only_what_is_not_given_is_guessed(write, given, guessed):
    path = write("a.csv", 'size,tags,kind,hot\n3,p,"a,b|c",1\n4,q,c,0\n5,p,c,1\n6,p,"a,b",1\n')
    assert guess_options(path, **given)[0] == ReadOptions(**given, **guessed)


def test_tags_that_look_alike_are_pointed_out(write):
    assert "'tea' and 'Tea' are two" in guess_options(write("a.csv", "size,tags\n3,tea\n1,Tea\n"))[1][1]


def test_repeated_phrases_are_text_by_their_name_or_length(write):
    path = write("a.csv", "title,place,other,tags\n" + "too hot,north wing,it is too hot,x\n" * 4)
    assert guess_options(path)[0].text == ["title", "other"]


def test_long_texts_are_counted_by_words_alone(write):
    options, notes = guess_options(write("a.csv", "body,tags\n" + f"{'tea ' * 80},x\n" * 3))
    assert options.terms == ["words"]
    assert "long (80 words a row)" in notes[-1]


def test_a_file_without_labels(write):
    with pytest.raises(DataError, match="no column looks like labels"):
        guess_options(write("a.csv", "x,y\n1.5,2\n3,4\n"))


@pytest.mark.parametrize(
    ("file", "labels"), [("goemotions/dev.tsv", 28), ("mulan/medical/medical-test.arff", 45)]
)
def test_public_data_sets(reference_data, file, labels):
    path = reference_data / "data" / file
    assert len(read_dataset(path, **asdict(guess_options(path)[0])).label_names) == labels
