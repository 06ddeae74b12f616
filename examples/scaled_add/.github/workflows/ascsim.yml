# Tests the operator with no NPU. It expects this folder to be the root of the repository.
# Set the repository's variable ASCSIM_WHEEL to the URL of a wheel of ascsim.
name: ascsim

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install
        env:
          ASCSIM_WHEEL: ${{ vars.ASCSIM_WHEEL }}
        run: |
          sudo apt-get update
          sudo apt-get install -y g++ clang libclang-dev
          pip install pytest "${ASCSIM_WHEEL:?is not set}"
      - run: pytest tests
      - run: ascsim sweep tests/suite.json -o cases
      - uses: actions/upload-artifact@v4
        with:
          name: golden-cases
          path: cases
