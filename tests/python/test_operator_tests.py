"""`ascsim test`, on a small repository in the vendor's layout. The name of each test there says how it should end."""

import csv
import json
import shutil
import sys
from xml.etree import ElementTree

import pytest
from commands import KERNELS, ascsim
from workbench import contents

TABLE = "math/twice/tests/st/ttk_kernel_twice_st.csv"


@pytest.fixture
def repository(tmp_path_factory):
    """Made anew for each test, but in one place, so that the cache has its sources."""
    root = tmp_path_factory.getbasetemp() / "my ops"
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(KERNELS / "twice_tests", root)
    shutil.copytree(KERNELS / "twice", root / "math/twice", dirs_exist_ok=True)
    (root / "ascsim.json").write_text("{}")
    return root


def causes(repository, *arguments, status):
    """By the name of the test, or of its file."""
    report = repository.parent / "report.json"
    ascsim(repository, "test", *arguments, "--python", sys.executable, "--json", report, status=status)
    files = json.loads(report.read_text())["files"]
    return {test["name"] or file["file"]: test["cause"] for file in files for test in file["tests"]}


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_each_tiling_test_has_its_own_result_and_the_reports_agree(repository, tmp_path):
    reports = ["--junit", tmp_path / "junit.xml", "--html", tmp_path / "page.html"]
    assert causes(repository, ".", "--kinds=tiling", "--timeout=5", *reports, status=2) == {
        "math/twice/tests/ut/op_host/arch35/test_twice_tiling.cpp": "other-chip",
        "Tiling.Right": "passed",
        "Tiling.Wrong": "mismatch",
        "Tiling.Dies": "crash",
        "Tiling.UsesAGraph": "not-modelled",
        "Tiling.Hangs": "timeout",
        "Tiling.Skips": "skipped",
        "Tiling.DISABLED_Off": "skipped",
        "Tiling.WrongOnThisChip": "mismatch",
        "Tiling.WrongOnAnotherChip": "other-chip",
        "Tiling.RightAgain": "passed",
    }
    suites = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert [suites.get(count) for count in ("tests", "failures", "errors", "skipped")] == ["11", "3", "4", "2"]
    assert "<b>&" in suites.find(".//*[@name='Tiling.Wrong']/failure").text
    page = (tmp_path / "page.html").read_text()
    assert "<title>FAIL: 2 of 11 tests passed</title>" in page
    assert "&lt;b&gt;&amp;" in page

    # A run that does not finish takes the earlier reports back.
    ascsim(repository, "test", "absent", *reports, status=2)
    assert "the run did not finish" in (tmp_path / "junit.xml").read_text()
    assert "the run did not finish" in (tmp_path / "page.html").read_text()


def test_a_kernel_test_passes_only_if_it_would_notice_wrong_results(repository):
    # Only another chip's kernel registers a struct of its own, so the test still gets those of the tiling classes.
    (repository / "math/twice/op_kernel/twice_apt.cpp").write_text("REGISTER_TILING_DEFAULT(OtherTiling);\n")
    before = contents(repository)
    assert causes(repository, "math/twice", "--kinds=kernel", status=3) == {
        "Kernel.Right": "passed",
        "Kernel.Wrong": "mismatch",
        "Kernel.ComparesNothing": "no-comparison",
        "Kernel.Overruns": "kernel-fault",
        "Kernel.RightByScript": "passed",
        "Kernel.WrongByScript": "mismatch",
        "Kernel.LacksAPackage": "missing-package",
        "Kernel.Tidies": "no-comparison",
    }
    assert contents(repository) == before


