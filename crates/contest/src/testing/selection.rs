//! Parses what `cargo test` takes after `--`, and says which tests those arguments select.

use clap::Parser;
use libtest_mimic::{Arguments, Trial};
use std::ffi::OsString;

/// libtest-mimic's arguments, and the two that it lacks.
#[derive(Parser)]
#[command(about = None, long_about = None, no_binary_name = true, name = "test")]
pub struct Selection {
    #[command(flatten)]
    arguments: Arguments,
    /// A test is also run if its name has one of these
    more_filters: Vec<String>,
    /// The same as --nocapture
    #[arg(long)]
    no_capture: bool,
}

impl Selection {
    /// Parses the arguments. As usual with clap, a bad one ends the process.
    pub fn of(words: &[impl Into<OsString> + Clone]) -> Selection {
        Selection::parse_from(words.iter().cloned())
    }

    /// Whether the test is selected. libtest-mimic takes only one filter, so it is asked for each.
    pub fn includes(&self, trial: &Trial) -> bool {
        let more = self.more_filters.iter().cloned().map(Some);
        let mut filters = [self.arguments.filter.clone()].into_iter().chain(more);
        filters.any(|filter| !Arguments { filter, ..self.arguments.clone() }.is_filtered_out(trial))
    }

    /// The arguments for running tests that [`Selection::includes`] has already filtered.
    pub fn without_filters(&self) -> Arguments {
        Arguments { filter: None, ..self.arguments.clone() }
    }

    pub fn only_lists(&self) -> bool {
        self.arguments.list
    }

    /// Whether the user wants to see what passing tests print.
    pub fn shows_output(&self) -> bool {
        let Arguments { list, nocapture, show_output, .. } = self.arguments;
        list || nocapture || show_output || self.no_capture
    }
}
