name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: rustup default stable
      - run: rustup component add clippy rustfmt
      - name: Format and lints
        run: bash .ci/lint
        shell: bash
      - run: cargo test-all
      - name: The long tests of the tool
        run: cargo test --manifest-path crates/contest/Cargo.toml --test cli -- --ignored
      # These build other people's crates, whose dependencies and sizes differ by system.
      - name: The long proofs
        if: runner.os == 'Linux'
        run: cargo test-all --no-fail-fast --test proof -- --ignored