def test_an_example_is_judged_like_a_kernel_test(repository):
    example = "math/twice/examples/test_aclnn_twice.cpp"
    name = example.removeprefix("math/")
    assert causes(repository, example, status=0) == {name: "passed"}
    edit(repository / "math/twice/op_kernel/twice.cpp", "2 *", "3 *")
    assert causes(repository, example, status=1) == {name: "mismatch"}
    edit(repository / example, "? 0 : 1", "? 0 : 0")
    assert causes(repository, example, status=2) == {name: "no-comparison"}
    assert causes(repository, example, "--allow=no-comparison", status=0) == {name: "no-comparison"}
    edit(repository / example, "ACL_INT32", "ACL_FLOAT")
    assert causes(repository, example, status=2) == {name: "refused"}
    edit(repository / example, "int main", "int main main")
    assert causes(repository, example, status=2) == {name: "build"}
    (repository / "math/twice/op_api").mkdir()
    (repository / "math/twice/op_api/aclnn_twice.cpp").touch()
    assert causes(repository, example, status=2) == {name: "hand-written-api"}


def test_a_later_attribute_is_only_in_its_own_version_of_the_call(repository):
    host, example = repository / "math/twice/op_host/twice.cpp", repository / "math/twice/examples/test_aclnn_twice.cpp"
    edit(host, "    AICore()", '    Attr("key").AttrType(OPTIONAL).Int(1).Version(2);\n    AICore()')
    edit(host, "SetTilingKey(1)", "SetTilingKey(*context->GetAttrs()->GetInt(0))")
    assert list(causes(repository, example, status=0).values()) == ["passed"]
    edit(example, "aclnn_twice.h", "aclnn_twice_v2.h")
    edit(example, "aclnnTwice", "aclnnTwiceV2")
    edit(example, "tensors[0], tensors[1]", "tensors[0], 9, tensors[1]")
    assert "tiling key 9" in ascsim(repository, "test", example, "--verbose", status=3)


def test_the_rows_of_a_ttk_table(repository):
    assert causes(repository, TABLE, status=2) == {
        "right": "passed",
        "alike": "passed",
        "flat": "passed",
        "wrong": "mismatch",
        "short": "bad-case",
        "broken": "script",
        "floats": "refused",
        "huge": "too-large",
        "code": "bad-case",
        "off": "skipped",
        "later": "other-chip",
        "blank": "bad-case",
    }


def test_a_row_may_use_an_earlier_name_of_the_chip(repository):
    edit(repository / "math/twice/op_host/twice.cpp", "ascend910b", "ascend950")
    edit(repository / TABLE, "Ascend950", "Ascend910_95")
    assert causes(repository, TABLE, "--soc=Ascend950", status=2)["later"] == "passed"


def test_a_row_whose_kernel_decides_the_shape(tmp_path):
    folder = shutil.copytree(KERNELS / "pick_rows", tmp_path / "pick_rows")
    (folder / "tests/st").mkdir(parents=True)
    (folder / "tests/st/golden.py").write_text("""__golden__ = {"kernel": {"pick_rows": "pick"}}
def pick(x, rows, gain, calls, testcase_name, input_dtypes, **others):
    y = gain * [x[row][0] for row in rows]
    assert input_dtypes[3] == "float32"
    return {"longer": y.repeat(2), "wrong": y + 1}.get(testcase_name, y).astype("float32"), calls + 1
""")
    cells = [(((1,), (1,)), (2,), (1,), (1,)), ("float32", "int64", "float32"), ((8,), (1,)), ("float32",)]
    with open(folder / "tests/st/ttk_kernel_pick_rows_st.csv", "w", newline="") as file:
        names = "input_shapes input_dtypes output_shapes output_dtypes attributes output_shape_unknown_indexes"
        rows = [[name, *cells, {"rows": [1, 0]}, (0,)] for name in ("right", "longer", "wrong")]
        csv.writer(file).writerows([["testcase_name", *names.split()], *rows])
    assert causes(folder, ".", status=1) == {"right": "passed", "longer": "mismatch", "wrong": "mismatch"}


