"""Every table, as spreadsheets and Windows save it."""

import re
from functools import partial

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import InputError
from helpers.analysis.feature_systems import FeatureSystem
from helpers.reading import label_files, tables
from helpers.reading.textgrid import Wanted
from helpers.site.csv_files import to_csv

read_segment_table = partial(label_files.read_segment_table, tier=Wanted())
CLEAN = {
    helpers.read_vectors: "phone,speaker,a,b\np,x,0.5,-1.25\nb,x,1.5,2\nʃ,y,-3,4e-2\nŋ,y,7,1\n",
    helpers.read_contrasts: "contrast,first,second\n+voice,b,p\n+voice,ʒ,ʃ\nnasal,m,b\nnasal,ŋ,g\n",
    helpers.read_features: "phone,voice,nas,LAB\np,-,-,✓\nb,+,-,✓\nŋ,+,+,\nʃ,-,0,\n",
    read_segment_table: "recording,start,end,label\n007,0.1,0.25,NA\n007,0.25,1.5,ʃ\nb,0,1,@\n",
}
VARIANTS = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ",").encode(),
    "tabs in UTF-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "byte-order mark and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "a title": lambda text: f"My table, as of today\n\n{text}".encode(),
    "a padded title": lambda text: f"My table;;;\n{text.replace(',', ';')}".encode(),
    "a separator line": lambda text: f"sep=;\n{text.replace(',', ';')}".encode(),
    "blank rows": lambda text: text.replace("\n", "\n,,\n\n").encode(),
    "stray spaces": lambda text: text.replace(",", " , ").encode(),
    "all quoted": lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text).encode(),
    "an empty first and last column": lambda text: re.sub(r"(?m)^.+$", r",\g<0>,", text).encode(),
    "a true minus sign": lambda text: text.replace(",-", ",−").encode(),
    "a dash for minus": lambda text: text.replace(",-", ",–").encode(),
    "a capital letter": lambda text: (text[0].upper() + text[1:]).encode(),
}


