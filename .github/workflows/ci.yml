name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    # Outside Binder no dependency has an upper bound or a cache, so each run gets the newest.
    - cron: "17 5 1 * *"

permissions:
  contents: read

jobs:
  test:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest]
        python: ["3.11", "3.x"]
        include:
          - os: windows-latest
            python: "3.12"
            chromium: C:\Program Files\Google\Chrome\Application\chrome.exe
          - os: macos-latest
            python: "3.12"
            chromium: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Linux'
        run: bash .ci/run
      - if: runner.os != 'Linux'
        run: python run.py test
        env:
          CHROMIUM: ${{ matrix.chromium }}

  more:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: bash .ci/more

  binder:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: binder/environment.yml
      - run: bash binder/postBuild
      - run: python -m pip install -e ".[test]"
      - run: python -m pytest -n 2 --dist loadscope
        env:
          JUPYTER_CONFIG_PATH: ${{ github.workspace }}/homework/nbgrader_off
