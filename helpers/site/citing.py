"""The book's version and the address of its code, for each page's footer and for the page "Citing the book"."""

import html
import os
import re
from importlib.metadata import version
from typing import Any

from helpers.errors import InputError

TITLE = "frepbook: are phonological features found in speech?"


def repository() -> str:
    """Where the code is published, if the build is told. Otherwise empty."""
    address = os.environ.get("FREPBOOK_REPOSITORY", "").strip()
    if address and not re.fullmatch(r"https?://[\w.:/~%+-]+", address):
        raise InputError("FREPBOOK_REPOSITORY: expected the web address of the code, without a password or a query.")
    return address


def where_the_code_is() -> str:
    """A sentence in Markdown."""
    if repository():
        return f"The code is at <{repository()}>."
    return "This copy of the book does not record where its code is published, so ask whoever built it."


def configure(_: Any, config: Any) -> None:
    config.version = config.release = version("frepbook")
    fields = {"author": f"{{{config.author}}}", "title": TITLE, "year": config.copyright}
    fields |= {"note": f"Version {config.version}", "url": repository()}
    entry = ",\n".join(["@misc{frepbook", *(f"  {name} = {{{value}}}" for name, value in fields.items() if value)])
    address = repository() and f"<{repository()}>"
    config.myst_substitutions |= {
        "citation": f"> {config.author} ({config.copyright}). *{TITLE}* Version {config.version}. {address}",
        "bibtex": f"```bibtex\n{entry}\n}}\n```",
        "code": where_the_code_is(),
    }


def add_footer(app: Any, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    pages = {"How to cite": "book/citing", "How to run": "book/manual/running"}  # a report has no manual
    targets = {text: context["pathto"](name) for text, name in pages.items() if name in app.env.found_docs}
    targets["Source code"] = repository()
    anchors = [f'<a href="{html.escape(address)}">{text}</a>' for text, address in targets.items() if address]
    context["theme_extra_footer"] = " · ".join([f"frepbook {app.config.version}", *anchors])
