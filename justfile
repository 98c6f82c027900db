set positional-arguments

[private]
default:
    @just --list --unsorted

# Every test and snapshot, or those of one problem
test problem="" *args:
    @[ $# -gt 1 ] && shift || set --; cargo test --no-fail-fast {{ if problem == "" { "--workspace" } else { "--package " + quote(problem) } }} "$@"

# Show each output that differs from its snapshot
diff:
    @cargo test --quiet --no-fail-fast --workspace --test fixtures -- snapshot::

# Accept or reject each changed output
review *args:
    @cargo insta --version >/dev/null 2>&1 || { echo 'This needs cargo-insta: cargo install --locked cargo-insta. Or accept every change: INSTA_UPDATE=always just diff' >&2; exit 2; }
    @INSTA_UPDATE=new INSTA_OUTPUT=none INSTA_FORCE_PASS=1 {{ quote(just_executable()) }} diff >/dev/null; cargo insta review --workspace "$@"

# A solution's output for a file or stdin: P [FILE] [--debug]
[no-cd, no-exit-message]
run *args:
    @cargo contest run "$@"

# The one file to submit: [P] [--judge J] [-o FILE]
[no-cd, no-exit-message]
bundle *args:
    @cargo contest bundle "$@"

# A verdict, time and memory per fixture: [P] [--solution PATH]
[no-cd, no-exit-message]
judge *args:
    @cargo contest judge "$@"

# Hunt for a failing input: P [--solution PATH] [--seed N] [--runs N] [--size N]
[no-cd, no-exit-message]
stress *args:
    @cargo contest stress "$@"

# A new problem: P [--interactive] [--stress]
[no-exit-message]
new *args:
    @cargo contest new "$@"

# New problems from the browser: [--port N]
[no-exit-message]
listen *args:
    @cargo contest listen "$@"

# Time and memory on worst cases, and the cost of bundling: [P]
[no-exit-message]
bench *args:
    @cargo contest bench "$@"

# The long proofs
prove *args:
    cargo test --release --no-fail-fast --workspace --test proof -- --ignored --nocapture "$@"

# Format and lint checks
lint:
    cargo fmt --check
    cargo clippy --workspace --all-targets -- -D warnings