def test_a_table_with_the_earlier_columns(tmp_path):
    folder = shutil.copytree(KERNELS / "pick_rows", tmp_path / "pick_rows")
    (folder / "tests/st").mkdir(parents=True)
    (folder / "tests/st/golden.py").write_text("""__golden__ = {"kernel": {"pick_rows": "pick"}}
def pick(x, rows, gain, calls, **others):
    assert len(x) == 2 and rows.dtype == "int64" and gain == 3
    return (gain * [x[row][0] for row in rows]).astype("float32"), calls + 1
""")
    cells = {
        "stc_inputs": [[1]] * 4,
        "stc_input_as_list_distribution": [2],
        "stc_input_dtypes": "float32",
        "dyn_input_dtypes": ("float32", "int64"),
        "input_data_ranges": ((-1, 1), (-1, 1), (3, 3)),
        "const_input_indexes": (1,),
        "stc_outputs": ((8,), (1,)),
        "output_dtypes": ("float32",),
        "output_shape_unknown_indexes": (0,),
    }
    with open(folder / "tests/st/ttk_kernel_pick_rows_st.csv", "w", newline="") as file:
        rows = [["right", {"rows": [1, 0]}, *cells.values()], ["lacking", {}, *cells.values()]]
        csv.writer(file).writerows([["testcase_name", "other_runtime_params", *cells], *rows])
    assert causes(folder, ".", status=2) == {"right": "passed", "lacking": "bad-case"}


@pytest.mark.parametrize("test", [[TABLE, "--cases=1"], ["math/twice/examples/test_aclnn_twice.cpp"]])
def test_a_pass_keeps_its_warnings(repository, tmp_path, test):
    reports = ["--junit", tmp_path / "junit.xml", "--html", tmp_path / "page.html", "--python", sys.executable]
    assert "warning" not in ascsim(repository, "test", *test, *reports, status=0)
    kernel = repository / "math/twice/op_kernel/twice.cpp"
    edit(kernel, "// More.", "AscendC::SetMaskCount();")
    edit(kernel, "  GET_TILING", "  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY)\n  GET_TILING")  # No semicolon.
    assert "[leftover-state]" in ascsim(repository, "test", *test, *reports, status=0)
    assert "[leftover-state]" in ElementTree.parse(tmp_path / "junit.xml").find(".//testcase/system-err").text
    assert "[leftover-state]" in (tmp_path / "page.html").read_text()


def test_a_table_as_a_spreadsheet_saves_it(repository):
    text = (repository / TABLE).read_text()
    (repository / TABLE).write_bytes(("\ufeff" + text.replace("\n", "\n,,,\n", 1).replace("\n", "\r\n")).encode())
    assert causes(repository, TABLE, "--cases=1", status=0) == {"right": "passed"}
    for content, reason in [
        (text.encode("utf-16"), "not UTF-8"),
        (text.replace(",", ";").encode(), "cannot be read|commas"),
    ]:
        (repository / TABLE).write_bytes(content)
        output = ascsim(repository, "test", TABLE, "--python", sys.executable, status=2)
        assert any(part in output for part in reason.split("|")), output


def test_the_cases_of_msopst(repository):
    assert causes(repository, "math/twice/tests/st/Twice_case.json", status=2) == {
        "compared": "passed",
        "only_run": "no-comparison",
    }


def test_the_cases_of_atk(repository):
    pytest.importorskip("torch")
    assert causes(repository, "math/twice/tests/st/aclnnTwice", status=1) == {"case 0": "passed", "case 1": "mismatch"}


def test_shards_share_the_operators_and_a_run_of_nothing_fails(repository):
    for name in ("b", "c"):
        shutil.copytree(repository / "math/twice", repository / name)
    on_a3 = [".", "--kinds=example", "--soc=Ascend910_9391"]
    shards = [causes(repository, *on_a3, f"--shard={i}/2", status=2) for i in (1, 2)]
    assert [{name.split("/")[0] for name in shard} for shard in shards] == [{"b", "math"}, {"c"}]
    assert {cause for shard in shards for cause in shard.values()} == {"other-chip"}
    assert "this shard is empty" in ascsim(repository, "test", ".", "--shard=4/4", status=2)
    assert "has no tests" in ascsim(repository, "test", "tests", status=2)
    assert "the kinds are tiling," in ascsim(repository, "test", ".", "--kinds=unit", status=2)
