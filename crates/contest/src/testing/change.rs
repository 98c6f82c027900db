//! What a snapshot test found.

use crate::judge::Verdict;
use console::style;
use std::fmt;

pub struct Change {
    pub verdict: Verdict,
    /// Why the output is rejected, if it is.
    pub reason: String,
    /// Empty if a snapshot that passed was only made exact.
    pub diff: String,
    /// Whether insta lets it pass, as it does when it has stored the output.
    pub passes: bool,
}

impl Change {
    pub fn is_acceptable(&self) -> bool {
        !self.verdict.is_rejection()
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let comma = if self.reason.is_empty() { "" } else { ", " };
        write!(f, "{}{comma}{}", self.verdict, self.reason)?;
        self.diff.lines().try_for_each(|line| match line.chars().next() {
            Some('-') => write!(f, "\n{}", style(line).red()),
            Some('+') => write!(f, "\n{}", style(line).green()),
            _ => write!(f, "\n{line}"),
        })
    }
}
