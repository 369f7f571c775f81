"""Read the commands out of the manual's pages, and run them."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def commands(text):
    """The arguments of each `tippee` command that stands on a line of its own."""
    lines = re.findall(r"^(?:uv run )?tippee (.+)", text.replace("\\\n", ""), re.M)
    return [shlex.split(line, comments=True) for line in lines]


def follow(page, run):
    """Run a page's `sh` and `python` blocks in order, and return how many there were."""
    text, names = (ROOT / "docs" / page).read_text(encoding="utf-8"), {}
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", text, re.M | re.S)
    for language, code in blocks:
        if language == "python":
            exec(code, names)
        else:
            for arguments in commands(code):
                run(*arguments)
    return len(blocks)
