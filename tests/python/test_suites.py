import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from xml.etree import ElementTree

import pytest

import ascsim


@pytest.fixture
def suite(tmp_path):
    """Three cases, of which an edit to the kernel has changed the last."""
    source = tmp_path / "k.cpp"
    source.write_text("__global__ void k(int* y, int n) { *y = n; }")
    kernel = ascsim.Kernel(source)
    for n in range(3):
        kernel.run(ascsim.Output("int32", 1), n).save(tmp_path / f"cases/n{n}")
    source.write_text("__global__ void k(int* y, int n) { *y = n * n; }")
    return tmp_path / "cases"


def test_a_suite_runs_here_and_can_be_updated(suite):
    assert [result.status for result in ascsim.regress(suite)] == [0, 0, 1]
    assert all(ascsim.regress(suite, stored_sources=True))
    assert [result.updated for result in ascsim.regress(ascsim.find_cases(suite, "1/2"), update=True)] == [True, True]
    assert ascsim.load_case(suite / "n2").outputs["y"].tolist() == [4]
    (broken,) = ascsim.regress([suite / "absent"])
    assert broken.status == 2
    assert "not a golden case" in str(broken)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_suite_runs_in_children_that_are_forked_after_a_launch(suite):
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
        assert [result.status for result in ascsim.regress(suite, pool)] == [0, 0, 1]


def test_a_suite_runs_on_a_dask_cluster(suite, tmp_path):
    from distributed import Client, LocalCluster

    cluster = LocalCluster(n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        assert len(set(client.run(os.getpid).values()) - {os.getpid()}) == 2
        by_path = ascsim.regress(suite, client.get_executor(pure=False))

        # With nothing left on disk, each worker in turn gets whole cases.
        cases = [ascsim.load_case(folder) for folder in ascsim.find_cases(suite)]
        shutil.rmtree(suite)
        (tmp_path / "k.cpp").unlink()
        assert not any(ascsim.regress(cases, client.get_executor(pure=False)))
        for worker in client.nthreads():
            shipped = ascsim.regress(cases, client.get_executor(pure=False, workers=[worker]), stored_sources=True)
            assert [(result.name, result.passed) for result in shipped] == [(str(case.folder), True) for case in cases]
        assert client.submit(ascsim.Case.replay, cases[2], stored_sources=True).result().hash == cases[2].hash

    assert [result.passed for result in by_path] == [True, True, False]
    ascsim.write_reports(by_path, junit=tmp_path / "report.xml")
    assert len(ElementTree.parse(tmp_path / "report.xml").findall(".//failure")) == 1


def run_pytest(folder, *options):
    # Only the plugins that are named here, so that a build tree and an installed wheel behave alike.
    plugins = ["-p", "ascsim.pytest_plugin", "-p", "xdist.plugin"]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    arguments = [sys.executable, "-m", "pytest", *plugins, *options]
    return subprocess.run(arguments, cwd=folder, env=environment, capture_output=True, text=True).stdout


def test_the_plugin_collects_and_updates_cases(suite):
    (suite / "by_hand").mkdir()
    (suite / "by_hand/case.json").write_text('{"kernel": "k.cpp", "arguments": []}')
    report = run_pytest(suite.parent)
    assert all(words in report for words in ("1 failed, 2 passed", "golden case n2", "edits in k.cpp")), report

    report = run_pytest(suite.parent, "-n", "2", "--ascsim-update")
    assert all(words in report for words in ("2 workers", "3 passed", "golden cases updated: 3")), report
    assert ascsim.load_case(suite / "n2").outputs["y"].tolist() == [4]

    (suite / "n0/case.json").write_text("")
    assert "1 failed, 2 passed" in run_pytest(suite.parent, "-m", "golden_case")
