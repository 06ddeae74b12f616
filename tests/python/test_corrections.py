"""Cases that were written before a correction of the model, and the profile that keeps correct rounding."""

import json
import shutil

import numpy as np
import pytest
from commands import ROOT, ascsim, run

NAMED = "model of float Div was corrected"


@pytest.fixture
def folder(tmp_path):
    """Two cases that divide 1 by 1.03125 with correct rounding. One stores a profile of version 1."""
    return shutil.copytree(ROOT / "tests/python/data/before_corrections", tmp_path / "checkout")


def regress(folder, *flags, status):
    text = ascsim(folder, "regress", "cases/plain", *flags, "--json", "report.json", status=status)
    return text, json.loads((folder / "report.json").read_text())["cases"][0]["blame"]


def edit(folder, old, new):
    kernel = folder / "divide.cpp"
    kernel.write_text(kernel.read_text().replace(old, new))


def test_the_correction_is_named_until_the_case_is_updated(folder):
    text, blame = regress(folder, status=1)
    assert NAMED in text and "--update" in text and "float Exp" not in text and blame == "model-corrected"
    assert "1 updated" in ascsim(folder, "regress", "cases/plain", "--update")
    assert np.load(folder / "cases/plain/outputs/y.npy").view("u4")[7] == 0x3F783E0F
    regress(folder, status=0)

    edit(folder, "tile, tile[8]", "tile[8], tile")
    text, blame = regress(folder, status=1)
    assert "corrected" not in text and blame == "changed"


def test_a_correction_does_not_excuse_an_edit(folder):
    edit(folder, "tile, tile[8]", "tile[8], tile")
    text, blame = regress(folder, status=1)
    assert NAMED in text and "changed too" in text and "--update" not in text and blame == "changed"
    assert regress(folder, "--stored-sources", status=1)[1] == "model-corrected"


def test_a_comparison_with_a_device_names_the_correction_too(folder):
    device = np.load(folder / "cases/plain/outputs/y.npy")
    device.view("u4")[7] -= 1
    np.save(folder / "y.npy", device)
    assert NAMED in ascsim(folder, "diff", "cases/plain", "y.npy", "--rule", "exact", status=1)


def test_a_profile_of_version_one_keeps_its_bits_and_its_text(folder):
    case = folder / "cases/profiled"
    before = json.loads((case / "case.json").read_text())
    assert "corrected" not in ascsim(folder, "regress", case)
    ascsim(folder, "run", case, "-o", "again")
    after = json.loads((folder / "again/case.json").read_text())
    assert (after["hash"], after["evidence"]) == (before["hash"], {"float Div": "assumed"})


def test_the_profile_ieee_gives_the_old_bits(folder):
    regress(folder, "--profile", "ieee", status=0)
    ascsim(folder, "regress", "cases/plain", ASCSIM_PROFILE="ieee")
    ascsim(folder, "regress", "cases/plain", "--profile", "ieee", "--update")
    regress(folder, status=0)
    assert json.loads((folder / "cases/plain/case.json").read_text())["evidence"] == {"float Div": "assumed"}
    assert "./ieee" in ascsim(folder, "regress", "cases/plain", "--profile", "./ieee", status=2)


def test_a_program_takes_the_profile_ieee_from_its_environment(folder):
    ascsim(folder, "cc", "main.asc", "-o", "divide")
    assert run(folder, folder / "divide") == "3f783e0f\n"
    assert run(folder, folder / "divide", ASCSIM_PROFILE="ieee") == "3f783e10\n"
