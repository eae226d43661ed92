"""Features from the IPA chart, against the pairs that a phonologist would write down."""

import itertools
from importlib import metadata

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import InputError, chart
from helpers.analysis import chart_contrasts
from helpers.analysis.feature_systems import FeatureSystem, paper_contrasts
from helpers.analysis.minimal_pairs import pair_names, pairs_of
from helpers.phones import is_ipa, is_vowel, normal_form
from helpers.phones import letters as letters_of
from tests.synthetic import CONSONANTS

FINNISH = "p t k b d ɡ s h m n ŋ l r ʋ j i y u e ø o æ ɑ iː yː uː eː øː oː æː ɑː"
SPANISH = "p t̪ k b d̪ ɡ f θ s x tʃ m n ɲ l ʎ r ɾ i e a o u"
ENGLISH = "p b t d k ɡ tʃ dʒ f v θ ð s z ʃ ʒ h m n ŋ l ɹ j w i ɪ eɪ ɛ æ ɑ ʌ ɔ oʊ ʊ u aɪ aʊ ɔɪ ɝ ə"
GERMAN = "p b t d k ɡ pf ts f v s z ʃ ç x h m n ŋ l ʁ j iː ɪ yː ʏ uː ʊ eː ɛ ɛː øː œ oː ɔ a aː ə ɐ aɪ aʊ ɔʏ"


def named(phones):
    table = helpers.contrasts_for(phones)
    return {name: set(pair_names(pairs_of(table, name))) for name in table.contrast.unique()}


@pytest.mark.parametrize(
    "phones, contrast, pairs",
    [
        (CONSONANTS, "anterior", "s–ʃ z–ʒ"),
        (FINNISH, "back", "ɑ–æ o–ø u–y ɑː–æː oː–øː uː–yː"),
        (FINNISH, "voice", "b–p d–t ɡ–k"),
        ("i y ɯ u e ø o a", "back", "ɯ–i u–y o–ø"),
        ("i y ɯ u e œ o a", "round", "y–i œ–e u–ɯ"),
        (SPANISH, "nasal", "m–b n–d̪"),
        (SPANISH, "continuant", "f–p s–t̪ x–k"),
        (SPANISH, "back/round", "u–i o–e"),
        (GERMAN, "atr", "iː–ɪ yː–ʏ uː–ʊ eː–ɛː øː–œ oː–ɔ"),
        (GERMAN, "vowel length", "ɛː–ɛ aː–a"),
        ("p pʰ b bʱ k kʰ ɡ ɡ̈ t̪ ʈ d̪ ɖ", "retroflex", "ʈ–t̪ ɖ–d̪"),
        ("p pʰ b bʱ k kʰ ɡ ɡ̤", "aspirated", "pʰ–p bʱ–b kʰ–k ɡ̤–ɡ"),
        ("pʰ pʼ b tʰ tʼ d kʷʰ qʷʼ", "ejective", "pʼ–pʰ tʼ–tʰ"),
        ("pʰ pʼ b tʰ tʼ d", "voice", "b–pʰ d–tʰ"),
        ("p p͈ p̚ k k͈ k̚", "tense", "p͈–p k͈–k"),
        ("pʲ pˠ tʲ t̪ˠ", "palatalised", "pʲ–pˠ tʲ–t̪ˠ"),
        ("ᵐb b ⁿd d", "prenasalised", "ᵐb–b ⁿd–d"),
        ("i i̙ u u̙ o o̙ e a", "atr", "i–i̙ u–u̙ o–o̙"),
        ("i i̘ u u̘", "atr", "i̘–i u̘–u"),
        ("í ì ú ù é è ó ò", "high", "í–é ì–è ú–ó ù–ò"),
        ("í ù è ō", "high", "í–è ù–ō"),
        ("i˥ u˧˥ e51 o3", "back/round", "u–i o–e"),
        ("ɛ ɛ̃ ɔ ɔ̃ a ɑ̃", "nasal vowel", "ɛ̃–ɛ ɔ̃–ɔ ɑ̃–a"),
    ],
)
def test_named_pairs(phones, contrast, pairs):
    assert named(phones)[contrast] == set(map(normal_form, pairs.split()))


def test_the_papers_consonants_give_table_1_and_spanish_has_all_six():
    paper = paper_contrasts()
    derived = chart_contrasts.contrasts(CONSONANTS)
    assert all({*pairs_of(derived, name)} == {*pairs_of(paper, name)} for name in chart_contrasts.PAPERS)
    assert set(named(CONSONANTS)) == {*chart_contrasts.PAPERS, "anterior"} and {*chart_contrasts.PAPERS} < {
        *named(SPANISH)
    }
    assert "back/round" not in named(FINNISH) and "low" not in named(FINNISH)  # æ–e and its twin are one pair


