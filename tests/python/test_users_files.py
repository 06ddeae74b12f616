"""Every command that writes, against every kind of thing that may be at its target."""

import json
import os
import shutil
import zipfile

import numpy as np
import pytest
from commands import KERNELS
from workbench import CALL, Checkout, X, contents

import ascsim

WRONG = ["regress", "cases/twice", "--actual", "wrong"]
TARGET = "sweeps/twice/seed-1"  # Where the sweep writes.


def command(*arguments, status=0):
    def write(checkout):
        result = checkout.ascsim(*arguments)
        assert result.returncode in (status, 2), result.stdout
        return result.returncode == status

    return write


def python(call):
    def write(checkout):
        try:
            call(checkout, checkout / TARGET)
        except ascsim.Error:
            return False
        return True

    return write


def report(at):
    return [ascsim.diff(at / "cases/twice", 2 * X)]


# The writer, and the kind of thing that it writes.
WRITERS = {
    "golden": (command("golden", *CALL, "-o", TARGET), "case"),
    "run": (command("run", "cases/twice", "-o", TARGET), "case"),
    "import": (command("import", "./twice", "--dump", "dumps/plain", "-o", TARGET), "case"),
    "Case.save": (python(lambda at, target: ascsim.load_case(at / "cases/twice").save(target)), "case"),
    "sweep": (command("sweep", *CALL, "--vary", "seed=1", "-o", "sweeps"), "case"),
    "export": (command("export", "cases", "-o", TARGET), "export"),
    "export --layout bin": (command("export", "cases", "--layout", "bin", "-o", TARGET), "export"),
    "export --layout ttk": (command("export", "cases", "--layout", "ttk", "-o", TARGET), "export"),
    "probe export": (command("probe", "export", "-o", TARGET), "export"),
    "diff --json": (command("diff", "cases/twice", "npu/twice", "--json", TARGET), "report"),
    "diff --junit": (command("diff", "cases/twice", "npu/twice", "--junit", TARGET), "report"),
    "diff --html": (command("diff", "cases/twice", "npu/twice", "--html", TARGET), "report"),
    "regress --json": (command("regress", "cases", "--json", TARGET), "report"),
    "write_reports": (python(lambda at, target: ascsim.write_reports(report(at), html=target)), "report"),
    "explain": (command("explain", "cases/twice", "y[1]", "-o", TARGET), "report"),
    "explain --json": (command("explain", "cases/twice", "y[1]", "--json", "-o", TARGET), "report"),
    "precision": (command("precision", "cases/twice", "-o", TARGET), "report"),
    "precision --json": (command("precision", "cases/twice", "--json", "-o", TARGET), "report"),
    "precision of losses": (command("precision", "lossy", "-o", TARGET), "report"),
    "precision of losses --json": (command("precision", "lossy", "--json", "-o", TARGET), "report"),
    "trace": (command("trace", "cases/twice", "-o", TARGET), "report"),
    "trace --json": (command("trace", "cases/twice", "--json", "-o", TARGET), "report"),
    "regress --bundle": (command(*WRONG, "--bundle", TARGET, status=1), "bundle"),
    "regress --bundle that passes": (command("regress", "cases", "--bundle", TARGET), "bundle"),
}


def put(name):
    def change(target):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_text("mine")

    return change


def append(name):
    def change(target):
        with open(target / name, "a") as file:
            file.write("# mine\n")

    return change


def link_reference(target):
    (target / "references/y.npy").unlink()
    (target / "references/y.npy").symlink_to("../../../../reference.npy")


def add_member(target):
    with zipfile.ZipFile(target, "a") as archive:
        archive.writestr("notes.txt", "mine")


def newer_format(target):
    (target / "case.json").write_text((target / "case.json").read_text().replace('"version": 1', '"version": 2'))


