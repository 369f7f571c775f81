"""Turn HTML into paragraphs of plain text."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

# Parsing takes time by the square of the nesting. A page of the SEC's has a few thousand tags.
MAX_TAGS = 20_000
_NOT_CONTENT = (
    "script, style, noscript, template, nav, aside, footer, button, select, label, svg,"
    " [role=navigation], [role=search], [hidden]"
)
_BLOCKS = (
    "p, div, h1, h2, h3, h4, h5, h6, ul, ol, li, dl, dt, dd, table, caption, tr, blockquote, pre,"
    " center, section, article, header, address, figcaption, br, hr"
)
# A noncharacter marks the end of a paragraph while white space is folded.
_BREAK = "\ufdd0"
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


def parse_html(markup: str) -> LexborHTMLParser:
    """Raises ValueError for a page past the limit."""
    if len(re.findall("<[A-Za-z]", markup)) > MAX_TAGS:
        raise ValueError(f"it is over the limit of {MAX_TAGS:,} HTML tags")
    return LexborHTMLParser(markup)


def paragraphs(node: LexborNode) -> str:
    """The text below `node`, which is changed: blank lines between paragraphs, no menus."""
    for unwanted in reversed(node.css(_NOT_CONTENT)):
        unwanted.decompose()
    for block in node.css(_BLOCKS):
        block.insert_before(_BREAK + ("• " if block.tag == "li" else ""))
        block.insert_after(_BREAK)
    for cell in node.css("td, th"):
        cell.insert_after(" ")
    for typed in node.css("pre:not(pre pre)"):
        typed.replace_with(_BLANK_LINE.sub(_BREAK, typed.text()))
    folded = (" ".join(part.split()) for part in node.text().split(_BREAK))
    return "\n\n".join(filter(None, folded)).replace("•\n\n", "• ")
