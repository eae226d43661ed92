"""Files that are easily read as something else. Each gets its right value, or a refusal with the way out."""

from pathlib import Path

import numpy as np
import pandas as pd
import parselmouth
import pytest
import soundfile

import helpers
from helpers import InputError, read_corpus
from helpers.paths import DATA
from helpers.reading import alphabets
from helpers.reading.transcripts import corpus_utterances, read_transcripts
from helpers.reading.vectors import read_table
from tests.synthetic import folder_of, label_file, textgrid
from tests.test_corpus import GRID, PLAIN, pairs, skipped, spans
from tests.test_labels import read

CASES = Path(__file__).parent / "data" / "cases"


@pytest.mark.parametrize(
    "labels, phones",
    [
        ("sil-k+i k-i+m i-m+u m-u+sil u-sil+k", "k i m u _"),
        ("sil-dh+ax dh-ax+k ax-k+ae1 k-ae1+t ae1-t t+iy", "ð ə k æ t t"),
        ("a-S+@ S-@+N @-N+a: N-a:+sil", "ʃ ə ŋ aː"),
        ("x^sil-ʃ+a=t@1_2/A:0-0+1 ʃ-a+t", "ʃ a"),
        ("n-m t- -h $@- ##d 'a: %S n+ E: U I", "m _ _ _ d aː ʃ n ɛː ʊ ɪ"),
        ("ʃ a t i t-shirt s2", "ʃ a t i _ _"),
        (r"\sh \ic a\~^ t\^h \er\hr e\:f \ng", "ʃ ɪ ã tʰ ɜ˞ eː ŋ"),
        ("p' t’ kʷ' ts’ qʼ 'a", "pʼ tʼ kʷʼ tsʼ qʼ a"),
    ],
)
def test_a_label_is_read_whole(labels, phones):
    assert [phone or "_" for phone in read(labels)] == phones.split()


def test_the_trigraphs_are_praats():
    table = pd.read_csv(DATA / "alphabets" / "praat-trigraphs.csv")
    script = 'writeInfo: backslashTrigraphsToUnicode$("{}")'.format("".join(table.code).replace('"', '""'))
    assert parselmouth.praat.run(script, capture_output=True)[1] == "".join(table.symbol)


@pytest.mark.parametrize(
    "labels",
    [
        "q ang1 s ve1 b ian2 sh iang3 ie1 j zh ch a1 i2 u3 e4 p t k d g m n l f h x z c",
        "a e i o u p b t d k g m n s l r ch",
        "a e i o u ɛ ɔ ŋ p b t d ny sh ch",
        "A E I O U P B T D K G SH CH NG",
    ],
    ids=["pinyin", "Spanish", "an African spelling", "capitals"],
)
def test_a_spelling_is_not_taken_for_an_alphabet(labels):
    with pytest.raises(InputError, match="-p alphabet"):
        read(labels)


@pytest.mark.parametrize("language", ["english", "spanish"])
@pytest.mark.parametrize("alphabet", [None, "ipa"])
def test_ipa_that_became_question_marks(language, alphabet):
    with pytest.raises(InputError, match="UTF-8"):
        helpers.read_vectors(CASES / "excel-question-marks" / f"{language}-ansi.csv", alphabet=alphabet)
    assert len(helpers.read_vectors(CASES / "excel-question-marks" / f"{language}-utf8.csv", alphabet=alphabet)) > 20


def test_a_question_mark_is_the_glottal_stop_in_sampa():
    assert read("? S a: @") == ["ʔ", "ʃ", "aː", "ə"] and read("? p a", given="sampa") == ["ʔ", "p", "a"]


def test_ejectives_in_any_apostrophe():
    phones = [list(helpers.read_vectors(path).index) for path in (CASES / "apostrophe-ejectives").iterdir()]
    assert phones[0] == phones[1] == phones[2] and "tsʼ" in phones[0]


