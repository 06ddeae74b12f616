"""Sources that are not UTF-8, wherever a report quotes them. Python's codecs write the files."""

import json

import numpy as np
import pytest
from commands import ascsim as command
from commands import run

import ascsim

# Its first character is also valid UTF-8 in GBK, and its last is not in GB2312.
COMMENT = "通过 UB 填充" + "很长的注释" * 30 + "喆"
LINE = f"AscendC::Duplicate(local, 1.5F, 8);  // {COMMENT}"
SOURCE = f"""#include "acl/acl.h"
#include "kernel_operator.h"
__global__ __aicore__ void fill(__gm__ float* y) {{
  AscendC::LocalTensor<float> local(AscendC::TPosition::VECCALC, 0, 8);
  AscendC::GlobalTensor<float> out;
  out.SetGlobalBuffer(y);
  {LINE}\u3000
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopy(out, local, 8);
}}
int main() {{
  float* y = nullptr;
  aclrtMalloc((void**)&y, 32, ACL_MEM_MALLOC_HUGE_FIRST);
  fill<<<1, nullptr, nullptr>>>(y);
  return aclrtSynchronizeStream(nullptr);
}}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("编码")
    (folder / "fill.asc").write_text(SOURCE, encoding="gbk", newline="\r\n")
    ascsim.Kernel(folder / "fill.asc").run(ascsim.Output(np.float32, 8)).save(folder / "case")
    return folder


def explain(folder, *flags, **options):
    return command(folder, "explain", "case", "y[0]", *flags, **options)


def test_explain_shows_the_comment_once_the_encoding_is_named(folder):
    assert f"| {LINE}\n" in explain(folder, "--encoding", "gbk")
    assert f"| {LINE}\n" in explain(folder, ASCSIM_ENCODING="GB18030")
    assert LINE in [one["source"] for one in json.loads(explain(folder, "--json", "--encoding", "GBK"))["instructions"]]
    unnamed = explain(folder)
    assert "填充" not in unnamed
    assert r"\xb9\xfd UB" in unnamed


def test_bytes_that_the_encoding_lacks_are_escaped(folder):
    assert f"| {LINE[:-1]}\\x86" in explain(folder, "--encoding", "GB2312")


def test_python_takes_it_as_a_keyword(folder):
    case = ascsim.load_case(folder / "case")
    assert f"| {LINE}\n" in case.explain("y[0]", encoding="GBK")
    assert LINE in [one["source"] for one in case.explain_json("y[0]", encoding="GBK")["instructions"]]


def test_a_program_takes_it_from_its_variable(folder):
    command(folder, "cc", "fill.asc", "-o", "fill")
    assert f"| {LINE}\n" in run(folder, "./fill", ASCSIM_EXPLAIN="out0[0]", ASCSIM_ENCODING="GBK")


def test_a_line_that_the_compiler_quotes_is_decoded_and_its_path_is_not(folder):
    (folder / "错误.cpp").write_text("int x = missing;  // 缺少声明\n", encoding="gbk")
    report = command(folder, "cc", "--encoding", "GBK", "--cxx", "g++", "-c", "错误.cpp", status=2)
    assert "错误.cpp:1:" in report
    assert "int x = missing;  // 缺少声明\n" in report


@pytest.mark.parametrize(
    ("name", "expected"), [("GKB", "a name that `iconv -l` lists"), ("UTF-16", "an encoding that")]
)
def test_a_name_that_cannot_serve_is_refused(folder, name, expected):
    report = explain(folder, "--encoding", name, status=2)
    assert f"--encoding must be {expected}" in report
    assert f"not '{name}'" in report
