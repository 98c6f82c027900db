set positional-arguments
# Windows has no sh. There the launcher runs each line, which can hold only words and "$@".
set windows-shell := ["cargo", "contest", "--recipe"]

[private]
default:
    @just --list --unsorted

# Judge whatever is saved: [--listen]
[no-exit-message]
watch *args:
    @cargo contest watch "$@"

# Test the kept problems and the libraries: [P] [FILTER]
[no-cd]
[no-exit-message]
test *args:
    @cargo contest test "$@"

# Show each output that differs from its snapshot: [P]
[no-cd]
[no-exit-message]
diff *args:
    @cargo contest diff "$@"

# Store each changed output that is not a wrong answer, and keep an unsolved problem: [P] [CASE]
[no-cd]
[no-exit-message]
accept *args:
    @cargo contest accept "$@"

# Accept or reject each changed output
review *args: _has-insta _pending
    @cargo insta review --workspace "$@"

[unix]
_has-insta:
    @cargo insta --version >/dev/null 2>&1 || { echo 'This needs cargo-insta: cargo install --locked cargo-insta. Or accept every change: just accept' >&2; exit 2; }

[windows]
_has-insta:
    @cargo insta --version

_pending $INSTA_UPDATE="new" $INSTA_FORCE_PASS="1":
    -@cargo contest diff

# A solution's output for a file or stdin: P [FILE or CASE] [--debug]
[no-cd]
[no-exit-message]
run *args:
    @cargo contest run "$@"

# The one file to submit: [P or FILE.rs] [--judge J] [--minify] [-o FILE]
[no-cd]
[no-exit-message]
bundle *args:
    @cargo contest bundle "$@"

# A verdict, time and memory per fixture: [P] [--solution PATH] [--debug]
[no-cd]
[no-exit-message]
judge *args:
    @cargo contest judge "$@"

# A new case from what you type or paste, with the answer after a line ---: P [NAME]
[no-cd]
[no-exit-message]
add *args:
    @cargo contest add "$@"

# Hunt for a failing input: P [--solution PATH] [--seed N] [--runs N] [--size N] [--debug]
[no-cd]
[no-exit-message]
stress *args:
    @cargo contest stress "$@"

# A new problem: P [--judge J] [--interactive] [--checker] [--stress]
[no-cd]
[no-exit-message]
new *args:
    @cargo contest new "$@"

# New problems from the browser: [--port N]
[no-exit-message]
listen *args:
    @cargo contest listen "$@"

# Time and memory on worst cases, the cost of bundling, grid-utils' examples and a season: [P]
[no-exit-message]
bench *args:
    @cargo contest bench "$@"
    @{{ if args == "" { "cargo bench --quiet --package grid-utils --bench tasks" } else { "" } }}
    @{{ if args == "" { "cargo bench --quiet --profile dev --package contest --bench season" } else { "" } }}

# The long proofs, and the long tests of the tool
prove *args:
    @cargo test --workspace --no-fail-fast --test proof --test cli -- --ignored --nocapture "$@"

# Format and lint checks
lint:
    cargo fmt --check
    cargo clippy --workspace --all-targets -- -D warnings
