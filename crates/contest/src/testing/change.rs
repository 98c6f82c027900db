//! What a snapshot test found.

use crate::judge::Verdict;
use console::style;
use std::fmt;

pub struct ChangedOutput {
    /// The name of its case, which for an input to refuse starts with `invalid/`.
    pub case: String,
    /// `None` if there is no output any more, because the fixture is gone.
    pub verdict: Option<Verdict>,
    /// What there is to say after the verdict, such as why the output cannot be stored.
    pub reason: String,
    pub is_acceptable: bool,
    /// Empty if a snapshot that passed was only rewritten in the current format.
    pub diff: String,
    /// Whether insta lets it pass, as it does when it has stored the output.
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

    /// What the user can do about it, if anything accepts it.
    pub fn advice(&self) -> Option<&'static str> {
        match self.verdict {
            _ if !self.is_acceptable => None,
            Some(_) => Some("`just review` or `just accept` takes a new output."),
            None => Some("`just accept` removes a snapshot whose fixture is gone."),
        }
    }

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
        self.diff.lines().try_for_each(|line| match line.chars().next() {
            Some('-') => write!(f, "\n{}", style(line).red()),
            Some('+') => write!(f, "\n{}", style(line).green()),
            _ => write!(f, "\n{line}"),
        })
    }
}
