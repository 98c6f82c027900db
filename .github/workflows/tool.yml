# Tests the tool and the library on three systems, when one of them has changed. No step builds an
# unsolved problem.
name: Tool

on:
  push:
    paths: [crates/contest/**, crates/grid-utils/**, .cargo/**, .github/workflows/tool.yml]
  pull_request:
    paths: [crates/contest/**, crates/grid-utils/**, .cargo/**, .github/workflows/tool.yml]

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
      - name: What `just lint` runs
        run: cargo contest --lint
      - name: The library, and the problems that came with the workspace
        run: cargo test -p grid-utils -p coil-judge -p crimson-jalapenos -p pacman-roulette
      - name: The tests of the tool
        run: cargo test --manifest-path crates/contest/Cargo.toml --workspace
      - name: The slow tests of the command line
        run: cargo test --manifest-path crates/contest/Cargo.toml --test cli -- --ignored
      # These build other people's crates, whose dependencies and sizes differ by system.
      - name: The slow tests of the bundler and of the problems
        if: runner.os == 'Linux'
        run: |
          cargo test --manifest-path crates/contest/Cargo.toml --test bundles -- --ignored
          cargo test -p crimson-jalapenos -p pacman-roulette --test proof -- --ignored
