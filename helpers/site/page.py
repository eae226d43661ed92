"""What a notebook puts on its page: computed prose, numbered figures, and tables that come with their CSV.

Each output carries MyST Markdown for the site and HTML for Jupyter. Whatever a user wrote goes through `plain`.
"""

import base64
import html
import io
import json
import re
import textwrap
import warnings
from codecs import BOM_UTF8
from collections import Counter, defaultdict
from collections.abc import Iterable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from markdown_it import MarkdownIt
from matplotlib.figure import Figure

from helpers.analysis.significance import ABOVE, MIN_PAIRS, NOT_ABOVE, NOT_TESTABLE
from helpers.site.csv_files import to_csv
from helpers.wording import capital as capital
from helpers.wording import counted as counted
from helpers.wording import figures as figures
from helpers.wording import how_many as how_many
from helpers.wording import p_text as p_text
from helpers.wording import percent as percent
from helpers.wording import span as span
from helpers.wording import without_links

_times_shown: Counter[tuple[str, str]] = Counter()
_prefix = [""]  # of the names of figures and tables, which sets those of a report's datasets apart
_CSV = "text/csv;charset=utf-8"
_MARKDOWN = MarkdownIt()
NO_AUTHORS_TABLES = (
    "**The authors' tables are absent from this build.** To get them (0.6 MB), run `frepbook download dunbar2015` "
    "with a network, and build again."
)


def plain(text: object) -> str:
    """Return the text with its punctuation escaped, so that Markdown shows it as it is."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", re.sub(r"\s+", " ", str(text), flags=re.ASCII).strip())


def listing(items: Iterable[object], none: str = "none") -> str:
    """Return the items as ``a, b and c``, in plain text."""
    *others, last = [plain(item) for item in items] or [none]
    return f"{', '.join(others)} and {last}" if others else last


def either(sentence: str, items: Iterable[object], otherwise: str) -> str:
    """Return the sentence with the items in place of ``…``, or the other sentence if there are none."""
    return sentence.replace("…", listed, 1) if (listed := listing(items, "")) else otherwise


def interval_note(rows: pd.DataFrame) -> str:
    """Return a sentence for a caption that says what the lines around the dots are, if there are any."""
    return "Lines are 95% intervals over speakers." if rows.ci_low.notna().any() else ""


def chance_note(rows: pd.DataFrame) -> str:
    """Return a sentence for a caption that says what the bands and any filled dots are, if tests were made."""
    if rows.chance_low.isna().all():
        return ""
    filled = "A filled dot is above chance." if (rows.verdict == ABOVE).any() else "No contrast is above chance."
    return f"The grey bands show what chance gives. {filled}"


def findings(rows: pd.DataFrame) -> str:
    """Return the verdicts among these rows of ``alignment.csv``, in sentences. Empty if nothing was tested."""
    found = rows.groupby(["representation", "verdict"], sort=False).contrast.agg(listing)
    sentences, untested = [], defaultdict(list)
    for (name, verdict), contrasts in found.items():
        if verdict == ABOVE:
            sentences.append(f"In *{plain(name)}*, the test finds a direction for {contrasts}.")
        elif verdict == NOT_TESTABLE:
            untested[contrasts].append(name)
    if without := [name for name, verdict in found.index if verdict == NOT_ABOVE and (name, ABOVE) not in found]:
        sentences.append(f"In {listing(without)}, no contrast that was tested is above chance.")
    sentences += [f"In {listing(names)}, we cannot test {contrasts}." for contrasts, names in untested.items()]
    if (rows.pairs[rows.verdict == NOT_TESTABLE] < MIN_PAIRS).any():
        sentences.append(f"A test needs {MIN_PAIRS} pairs.")
    return " ".join(sentences)


def _numbered(kind: str, name: str) -> str:
    """Return the name of a figure or table, with a number after it if the page has used that name before."""
    _times_shown[kind, name] += 1
    return _prefix[0] + (name if _times_shown[kind, name] == 1 else f"{name}-{_times_shown[kind, name]}")


def number_anew(prefix: str = "") -> None:
    """Forget the names that were used, and put the prefix before all further ones."""
    _times_shown.clear()
    _prefix[0] = prefix


def _in_html(markdown: str) -> str:
    """Return HTML for Jupyter, which has no bibliography and no other pages. So a link needs a text of its own."""
    markdown = re.sub(r"\s\{cite:p\}`\w+`", "", markdown)
    return _MARKDOWN.render(without_links(markdown))


def say(text: str) -> None:
    """Show prose. A paragraph's lines are joined, since one that happens to start with ``1.`` would start a list."""
    text = re.sub(r"(?<=[^\n])\n(?!\n|- )", " ", textwrap.dedent(text).strip())
    text = re.sub(r"(?<=[ (])-(?=\d)", "−", text)
    text = re.sub(r"−(?=0\.0+\b)", "", text)  # a number that is rounded to zero has no sign
    display({"text/markdown": text, "text/html": _in_html(text)}, raw=True)