def test_tones_and_inner_silences_part_nothing(tmp_path):
    attached, separate = (
        read_transcripts(CASES / "tone-tokens" / f"{name}.txt").utterances for name in ("attached", "separate")
    )
    assert attached == separate
    for text in ("s epi m ao1 L", "s m ˈ ɔ 55 l"):
        (tmp_path / "t.txt").write_text(text, encoding="utf-8")
        assert [phones for _, phones in read_transcripts(tmp_path / "t.txt").utterances] == [list("smɔl")]
    grid = textgrid([("phones", [(0, 0.3, "ʃ"), (0.3, 0.4, "˥"), (0.4, 0.6, "a"), (0.7, 0.8, "˩"), (0.8, 1, "t")])])
    segments = read_corpus(folder_of(tmp_path, {"a.wav": None, "a.TextGrid": grid})).segments
    assert ["".join(phones) for _, phones in corpus_utterances(segments)] == ["ʃa", "t"]


@pytest.mark.parametrize(
    "rows",
    [
        ["s2 -70.1 sil-ʃ+a -210.5 SHAT", "s3 -68.0", "s2 -71.0 ʃ-a+t -99.9", "s4 -60.2", "s2 -50.0 a-t+sil -50.0"],
        ["s2 ʃ", "s3", "s2 a", "s4", "s2 t"],
        ["ʃ[2]", "ʃ[3]", "a[2]", "a[3]", "t[2]"],
    ],
)
def test_states_become_their_phones(tmp_path, rows):
    times = [0, 1_000_000, 3_000_000, 5_000_000, 6_000_000, 10_000_000]
    lab = "\n".join(f"{times[i]} {times[i + 1]} {row}" for i, row in enumerate(rows))
    assert spans(read_corpus(folder_of(tmp_path, {"a.wav": None, "a.lab": lab}))) == PLAIN
    with pytest.raises(InputError, match='line 1: "s2" is a state'):
        read_corpus(folder_of(tmp_path, {"a.lab": "0 5000000 s2 -70.5\n5000000 9000000 s3 -60.1"}))


def test_a_tail_of_labels_is_dropped_but_a_wrong_unit_or_pairing_is_not(tmp_path):
    def corpus(folder, form, seconds, labelled, names="a"):
        suffix, text = label_file(form, [(i, i + 1, ["sh", "iy"][i % 2]) for i in range(labelled)], 1000)
        files = {f"{name}{ending}": content for name in names for ending, content in ((".wav", None), (suffix, text))}
        return read_corpus(folder_of(tmp_path / folder, files, seconds, 1000))

    for form in ("buckeye", "textgrid"):
        assert (
            skipped(found := corpus(form, form, 570, 600)) == {"after the audio ends": 30}
            and len(found.segments) == 570
        )
    for number, wrong in enumerate(
        [("buckeye", 300, 600), ("textgrid", 19, 20), ("timit", 100, 109, ["a/x", "b/x", "c/x"])]
    ):
        with pytest.raises(InputError, match="unit of the times"):
            corpus(str(number), *wrong)


def from_table(folder, header, *rows, **options):
    folder_of(
        folder, {"a.wav": None, "t.csv": "\n".join([f"file,Begin,End,Label{header}", *(f"a,{row}" for row in rows)])}
    )
    return read_corpus(folder, folder / "t.csv", **options)


def test_words_in_a_segment_table_are_not_phones(tmp_path):
    rows = ["0,0.6,eau,words", "0,0.3,ʃ,phones", "0.3,0.6,a,phones", "0.6,1,ai,words", "0.6,1,t,phones"]
    assert spans(from_table(tmp_path, ",Type", *rows)) == PLAIN
    assert spans(from_table(tmp_path, ",tier", *(row.replace("phones", "MAU2") for row in rows), tier="MAU2")) == PLAIN
    with pytest.raises(InputError, match='"ʃ" and "eau" overlap at 0.000 s'):
        from_table(tmp_path, ",remark", *rows)
    assert skipped(from_table(tmp_path, "", "0,0.32,ʃ", "0.3,0.6,a")) == {
        "overlapping edges (both segments are kept)": 1
    }


def test_each_token_keeps_its_text(tmp_path):
    rows = ["0.6,0.8,t,two", "0,0.3,ʃ,one", "0.3,0.6,a,", "0.8,1,i,one"]
    assert from_table(tmp_path, ",text", *rows).segments.text.tolist() == ["one", "one", "two", "one"]


def test_the_text_on_a_row_of_words_is_no_sentence(tmp_path):
    rows = ["0,0.3,ʃ,phones,one", "0.3,0.6,a,words,a", "0.3,0.6,a,phones,", "0.6,0.8,t,phones,"]
    assert from_table(tmp_path, ",tier,text", *rows).segments.text.tolist() == ["one"] * 3


