"""What tokens know of their context, and how they are chosen."""

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import InputError
from helpers.analysis.comparison import groups_of
from helpers.errors import Faults
from helpers.measuring import recipes
from helpers.parameters import Parameters, resolved, validate
from helpers.paths import download_folder
from tests import synthetic
from tests.report_runner import datasets
from tests.synthetic import folder_of, textgrid


def timed(labels, step=0.05):
    return [(round(i * step, 3), round((i + 1) * step, 3), label) for i, label in enumerate(labels)]


PHONES = timed(["sil", "AH0", "B", "AE1", "T", "sp", "?x", "AO2", "G"])
WORDS = [(0, 0.05, ""), (0.05, 0.1, "a"), (0.1, 0.25, "bat"), (0.25, 0.3, "<sil>"), (0.3, 0.45, "dog")]
CONTEXT = {
    "previous": ["pause", "ə", "b", "æ", "unknown", "ɔ"],
    "next": ["b", "æ", "t", "pause", "ɡ", "pause"],
    "word": ["a", "bat", "bat", "bat", "dog", "dog"],
    "position": ["sole", "initial", "medial", "final", "medial", "final"],
}


def rows(intervals, form):
    return "".join(form.format(*interval) + "\n" for interval in intervals)


def samples(intervals):
    return [(round(16_000 * start), round(16_000 * end), label) for start, end, label in intervals if label]


