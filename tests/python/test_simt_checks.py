"""The checks of SIMT threads. Each kernel is right until `faulty` is set."""

import re

import pytest
from commands import KERNELS, ascsim
from programs import marks, start

TEXT = (KERNELS / "simt_checks.asc").read_text()
CASES = {mark.split("; ")[0]: (line, *mark.split("; ")[1:]) for line, mark in marks(TEXT).items() if "; " in mark}
ONLY_WARNINGS = {"gm_tail", "strided_tail", "same_value", "returned"}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simt_checks")
    launches = " ".join(f"LAUNCH({name})" for name in re.findall(r"^KERNEL\((\w+)\)", TEXT, re.M))
    (folder / "k.asc").write_text(TEXT.replace("LAUNCHES", launches))
    ascsim(folder, "cc", "--soc", "Ascend950", "--enable-simt", "k.asc")
    return folder


@pytest.mark.parametrize("name", CASES)
def test_a_fault_is_found_at_its_line_and_its_twin_is_silent(program, name):
    line, code, words = CASES[name]
    assert start(program, name, "0") == ""
    output = start(program, name, "1", status=0 if name in ONLY_WARNINGS else 3, ASCSIM_SPIN_LIMIT="0.2")
    found = re.findall(rf"k\.asc:{line}: ((?:error|warning): .*\[{code}\]\n.*)", output)
    assert any(words in finding for finding in found), output


def test_bounds_hold_with_the_checks_off(program):
    assert "thread 5 writes bytes [8276, 8280)" in start(program, "gm_bounds", "1", status=3, ASCSIM_CHECK="off")
    assert start(program, "gm_race", "1", ASCSIM_CHECK="off") == ""


def test_a_chip_without_simt_is_refused(program):
    assert "needs a chip that has SIMT" in ascsim(program, "cc", "--enable-simt", "k.asc", "-o", "other", status=2)