@pytest.fixture
def read(tmp_path):
    def save_and_read(reader, content):
        (path := tmp_path / "table.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return reader(path)

    return save_and_read


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("reader", CLEAN)
def test_a_variant_reads_like_the_clean_file(read, reader, variant):
    clean, varied = read(reader, CLEAN[reader]), read(reader, VARIANTS[variant](CLEAN[reader]))
    assert varied.to_dict("list") == clean.to_dict("list")
    assert reader not in (helpers.read_vectors, helpers.read_features) or varied.index.equals(clean.index)


def test_labels_are_never_missing_values_or_numbers(read):
    table = read(read_segment_table, CLEAN[read_segment_table])
    assert (table.recording.iloc[0], table.label.iloc[0]) == ("007", "NA")


@pytest.mark.parametrize(
    "text",
    [
        "label,0,1,2\nb,1,2,9\nʃ,3,4,7\n",
        ",0,1,2\nb,1,2,9\nʃ,3,4,7\n",
        "b,1,2,9\nʃ,3,4,7\n",
        "x,y,z,Vowel\n1,2,9,b\n3,4,7,ʃ\n",
        '"x" "y" "z"\n"b" 1 2 9\n"ʃ" 3 4 7\n',
        "2 3\nb 1 2 9 \nʃ 3 4 7 \n",
        "phone,x,y,z\nb,0,1,8\nʃ,3,4,7\nb,2,3,10\nʃ,3,4,7\n",
    ],
)
def test_layouts_of_vectors(read, text):
    assert read(helpers.read_vectors, text).T.to_dict("list") == {"b": [1, 2, 9], "ʃ": [3, 4, 7]}


def test_what_is_left_out_of_vectors_is_named(read):
    with pytest.warns(UserWarning, match='"word" .*"NA" .unknown label, 1.*"flat" .constant'):
        vectors = read(helpers.read_vectors, "label,word,x,flat\nb,bat,1,5\nʃ,she,2,5\nNA,n,3,5\n")
    assert vectors.to_dict() == {"x": {"b": 1, "ʃ": 2}}


def test_stray_labels_stay_out_of_the_scaling(read):
    with pytest.warns(UserWarning, match='"ʒ" .too few tokens'):
        assert list(read(helpers.read_vectors, "label,x\n" + "b,1\nʃ,2\n" * 9 + "ʒ,50\n").index) == ["b", "ʃ"]


@pytest.mark.parametrize(
    "reader, text, message",
    [
        (helpers.read_vectors, "label,x,y\nb,1,2\nʃ,,3\n", 'line 3, column "x": the cell is empty'),
        (helpers.read_vectors, "label,x,y\nb,1,2\nʃ,NaN,3\n", 'line 3, column "x": "NaN" is not a number'),
        (helpers.read_vectors, 'label,x\nb,"1,200"\nʃ,900\n', "decimals or thousands"),
        (helpers.read_vectors, "label,x,y\nb,1,2\nʃ,1,5,3\np,1,1\n", "line 3: has more cells"),
        (helpers.read_vectors, "label,x,x\nb,1,2\nʃ,2,3\n", "repeats x"),
        (helpers.read_vectors, "", "holds no table"),
        (helpers.read_vectors, b"PK\3\4\0\0", "not a text file"),
        (helpers.read_contrasts, "contrast,first\nv,b\n", "no column is named second"),
        (helpers.read_contrasts, "contrast,first,second\nv,g,ɡ\n", "line 2: both phones"),
        (helpers.read_contrasts, "contrast,first,second,role\nv,b,p,x\n", 'role "x" is unknown'),
        (helpers.read_features, "phone,v\np,-\nb,+\nt,-\nd,=\n", 'line 5, column "v"'),
        (helpers.read_vectors, "group,type,F1\nf,i,300\nm,a,700\n", "group, type could hold the phones"),
        (helpers.read_vectors, "phone;F2\ni;2.250\nu;870\n", "decimals or thousands"),
        (helpers.read_vectors, 'label\tx\n"a:\t1\nb\t2\n"E\t3\nS\t4\n', "line 2: a quotation mark"),
        (read_segment_table, "recording,start,end,label\na,2,1,p\n", "line 2.*ends before"),
    ],
)
def test_a_fault_is_located(read, reader, text, message):
    with pytest.raises(InputError, match=message):
        read(reader, text)


def test_a_huge_file_is_refused_unread(read, monkeypatch):
    monkeypatch.setattr(tables, "MAX_BYTES", 5)
    with pytest.raises(InputError, match="larger than the limit"):
        read(helpers.read_vectors, CLEAN[helpers.read_vectors])


def test_npz_is_read_but_never_unpickled(tmp_path):
    path = tmp_path / "v.npz"
    for arrays in ({"labels": ["b", "ʃ"], "vectors": [[1, 2], [3, 4]]}, {"b": [1, 2], "ʃ": [3, 4]}):
        np.savez(path, **arrays)
        assert helpers.read_vectors(path).T.to_dict("list") == {"b": [1, 2], "ʃ": [3, 4]}
    np.savez(path, labels=np.array(["b", "ʃ"], object), vectors=np.eye(2))
    with pytest.raises(InputError, match="nothing is unpickled"):
        helpers.read_vectors(path)


@pytest.mark.parametrize(
    "column, expected",
    [
        ("1 -1 0", "+ - 0"),
        ("1 0 0", "+ - -"),
        ("✓ _ _", "+ - -"),
        ("+ - _", "+ - 0"),
        ("✓ x x", "+ - -"),
        ("1 0 NA", "+ - 0"),
        ("Lab cor _", "lab cor 0"),
    ],
)
def test_feature_values(read, column, expected):
    rows = "".join(f"{phone}\t{value.strip('_')}\n" for phone, value in zip("pbʃ", column.split(), strict=True))
    assert read(helpers.read_features, f"\tf\n{rows}").f.tolist() == expected.split()


def test_suprvenrs_columns(read):
    pairs = read(helpers.read_contrasts, "fname,x1,x2\nvoice,B,P\nvoice,ZH,SH\n")
    assert pairs.iloc[1].tolist() == ["voice", "minimal", "ʒ", "ʃ"]
    assert (pairs.role == "reference").sum() == 4  # a lone contrast gets all other pairs of its phones


def test_written_text_is_no_formula_and_reads_back(read):
    assert to_csv(pd.DataFrame({"=a": ["+voice", "@", "b"], "x": [-1, np.nan, 0]})) == b"'=a,x\n'+voice,-1\n'@,\nb,0\n"
    pairs = read(helpers.read_contrasts, CLEAN[helpers.read_contrasts])
    assert read(helpers.read_contrasts, to_csv(pairs)).equals(pairs)


def test_contradictory_rows_matter_only_for_phones_in_use(read):
    table = read(helpers.read_features, "phone,v\np,-\nb,+\ng,+\nɡ,-\n")
    assert FeatureSystem.choose(["p", "b"], table).table.v.tolist() == ["-", "+"]
    with pytest.raises(InputError, match=r"line 5: \[ɡ\] has other values"):
        FeatureSystem.choose(["p", "ɡ"], table)


def test_merged_labels_leave_a_table_of_means_whole(read):
    assert read(helpers.read_vectors, "phone,x\nɔ1,1\nɔ2,3\ni1,4\ni2,6\nʃ,9\n").x.to_dict() == {"i": 5, "ɔ": 2, "ʃ": 9}