def _uri(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _download(file: str, kind: str, content: bytes, text: str) -> str:
    return f'<a download="{file}" href="{_uri(kind, content)}">{text}</a>'


def _show(markdown: str, markup: str, caption: str, links: list[str]) -> None:
    downloads = f'<p class="download">Download {" or ".join(links)}</p>'
    shown = {"text/markdown": f"{markdown}\n\n{downloads}", "text/html": markup + _in_html(caption)}
    display(shown, raw=True)


def _png_and_pdf(drawing: Figure) -> tuple[bytes, bytes]:
    """Return the figure in both formats, and close it."""
    png, pdf = io.BytesIO(), io.BytesIO()
    with warnings.catch_warnings(), plt.rc_context({"figure.constrained_layout.use": False}):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a user's script may not be in the font
        drawing.set_dpi(plt.rcParams["savefig.dpi"])
        if layout := drawing.get_layout_engine():  # once, where each saving would lay it out and draw it twice
            layout.execute(drawing)
            drawing.set_layout_engine(None)
        drawing.savefig(png, format="png")
        drawing.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    plt.close(drawing)
    return png.getvalue(), pdf.getvalue()


def figure(drawing: Figure, name: str, caption: str, alt: str) -> None:
    """Show a numbered figure, with a link to it as a PDF."""
    name, caption = _numbered("figure", name), " ".join(caption.split())
    png, pdf = _png_and_pdf(drawing)
    uri, link = _uri("image/png", png), _download(f"{name}.pdf", "application/pdf", pdf, "as PDF")
    markdown = f"```{{figure}} {uri}\n:name: fig-{name}\n:alt: {json.dumps(alt, ensure_ascii=False)}\n\n{caption}\n```"
    _show(markdown, f'<img src="{uri}" alt="{html.escape(alt)}" width="720">', caption, [link])


def accuracies(rows: pd.DataFrame) -> pd.Series:
    """Return each row's accuracy in per cent, with its balanced accuracy in brackets."""
    return rows.accuracy.map(percent) + "\N{NO-BREAK SPACE}(" + rows.balanced_accuracy.map(percent) + ")"


def _cell(value: object) -> str:
    if pd.isna(value) or value == "":
        return "–"
    return (
        f"{value:,}"
        if isinstance(value, int | np.integer)
        else f"{value:z.2f}".replace("-", "−")
        if isinstance(value, float)
        else str(value)
    )


def table(shown: pd.DataFrame, name: str, caption: str, data: pd.DataFrame | None = None) -> None:
    """Show a numbered table, with a link to it as CSV, and one to any fuller `data` behind it."""
    cells, caption = shown.astype(object).map(_cell), " ".join(caption.split())
    name = _numbered("table", name)
    rules = ["--:" if cells[column].str.fullmatch(r"[-−+–<\d.,%()\s]+").all() else ":--" for column in cells]
    rows = [list(map(plain, cells.columns)), rules, *([plain(cell) for cell in row] for row in cells.to_numpy())]
    grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    links = [_download(f"{name}.csv", _CSV, BOM_UTF8 + to_csv(shown), "this table as CSV")]  # for Excel's sake
    if data is not None:
        links.append(_download(f"{name}-data.csv", _CSV, BOM_UTF8 + to_csv(data), "the full data"))
    markdown = f"~~~{{table}} {caption}\n:name: tab-{name}\n\n{grid}\n~~~"  # a caption may hold backticks
    _show(markdown, cells.to_html(index=False), caption, links)
