"""IPA symbols: their normal form, and the few things that the methods need to know about one."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import cache

VOWELS = "iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒɚɝᵻᵿ"
STOPS = "pbtdʈɖcɟkɡqɢ"
_NASALS = "mɱnɳɲŋɴ"
_FRICATIVES = "ɸβfvθðszʃʒʂʐɕʑçʝxɣχʁɬɮ"
_CLICKS = "ʘǀǃǂǁ"
_CONSONANT = f"[{STOPS}{_NASALS}{_FRICATIVES}{_CLICKS}ʔʡħʕhɦʜʢɧʙrʀⱱɾɽɺʋɹɻjɰlɫɭʎʟwʍɥɓɗʄɠʛ]"
# A vowel, diphthong or triphthong; or a consonant, which may be an affricate, prenasalised or doubly articulated.
_ONE_PHONE = re.compile(
    f"[{VOWELS}]{{1,3}}[jw]?|{_CONSONANT}|[{_NASALS}]?[{STOPS}][{_FRICATIVES}]?|kp|ɡb|ŋm|[kɡŋ][{_CLICKS}]"
)
_SPELLINGS = {"g": "ɡ", "ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ʨ": "tɕ", "ʥ": "dʑ", ":": "ː", "ǝ": "ə", "ε": "ɛ"}
# Tone letters; stress, ties, tone digits, upstep and downstep; and brackets.
_DROPPED = re.compile("[ˈˌ\u0361\u035c\\d˥-˩ˀ]*[˥-˩]|[ˈˌ\u0361\u035c\\dꜛꜜ]|^['\"/[]|[]/]$")
LEADING_MARKS = dict.fromkeys("ᵐⁿᵑᶮᶯᶬᶰ", "prenasalised") | {"ʰ": "preaspirated", "ᶢ": "voiced"}  # before a letter
_EJECTIVE = re.compile(f"({_CONSONANT}[ʷʲ]?)['’‘′]")  # as typed on a keyboard


def normal_form(symbol: str) -> str:
    """One spelling per phone: composed accents, IPA ɡ, ː and ʼ, no ligatures, ties, stress, tones or boundaries."""
    spelt = unicodedata.normalize("NFD", symbol.strip()).translate(str.maketrans(_SPELLINGS))
    # On a stop, ˣ is a fricative release. Elsewhere it marks a Finnish boundary that lengthens the next consonant.
    if "ˣ" in spelt and set(spelt).isdisjoint(STOPS + _CLICKS):
        spelt = spelt.replace("ˣ", "")
    return unicodedata.normalize("NFC", _EJECTIVE.sub(r"\1ʼ", _DROPPED.sub("", spelt)))


def decomposed(phone: str) -> str:
    """With each diacritic as a character of its own. [ç] is a letter, and stays whole."""
    return unicodedata.normalize("NFD", phone).replace("c\u0327", "ç")


@cache
def letters(phone: str) -> str:
    """The phone without its diacritics."""
    return "".join(char for char in decomposed(phone) if unicodedata.category(char) not in ("Mn", "Lm", "Sk"))


def is_ipa(phone: str) -> bool:
    return _ONE_PHONE.fullmatch(letters(phone)) is not None


@cache
def is_vowel(phone: str) -> bool:
    return letters(phone).startswith(tuple(VOWELS))


def is_stop(phone: str) -> bool:
    return letters(phone) in tuple(STOPS)


@cache
def reattached(before: str, phone: str) -> tuple[str, str]:
    """Return two successive phones, with a mark that leads the second moved there from the end of the first.

    Tools that cut IPA into phones attach every mark to the letter before it, so that Zulu's [i ᵑǃ] becomes [iᵑ ǃ].
    """
    mark = before[-1]
    cannot_bear_it = is_vowel(before) or (mark != "ʰ" and letters(before) in tuple(_NASALS))
    if mark in LEADING_MARKS and cannot_bear_it and letters(phone).startswith(tuple(STOPS + _FRICATIVES + _CLICKS)):
        return before[:-1], mark + phone
    return before, phone


def segmented(transcriptions: Sequence[str]) -> list[list[str]]:
    """Return the phones of words in unspaced IPA. A phone is a letter with its marks, or letters with a tie bar.

    A non-syllabic vowel joins the vowel before it. If no word has a tie bar, [tʃ] and its kin are one phone each.
    """
    has_ties = any("\u0361" in word or "\u035c" in word for word in transcriptions)
    affricates = "" if has_ties else "t[ʃɕʂ]|d[ʒʑʐ]|ʈʂ|ɖʐ|"
    letter, mark = "[^ˈˌ.‿]", "[\u0300-\u035b\u035d-\u0360\u0362-\u036fʰ-ˇˉ-ˋˍ-˿:]"
    joined = f"[\u0361\u035c]{letter}|[{VOWELS}]{mark}*\u032f"
    phone = re.compile(f"[ᵐⁿᵑ]?(?:{affricates}{letter}){mark}*(?:(?:{joined}){mark}*)*")
    return [[unicodedata.normalize("NFC", each) for each in phone.findall(decomposed(word))] for word in transcriptions]


def match(phone: str, inventory: Collection[str]) -> str | None:
    """The inventory's name for a phone: itself, or else the same phone with or without a length mark."""
    if phone in inventory:
        return phone
    short = phone.replace("ː", "")
    return next((name for name in (short, short + "ː") if name in inventory), None)


def as_phones(phones: Iterable[str] | str) -> list[str]:
    """Return each of a caller's phones once, in its normal form. A single string lists them between spaces."""
    written = phones.replace(",", " ").split() if isinstance(phones, str) else map(str, phones)
    return list(dict.fromkeys(normal_form(phone) or phone for phone in written))
