"""Tables of tokens and of speakers, as the field's tools export them. Each gets its right value, or a question."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import InputError
from helpers.reading.column_names import kinds_of
from helpers.site import results
from tests.report_runner import datasets

CASES = Path(__file__).parent / "data" / "cases"
FORMANTS = ["F1", "F2", "F3"]
VOWELS = pd.read_csv(CASES / "zero-missing" / "empty.csv").dropna().reset_index(drop=True)
NOISE = np.random.default_rng(0).random(len(VOWELS))
pytestmark = pytest.mark.filterwarnings("ignore:.*left out")


@pytest.fixture
def saved(tmp_path):
    def save(table, name="table.csv"):
        table.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


def answered(path, **options):
    """Return the columns that the reader asks about, and what it reads with the line that it offers."""
    with pytest.raises(InputError, match="cannot tell whether") as asked:
        helpers.read_tokens(path, **options)
    doubtful, offered = re.search(r'measures: (.*)\. Name .* -p columns "(.*)"$', str(asked.value)).groups()
    return doubtful, *helpers.read_tokens(path, offered, **options)


@pytest.mark.parametrize(
    "kind, names",
    [
        ("positive", "F1,f0,F2_Hz,f21,F1@20%,mean_pitch,Formant 3,B1,duration (ms),phone_dur,CoG,centre_of_gravity"),
        ("measure", "VOT,closure_duration,F1_lobanov,pitch_sd,voiceProb,RMSenergy,mfccΔ1,spectral_sd,HNR"),
        ("label", "phone_start,startTime,t1,t2,Unnamed: 0,utterance_id,TokenNr,speaker_age,n_tokens,mid,tmin (s)"),
        ("unplaced", "speech_rate,max_formant,word_duration,closure_start,voice_onset_time,vot_begin,TTx,nFormants"),
        ("series", "0,1,dim_0,dim_1,V1,V2,f1,f7,t0,t7"),
    ],
)
def test_what_a_name_tells(kind, names):
    assert kinds_of(names.split(",")).to_dict() == dict.fromkeys(names.split(","), kind)


def test_polyglotdbs_times_are_no_measures():
    doubtful, measures, labels = answered(CASES / "polyglotdb" / "formants.csv")
    assert doubtful == "speech_rate" and list(measures) == FORMANTS
    high = helpers.alignment(measures, labels=labels, resamples=0).set_index("contrast").consistency["high"]
    assert high == pytest.approx(0.84, abs=0.01)


def test_emurs_tracks(saved):
    table = VOWELS.set_axis(["session", "labels", "T1", "T2", "T3"], axis=1).assign(bundle="b", sample_rate=16_000)
    times = dict.fromkeys(["start", "end", "sample_start", "start_item_seq_idx", "times_rel", "times_norm"], NOISE)
    doubtful, measures, _ = answered(saved(table.assign(**times)))
    assert doubtful == "times_norm" and list(measures) == ["T1", "T2", "T3"]


def test_a_code_for_the_vowel_is_never_a_measure(saved):
    doubtful, measures, _ = answered(CASES / "fasttrack" / "aggregated_data.csv")
    assert doubtful == "cutoff" and list(measures) == "f0 duration f11 f21 f31 f12 f22 f32".split()
    words = VOWELS.vowel + (NOISE * 3).astype(int).astype(str)
    table = VOWELS.rename(columns={"F1": "Zunge", "F2": "Lippen", "F3": "Kiefer"})
    table = table.assign(Gruppe=pd.factorize(VOWELS.vowel)[0], word=words, Häufigkeit=pd.factorize(words)[0] ** 2)
    assert list(helpers.read_tokens(saved(table))[0]) == ["Zunge", "Lippen", "Kiefer"]
    assert answered(saved(table.assign(Anfang=NOISE)))[0] == "Anfang"


def test_ordinary_tables_need_no_question(saved):
    embedding = pd.DataFrame(np.random.default_rng(0).normal(size=(len(VOWELS), 30)).clip(0))
    for prefix in ("", "dim_", "f", "t"):
        table = VOWELS[["speaker", "vowel"]].join(embedding.add_prefix(prefix)).assign(start=NOISE)
        assert np.allclose(helpers.read_tokens(saved(table))[0], embedding)
    assert list(helpers.read_tokens(saved(VOWELS.assign(word="bat", age=30)))[0]) == FORMANTS
    means = VOWELS.groupby("vowel", as_index=False)[FORMANTS].mean().assign(rounding=NOISE[:12])
    assert list(helpers.read_vectors(saved(means))) == [*FORMANTS, "rounding"]

    doubtful, measures, _ = answered(path := saved(table.assign(duration=NOISE + 1)))
    assert doubtful == "t0..t29" and list(measures) == ["duration"]
    assert helpers.read_tokens(path, "t0..t29, duration")[0].shape[1] == 31


def test_a_builds_tokens_open_again_with_all_their_measures(toy_folder, tmp_path):
    [data] = datasets(corpus=toy_folder)
    results.write_tokens([data], tmp_path)
    (measures, labels), [own] = helpers.read_tokens(tmp_path / "tokens.csv"), data.token_sets
    expected = own.all_measures.dropna(axis=1, how="all")
    assert list(measures) == list(expected) and np.allclose(measures, expected)
    assert labels.phone.equals(own.labels.phone)
    table = pd.read_csv(tmp_path / "tokens.csv")
    table.assign(F0=table.F0.mask(table.phone == "p", 0)).to_csv(tmp_path / "tokens.csv", index=False)
    assert helpers.read_vectors(tmp_path / "tokens.csv").F0["p"] == 0  # our F0 is 0 where voiceless


@pytest.mark.parametrize("kind", ["corpus", "vectors"])
def test_tokens_csv_has_every_token_whatever_the_cap(kind, toy_folder, tmp_path, monkeypatch):
    monkeypatch.setattr("helpers.study.token_sets._BLOCK", 216 if kind == "corpus" else 100)
    source = {kind: toy_folder if kind == "corpus" else CASES / "na-group" / "tokens.csv"}
    results.write_tokens(datasets(**source), tmp_path / "whole")
    results.write_tokens(datasets(**source, max_tokens=100), tmp_path / "capped")
    whole, capped = (pd.read_csv(tmp_path / name / "tokens.csv") for name in ("whole", "capped"))
    pd.testing.assert_frame_equal(capped, whole)
    assert len(capped) == (432 if kind == "corpus" else 504)


def test_speakers_who_are_numbered_within_each_file(saved):
    points, sheet = CASES / "new-fave" / "points.csv", CASES / "new-fave" / "demographics.csv"
    doubtful, measures, labels = answered(points, metadata=sheet)
    assert "smooth_error" in doubtful and list(measures) == [*FORMANTS, "dur"]
    assert labels.groupby("speaker").group.nunique().tolist() == [1] * 8
    assert labels.groupby("role").speaker.nunique().to_dict() == {"interviewer": 4, "speaker": 4}

    path = saved(pd.read_csv(points).rename(columns={"speaker_num": "talker", "file_name": "recording"}))
    with pytest.raises(InputError, match='-p speaker "recording,talker".*-p speaker "talker"'):
        helpers.read_tokens(path, FORMANTS)
    for speaker, count in {"recording,talker": 8, "talker": 2, "Group": 8}.items():
        [tokens] = helpers.read_dataset(vectors=path, columns=FORMANTS, speaker=speaker).token_sets
        assert tokens.labels.speaker.nunique() == count


def test_fave_names_its_speakers_and_keeps_the_stress_apart():
    table, (measures, labels) = pd.read_csv(path := CASES / "fave" / "all.txt", sep="\t"), helpers.read_tokens(path)
    assert labels.speaker.nunique() == 8 and list(measures) == [*FORMANTS, "dur"]
    assert labels.phone[table.vowel == "AH"].groupby(table.stress).unique().map(list).to_dict() == {0: ["ə"], 1: ["ʌ"]}


@pytest.mark.parametrize("code", [0, -1, 9999, -999])
def test_a_code_for_not_measured_is_missing(saved, code):
    expected = helpers.read_vectors(CASES / "zero-missing" / "empty.csv")
    table = pd.read_csv(CASES / "zero-missing" / "zeros.csv").replace({"F3": {0: code}})
    for name in ("F3", "dritter"):
        with pytest.warns(UserWarning, match=f"the code {code}"):
            found = helpers.read_vectors(saved(table.rename(columns={"F3": name})), columns=["F1", "F2", name])
        assert np.allclose(found, expected) and found[name]["i"] == pytest.approx(3037, abs=1)


def test_a_true_zero_stays(saved):
    table = VOWELS.assign(F1=(VOWELS.F1 - 500) // 100, F2=VOWELS.F2.mask(NOISE < 0.1, 999), vot=NOISE * 50 // 1)
    table["closure_duration"] = np.where(NOISE < 0.3, 0, NOISE * 100)
    assert np.allclose(helpers.read_tokens(saved(table))[0], table.iloc[:, 2:])


def test_one_row_per_formant_is_refused(saved):
    long = pd.read_csv(path := CASES / "long-format" / "long.csv")
    for each in (
        path,
        saved(long.rename(columns={"formant": "was"})),
        saved(long.replace({"F1": 1, "F2": 2}), "n.csv"),
    ):
        with pytest.raises(InputError, match="says which measure a row holds"):
            helpers.read_tokens(each, "hz")
    numbered = long.replace({"F1": 1, "F2": 2, "F3": 3}).rename(columns={"formant": "formant_no", "hz": "formant_hz"})
    for arguments in ([path], [saved(numbered), "formant_hz"]):
        with pytest.raises(InputError, match="says which measure a row holds"):
            helpers.read_tokens(*arguments)
    assert len(helpers.read_tokens(path, where="formant=F1")[0]) == 480


def test_read_tokens_names_the_columns_that_it_leaves_out(recwarn):
    helpers.read_tokens(CASES / "zero-missing" / "dropped.csv")
    assert all(f'"{name}"' in str(recwarn[0].message) for name in ("F3", "dur", "offset"))


def test_neighbours_are_in_the_tables_alphabet(saved):
    table = pd.read_csv(path := CASES / "neighbour-classes" / "sampa.csv")
    assert len(helpers.read_tokens(path, where="next=fricative")[0]) == 378
    assert len(helpers.read_tokens(path, where="next=C")[0]) == (table.next == "C").sum() > 0
    path = saved(VOWELS.assign(Previous=np.where(NOISE < 0.3, "SH", "NG"), next="labial or none"))
    assert len(helpers.read_tokens(path, where="previous=fricative")[0]) == (NOISE < 0.3).sum()


def test_a_row_of_totals_or_units_gets_the_right_advice(saved):
    with pytest.raises(InputError, match="line 2: the label cell is empty.*delete the row if it holds totals or units"):
        helpers.read_tokens(
            saved(pd.concat([pd.DataFrame({"F1": ["Hz"], "F2": "Hz", "F3": "Hz"}), VOWELS])[list(VOWELS)])
        )


@pytest.mark.parametrize("written", ["NA", "n/a", "NaN", "?", "-"])
def test_na_is_no_third_sex(tmp_path, written):
    (tmp_path / "m.csv").write_text((CASES / "na-group" / "na.csv").read_text().replace("NA", written))
    found, expected = (
        helpers.read_tokens(CASES / "na-group" / "tokens.csv", metadata=sheet)[1]
        for sheet in (tmp_path / "m.csv", CASES / "na-group" / "empty.csv")
    )
    assert found.equals(expected) and found.sex.nunique() == 2


def test_text_that_only_looks_missing_stays(saved):
    table = VOWELS.assign(word="nan", diagnosis="none", tense=np.where(NOISE < 0.5, "+", "-"))
    assert helpers.read_tokens(saved(table))[1].notna().all(axis=None)


def test_a_very_small_group_costs_the_others_no_contrast():
    measures, labels = helpers.read_tokens(
        CASES / "na-group" / "tokens2.csv", metadata=CASES / "na-group" / "empty.csv"
    )
    without = helpers.compare(measures[labels.sex.notna()], labels.dropna(), by="sex")
    rows = helpers.compare(measures, labels.fillna("other"), by="sex")
    assert rows[rows.second_group != "other"].reset_index(drop=True).equals(without)
    assert rows.groupby("second_group").contrast.nunique().to_dict() == {"M": 5, "other": 3}


def test_a_sheet_whose_speakers_stand_under_any_name(saved):
    tokens = CASES / "na-group" / "tokens.csv"
    labels = helpers.read_tokens(tokens, metadata=CASES / "speaker-sheet" / "speaker-info.txt")[1]
    assert labels.groupby("speaker")[["AGE", "GENDER", "REGION"]].first().loc["t3"].tolist() == [23, "M", "Far North"]
    names = [f"t{number}" for number in range(14)]
    with pytest.raises(InputError, match="needs a column speaker"):
        helpers.read_tokens(tokens, metadata=saved(pd.DataFrame({"ID": names, "partner": names[::-1]})))


def test_hillenbrands_codes_and_xsampa_are_asked_about():
    for name in ("vowel-codes", "xsampa"):
        with pytest.raises(InputError, match="-p alphabet"):
            helpers.read_vectors(CASES / name / "vowels.csv")
    assert set(helpers.read_vectors(CASES / "xsampa" / "vowels.csv", alphabet="xsampa").index) == set("ɝɑɛɪɔʊʌeiouæ")


def test_two_label_columns_that_disagree(saved):
    spelt = pd.DataFrame({"vowel": "a e i o u aa".split(), "F1": range(300, 900, 100)})
    for name in ("phone", "vowel_IPA"):
        assert set(helpers.read_vectors(saved(spelt.assign(**{name: "ɑ ə ɪ ɔ ʏ aː".split()}))).index) == {
            *"ɑəɪɔʏ",
            "aː",
        }
    with pytest.raises(InputError, match="vowel, phone could hold the phones"):
        helpers.read_vectors(saved(spelt[:5].assign(phone=list("aieuo"))))
    assert "aː" in helpers.read_vectors(saved(spelt), alphabet="ipa").index


def test_units_are_no_phones():
    with pytest.raises(InputError, match="unit0, unit1, unit2 are not phones"):
        helpers.alignment(pd.DataFrame(np.eye(3), ["unit0", "unit1", "unit2"]))
