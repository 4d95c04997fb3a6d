name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The README's test command in bash, with a real window, and then the linters.
  linux:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, python: "3.11" }
          - { runner: ubuntu-24.04-arm, python: "3.15" }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/run

  windows-and-macos:
    name: ${{ matrix.runner }}, ${{ matrix.shell }}
    strategy:
      fail-fast: false
      matrix:
        # `block` names the README's block of commands. GitHub's `powershell` is Windows PowerShell 5.1.
        include:
          - { runner: windows-2025, python: "3.15", block: powershell, shell: powershell }
          - { runner: windows-2025, python: "3.11", block: bat, shell: cmd }
          - { runner: macos-15, python: "3.14", block: bash, shell: "zsh {0}" }
          - { runner: macos-15-intel, python: "3.13", block: bash, shell: bash }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    defaults:
      run:
        shell: ${{ matrix.shell }}
    env:
      PY_PYTHON: ${{ matrix.python }} # the version that `py` starts
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - id: readme
        name: Read the README's test command
        shell: bash
        run: |
          command=$(.ci/test-command ${{ matrix.block }})
          echo "command=$command" >>"$GITHUB_OUTPUT"
      - name: Run it
        run: ${{ steps.readme.outputs.command }}

  wheels:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install packaging uv
      - run: python .ci/wheels.py