FORMS = {
    "textgrid": {"a.TextGrid": textgrid([("Words", WORDS), ("phones", PHONES)])},
    "speakers": {
        "a.TextGrid": textgrid([("Al - words", WORDS), ("Al - phones", PHONES), ("Bo - words", timed("xyz"))])
    },
    "timit": {"a.PHN": rows(samples(PHONES), "{} {} {}"), "a.WRD": rows(samples(WORDS), "{} {} {}")},
    "buckeye": {
        "a.phones": "#\n" + rows(PHONES, "{1} 122 {2}"),
        "a.words": "#\n" + rows(WORDS, "{1} 122 {2}; x y; x; NN"),
    },
    "table": {
        "t.csv": "file,begin,end,label,type\n" + rows(WORDS, "a,{},{},{},words") + rows(PHONES, "a,{},{},{},phones")
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_context(tmp_path, form):
    folder_of(tmp_path, {"a.wav": None, **FORMS[form]})
    segments = helpers.read_corpus(tmp_path, tmp_path / "t.csv" if form == "table" else None, "arpabet").segments
    assert segments[list(CONTEXT)].to_dict("list") == CONTEXT and set(segments.duration) == {0.05}
    assert np.array_equal(segments.stress, [0, np.nan, 1, np.nan, 2, np.nan], equal_nan=True)


@pytest.mark.parametrize(
    "labels, stress",
    [("ˈb a ʃ i ˌ t u", [1, 0, 2]), ("b a1 ʃ i4 t u", [np.nan] * 3), ("b 'a: S @ t %U", [1, 0, 2])],
)
def test_stress_marks_and_no_words(tmp_path, labels, stress):
    corpus = helpers.read_corpus(
        folder_of(tmp_path, {"a.wav": None, "a.TextGrid": textgrid([("phones", timed(labels.split()))])})
    )
    assert np.array_equal(corpus.select(phone="vowel").segments.stress, stress, equal_nan=True)
    with pytest.raises(InputError, match="position: found no words in a"):
        corpus.select(position="initial")


@pytest.mark.parametrize(
    "labels, alphabet, positions",
    [("B_B AE1_I T_E AH0_S", "arpabet", ["initial", "medial", "final", "sole"]), ("a _b a", "emodb", [])],
)
def test_kaldis_positions(tmp_path, labels, alphabet, positions):
    folder_of(tmp_path, {"a.wav": None, "a.TextGrid": textgrid([("phones", timed(labels.split()))])})
    assert helpers.read_corpus(tmp_path, alphabet=alphabet).segments.position.dropna().tolist() == positions


def test_a_word_that_looks_like_a_pause_and_stress_that_stays_in_its_word(tmp_path):
    words = [(0, 0.15, "noise"), (0.15, 0.25, "pst"), (0.25, 0.3, "a")]
    tiers = [("words", words), ("phones", timed("ˈv l̩ k ˈp ʃ a".split()))]
    corpus = helpers.read_corpus(folder_of(tmp_path, {"a.wav": None, "a.TextGrid": textgrid(tiers)}))
    assert corpus.segments.word[0] == "noise" and corpus.segments.stress.dropna().to_dict() == {1: 1, 5: 0}
    assert helpers.acoustic_features(corpus, 0, shift=-0.02).F0.isna().tolist() == [True] + [False] * 5


@pytest.fixture
def table_corpus(tmp_path):
    cells = zip(timed("pataka"), "pa pa taka taka taka taka".split(), ["12,5", "", "30", "NA", "41", ""], strict=True)
    body = "".join(f"{{0}};{{1}};{a};{b};{label};{word};{vot};{{2}};50\n" for (a, b, label), word, vot in cells)
    text = (
        "recording;speaker;start;end;label;Word;VOT;Item;duration\n"
        + body.format("a", "03", "007")
        + body.format("b", "Bo", "8")
    )
    return folder_of(tmp_path, {"a.wav": None, "b.wav": None, "t.csv": text}), tmp_path / "t.csv"


def test_a_segment_tables_columns_are_kept(table_corpus):
    segments = helpers.read_corpus(*table_corpus, "ipa").segments
    assert segments.position[:6].tolist() == ["initial", "final", "initial", "medial", "medial", "final"]
    assert segments.VOT[:6].dropna().tolist() == [12.5, 30, 41] and segments.Item.unique().tolist() == ["007", "8"]
    assert (segments.duration[0], segments.duration_table[0]) == (0.05, 50)


@pytest.mark.parametrize(
    "text", ["speaker,Sex,age\n3,f,31\nbo,m,40\nCy,m,9\n", "Our speakers\n\nSex;File;age\nf;a.wav;31\nm;B;40\nm;B;40\n"]
)
def test_metadata(table_corpus, tmp_path, text):
    (tmp_path / "m.csv").write_text(text)
    corpus = helpers.read_corpus(*table_corpus, "ipa", metadata=tmp_path / "m.csv")
    assert corpus.segments.groupby("speaker")[["Sex", "age"]].first().to_numpy().tolist() == [["f", 31], ["m", 40]]
    assert set(corpus.select(sex="F", age=31.0).audio) == {"a"}


def test_metadata_can_name_the_speakers(table_corpus, tmp_path):
    (tmp_path / "m.csv").write_text("file,Speaker\na,01\nb,\n")
    assert set(helpers.read_corpus(*table_corpus, "ipa", metadata=tmp_path / "m.csv").segments.speaker) == {"01", "Bo"}


@pytest.mark.parametrize(
    "text, message",
    [
        ("name,sex\nBo,m\n", "needs a column speaker or recording"),
        ("speaker,sex\nCy,m\n", "lists Cy, but the speakers are named like 03, Bo"),
        ("speaker,sex\nBo,m\nBo,f\n", 'line 3: "Bo" has other values'),
        ("speaker,Phone\nBo,555\n", "a column phone of their own"),
    ],
)
def test_faults_in_metadata(table_corpus, tmp_path, text, message):
    (tmp_path / "m.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        helpers.read_corpus(*table_corpus, "ipa", metadata=tmp_path / "m.csv")


@pytest.fixture
def corpus(tmp_path):
    return helpers.read_corpus(folder_of(tmp_path, {"a.wav": None, **FORMS["textgrid"]}), alphabet="arpabet")


@pytest.mark.parametrize(
    "where, phones",
    [
        ({"position": "Initial", "next": "vowel"}, "b"),
        ({"phone": "stops", "next": "pause"}, "tɡ"),
        ({"stress": [1, "2"]}, "æɔ"),
        ({"phone": "voiced stops"}, "bɡ"),
        ({"phone": ["g", "AE1"]}, "æɡ"),
        ({"phone": "voiced", "previous": ["consonant", "pause"], "word": "BAT"}, "æ"),
    ],
)
def test_select(corpus, where, phones):
    chosen = corpus.select(**where)
    assert "".join(chosen.segments.phone) == phones and not chosen.segments.follows.any() and len(corpus.segments) == 6
    assert chosen.skipped.set_index("reason")["count"]["token that where does not choose"] == 6 - len(phones)
    for measure in (helpers.acoustic_features, helpers.phonetic_cues):
        pd.testing.assert_frame_equal(measure(chosen), measure(corpus).loc[chosen.segments.index], rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize(
    "where, message",
    [
        ({"position": "first"}, 'no token has position "first". The values are .*medial'),
        ({"stress": [1, 3]}, "The values are 0, 1, 2"),
        ({"next": "nasal"}, "The classes are consonant"),
        ({"word": "__import__('os')"}, "The values are bat"),
        ({"emotion": "anger"}, 'no column "emotion"'),
        ({"word": "a", "position": "final"}, "together"),
        ("position=first", 'no token has position "first"'),
        ([True, False], "expected conditions"),
    ],
)
def test_a_value_that_matches_nothing(corpus, where, message):
    with pytest.raises(InputError, match=message):
        corpus.select(where)


def test_where_as_a_parameter(tmp_path):
    expected = {"position": ("initial",), "stress": ("1", "2"), "word": ("ice cream",)}
    for written in (
        'position=initial stress=1,2 word="ice cream"',
        ["position = initial, stress=[1, 2]", "word=ice cream"],
        {"position": "initial", "stress": [1, 2], "word": "ice cream"},
    ):
        p = validate(resolved({"where": written}, tmp_path), faults := Faults())
        assert p.where == expected and not faults and Parameters(**p.as_json()) == p
    for written in ("initial", "position==initial", "duration > 0.1", "position="):
        validate({"where": written}, faults := Faults())
        assert "conditions such as" in faults[0]


def test_a_build_takes_the_chosen_tokens_and_finds_no_false_neighbours(tmp_path):
    synthetic.write_corpus(tmp_path, synthetic.recordings(3, rounds=30))
    stops, one = (
        helpers.read_dataset(corpus=tmp_path, where=own) for own in ("phone=stop", "speaker=speaker0,speaker1")
    )
    assert set(stops.token_sets[0].labels.phone) == set("pbtdkɡ") and list(stops.representations) == ["acoustic"]
    assert "phonotactic-nn" in one.representations and one.windows.sum() == 2 * 30 * 18
    for values, message in [
        ({"where": "phone=stop"}, "needs a corpus"),
        ({"by": "mood"}, "They have phone"),
        ({"corpus": tmp_path, "by": "sex"}, "no column"),
    ]:
        with pytest.raises(InputError, match=message):
            datasets(**values)


def test_conditions_for_all_datasets_pass_over_those_without_tokens(toy_folder, tmp_path):
    (tmp_path / "l.txt").write_text("\n".join(map(" ".join, synthetic.words(400))), encoding="utf-8")
    given = {"sound": {"corpus": toy_folder}, "words": {"lexicon": tmp_path / "l.txt"}}
    sound, words = datasets(datasets=given, where="phone=obstruent", by="speaker")
    assert sound.token_sets[0].has_groups and not words.token_sets
    with pytest.raises(InputError, match="words: by: needs a corpus"):
        datasets(datasets=given | {"words": given["words"] | {"by": "sex"}})


def test_an_unknown_label_is_no_vowel_to_stand_before(tmp_path):
    labels = timed("t ɑ d §§ k i".split())
    corpus = helpers.read_corpus(folder_of(tmp_path, {"a.wav": None, "a.TextGrid": textgrid([("phones", labels)])}))
    assert recipes.in_motion(corpus.segments, "tdk").phone.tolist() == ["t", "k"]


@pytest.mark.slow
def test_emodb_brings_emotion_and_sex(need):
    need("emodb")
    recordings = helpers.read_corpus(download_folder() / "emodb").segments.drop_duplicates("recording")
    assert recordings.set_index("recording").loc["wav/03a01Fa", ["emotion", "sex"]].tolist() == ["happiness", "male"]
    assert recordings.groupby("sex").speaker.nunique().tolist() == [5, 5] and recordings.emotion.nunique() == 7
    pitch = pd.concat(helpers.load_tokens("emodb"), axis=1).query("F0 > 0").groupby(["sex", "speaker"]).F0.median()
    assert pitch["female"].min() > pitch["male"].max()


def test_words_that_some_files_lack_or_name_otherwise(tmp_path):
    phones, words = ("phones", [(0, 0.3, "ʃ"), (0.3, 0.6, "a")]), [(0, 0.6, "sha")]
    tiers = {"a": [("words", words), phones], "b": [("Orthography", words), phones], "c": [phones]}
    files = {f"{who}/x.TextGrid": synthetic.textgrid(own) for who, own in tiers.items()}
    folder = synthetic.folder_of(tmp_path, files | {f"{who}/x.wav": None for who in tiers})
    with pytest.raises(InputError, match="no words in b/x, c/x.*-p word_tier"):
        helpers.read_corpus(folder).select(position="initial")
    corpus = helpers.read_corpus(folder, word_tier="orthography")
    with pytest.raises(InputError, match="no words in c/x"):
        groups_of(corpus.segments, "position")
    assert corpus.select(position="initial", speaker=["a", "b"]).segments.speaker.tolist() == ["a", "b"]
    data = helpers.read_dataset(corpus=folder, word_tier="Orthography", min_tokens=1)
    assert data.corpus.segments.word.count() == 4


@pytest.mark.parametrize("name", ["dr1/fvmh0/sx206", "dr1-fvmh0/sx206", "DR1_FVMH0_SX206"])
def test_timits_shared_phones_and_its_other_layouts(tmp_path, name):
    phones = "".join(f"{i * 1000} {i * 1000 + 1000} {phone}\n" for i, phone in enumerate("g ae s t aa p".split()))
    files = {f"{name}.wav": None, f"{name}.phn": phones, f"{name}.wrd": "0 3000 gas\n2000 6000 stop\n"}
    segments = helpers.read_corpus(synthetic.folder_of(tmp_path, files)).segments
    assert segments.position.tolist() == ["initial", "medial", "initial", "medial", "medial", "final"]
    assert {*segments.sex, *segments.text.str.lower()} == {"female", "sx206"}


def test_a_segment_tables_stress_makes_a_schwa(tmp_path):
    rows = "".join(f"a,0.{i},0.{i + 1},{row}\n" for i, row in enumerate(["B,", "AH,0", "SH,", "AH,1"]))
    synthetic.folder_of(tmp_path, {"a.wav": None, "t.csv": f"recording,start,end,label,stress\n{rows}"})
    segments = helpers.read_corpus(tmp_path, tmp_path / "t.csv").segments
    assert segments.phone.tolist() == list("bəʃʌ") and segments.next[0] == segments.previous[2] == "ə"