def test_each_unreadable_file_of_words_is_counted(tmp_path):
    files = {"sa1.wav": None, "sa1.phn": "0 4000 sh\n4000 8000 iy", "sa1.wrd": "she had"}
    folder_of(tmp_path, {f"{who}/{name}": content for who in ("ann", "bob") for name, content in files.items()})
    assert skipped(helpers.read_corpus(tmp_path)) == {"word file that cannot be read": 2}


def test_a_cut_mp3_is_refused(tmp_path):
    folder_of(tmp_path, {"a.mp3": None, "a.TextGrid": GRID}, seconds=3)
    assert spans(read_corpus(tmp_path)) == PLAIN
    (tmp_path / "a.mp3").write_bytes((whole := (tmp_path / "a.mp3").read_bytes())[: len(whole) // 2])
    with pytest.raises(InputError, match="a.mp3: .* cut off"):
        read_corpus(tmp_path)


def test_a_recording_of_only_zeros_is_left_out(tmp_path):
    soundfile.write(folder_of(tmp_path, pairs("a", "b")) / "b.wav", np.zeros(16_000), 16_000)
    assert list((corpus := read_corpus(tmp_path)).audio) == ["a"] and skipped(corpus) == {"recording of only zeros": 1}
    soundfile.write(tmp_path / "a.wav", np.zeros(16_000), 16_000)
    with pytest.raises(InputError, match="only zeros"):
        read_corpus(tmp_path)


def test_only_channels_of_the_same_sound_are_averaged(tmp_path):
    rng, glottis = np.random.default_rng(0), 0.3 * np.sin(np.arange(16_000) / 20)
    microphone = glottis + rng.normal(0, 0.05, 16_000)

    def channel(second, **options):
        soundfile.write(folder_of(tmp_path, {"a.TextGrid": GRID}) / "a.wav", np.c_[second, microphone], 16_000)
        return set(read_corpus(tmp_path, **options).segments.channel)

    assert channel(microphone / 2 + rng.normal(0, 0.003, 16_000)) == {0} and channel(0 * glottis) == {2}
    for other in (glottis, -microphone):
        with pytest.raises(InputError, match="not the same sound.*-p channel 1"):
            channel(other)
    assert channel(glottis, channel=2) == {2} and channel(glottis, channel="mix") == {0}


def dimensions(path, **options):
    totals, left_out = (table := read_table(path, **options)).totals(), table.skipped
    return list(totals.sums), totals, left_out


def test_times_identifiers_and_facts_of_speakers_are_no_dimensions(tmp_path):
    plain, with_time = (dimensions(CASES / "time-column" / name) for name in ("without_t.csv", "tracks.csv"))
    assert with_time[0] == ["F1", "F2", "F3"] and with_time[1].sums.equals(plain[1].sums)

    table = pd.read_csv(CASES / "time-column" / "without_t.csv").drop(columns="id")
    number, rng = pd.factorize(table.pop("speaker"))[0], np.random.default_rng(0)
    table = table.assign(
        Subject=number, height=160 + number, repetition=rng.integers(1, 4, len(table)), lfd=table.index
    )
    table.to_csv(path := tmp_path / "t.csv", index=False)
    names, totals, left_out = dimensions(path)
    assert names == ["F1", "F2", "F3"] and len(totals.sums) == len(plain[1].sums)
    assert {name for _, name in left_out} == {"word", "height", "repetition", "lfd"}

    for doubtful in (rng.integers(1, 4, len(table)), rng.random(len(table)).cumsum()):
        table.assign(wdh=doubtful).to_csv(path, index=False)
        with pytest.raises(InputError, match='whether these columns are measures: wdh.*-p columns "F1,F2,F3"'):
            read_table(path).totals()
    assert dimensions(path, columns=["f2 height"])[0] == ["F2", "height"]
    with pytest.raises(InputError, match="has no column F4"):
        helpers.read_vectors(path, columns="F1, F4")


def test_t_is_a_dimension_of_a_confusion_matrix(tmp_path):
    pd.DataFrame(np.eye(3), list("ptʃ"), list("ptʃ")).to_csv(tmp_path / "t.csv")
    assert dimensions(tmp_path / "t.csv")[0] == list("ptʃ")


def test_missing_values_are_left_out_and_counted(tmp_path):
    table = pd.read_csv(path := CASES / "missing-formant" / "tokens.tsv", sep="\t")
    expected = table.groupby(table.vowel.map(alphabets.load("arpabet").phone))[["F1", "F2", "F3"]].mean()
    table.to_csv(tmp_path / "t.csv", index=False, na_rep="--undefined--")
    for file in (path, tmp_path / "t.csv"):
        _, totals, left_out = dimensions(file)
        assert np.allclose(totals.means, expected) and left_out["missing value", "F3"] == 3
    table.assign(F3=table.F3.mask(table.vowel == "IY")).to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(InputError, match='"F3": has no value for any token of i. .* -p columns'):
        read_table(tmp_path / "t.csv").totals()


@pytest.mark.parametrize("written", ['"2,300.5","1,800"', '"2.300,5","1.800"', "2 300.5,1 800", "2'300.5,1'800"])
def test_thousands_separators_that_leave_no_doubt(tmp_path, written):
    [high, low] = pd.read_csv(folder_of(tmp_path, {"n": written}) / "n", header=None, dtype=str).iloc[0]
    folder_of(tmp_path, {"t.csv": f"vowel\tF2\nɪ\t{high}\nɛ\t{low}\nu\t900\n"})
    assert helpers.read_vectors(tmp_path / "t.csv").F2.to_dict() == {"ɪ": 2300.5, "ɛ": 1800, "u": 900}


def test_no_measure_is_dropped_as_text():
    assert helpers.read_vectors(CASES / "dropped-measure" / "thousands.csv").F2["i"] == 2300.5
    with pytest.warns(UserWarning, match='"f0" .column that is mostly missing'):
        assert list(helpers.read_vectors(CASES / "dropped-measure" / "undefined.csv")) == ["cog", "dur"]


def test_the_label_column_that_can_be_read_is_used(tmp_path):
    assert {"i", "ɪ", "æ", "ɜ˞"} < set(dimensions(CASES / "two-label-columns" / "pb.tsv")[1].means.index)
    for header in ("label,vowel,x", "word,target,x"):
        folder_of(tmp_path, {"t.csv": f"{header}\nheed,IY,1\nhid,IH,2\nhead,EH,4\n"})
        assert dimensions(tmp_path / "t.csv")[1].means.x.to_dict() == {"i": 1, "ɪ": 2, "ɛ": 4}


def test_metadata_are_no_features(tmp_path):
    plain, phoible = (
        helpers.read_features(CASES / "phoible-metadata" / f"{name}.csv") for name in ("plain", "phoible")
    )
    assert phoible.equals(plain) and len(helpers.derive_contrasts(phoible))
    plain.assign(frequency=range(100, 100 + len(plain))).to_csv(tmp_path / "f.csv")
    assert (found := helpers.read_features(tmp_path / "f.csv")).equals(plain) and found.attrs["left out"] == [
        "frequency"
    ]


def test_further_arrays_in_an_archive(tmp_path):
    arrays = {"labels": ["b", "ʃ"], "vectors": [[1, 2], [3, 4]]}
    np.savez(path := tmp_path / "v.npz", **arrays, counts=[5, 6], words=["be", "she"], layer=3, notes=np.array({}))
    assert dimensions(path)[1].means.T.to_dict("list") == {"b": [1, 2], "ʃ": [3, 4]}
    np.savez(path, labels=arrays["labels"], early=np.eye(2), late=np.eye(2))
    with pytest.raises(InputError, match="any of early, late could hold the vectors"):
        read_table(path).totals()


def test_rare_phones_are_named_and_so_is_the_remedy(tmp_path):
    intervals = [(i / 20, (i + 1) / 20, label) for i, label in enumerate("ppppptttttʃʃʃʃʃbd")]
    corpus = read_corpus(folder_of(tmp_path, {"a.wav": None, "a.TextGrid": textgrid([("phones", intervals)])}))
    with pytest.warns(UserWarning, match=r"too few tokens: b \(1\), d \(1\)"):
        vectors = helpers.filterbank_vectors(corpus)
    with pytest.raises(InputError, match="left out b, d: lower min_tokens"):
        helpers.alignment(vectors)
