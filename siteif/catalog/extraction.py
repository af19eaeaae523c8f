"""From a page's HTML to its main text, its links and what it asks of crawlers."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import ElementNode, HTMLTree
from w3lib.encoding import html_to_unicode

from agents.errors import InputError
from agents.pages_file import PageText
from siteif.catalog import metadata
from siteif.catalog.addresses import normalise
from siteif.catalog.metadata import select

MAX_NESTING = 400
MAX_LINKS = 50_000
MAX_BODY_LINKS = 1_000
FEW_WORDS = 10

_TOO_DEEP = "*>" * MAX_NESTING + "*"
_MAIN = ("[data-siteif-content]", "[itemprop=articleBody]", "main", "[role=main]", "article")
_FURNITURE = """
    siteif-recommendations, [data-siteif-ignore], script, style, template, noscript, svg, button, select,
    dialog, nav, footer, body > header, aside:not(.footnote), [hidden], [role=navigation], [role=banner],
    [role=contentinfo], [role=complementary], [role=search], [role=dialog], #comments, #disqus_thread,
    .comments-area, .related-posts, .jp-relatedposts, .sharedaddy, .screen-reader-text, .sr-only,
    .visually-hidden, .headerlink, .hash-link, .mw-editsection, .viewcode-link, .viewcode-back
"""
_FEEDS = "link[rel~=alternate]:is([type*=rss], [type*=atom]), link[rel~=sitemap]"
_REFRESH = re.compile(r"""\s*[0-5](?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)
_WORD = re.compile(r"[\u3040-\u9fff\u0e00-\u0e7f]|[^\W\d_]+")  # scripts without spaces count by the sign


@dataclass(frozen=True)
class Extracted:
    page: PageText
    onward: tuple[str, ...]  # every link that may be followed, menus included
    feeds: tuple[str, ...]
    canonical: str
    redirect: str  # by <meta refresh>, as static site generators write moved pages
    noindex: bool
    asks_password: bool
    is_listing: bool


def extract(html: bytes, url: str, content_type: str | None = None, robots_header: str = "") -> Extracted:
    tree = HTMLTree.parse(html_to_unicode(content_type, html)[1])
    document, body = tree.document, tree.body
    if body is None:
        raise InputError("The page has no body.")
    if body.query_selector(_TOO_DEEP):
        raise InputError(f"The page nests elements more than {MAX_NESTING} deep.")
    base = next(iter(_addresses(select(document, "base[href]"), url)), url)
    meta = metadata.meta_tags(document)
    rules = set(re.findall(r"[\w:-]+", f"{meta['robots']} {meta['siteif']} {robots_header}".lower()))
    onward = _addresses(select(document, "a[href]:not([rel~=nofollow]), link[rel~=next]"), base)
    refresh = _REFRESH.match(meta["refresh"])
    published = metadata.published(document, meta, url)

    _remove(select(body, _FURNITURE))
    main = _marked_main(body)
    title = metadata.title(tree, main or body, meta)
    image = metadata.image(main or body, meta, base)
    has_password_field = bool((main or body).query_selector("input[type=password]"))
    content = _content(tree, main)
    linking = main or content
    links = _addresses(select(linking, "a[href]"), base)
    is_listing = _is_listing(linking)
    # Program code says little about a topic, unless it is all that the page holds.
    code = select(content, "pre")
    if sum(len(block.text) for block in code) < 0.9 * len(content.text):
        _remove(code)
    text = _plain(content)
    return Extracted(
        page=PageText(
            url=url,
            title=title,
            text=text,
            language=metadata.language(document, meta),
            published=published,
            links=tuple(link for link in links if link != url)[:MAX_BODY_LINKS],
            headings=tuple(filter(None, map(metadata.line, select(content, "h2, h3")))),
            image=image,
        ),
        onward=() if rules & {"nofollow", "none"} else onward[:MAX_LINKS],
        feeds=_addresses(select(document, _FEEDS), base),
        canonical=next(iter(_addresses(select(document, "head link[rel~=canonical]"), base)), ""),
        redirect=next(iter(resolved([refresh[1]] if refresh else [], base)), ""),
        noindex=bool(rules & {"noindex", "none"}),
        asks_password=has_password_field and len(words(text)) < 6 * FEW_WORDS,
        is_listing=is_listing,
    )


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def resolved(references: Iterable[str], base: str) -> tuple[str, ...]:
    """The distinct web addresses among `references`, in order."""
    addresses = {}
    for reference in dict.fromkeys(reference.partition("#")[0] for reference in references):
        with suppress(InputError):
            addresses[normalise(reference, base)] = True
    return tuple(addresses)


def _addresses(elements: Iterable[ElementNode], base: str) -> tuple[str, ...]:
    return resolved((element.getattr("href") or "" for element in elements), base)


def _remove(elements: Iterable[ElementNode]) -> None:
    for element in elements:
        element.remove()


def _marked_main(body: ElementNode) -> ElementNode | None:
    """The one element that the page itself marks as its content."""
    for selector in _MAIN:
        if len(found := select(body, selector)) == 1 and found[0].text.strip():
            return found[0]
    return None


def _content(tree: HTMLTree, main: ElementNode | None) -> ElementNode:
    """The running text, with its headings and links, as Resiliparse's heuristics find it."""
    if main and main.hasattr("data-siteif-content"):
        return main
    simplified = extract_plain_text(
        HTMLTree.parse(f"<div>{main.inner_html}</div>") if main else tree,
        preserve_formatting="minimal_html",
        main_content=True,
        links=True,
        list_bullets=False,
        alt_texts=False,
        comments=False,
    )
    content = HTMLTree.parse(simplified).body
    # The heuristics go by names, and so drop an article whose own id is, say, "cookie-recipes".
    return main if main and 4 * _length(content) < _length(main) - _link_length(main) else content


def _is_listing(content: ElementNode) -> bool:
    """Mostly links or teasers of other pages: a table of contents, an index, an archive."""
    teasers = [
        article
        for article in select(content, "article")
        if article.query_selector(":is(h2, h3) a[href]:not([href^='#']), a :is(h2, h3)")
        and not article.query_selector("h1, article")
    ]
    most = 0.7 * _length(content)
    if len(teasers) >= 3 and sum(map(_length, teasers)) > most:
        return True
    return len(select(content, "a[href]")) >= 5 and _link_length(content) > most


def _length(element: ElementNode) -> int:
    return len("".join(element.text.split()))


def _link_length(element: ElementNode) -> int:
    return len("".join("".join([link.text for link in select(element, "a[href]")]).split()))


def _plain(element: ElementNode) -> str:
    return extract_plain_text(element.html, list_bullets=False, alt_texts=False).replace("\0", "")
