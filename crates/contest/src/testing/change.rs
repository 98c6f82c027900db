//! The result of a snapshot test whose output differs from the stored one, and how it is printed.

use crate::judge::Verdict;
use console::style;
use std::fmt;

/// A snapshot that is missing, differs from the output, has lost its fixture, or was rewritten.
pub struct ChangedOutput {
    /// The name of the case. It starts with `invalid/` if the solution must refuse the input.
    pub case: String,
    /// `None` if there is no output any more, because the fixture is gone.
    pub verdict: Option<Verdict>,
    /// The text that is printed after the verdict, such as why the output cannot be stored.
    pub reason: String,
    /// Whether `contest accept` may apply this change.
    pub is_acceptable: bool,
    /// The diff from the snapshot to the output. It is empty if a snapshot that passed was only
    /// rewritten in the current format, or if the run broke a limit.
    pub diff: String,
    /// Whether the test passes despite the change, as it does when the output has been stored.
    pub passes: bool,
}

impl ChangedOutput {
    /// A change that is neither stored nor left for review.
    pub fn refused(case: String, verdict: Verdict, reason: String, diff: String) -> ChangedOutput {
        ChangedOutput {
            case,
            verdict: Some(verdict),
            reason,
            is_acceptable: false,
            diff,
            passes: false,
        }
    }

    /// How the user can accept this change. `None` if it cannot be accepted.
    pub fn advice(&self) -> Option<&'static str> {
        if !self.is_acceptable {
            return None;
        }
        match self.verdict {
            Some(_) => Some("`just review` or `just accept` takes a new output."),
            None => Some("`just accept` removes a snapshot whose fixture is gone."),
        }
    }

    /// The verdict and the reason, without the diff.
    pub fn heading(&self) -> String {
        match self.verdict {
            None => format!("removed, {}", self.reason),
            Some(verdict) if self.reason.is_empty() => verdict.to_string(),
            Some(verdict) => format!("{verdict}, {}", self.reason),
        }
    }
}

impl fmt::Display for ChangedOutput {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.heading())?;
        for line in self.diff.lines() {
            match line.chars().next() {
                Some('-') => write!(f, "\n{}", style(line).red())?,
                Some('+') => write!(f, "\n{}", style(line).green())?,
                _ => write!(f, "\n{line}")?,
            }
        }
        Ok(())
    }
}
