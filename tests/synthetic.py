"""Small corpora with known structure, and writers for every label format."""

import numpy as np
import soundfile
import soxr

CONSONANTS = list("pbmfvtdnszʃʒkɡŋ")
ARPABET = dict(
    zip(
        [*CONSONANTS, "i", "ɑ", "u"],
        ["p", "b", "m", "f", "v", "t", "d", "n", "s", "z", "sh", "zh", "k", "g", "ng", "iy", "aa", "uw"],
        strict=True,
    )
)
_TONES = {200: "bmvdnzʒɡŋiɑu", 500: "mnŋ", 1000: "pbmfvu", 1800: "kɡŋɑ", 2800: "ʃʒi", 4000: "tdnszʃʒ", 6000: "fvszʃʒ"}


def recordings(speakers=8, rounds=3, seed=0):
    """By name: samples and intervals. Each feature is a tone, so every contrast has one direction."""
    rng, made = np.random.default_rng(seed), {}
    time = np.arange(1920) / 16_000
    for speaker in range(speakers):
        phones = [phone for _ in range(rounds) for phone in rng.permutation(list(ARPABET))]
        tones = [sum(np.sin(2 * np.pi * hz * time) for hz, has in _TONES.items() if phone in has) for phone in phones]
        samples = np.r_[np.zeros(1920), *tones] * 0.05 + rng.normal(0, 0.01, 1920 * (len(phones) + 1))
        intervals = [(round(i * 0.12, 2), round(i * 0.12 + 0.12, 2), label) for i, label in enumerate(["", *phones])]
        made[f"speaker{speaker}/story"] = samples, intervals
    return made


def textgrid(tiers, end=None, short=False):
    """Tiers are (name, intervals), or (name, None) for an empty point tier."""

    def line(name, value):
        value = '"' + value.replace('"', '""') + '"' if isinstance(value, str) else value
        return f"{value}\n" if short else f"    {name} = {value}\n"

    end = end or max(interval[1] for _, intervals in tiers for interval in intervals or [])
    text = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n' + line("xmin", 0) + line("xmax", end)
    text += ("<exists>\n" if short else "tiers? <exists>\n") + line("size", len(tiers))
    for name, intervals in tiers:
        text += line("class", "TextTier" if intervals is None else "IntervalTier") + line("name", name)
        text += line("xmin", 0) + line("xmax", end) + line("intervals: size", len(intervals or []))
        for i, (start, stop, label) in enumerate(intervals or [], 1):
            text += ("" if short else f"intervals [{i}]:\n") + line("xmin", start) + line("xmax", stop)
            text += line("text", label)
    return text


def label_file(form, intervals, rate):
    """The suffix and the text. The intervals touch one another, and an empty label is a pause."""
    if form == "textgrid":
        return ".TextGrid", textgrid([("phones", intervals)])
    if form == "timit":
        return ".PHN", "".join(f"{round(a * rate)} {round(b * rate)} {label or 'h#'}\n" for a, b, label in intervals)
    if form == "htk":
        return ".lab", "".join(f"{round(a * 1e7)} {round(b * 1e7)} {label or 'sil'}\n" for a, b, label in intervals)
    if form == "emodb":
        marks = "".join(f"  {a:.6f}  -1 {label or 'sil'}\n" for a, _, label in intervals)
        return "xx.lablaut", f"signal x\n#\n{marks}  {intervals[-1][1]:.6f}  -1 .\n"
    marks = "".join(f"  {b:.6f} 121 {label or 'SIL'}\n" for _, b, label in intervals)
    return {"buckeye": ".phones", "xlabel": ".lab"}[form], f"signal x\nnfields 1\n#\n{marks}"


def write_corpus(folder, made, form="textgrid", rate=16_000, channels=1):
    rows = ["recording,start,end,label"]
    for name, (samples, intervals) in made.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        samples = np.tile((samples if rate == 16_000 else soxr.resample(samples, 16_000, rate))[:, None], channels)
        suffix, kind = (".WAV", "NIST") if form == "timit" else (".wav", "WAV")
        soundfile.write(folder / f"{name}{suffix}", samples, rate, "PCM_16", format=kind)
        if form == "table":
            rows += [f"{name},{start},{end},{label}" for start, end, label in intervals]
            (folder / "segments.csv").write_text("\n".join(rows), encoding="utf-8")
        else:
            suffix, text = label_file(form, intervals, rate)
            (folder / f"{name}{suffix}").write_text(text, encoding="utf-8")


def folder_of(root, files, seconds=1.0, rate=16_000, channels=1):
    """Write the given files. One without content is noise."""
    for name, content in files.items():
        (path := root / name).parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            soundfile.write(path, np.random.default_rng(0).normal(0, 0.1, (int(seconds * rate), channels)), rate)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def words(count, seed=0, harmony=False, long=0.0):
    """Made-up words of open and closed syllables. With `harmony`, a word's vowels are all front or all back."""
    rng, made = np.random.default_rng(seed), []
    for _ in range(count):
        vowels = ["iyeø", "ɯuao"][rng.integers(2)] if harmony else "iyeøɯuao"
        shape = "".join(["CV", "CVC"][i] for i in rng.integers(2, size=rng.integers(1, 4)))
        picks, is_long = rng.integers(120, size=len(shape)), rng.random(len(shape)) < long
        made.append(
            [
                vowels[pick % len(vowels)] if slot == "V" else "pbtdkɡmnsz"[pick % 10] + "ː" * int(lengthened)
                for slot, pick, lengthened in zip(shape, picks, is_long, strict=True)
            ]
        )
    return made


def peterson_barney(path):
    """Praat's own table of vowels, as Praat saves it."""
    from parselmouth.praat import call

    call(call("Create formant table (Peterson & Barney 1952)"), "Save as tab-separated file", str(path))
    return path
