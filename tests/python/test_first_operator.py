"""`ascsim new`, and the compile commands for an editor."""

import json
import re
import shutil
import sys

import pytest
from commands import AFFINE, PREFIX, ascsim, run


def assert_clangd_is_clean(folder):
    files = [entry["file"] for entry in json.loads((folder / "compile_commands.json").read_text())]
    for file in files:
        # With no lines to check, it does not try its refactorings, and reports only what the parser finds.
        run(folder, "clangd", f"--check={file}", "--check-lines=0", f"--compile-commands-dir={folder}")
    return files


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first") / "a repository"
    folder.mkdir()
    assert "pytest ops/my_add2" in ascsim(folder, "new", "ops/my_add2")
    return folder / "ops/my_add2"


def test_a_new_operator_passes_the_steps_of_its_workflow(made):
    steps = re.findall(r"- run: (\w+) (.*)", (made / ".github/workflows/ascsim.yml").read_text())
    programs = {"pytest": [sys.executable, "-m", "pytest"], "ascsim": [PREFIX / "bin/ascsim"]}
    tests, sweep = (run(made, *programs[name], *arguments.split()) for name, arguments in steps)
    assert "7 passed" in tests and "wrote 16 of 16 cases" in sweep
    assert not any("scaled" in file.read_text().lower() for file in [made / "README.md", *made.glob("op_*/*")])


def test_its_tests_find_a_planted_fault(made, tmp_path):
    copy = shutil.copytree(made, tmp_path / "my_add2", ignore=shutil.ignore_patterns("cases", "__pycache__"))
    kernel = copy / "op_kernel/my_add2.cpp"
    kernel.write_text(kernel.read_text().replace("Add(z, x, z, count)", "Sub(z, x, z, count)"))
    # On a CI service pytest diffs a failed `==` in full, which for a tensor's bytes takes hours.
    report = run(copy, sys.executable, "-m", "pytest", "tests", status=1, CI="true")
    assert "6 failed" in report and "Full diff" not in report
    assert "16 with wrong outputs" in ascsim(copy, "sweep", "tests/suite.json", "-o", "cases", status=1)


def test_clangd_parses_it_and_sees_a_mistake(made, tmp_path):
    assert len(assert_clangd_is_clean(made)) == 5
    copy = shutil.copytree(made, tmp_path / "my_add2", ignore=shutil.ignore_patterns("cases"))
    ascsim(copy, "ops", ".", "--compile-commands", "compile_commands.json")
    kernel = copy / "op_kernel/my_add2.cpp"
    kernel.write_text(kernel.read_text().replace("TPipe pipe;", "TPipe pipe(tiling_data.nothing);"))
    assert "no member named 'nothing'" in run(copy, "clangd", f"--check={kernel}", "--check-lines=0", status=3)


@pytest.mark.parametrize("operators", [[], [AFFINE]], ids=["built-in", "with generated and found headers"])
def test_clangd_parses_other_operators(tmp_path, operators):
    ascsim(tmp_path, "ops", *operators, "--compile-commands", "compile_commands.json")
    assert any("op_kernel" in file for file in assert_clangd_is_clean(tmp_path))


def test_the_commands_of_a_build_are_kept(tmp_path):
    own = json.dumps([{"directory": "/", "file": "a.cpp", "arguments": ["c++", "a.cpp"]}])
    (tmp_path / "compile_commands.json").write_text(own)
    ascsim(tmp_path, "ops", "cast", "--compile-commands", "compile_commands.json", status=2)
    assert (tmp_path / "compile_commands.json").read_text() == own


def test_its_own_commands_are_no_settings(made):
    assert "compile_commands.json" not in ascsim(made, "ops", ".")


@pytest.mark.parametrize(
    ("name", "words"),
    [("MyAdd", "is no name"), ("my-add", "is no name"), ("while", "does not build"), ("taken", "already exists")],
)
def test_a_bad_name_leaves_everything_as_it_was(tmp_path, name, words):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/notes").write_text("mine")
    assert words in ascsim(tmp_path, "new", name, status=2)
    assert sorted(file.name for file in tmp_path.rglob("*")) == ["notes", "taken"]
