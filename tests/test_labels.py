import pytest

from helpers import InputError
from helpers.phones import match, normal_form
from helpers.reading import recognition
from helpers.reading.transcripts import read_transcripts


def read(labels, **options):
    alphabet = recognition.choose(labels.split(), "here", **options)
    return [alphabet.phone(label) for label in labels.split()]


def test_normal_form():
    assert {normal_form(symbol) for symbol in ("tʃ", "t͡ʃ", "ʧ")} == {"tʃ"}
    assert [normal_form(symbol) for symbol in ("g", "a\u0303", "ˈa:", "a˧˥", "/c\u0327/")] == ["ɡ", "ã", "aː", "a", "ç"]


def test_length_is_ignored_only_where_the_table_has_one_form():
    assert (match("iː", ["i"]), match("iː", ["i", "iː"]), match("i", ["iː"]), match("e", ["i"])) == (
        "i",
        "iː",
        "iː",
        None,
    )


@pytest.mark.parametrize(
    "labels, phones",
    [
        ("AH0 AH1 IY2 sh Y", ["ə", "ʌ", "i", "ʃ", "j"]),
        ("AH0 AO1 DX Q", ["ə", "ɔ", "ɾ", "ʔ"]),
        ('Q s S "a: y 2:', ["ʔ", "s", "ʃ", "aː", "y", "øː"]),
        ("ʃ g kʷ aɪ ç NA nan null", ["ʃ", "ɡ", "kʷ", "aɪ", "ç", None, None, None]),
    ],
)
def test_the_alphabet_is_recognised(labels, phones):
    assert read(labels) == phones


def test_alphabets_that_disagree_need_a_choice():
    with pytest.raises(InputError, match=r'"y" is .*\[j\] in arpabet.*\[y\] in sampa.*-p alphabet'):
        read("p t y")
    assert read("p t y", given="ARPAbet") == ["p", "t", "j"]


def test_words_are_not_phones():
    with pytest.raises(InputError, match="cat, dog, the are not in the likeliest alphabet"):
        read("the cat dog a")


def test_a_users_alphabet(tmp_path):
    (path := tmp_path / "mine.csv").write_text("Label;IPA\nNA;ŋ\nny;ɲ\nbreath;\n", encoding="utf-8")
    assert read("NA ny breath zz", given=path) == ["ŋ", "ɲ", None, None]


def test_transcripts_break_at_pauses_and_unknown_labels(tmp_path):
    (path := tmp_path / "t.txt").write_text("DH AH0 # K  AE1 T\r\n\r\nS sil AE1 ?? T", encoding="utf-16")
    _, _, utterances, skipped, _ = read_transcripts(path)
    assert ["".join(phones) for _, phones in utterances] == ["ðə#kæt", "s", "æ", "t"]
    assert skipped == {("pause", "sil"): 1, ("unknown label", "??"): 1}


def test_english_sampa_is_not_taken_for_german():
    with pytest.raises(InputError, match="-p alphabet"):
        read("D @ k { t s Q n @U eI aI 3: i: u: V")


def test_a_closure_and_its_release_are_one_phone_in_transcripts(tmp_path):
    (path := tmp_path / "t.txt").write_text("dcl d ix tcl ch kcl s t t")
    assert read_transcripts(path).utterances[0][1] == ["d", "ɪ", "tʃ", "k", "s", "t", "t"]


@pytest.mark.parametrize(
    "labels",
    [
        "s a y j l n c r i",
        "a aa i ii p t k",
        "i y u e o a",
        "iy ih eh ae ah aw oo uw uh er",
        "{ Q I i: u: e p t k b d S",
    ],
)
def test_plain_letters_and_english_sampa_are_asked_about(labels):
    with pytest.raises(InputError, match="-p alphabet"):
        read(labels)


def test_plain_letters_that_every_spelling_shares_with_ipa_need_no_question():
    assert read("a e i o u p t k m n s") == list("aeiouptkmns") and read("y ø j c") == list("yøjc")


def test_xsampa():
    written = r"""{ Q "3: @` r\ r\` t_h t_S tS n= a~ b_< k_> 1 4 ? J\ l' aI g sil _H""".split()
    phones = "æ ɒ ɜː ɚ ɹ ɻ tʰ tʃ tʃ n̩ ã ɓ kʼ ɨ ɾ ʔ ɟ lʲ aɪ ɡ".split()
    assert read(" ".join(written), given="xsampa") == [*phones, None, None]
