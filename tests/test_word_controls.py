"""The ways of counting AMI's words."""

from collections import Counter

from helpers.measuring.neighbours import Neighbours
from helpers.reading.transcripts import pronounce
from helpers.study import word_controls
from tests import synthetic


def test_a_matched_control_has_the_same_lengths_and_other_words():
    words = list(map(tuple, synthetic.words(400)))
    like = [word for word in words if word[0] not in "ptk"]
    one, other = (word_controls.matched(words, like, seed) for seed in (0, 1))
    assert Counter(map(len, one)) == Counter(map(len, like)) and Counter(one) <= Counter(words)
    assert one != other and any(word[0] in "ptk" for word in one)


def test_which_words_each_condition_keeps(tmp_path):
    (tmp_path / "t.txt").write_text("cats begged john's glass basis famous running run run act")
    counts = word_controls.count(list(pronounce([tmp_path / "t.txt"]))).xs(0, level="draw")
    words = {name: Neighbours.from_series(cells).words for name, cells in counts.groupby("condition")}
    kept = {"obstruent clusters": 6, "-s and -ed": 6, "-s, -ed and -ing": 5}
    for name, count in kept.items():
        assert words[f"types without {name}"] == words[f"{word_controls.MATCHED}without {name}"] == count
    assert (words["types, apart"], words["tokens, apart"]) == (9, 10)
