"""Keep text that is written to a CSV from becoming a spreadsheet's formula."""

import re


def inert(text: str) -> str:
    """The text with an apostrophe wherever a formula could start, which shows it as text."""
    text = re.sub(r"^(\s*[=+@-]|[\t\r])", r"'\1", text)
    # Where the semicolon separates cells, a formula could also start after one.
    return re.sub(r"([;\t\r\n] *)([=+@-])", r"\1'\2", text)