def test_english_keeps_the_papers_pairs_also_with_a_loan_and_no_other_language_gets_them():
    for phones in (ENGLISH, f"{ENGLISH} x ɒ"):
        table = helpers.contrasts_for(phones)
        assert table[~table["first"].map(is_vowel)].equals(paper_contrasts())
        assert named(phones)["atr"] == {"i–ɪ", "u–ʊ"} and named(phones)["high"] == {"ɪ–ɛ", "ʊ–ɔ"}
    for phones in (GERMAN, " ".join(CONSONANTS) + " l r i e a o u", "p t k b d ɡ m n s i e o u ɑ"):
        assert "high" in named(phones)


def test_a_missing_contrast_is_explained():
    assert helpers.contrasts_for("p t k kʰ b d").attrs["missing"]["aspirated"] == "one pair (kʰ–k)"
    assert chart_contrasts.why_missing("p t k kʰ".split(), ["tʰ"])["aspirated"].endswith("too few tokens of tʰ")
    with pytest.raises(InputError, match="SH is not one phone"):
        helpers.contrasts_for(["p", "SH"])


def test_every_well_formed_phone_has_features():
    letters = [chr(code) for code in range(0x61, 0x2C80) if is_ipa(chr(code)) and letters_of(chr(code)) == chr(code)]
    sequences = [*letters, *filter(is_ipa, map("".join, itertools.product(letters, letters))), "ndʒ", "aɪə"]
    aligners = "aj aw ej ow ɔj əw ɒː ʉː ɜː ɫ̩ m̩ ɾʲ ɾ̃ cʰ cʷ d̪ ʈʲ ɟʷ ɱ ɔʏ pf ɐ ç k͈ k̚ ⁿd ʰp ɚ ŋ͡m ǃʼ ɯᵝ".split()
    phones = [normal_form(phone + mark) for phone in (*sequences, *aligners) for mark in ("", "ː", "\u0330\u0301")]
    assert len(letters) > 110 and all(map(chart.describe, phones)) and chart.describe("xyz") is None
    assert len({chart.describe(letter) for letter in letters}) == len(letters)


@pytest.mark.parametrize("seed", range(20))
def test_pairs_are_disjoint_of_one_kind_and_independent_of_the_order(seed):
    rng = np.random.default_rng(seed)
    marks = rng.choice(["", "", "", "ː", "ʰ", "ʲ", "\u032a", "\u0303"], 50)
    phones = [a + b for a, b in zip(rng.choice(list("pbtdkɡfvszʃʒmnŋlriyueøoɛɔaæ"), 50), marks, strict=True)]
    table = helpers.contrasts_for(phones)
    assert len(table) and table.equals(helpers.contrasts_for(rng.permutation(phones)))
    for pairs in (pairs_of(table, name) for name in table.contrast.unique()):
        assert len({phone for pair in pairs for phone in pair}) == 2 * len(pairs) >= 4
        assert len({is_vowel(phone) for pair in pairs for phone in pair}) == 1


def test_classes_are_the_phones_for_which_a_feature_is_contrastive():
    targets = FeatureSystem.choose(FINNISH.split()).targets()
    assert targets["consonants", "voice"] == {phone: phone in "bdɡ" for phone in "pbtdkɡ"}
    assert {phone for phone, has in targets["vowels", "high"].items() if has} == {"i", "y", "u", "iː", "yː", "uː"}
    assert len(targets["vowels", "high"]) == 16 and ("consonants", "aspirated") not in targets


def test_schwa_is_not_tense():
    tense = FeatureSystem.choose([*ENGLISH.split(), "ɚ"]).targets()["vowels", "atr"]
    assert {phone for phone, has in tense.items() if has} == {"i", "u"}


