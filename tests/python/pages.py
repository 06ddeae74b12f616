"""The pages of the documentation, and their parts."""

import pathlib
import re

ROOT = pathlib.Path(__file__).resolve().parents[2]
DOCS = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [*sorted(ROOT.glob("README*.md")), *DOCS]
# Each with its English page.
TRANSLATIONS = {page: page.with_name(page.name.replace(".zh.", ".")) for page in PAGES if page.name.endswith(".zh.md")}

# Its marker, the marker's argument, its language and its text.
BLOCK = re.compile(r"^(?:<!-- (file|not run|output)(?:: ([^\n]+?))? -->\n+)?```(\w*)\n(.*?)^```$", re.M | re.S)
CODE_BLOCK = re.compile(r"^ *```.*?^ *```$", re.M | re.S)
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)")


def prose(page):
    return CODE_BLOCK.sub("", page.read_text())


def links(page):
    """As pairs of a path and an anchor, which may be empty."""
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in LINK.findall(prose(page))]
