set positional-arguments
# Windows has no sh. There the launcher runs each line, which can hold only words and "$@".
set windows-shell := ["cargo", "contest", "--recipe"]

# `cargo contest` is quiet even while another Cargo is downloading. `cargo tree` waits for the same
# lock, and says so.
contest := if os_family() == "windows" { "cargo contest" } else { "cargo tree --depth 0 >/dev/null && cargo contest" }

[private]
default:
    @just --list --unsorted

# Run a round: judge each solution when you save it, and submit it with a key: [--listen]
[no-exit-message]
watch *args:
    @{{ contest }} watch "$@"

# Judge a problem, copy its file and open the judge's form: P [--anyway]
[no-cd]
[no-exit-message]
submit *args:
    @{{ contest }} submit "$@"

# Test the solved problems and the libraries: [P] [FILTER]
[no-cd]
[no-exit-message]
test *args:
    @{{ contest }} test "$@"

# Show each output that differs from its snapshot: [P]
[no-cd]
[no-exit-message]
diff *args:
    @{{ contest }} diff "$@"

# Update the snapshots, except for rejected outputs, and mark P as solved: [P] [CASE]
[no-cd]
[no-exit-message]
accept *args:
    @{{ contest }} accept "$@"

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
    @{{ contest }} run "$@"

# The one file to submit: [P or FILE.rs] [--judge J] [--minify] [-o FILE]
[no-cd]
[no-exit-message]
bundle *args:
    @{{ contest }} bundle "$@"

# A verdict, time and memory per fixture: [P] [--solution PATH] [--debug]
[no-cd]
[no-exit-message]
judge *args:
    @{{ contest }} judge "$@"

# A new case from what you type or paste, with the answer after a line ---: P [NAME]
[no-cd]
[no-exit-message]
add *args:
    @{{ contest }} add "$@"

# Search for a failing input: P [--solution PATH] [--seed N] [--runs N] [--size N] [--debug]
[no-cd]
[no-exit-message]
stress *args:
    @{{ contest }} stress "$@"

# A new problem: P [--judge J] [--interactive] [--checker] [--stress]
[no-cd]
[no-exit-message]
new *args:
    @{{ contest }} new "$@"

# New problems from the browser: [--port N]
[no-exit-message]
listen *args:
    @{{ contest }} listen "$@"

# Time and memory on worst cases, the cost of bundling, grid-utils' examples and a large workspace: [P]
[no-exit-message]
bench *args:
    @{{ contest }} bench "$@"
    @{{ if args == "" { "cargo bench --quiet --package grid-utils --bench tasks" } else { "" } }}
    @{{ if args == "" { "cargo bench --quiet --manifest-path crates/contest/Cargo.toml --profile dev --bench many_problems" } else { "" } }}

# The slow tests: the problems' exhaustive proofs, and those of the tool
prove *args:
    @cargo test-all --no-fail-fast --tests -- --ignored --nocapture "$@"

# Check the format and the lints as CI does, which skips the problems that you have added
[no-exit-message]
lint:
    @cargo contest --lint
