"""Turn HTML into paragraphs of plain text."""

from selectolax.lexbor import LexborNode

_NOT_CONTENT = "script, style, noscript, template, nav, aside, footer, form, button, svg"
_BLOCKS = "p, div, h1, h2, h3, h4, h5, h6, ul, ol, li, table, tr, blockquote, pre, center, br, hr"
# A private-use character marks the end of a paragraph while white space is folded.
_BREAK = "\ue000"


def paragraphs(node: LexborNode) -> str:
    """The text below `node`, which is changed: blank lines between paragraphs, no menus."""
    for unwanted in reversed(node.css(_NOT_CONTENT)):
        unwanted.decompose()
    for block in node.css(_BLOCKS):
        block.insert_before(_BREAK + ("• " if block.tag == "li" else ""))
        block.insert_after(_BREAK)
    for cell in node.css("td, th"):
        cell.insert_after(" ")
    folded = (" ".join(part.split()) for part in node.text().split(_BREAK))
    return "\n\n".join(filter(None, folded)).replace("•\n\n", "• ")
