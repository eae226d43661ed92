"""Links that nobody has to write: to the glossary, to the API reference, and from there to the chapters."""

import re
from collections.abc import Callable, Iterator

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.nodes import make_refnode

Target = tuple[str, str]  # a page, and an anchor on it
_API = "book/api"
_UNLINKED = (
    nodes.reference | nodes.literal | nodes.raw | nodes.math | nodes.table | nodes.title | nodes.Bibliographic
) | (addnodes.literal_strong | addnodes.literal_emphasis | nodes.citation)


def _running_text(node: nodes.Element, in_paragraph: bool = False) -> Iterator[nodes.Text]:
    for child in list(node.children):
        if isinstance(child, nodes.Text):
            yield from [child] if in_paragraph else []
        elif isinstance(child, nodes.Element) and not isinstance(child, _UNLINKED):
            yield from _running_text(child, in_paragraph or isinstance(child, nodes.paragraph))


def _replace(doctree: nodes.document, pattern: str, by: Callable[[str], nodes.Node]) -> None:
    """Each match in the running text. The pattern has one group, which is the whole of it."""
    for text in _running_text(doctree):
        if len(parts := re.split(pattern, text.astext())) > 1:
            text.parent.replace(text, [by(part) if i % 2 else nodes.Text(part) for i, part in enumerate(parts)])


def _link(app: Sphinx, page: str, content: nodes.Node, target: Target | None, kind: str) -> nodes.Node:
    if not target:
        return content
    reference = make_refnode(app.builder, page, *target, content)
    reference["classes"].append(kind)
    return reference


def _link_terms(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Each term of the glossary, in the singular or the plural, where the page first uses it."""
    terms = {term: target for term, target in app.env.domaindata["std"].get("terms", {}).items() if target[0] != page}
    unused = dict(terms)

    def linked(words: str) -> nodes.Node:
        term = " ".join(words.lower().split())
        return _link(app, page, nodes.Text(words), unused.pop(term if term in terms else term[:-1], None), "term")

    if terms:
        any_term = "|".join(re.escape(term).replace(r"\ ", r"\s") for term in sorted(terms, key=len, reverse=True))
        _replace(doctree, rf"(?i)(?<![\w-])(?<!vocal\s)((?:{any_term})s?)(?![\w-])", linked)


def _link_names(app: Sphinx, doctree: nodes.document, page: str) -> None:
    public = app.env.domaindata["py"]["objects"]
    for code in list(doctree.findall(nodes.literal)):
        name = f"helpers.{code.astext()}" if page == _API else code.astext()
        if name in public and isinstance(code.parent, nodes.paragraph):
            code.replace_self(_link(app, page, code.deepcopy(), (public[name].docname, public[name].node_id), "name"))


def _link_chapters(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """A docstring names a chapter in quotes, which read well in `help` too. On the site they become links."""
    titled = {f'"{title.astext()}"': (name, "") for name, title in app.env.titles.items()}

    def linked(quote: str) -> nodes.Node:
        return _link(app, page, nodes.Text(quote), titled.get(" ".join(quote.split())), "page")

    _replace(doctree, r'("[^"]+")', linked)


def add_links(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if page == _API:
        _link_chapters(app, doctree, page)
        _replace(doctree, "( -- )", lambda _: nodes.Text(": "))  # what Sphinx puts after the name of an argument
    _link_terms(app, doctree, page)
    _link_names(app, doctree, page)