# What is copied to the target, what is then done to it, and the kind of writer that may replace it.
TARGETS = {
    "a tensor": ("reference.npy", None, None),
    "a raw tensor": ("npu/twice/y.bin", None, None),
    "a source": ("twice/op_kernel/twice.cpp", None, None),
    "a case file": ("by_hand.json", None, None),
    "a case's index": ("cases/twice/case.json", None, None),
    "another tool's JUnit report": ("pytest.xml", None, None),
    "a page": ("index.html", None, None),
    "an archive of tensors": ("tensors.npz", None, None),
    "a folder of sources": ("twice", None, None),
    "a folder of results": ("npu", None, None),
    "a report": ("report.json", None, "report"),
    "a case": ("cases/twice", None, "case"),
    "a case with a note": ("cases/twice", put("README"), None),
    "a case with a device's output": ("cases/twice", put("outputs/y_npu.bin"), None),
    "a case with a deep file": ("cases/twice", put("kernel/a/b/mine.h"), None),
    "a case with an edited source": ("cases/twice", append("kernel/twice.cpp"), None),
    "a case with an overwritten output": ("cases/twice", lambda at: np.save(at / "outputs/y.npy", X), None),
    "a case with a link": ("cases/twice", link_reference, None),
    "a case with a damaged index": ("cases/twice", append("case.json"), None),
    "a case of a newer format": ("cases/twice", newer_format, None),
    "a case from a device": ("recorded", None, None),
    "an export": ("project", None, "export"),
    "an export with an edited script": ("project", append("run.sh"), None),
    "an export with a new header": ("project", put("host/mine.h"), None),
    "an export with a file in build": ("project", put("build/notes.txt"), None),
    "an export with results": ("project", put("results/twice/y.bin"), None),
    "a data export": ("data", None, "export"),
    "a data export with an overwritten golden": ("data", put("twice/output/golden.bin"), None),
    "a bundle": ("bundle.zip", None, "bundle"),
    "a bundle with a new member": ("bundle.zip", add_member, None),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    made = Checkout.create(tmp_path_factory.mktemp("checkout"))
    made.write("wrong/y.bin", bytes(64))
    made.write("by_hand.json", json.dumps({"kernel": "k.cpp", "arguments": []}))
    made.write("pytest.xml", '<?xml version="1.0" encoding="utf-8"?>\n<testsuites name="pytest tests"></testsuites>')
    made.write("index.html", "<!DOCTYPE html>\n<html><style></style><title>Mine</title></html>")
    np.savez(made / "tensors.npz", x=X)
    for name in ("plain", "full"):
        made.write(f"dumps/{name}_dyn_tiling_data.bin", np.array([16, 0], "u4").tobytes())
        np.save(made / f"dumps/{name}_dyn_input_0.npy", X)
    np.save(made / "dumps/full_dyn_output_0.npy", 2 * X)
    made.must("import", "./twice", "--dump", "dumps/full", "-o", "recorded")
    made.must("golden", "cast", "--input", "x=float32:8", "--output", "y=float16", "-o", "lossy")
    made.must("export", "cases", "-o", "project")
    made.must("export", "cases", "--layout", "bin", "-o", "data")
    made.must(*WRONG, "--bundle", "bundle.zip", "--json", "report.json", status=1)
    return made


def prepare_target(project, original=None, change=None):
    target = project / TARGET
    shutil.rmtree(project / "sweeps", ignore_errors=True)
    target.parent.mkdir(parents=True)
    if original:
        (shutil.copytree if (project / original).is_dir() else shutil.copy)(project / original, target)
    if change:
        change(target)
    return contents(project / "sweeps")


@pytest.mark.parametrize("writer", WRITERS)
def test_only_its_own_work_is_replaced(project, writer):
    write, kind = WRITERS[writer]
    for name, (original, change, replaced_by) in TARGETS.items():
        before = prepare_target(project, original, change)
        assert write(project) == (kind == replaced_by), name
        assert kind == replaced_by or contents(project / "sweeps") == before, name

    prepare_target(project)
    assert write(project), "nothing"
    assert write(project), "what it has just written"


@pytest.mark.parametrize("target", [name for name, (original, *_) in TARGETS.items() if original == "cases/twice"])
def test_an_update_loses_nothing(project, target):
    original, change, replaced_by = TARGETS[target]
    before = prepare_target(project, original, change)
    # A case that has moved is outdated, since it records where the sources are.
    status = project.ascsim("regress", TARGET, "--update", "--source-root", "twice").returncode
    assert (status, contents(project / "sweeps") == before) == ((0, False) if replaced_by else (2, True))


def test_a_tensor_named_by_mistake_after_a_flag_survives(project):
    before = contents(project / "npu")
    project.must("diff", "--json", "npu/twice/y.bin", "cases/twice", status=2)
    project.must("diff", "cases/twice", "--json", "npu/twice/y.bin", status=2)
    (project / "link.json").symlink_to("npu/twice/y.bin")
    project.must("diff", "cases/twice", "npu/twice", "--json", "link.json", status=2)
    assert contents(project / "npu") == before
    assert "would share" in project.must("regress", "cases", "--json", "both", "--html", "./both", status=2)


def test_a_report_to_standard_output_keeps_the_log(project):
    project.write("log.txt", "earlier\n")
    with open(project / "log.txt", "a") as log:
        assert project.ascsim("regress", "cases", "--json", "/dev/stdout", stdout=log).returncode == 0
    text = (project / "log.txt").read_text()
    assert (text.startswith("earlier\nPASS"), '"passed": true' in text, text.endswith("0 failed\n")) == (True,) * 3


def test_the_compiler_and_a_programs_trace_replace_no_source(project):
    program = '#include "acl/acl.h"\n__global__ void k() {}\nint main() { k<<<1, nullptr, nullptr>>>(); }'
    project.write("main.asc", program)
    shutil.copy(KERNELS / "add.cpp", project / "add.cpp")
    before = [(project / name).read_bytes() for name in ("main.asc", "add.cpp")]
    for output in ("main.asc", "add.cpp"):
        for mode in ([], ["-c"], ["-lib"]):
            project.must("cc", *mode, "main.asc", "-o", output, status=2)
    for _ in range(2):
        project.must("cc", "main.asc", "-o", "main")
    assert "will not replace add.cpp" in project.run("./main", env={"ASCSIM_TRACE": "add.cpp"}).stdout
    assert [(project / name).read_bytes() for name in ("main.asc", "add.cpp")] == before


def test_a_bundle_holds_the_case_the_compared_outputs_and_the_runners_logs(checkout):
    checkout.write("secret", "TOKEN")
    for name in (".env", ".git/config", "log.txt", "notes/y.bin", "weights.bin"):
        checkout.write(f"work/{name}", "TOKEN")
    os.symlink("../secret", checkout / "work/link")
    np.savez(checkout / "work/all.npz", y=X, weights=np.frombuffer(b"TOKEN", "u1"))
    checkout.write("cases/twice/notes.txt", "TOKEN")

    def results(status):
        checkout.must("regress", "cases/twice", "--actual", "work", "--bundle", "b.zip", status=status)
        with zipfile.ZipFile(checkout / "b.zip") as bundle:
            members = {name: bundle.read(name) for name in bundle.namelist()}
        assert not [name for name, data in members.items() if b"TOKEN" in data or bytes(checkout.root) in data]
        return sorted(name.removeprefix("results/twice/") for name in members if name.startswith("results/"))

    assert results(1) == ["y.npy"]
    (checkout / "work/all.npz").unlink()
    os.symlink("../secret", checkout / "work/y.bin")
    assert results(2) == []

    checkout.must("export", "cases", "-o", "project")
    fingerprint = (checkout / "project/cases/twice/launch.txt").read_text().splitlines()[0].replace(" ", "=", 1)
    checkout.write("work/run.txt", f"{fingerprint}\nrun=failed with exit status 1\nrun=finished\n")
    (checkout / "work/log.txt").unlink()
    os.symlink("../secret", checkout / "work/log.txt")
    checkout.write("work/run2/log.txt", "fine")
    checkout.write("work/run2/y.bin", bytes(64))
    assert results(1) == ["run.txt", "run2/log.txt", "run2/y.bin"]
