"""What the site has beyond Jupyter Book's pages. ``_config.yml`` loads this as a Sphinx extension."""

import base64
import json
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from helpers.site import citing, links, notebook_files

_PDF_LINK = re.compile(r'download="([\w-]+\.pdf)" href="(data:[^"]+)"')
_PROSE: dict[str, str] = {}  # by page


def _as_file(app: Sphinx, data_uri: str, name: str) -> str:
    """Write the data into the site's ``figures``, and return its address from the page that is being read."""
    (folder := Path(app.outdir, "figures")).mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(base64.b64decode(data_uri.partition(",")[2]))
    return relative_uri(app.builder.get_target_uri(app.env.docname), f"figures/{name}")


def _figures_as_files(app: Sphinx, doctree: nodes.document) -> None:
    """Move the figures out of a page into files, which load when needed, and which a tap opens at full size."""
    for figure in doctree.findall(nodes.figure):
        image = figure[0]
        if isinstance(image, nodes.image) and image["uri"].startswith("data:"):
            address = _as_file(app, image["uri"], figure["names"][0].removeprefix("fig-") + ".png")
            link = nodes.reference(refuri=address, classes=["figure-frame"])
            image.replace_self(link)
            link += nodes.image(uri=address, alt=image["alt"], candidates={"?": address})
    for raw in list(doctree.findall(nodes.raw)):
        if pdf := _PDF_LINK.search(raw.astext()):
            markup = raw.astext().replace(pdf[2], _as_file(app, pdf[2], pdf[1]))
            raw.replace_self(nodes.raw("", markup, format="html"))


def _note_prose(app: Sphinx, doctree: nodes.document, name: str) -> None:
    blocks = doctree.findall(lambda node: isinstance(node, nodes.paragraph | nodes.caption | nodes.term))
    texts = (
        block.astext() + ":" * isinstance(block, nodes.term)
        for block in blocks
        if not block.next_node(nodes.raw) and not _is_in_results(block)
    )
    _PROSE[f"{name}.html"] = " ".join(" ".join(texts).split())


def _is_in_results(block: nodes.Element) -> bool:
    """Return whether the block is a cell of a table that holds a number or a name, and no sentence."""
    return isinstance(block.parent, nodes.entry) and len(block.astext().split()) < 6


def _write_prose(app: Sphinx, _: Exception | None) -> None:
    """Write the prose for ``search.js`` to quote from. Unlike a page, a script can be loaded from disk."""
    Path(app.outdir, "prose.js").write_text(f"const PROSE = {json.dumps(_PROSE)};", encoding="utf-8")
    _PROSE.clear()


def _add_search_scripts(app: Sphinx, page: str, *_: Any) -> None:
    if page == "search":
        app.add_js_file("../prose.js")
        app.add_js_file("search.js", loading_method="defer")


def _every_page(_: Sphinx, environment: Any, *__: Any) -> set[str]:
    """Return all pages as outdated. A chapter's results can change although its own source has not."""
    return environment.found_docs


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", citing.configure)
    app.connect("env-get-outdated", _every_page)
    app.connect("doctree-read", _figures_as_files, 900)  # after Sphinx has looked for the files of images
    app.connect("doctree-resolved", links.add_links)
    app.connect("doctree-resolved", _note_prose)
    app.connect("html-page-context", citing.add_footer)
    app.connect("html-page-context", _add_search_scripts)
    app.connect("build-finished", _write_prose)
    app.connect("build-finished", notebook_files.write_all)
    return {}
