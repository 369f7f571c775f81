"""Errors that a user can cause. The commands print them as one line."""


class TippeeError(Exception):
    """Something that the user can mend; the message says what and how."""


class NotAKnowledgeBase(TippeeError):
    """The file is missing, is not Tippee's, or comes from a newer release."""


class Busy(TippeeError):
    """Another process is writing to the knowledge base."""
