//! What a snapshot test found.

use crate::judge::Verdict;
use console::style;
use std::fmt;

pub struct ChangedOutput {
    pub verdict: Verdict,
    /// What there is to say after the verdict, such as why the output cannot be stored.
    pub reason: String,
    pub is_acceptable: bool,
    /// Empty if a snapshot that passed was only made exact.
    pub diff: String,
    /// Whether insta lets it pass, as it does when it has stored the output.
    pub passes: bool,
}

impl ChangedOutput {
    /// A change that is neither stored nor left for review.
    pub fn refused(verdict: Verdict, reason: String, diff: String) -> ChangedOutput {
        ChangedOutput { verdict, reason, is_acceptable: false, diff, passes: false }
    }

    pub fn heading(&self) -> String {
        let comma = if self.reason.is_empty() { "" } else { ", " };
        format!("{}{comma}{}", self.verdict, self.reason)
    }
}

impl fmt::Display for ChangedOutput {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.heading())?;
        self.diff.lines().try_for_each(|line| match line.chars().next() {
            Some('-') => write!(f, "\n{}", style(line).red()),
            Some('+') => write!(f, "\n{}", style(line).green()),
            _ => write!(f, "\n{line}"),
        })
    }
}
