//! Each test's snapshot of what the tool said, with stdout apart from stderr.
//!
//! After rewording a message, run `cargo insta test --review` in `crates/contest`.

use crate::scratch::Ran;
use regex_lite::Regex;
use std::cell::RefCell;
use std::thread;

/// What differs between runs or machines, and what replaces it. A case's row keeps its width.
const REDACTIONS: [(&str, &str); 11] = [
    (r"[ \d]{4}\d ms [ \d]{3}\d\.\d MB", "    _ ms    _._ MB"),
    (r"[\d.]+ KiB (of|for)", "_ KiB $1"),
    (r"in [\d.]+ s,", "in _ s,"),
    (r"\d+ (ms of \d+, \w+ seed) \d+ (\w+ size) \d+", "_ $1 _ $2 _"),
    (r"(seed.)\d{4,}", "${1}_"),
    (r"(thread '\S+') \(\d+\)", "$1"),
    (r"'[^'\n]*a workspace \w+[^'\n]*'", "[path]"),
    (r"\S*a workspace \w+", "[workspace]"),
    (r"(?m)^.*rustup (toolchain install|component add).*\n", ""),
    (r"\r\n", "\n"),
    (r"crates\\(\S+)\\(\S+)\\", "crates/$1/$2/"),
];

thread_local!(static RECORDED: RefCell<Option<String>> = const { RefCell::new(None) });

/// Collects what its test records. When it is dropped, that is compared with the test's snapshot.
pub struct Transcript(());

impl Transcript {
    pub fn start() -> Transcript {
        RECORDED.set(Some(String::new()));
        Transcript(())
    }
}

impl Drop for Transcript {
    fn drop(&mut self) {
        if !thread::panicking() {
            // The test harness names each thread after its test.
            let name = thread::current().name().unwrap().replace("::", "__");
            let text = RECORDED.take().unwrap();
            insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
                insta::assert_snapshot!(name, text);
            });
        }
    }
}

/// Adds a text to this test's transcript.
pub fn record(heading: &str, text: &str) {
    let mut entry = format!("──── {heading}\n{}\n", text.trim_end());
    for (pattern, replacement) in REDACTIONS {
        entry = Regex::new(pattern).unwrap().replace_all(&entry, replacement).into();
    }
    RECORDED.with_borrow_mut(|all| *all.as_mut().expect("start a `Transcript` first") += &entry);
}

impl Ran {
    /// Checks that the command could not do its job, and records its error.
    #[track_caller]
    pub fn fails(self) -> Ran {
        self.exits(2).record_stderr()
    }

    pub fn record_stdout(self) -> Ran {
        record(&format!("stdout of `{}`", self.arguments), &self.stdout);
        self
    }

    pub fn record_stderr(self) -> Ran {
        record(&format!("stderr of `{}`", self.arguments), &self.stderr);
        self
    }

    /// Records only the start of the report of `judge`: its heading, and each verdict with its reason.
    pub fn record_verdicts(self) -> Ran {
        let mut lines = self.stdout.split_inclusive('\n');
        let heading = lines.next().unwrap_or_default();
        let rows: String = lines.take_while(|line| line.starts_with(' ')).collect();
        record(&format!("verdicts of `{}`", self.arguments), &(heading.to_owned() + &rows));
        self
    }
}
