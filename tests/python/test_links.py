"""Every link in the documentation, and every page that the sources name, leads somewhere."""

import collections
import re

import pytest
from pages import DOCS, ROOT, links, prose


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*sorted(ROOT.glob("*.md")), *DOCS], ids=lambda page: page.stem)
def test_links_and_anchors_resolve(page):
    for path, anchor in links(page):
        assert path.exists(), path
        assert not anchor or anchor in anchors(path), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    assert DOCS
    assert set(DOCS) - {path for path, _ in links(ROOT / "README.md")} == set()


def test_each_page_has_its_own_name_and_each_set_up_script_its_page():
    names = collections.Counter(page.stem for page in DOCS)
    assert [name for name, count in names.items() if count > 1] == []
    assert {script.stem for script in ROOT.glob("tests/python/examples/*.sh")} <= set(names)


def test_the_pages_that_sources_name_exist():
    named = {
        (source, page)
        for folder in ("cmake", "include", "src", "tests", "tools")
        for source in (ROOT / folder).rglob("*")
        if source.suffix in (".cmake", ".cpp", ".h", ".py")
        for page in re.findall(r"\bdocs/[\w/-]+\.md", source.read_text(errors="replace"))
    }
    assert named
    assert [(source, page) for source, page in named if not (ROOT / page).exists()] == []