def test_the_whole_chart_against_panphon():
    try:
        path = metadata.distribution("panphon").locate_file("panphon/data/ipa_bases.csv")
    except metadata.PackageNotFoundError:
        pytest.skip("needs PanPhon's table: pip install --no-deps panphon")
    theirs, differing = pd.read_csv(path).drop_duplicates("ipa"), {}
    theirs = theirs.set_index(theirs.ipa.map(normal_form))
    single = [letter for letter in theirs.index if len(letter) == 1 and chart.describe(letter)]
    for letter in single:
        description = chart.describe(letter)
        has = description.values
        if description.manner != "lateral" and "lateral" in has:  # a lateral fricative is no sonorant
            has = has - {"lateral"} | {"lateral release"}
        if is_vowel(letter):
            ours = {"hi": {"high"}, "lo": {"low"}, "round": {"round"}}
            ours |= {} if "central" in has else {"back": {"back"}}  # PanPhon has no value for central
            ours |= {} if "low" in has else {"tense": {"atr"}}  # and it calls every low vowel tense
        else:
            ours = {
                "voi": {"voice"},
                "nas": {"nasal"},
                "lat": {"lateral", "lateral release"},
                "velaric": {"click"},
                "son": {*chart.SONORANTS, "glottal"},
                "cont": {"fricative", "approximant", "lateral", "trill", "tap"},
                "lab": {"labial", "labial-velar", "labial-palatal"},
                "cor": {"dental", "coronal", "postalveolar", "retroflex"},
            }
            if has & {"stop", "fricative", "nasal"} and letter != "ɱ":
                ours["ant"] = {"labial", "dental", "coronal"}
                ours["back"] = {"dorsal", "uvular", "pharyngeal"}
        for feature, values in ours.items():
            if bool(has & values) != (theirs[feature][letter] == "+"):
                differing.setdefault(feature, set()).add(letter)
    assert len(single) > 100
    # The manual's page "A feature table" gives the reason for each.
    assert differing == {"lo": {"ɐ"}, "back": {"a"}, "tense": set("ɯʌɜ"), "cor": set("ʎǂ"), "ant": {"ɮ"}}


def test_held_out_phones_get_all_german_consonants_beside_the_papers_seven():
    system = FeatureSystem.choose([*GERMAN.split(), "ʔ"], "kisler2013")
    targets = system.held_out_targets()
    assert system.targets().items() <= targets.items() and len(targets["obstruents", "voice"]) == 14
    assert len(targets["all consonants", "nasal"]) == 20
    for phone, is_voiced in targets["all consonants", "voice"].items():
        has = chart.describe("r" if phone == "ʁ" else phone).values
        assert is_voiced == ("voice" in has) and targets["all consonants", "labial"][phone] == ("labial" in has)
        assert targets["all consonants", "sonorant"][phone] == bool(has & {*chart.SONORANTS})


def test_kislers_classes_come_by_name_and_survive_a_loan(toy_folder):
    targets = FeatureSystem.choose([*GERMAN.split(), "ɲ", "ɑ̃"], "kisler2013").targets()
    assert len(targets) == 11 and [phone for phone, has in targets["consonants", "voiced"].items() if not has] == ["h"]
    assert ("consonants", "voiced") not in FeatureSystem.choose(GERMAN.split()).targets()
    by_name = helpers.read_dataset(corpus=toy_folder, features="Kisler2013")
    assert ("consonants", "nas") in by_name.token_sets[0].targets and by_name.has_contrasts


def twinned(rng, feature):
    """Each long vowel is much like its short one."""
    letters = {letter: rng.normal(size=12) + feature * (letter in "uoɑ") for letter in "uyoøɑæ"}
    rows = {letter + mark: row + 0.3 * rng.normal(size=12) for letter, row in letters.items() for mark in ("", "ː")}
    return pd.DataFrame(rows).T


@pytest.mark.parametrize("trials", [30, pytest.param(600, marks=pytest.mark.slow)])
def test_twins_alone_are_no_finding(trials):
    rng = np.random.default_rng(0)
    back = helpers.contrasts_for(twinned(rng, 0).index).query("contrast == 'back'")
    rows = pd.concat(helpers.alignment(twinned(rng, 0), back, 499) for _ in range(trials))
    print("false alarms", rate := (rows.verdict == "above chance").mean())
    assert rate <= (0.07 if trials > 100 else 0.15)
    assert helpers.alignment(twinned(rng, 3), back, 499).verdict.item() == "above chance"


def test_twins_are_dropped_before_scoring_unless_the_plainer_pair_is_absent():
    vectors = twinned(np.random.default_rng(0), 1)
    back = helpers.contrasts_for(vectors.index).query("contrast == 'back'")
    plain = back[(back.role == "reference") | ~back["first"].str.endswith("ː")]
    with_twins, without = (helpers.alignment(vectors, pairs, 99) for pairs in (back, plain))
    assert with_twins.drop(columns="note").equals(without.drop(columns="note"))
    assert with_twins.note.item() == "dropped as twins of other pairs: uː–yː, oː–øː, ɑː–æː"
    assert helpers.alignment(vectors.drop("y"), back).minimal_pairs.item() == "uː–yː o–ø ɑ–æ"
