"""Cut a document into the plain words that the classifier and its explanation count."""

import re

_WORD = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    """Lower-case words. Apostrophes go, because old releases have lost theirs."""
    text = text.lower().replace("'", "").replace("’", "").replace("non-public", "nonpublic")
    return _WORD.findall(text)
