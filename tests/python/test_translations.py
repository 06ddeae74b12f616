"""A translation has everything of its English page that is not a sentence."""

import collections
import re

import pytest
from pages import BLOCK, CODE_BLOCK, LINK, ROOT, TRANSLATIONS, links

# A comment after code may be translated. One with a quote in it might be code, and one about a status is run.
COMMENT = {
    "sh": re.compile(r"  +# (?!exits with)[^'\"\n]*$", re.M),
    "cpp": re.compile(r"  +// [^'\"\n]*$", re.M),
}
NAME = re.compile(r"`([^`]+)`")


def blocks(text):
    return [
        (marker, argument, language, COMMENT[language].sub("", code) if language in COMMENT else code)
        for marker, argument, language, code in BLOCK.findall(text)
    ]


def names(prose):
    """Commands, flags, codes and calls."""
    return {" ".join(name.split()) for name in NAME.findall(prose)}


def outline(prose):
    """The level of each heading, with its text if that is a code, and how many rows and items stand under it."""
    sections = re.split(r"^(?=#+ )", prose, flags=re.M)
    return [
        (re.match(r"#*( [a-z-]+$)?", section, re.M)[0], len(re.findall(r"^(?:\||- )", section, re.M)))
        for section in sections
    ]


def numbers(prose):
    return set(re.findall(r"\d+(?:[.,]\d+)*", LINK.sub("", prose)))


def targets(prose):
    """Without the anchors of a translated page, which are translated too."""
    translated = {page.name for page in TRANSLATIONS.values()} | {""}
    found = [(path.replace(".zh.md", ".md"), anchor) for path, anchor in LINK.findall(prose)]
    return collections.Counter(
        path if path.rpartition("/")[2] in translated else f"{path}#{anchor}" for path, anchor in found
    )


def differences(english, chinese):
    """What differs, by kind. A translation may have more numbers, since it can write a word as one."""
    before, after = CODE_BLOCK.sub("", english), CODE_BLOCK.sub("", chinese)
    found = {
        "names": names(before) ^ names(after),
        "numbers": numbers(before) - numbers(after),
        "links": (targets(before) - targets(after)) + (targets(after) - targets(before)),
    }
    for kind, ours, theirs in (
        ("blocks", blocks(english), blocks(chinese)),
        ("outline", outline(before), outline(after)),
    ):
        found[kind] = next(
            (pair for pair in zip([*ours, None], [*theirs, None], strict=False) if pair[0] != pair[1]), None
        )
    return {kind: difference for kind, difference in found.items() if difference}


def test_these_pages_are_translated():
    assert {page.stem for page in TRANSLATIONS.values()} >= {"README", "first-operator", "glossary", "checks"}


@pytest.mark.parametrize("page", TRANSLATIONS, ids=lambda page: page.stem)
def test_it_has_not_drifted(page):
    assert differences(TRANSLATIONS[page].read_text(), page.read_text()) == {}


@pytest.mark.parametrize("page", TRANSLATIONS, ids=lambda page: page.stem)
def test_it_says_that_a_model_wrote_it_and_both_pages_link_to_each_other(page):
    english = TRANSLATIONS[page]
    assert page.read_text().splitlines()[2].startswith(f"> 本页由模型译自[英文版]({english.name})")
    assert (page, "") in links(english)


@pytest.mark.parametrize(
    ("page", "old", "new", "kind"),
    [
        ("README.md", "ascsim diff case npu", "ascsim diff case npu --rule bits", "blocks"),
        ("README.md", "# exits with 3", "# exits with 1", "blocks"),
        ("README.md", "<!-- not run: it builds the project -->\n", "", "blocks"),
        ("README.md", "16,384", "16,385", "numbers"),
        ("README.md", "docs/guide/diff.md", "docs/guide/cases.md", "links"),
        ("docs/reference/checks.md", "### deadlock", "### dead-lock", "outline"),
        ("docs/reference/checks.md", "`--auto-sync off`", "`--no-auto-sync`", "names"),
        ("docs/reference/checks.md", "+SyncAll();", "+SyncAll<false>();", "blocks"),
        ("docs/reference/glossary.md", "| Poll |", "| Spin | A loop |\n| Poll |", "outline"),
    ],
)
def test_an_edit_of_the_english_alone_is_noticed(page, old, new, kind):
    english = (ROOT / page).read_text()
    assert old in english
    assert differences(english.replace(old, new), english).keys() == {kind}
