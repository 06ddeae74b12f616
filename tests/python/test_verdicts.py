"""Every way to reach a verdict, against every kind of bad case."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from workbench import CALL, HOST, KERNEL, X

import ascsim

LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 192\n"
MORE = "// More."
REPORTS = ("json", "junit", "html")


def of_command(*arguments):
    def verdict(checkout):
        shutil.rmtree(checkout / "new", ignore_errors=True)
        result = checkout.ascsim(*arguments)
        return result.returncode, result.stdout

    return verdict


def with_reports(*arguments):
    """The reports must agree with the exit status, although earlier ones were green."""

    def verdict(checkout):
        for kind in REPORTS:
            shutil.copy(checkout / f"green.{kind}", checkout / f"report.{kind}")
        result = checkout.ascsim(*arguments, *(f"--{kind}=report.{kind}" for kind in REPORTS))
        passed = result.returncode == 0
        assert json.loads((checkout / "report.json").read_text())["passed"] == passed
        assert checkout.junit_is_green("report.junit") == passed
        assert ("<title>PASS" in (checkout / "report.html").read_text()) == passed
        return result.returncode, result.stdout

    return verdict


def of_python(call):
    def verdict(checkout):
        try:
            results = call(checkout)
        except ascsim.KernelFault as fault:
            return 3, str(fault)
        except ascsim.Mismatch as mismatch:
            return mismatch.verdict.status, str(mismatch)
        except ascsim.Error as error:
            return 2, str(error)
        return max(result.status for result in results), "\n".join(map(str, results))

    return verdict


def of_pytest(checkout):
    result = checkout.pytest("cases")
    assert result.returncode in (0, 1), result.stdout
    return None if result.returncode else 0, result.stdout


def load(checkout):
    return ascsim.load_case(checkout / "cases/twice")


# These make a case from the sources.
MAKERS = {
    "golden": of_command("golden", *CALL, "-o", "new"),
    "sweep": of_command("sweep", *CALL, "--vary", "seed=1", "--allow-refusals", "-o", "new"),
    "Operator.run": of_python(lambda at: [ascsim.operator(at / "twice").run(X, reference=2 * X).verdict]),
}
# These run a stored case on today's sources.
REPLAYS = {
    "regress": with_reports("regress", "cases"),
    "regress --update": with_reports("regress", "cases", "--update"),
    "export": of_command("export", "cases", "--layout", "bin", "-o", "new"),
    "pytest": of_pytest,
    "ascsim.regress": of_python(lambda at: ascsim.regress(at / "cases")),
    "Case.replay": of_python(lambda at: [load(at).replay().verdict]),
}
# These take a stored case as it is.
READERS = {
    "run": of_command("run", "cases/twice", "-o", "new"),
    "regress --stored-sources": with_reports("regress", "cases", "--stored-sources"),
    "regress --actual": with_reports("regress", "cases", "--actual", "npu"),
    "diff": with_reports("diff", "cases/twice", "npu/twice"),
    "ascsim.diff": of_python(lambda at: [ascsim.diff(at / "cases/twice", at / "npu/twice")]),
    "ascsim.diff of arrays": of_python(lambda at: [ascsim.diff(load(at), 2 * X)]),
    "Case.verdict": of_python(lambda at: [load(at).verdict]),
}


@pytest.fixture
def checkout(checkout):
    """With a second case, which passes, and with green reports."""
    checkout.must("golden", "cast", "--input", "x=float32:8", "--output", "y=float16", "-o", "cases/other")
    shutil.copytree(checkout / "cases/other/outputs", checkout / "npu/other")
    checkout.must("diff", "cases/twice", "npu/twice", *(f"--{kind}=green.{kind}" for kind in REPORTS))
    return checkout


def expect(ways, checkout, status, cause=""):
    """pytest has no status of ours, and only has to fail."""
    for name, verdict in ways.items():
        found, text = verdict(checkout)
        assert found == status or (found is None and status != 0), f"{name} gave {found}:\n{text}"
        assert cause in text, f"{name} does not name the cause:\n{text}"


def test_a_right_operator_passes_in_every_way(checkout):
    expect(MAKERS | REPLAYS | READERS, checkout, 0)


# The file, its old and new text, the status, and what the report says. A case is written for each.
FAULTS = {
    "wrong result": (KERNEL, "2 * in", "3 * in", 1, "reference"),
    "tiling drops the tail": (HOST, "GetShapeSize()", "GetShapeSize() - 1", 3, "uninitialized"),
    "tiling key with no branch": (HOST, "SetTilingKey(1)", "SetTilingKey(2)", 3, "no branch matches the tiling key 2"),
    "overrun": (KERNEL, MORE, "out.SetValue(400, 0);", 3, "out-of-bounds"),
    "input written": (KERNEL, MORE, "in.SetValue(0, 9);", 3, "input-write"),
    "input written through a pointer": (KERNEL, MORE, "x[0] = 9;", 3, "input-write"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_fails_in_every_way_before_and_after_it_is_recorded(checkout, fault):
    file, old, new, status, cause = FAULTS[fault]
    checkout.edit(file, old, new)
    expect(MAKERS | REPLAYS, checkout, status, cause)
    expect(READERS, checkout, 0)

    checkout.must("golden", *CALL, "-o", "cases/twice", status=status)
    expect(REPLAYS | READERS, checkout, status, cause)
    checkout.must("regress", "cases", "--check", "off", status=status)


# No case can be made with these.
BREAKAGES = {
    "kernel exits": (KERNEL, MORE, "exit(0);", 2, "uses exit"),
    "kernel traps": (KERNEL, MORE, "__builtin_trap();", 3, "crashed"),
    "kernel does not compile": (KERNEL, MORE, "undeclared();", 2, "undeclared"),
    "destructor exits": (KERNEL, 'extern "C"', 'struct E { ~E() { _Exit(0); } } e;\nextern "C"', 2, "destructor"),
    "tiling crashes": (HOST, "TwiceTiling tiling;", "abort(); TwiceTiling tiling;", 2, "the tiling of Twice"),
    "tiling exits": (HOST, "TwiceTiling tiling;", "exit(0); TwiceTiling tiling;", 2, "the tiling of Twice"),
}


@pytest.mark.parametrize("breakage", BREAKAGES)
def test_sources_that_do_not_run_fail_in_every_way(checkout, breakage):
    file, old, new, status, cause = BREAKAGES[breakage]
    checkout.edit(file, old, new)
    checkout.edit(file, '#include "', '#include <cstdlib>\n#include "')
    expect(MAKERS | REPLAYS, checkout, status, cause)


def test_sources_that_are_gone_fail_unless_the_stored_ones_are_asked_for(checkout):
    (checkout / "twice").rename(checkout / "renamed")
    expect(REPLAYS, checkout, 2, "cannot find the case's sources")
    expect(READERS, checkout, 0)
    checkout.must("explain", "cases/twice", "y[0]", status=2)
    for root in ("renamed", "renamed/op_kernel"):
        assert "host code and the kernel in renamed" in checkout.must("regress", "cases", "--source-root", root)
    checkout.must("regress", "cases", "--source-root", "renamed", "--update")
    expect(REPLAYS, checkout, 0)
    (checkout / "cases/twice").rename(checkout / "cases/other/twice")
    assert "2 cases: 1 passed, 1 failed" in checkout.must("regress", "cases", status=2)


def truncate(file, size):
    file.write_bytes(file.read_bytes()[:size])


def convert_to_crlf(file):
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))


def replace_by_dead_link(folder):
    shutil.rmtree(folder)
    folder.symlink_to("gone")


DAMAGE = {
    "index lost": (lambda case: (case / "case.json").unlink(), "no case.json"),
    "index empty": (lambda case: truncate(case / "case.json", 0), "case.json"),
    "index cut early": (lambda case: truncate(case / "case.json", 20), "case.json"),
    "index cut late": (lambda case: truncate(case / "case.json", 900), "case.json"),
    "index is a pointer": (lambda case: (case / "case.json").write_text(LFS_POINTER), "Git LFS"),
    "output is a pointer": (lambda case: (case / "outputs/y.npy").write_text(LFS_POINTER), "Git LFS"),
    "output cut": (lambda case: truncate(case / "outputs/y.npy", 150), "y.npy"),
    "inputs lost": (lambda case: shutil.rmtree(case / "inputs"), "x.npy"),
    "stored source edited": (lambda case: (case / "kernel/twice.cpp").write_text(""), "has changed"),
    "line ends converted": (lambda case: convert_to_crlf(case / "kernel/twice.cpp"), "CRLF"),
    "dead link": (replace_by_dead_link, "link"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_case_fails_in_every_way(checkout, damage):
    apply, cause = DAMAGE[damage]
    apply(checkout / "cases/twice")
    ways = REPLAYS | READERS
    # These take a path that is no folder for a file, and say what is wrong with that.
    expect({name: ways.pop(name) for name in ("run", "diff", "ascsim.diff")}, checkout, 2)
    expect(ways, checkout, 2, cause)


def test_cases_behind_a_link_are_run(checkout):
    (checkout / "cases").rename(checkout / "kept")
    (checkout / "cases").mkdir()
    (checkout / "cases/linked").symlink_to("../kept")
    (checkout / "kept/loop").symlink_to("../cases")
    assert "2 cases: 2 passed" in checkout.must("regress", "cases")
    (checkout / "kept/loop").unlink()
    checkout.edit(KERNEL, "2 * in", "3 * in")
    expect({name: REPLAYS[name] for name in ("regress", "export", "pytest", "ascsim.regress")}, checkout, 1)


def test_pytest_finds_a_case_with_a_name_that_it_would_pass_over(checkout):
    (checkout / "cases/twice").rename(checkout / "cases/dist")
    assert "2 passed" in checkout.pytest("cases").stdout


def test_pytest_fails_a_lone_case_that_lost_its_index_among_other_tests(checkout):
    shutil.rmtree(checkout / "cases/other")
    checkout.write("test_other.py", "def test_other(): pass")
    for part in ("inputs", "outputs"):
        checkout.write(f"data/{part}/x.npy", (checkout / "reference.npy").read_bytes())
    assert "2 passed" in checkout.pytest().stdout
    (checkout / "cases/twice/case.json").unlink()
    assert "1 failed, 1 passed" in checkout.pytest().stdout


def test_a_case_with_nothing_to_compare_passes_in_no_way(checkout):
    checkout.must("golden", *CALL, "--padding", "y=0-64", "-o", "cases/twice", status=2)
    expect(REPLAYS | READERS, checkout, 2, "nothing was compared")
    checkout.must("regress", "cases", "--shard", "3/3", status=2)
    for name in "ab":
        np.save(checkout / f"{name}.npy", X[:0])
        np.savez(checkout / f"{name}.npz")
    assert "nothing was compared" in checkout.must("diff", "a.npy", "b.npy", status=2)
    checkout.must("diff", "a.npz", "b.npz", status=2)
    assert not ascsim.diff(X[:0], X[:0].copy())
    with pytest.raises(ascsim.Error, match="no case"):
        ascsim.regress([])


def test_a_log_of_both_streams_has_each_finding_once(checkout):
    checkout.edit(KERNEL, MORE, "out.SetValue(5000, 1);")
    assert checkout.must("regress", "cases", status=3).count("[out-of-bounds]") == 1
    apart = checkout.ascsim("regress", "cases", stderr=subprocess.PIPE)
    assert apart.stdout.count("[out-of-bounds]") == apart.stderr.count("[out-of-bounds]") == 1


def test_a_bad_command_line_leaves_no_green_report(checkout):
    expect({"regress": with_reports("regress", "cases", "--no-such-flag")}, checkout, 2)
    checkout.must("regress", "cases", "--actual", "", status=2)


def test_a_report_that_cannot_be_written_fails_the_command(checkout):
    with open("/dev/full", "w") as full:
        for command in (["trace", "cases/twice"], ["regress", "cases"], ["diff", "cases/twice", "npu/twice"], ["ops"]):
            assert checkout.ascsim(*command, stdout=full, stderr=full).returncode == 2
    checkout.must("regress", "cases", "--junit", "/dev/full", status=2)
    checkout.must("explain", "cases/twice", "y[0]", "-o", "/dev/full", status=2)
