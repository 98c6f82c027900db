//! The one decision on whether to submit a solution. The key `s` and `contest submit` both act on it.

use super::{Examination, Objection, Submission};
use crate::judge::Verdict;
use itertools::Itertools;

pub enum Decision<'a> {
    Send(&'a Submission),
    /// The user must confirm first. Each reason may have several lines.
    Confirm(&'a Submission, Vec<String>),
    /// There is no bundle to submit.
    Refuse,
}

impl Examination {
    pub fn decision(&self) -> Decision<'_> {
        let Some(submission) = &self.submission else { return Decision::Refuse };
        let objection = self.objection.as_ref().map(Objection::to_string);
        // `check = "none"` is no objection to a solution, but it leaves nothing checked.
        let is_unchecked = self.verdict() == Some(Verdict::Unchecked);
        let checks_are_off = "nothing was checked, since `check` is \"none\"";
        let verdict = objection.or(is_unchecked.then(|| checks_are_off.into()));
        let risks = self.risks.iter().map(|risk| risk.message.clone());
        let reasons = verdict.into_iter().chain(risks).collect_vec();
        if reasons.is_empty() {
            Decision::Send(submission)
        } else {
            Decision::Confirm(submission, reasons)
        }
    }
}
