# A GitHub Actions workflow that checks golden cases on a self-hosted Ascend machine. Copy it to .github/workflows/.
#
# It expects the cases in cases/, and a tools/install-ascsim of yours that puts ascsim on PATH through $GITHUB_PATH.
# The Ascend machine needs the toolkit and CMake, and neither ascsim nor the checkout.
name: NPU

# Not for pull requests: a fork's kernels would run on your machine.
on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

env:
  SHARDS: 2

jobs:
  export:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        shard: [1, 2]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v4
      - run: tools/install-ascsim
      - name: Check that the goldens fit the present sources
        run: ascsim regress cases --shard "$SHARD/$SHARDS"
      - run: ascsim export cases --shard "$SHARD/$SHARDS" -o npu
      - uses: actions/upload-artifact@v4
        with:
          name: project-${{ matrix.shard }}
          path: npu

  device:
    needs: export
    runs-on: [self-hosted, "${{ vars.ASCEND_RUNNER_LABEL || 'ascend' }}"]
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - name: Remove the last run's files
        run: rm -rf npu
      - uses: actions/download-artifact@v4
        with:
          name: project-${{ matrix.shard }}
          path: npu
      - name: Build and run
        run: |
          # shellcheck source=/dev/null
          source /usr/local/Ascend/cann/set_env.sh
          sh npu/run.sh
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: results-${{ matrix.shard }}
          path: npu/results

  compare:
    needs: device
    # A shard that was lost shows as missing outputs.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: tools/install-ascsim
      - uses: actions/download-artifact@v4
        with:
          pattern: results-*
          merge-multiple: true
          path: results
      - run: >-
          ascsim regress cases --actual results
          --junit report/junit.xml --html report/report.html --bundle report/failures.zip
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: report
