//! The one answer to "is this fit to send?". It starts no process and reads no file.

use crate::judge::Verdict;
use contest_bundler::CompileError;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Why a solution is handed over only if the user insists. They are in order of gravity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub enum Objection {
    /// Its cases ran and none rejects it, but nothing confirms it either.
    Unchecked(String),
    /// Its bundle may act differently from Cargo's build, in these places.
    Doubtful(String),
    Rejected {
        verdict: Verdict,
        case: String,
    },
    /// The judge would get no program out of it, for this reason.
    CompileError(String),
    /// Something other than the solution failed, such as its checker.
    NotJudged(String),
}

/// What is wrong with a bundle that has compiled here.
#[derive(Default)]
pub struct BundleFlaws {
    pub too_large: Option<String>,
    pub errors_on_older_rust: Option<String>,
    pub doubts: Option<String>,
}

impl Objection {
    /// For an error that kept a solution from being built or run.
    pub fn of_error(error: &anyhow::Error) -> Objection {
        match error.is::<CompileError>() {
            true => Objection::CompileError(format!("{error:#}")),
            false => Objection::NotJudged(format!("{error:#}")),
        }
    }

    pub fn of_bundle(flaws: BundleFlaws) -> Option<Objection> {
        let fatal = flaws.too_large.or(flaws.errors_on_older_rust);
        fatal.map(Objection::CompileError).or(flaws.doubts.map(Objection::Doubtful))
    }

    /// For the verdicts of all cases. `lack` says why they may all be unchecked; there is none if
    /// the user has asked for that.
    pub fn of_cases(
        verdicts: &[(&str, Verdict)],
        why_unchecked: Option<String>,
    ) -> Option<Objection> {
        if let Some(&(case, verdict)) = verdicts.iter().find(|it| it.1.is_rejection()) {
            return Some(Objection::Rejected { verdict, case: case.into() });
        }
        if verdicts.iter().any(|it| it.1 == Verdict::Accepted) {
            return None;
        }
        why_unchecked.map(Objection::Unchecked)
    }

    /// Whether the solution gets no file to submit, and is not kept under test.
    pub fn is_blocking(&self) -> bool {
        !matches!(self, Objection::Unchecked(_))
    }

    /// `None` if the solution could not be judged.
    pub fn verdict(&self) -> Option<Verdict> {
        match self {
            Objection::CompileError(_) => Some(Verdict::CompileError),
            Objection::Rejected { verdict, .. } => Some(*verdict),
            Objection::Unchecked(_) | Objection::Doubtful(_) => Some(Verdict::Unchecked),
            Objection::NotJudged(_) => None,
        }
    }

    /// What is wrong with the code itself, in as many lines as it takes.
    pub fn details(&self) -> Option<&str> {
        match self {
            Objection::CompileError(text) | Objection::Doubtful(text) => Some(text),
            _ => None,
        }
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Objection::CompileError(_) => Verdict::CompileError.fmt(f),
            Objection::Rejected { verdict, case } => write!(f, "{verdict} on {case}"),
            Objection::Doubtful(_) => f.write_str("its bundle may act differently"),
            Objection::NotJudged(error) => f.write_str(error),
            Objection::Unchecked(why) => write!(f, "nothing was checked: {why}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Objection::{self, *};
    use super::{BundleFlaws, Verdict};
    use crate::judge::Verdict::{Accepted, TimeLimit, WrongAnswer};
    use anyhow::anyhow;

    fn of_cases(verdicts: &[Verdict], why_unchecked: Option<&str>) -> Option<Objection> {
        let named: Vec<_> = ["a", "b", "c"].into_iter().zip(verdicts.iter().copied()).collect();
        Objection::of_cases(&named, why_unchecked.map(String::from))
    }

    #[test]
    fn the_first_rejection_is_the_objection() {
        let expected = Rejected { verdict: TimeLimit, case: "b".into() };
        assert_eq!(of_cases(&[Accepted, TimeLimit, WrongAnswer], None), Some(expected));
    }

    #[test]
    fn one_confirmed_case_is_enough_and_none_is_needed_if_the_user_says_so() {
        let unchecked = Verdict::Unchecked;
        assert_eq!(of_cases(&[unchecked, Accepted], Some("no answers")), None);
        assert_eq!(
            of_cases(&[unchecked], Some("no answers")),
            Some(Unchecked("no answers".into()))
        );
        assert_eq!(of_cases(&[unchecked], None), None);
    }

    #[test]
    fn a_bundle_that_the_judge_would_refuse_outweighs_a_rejection_and_a_doubt_does_not() {
        let (rejected, text) = (of_cases(&[WrongAnswer], None), || Some("why".to_owned()));
        let most_serious = |flaws| Objection::of_bundle(flaws).max(rejected.clone());
        let refused = Some(CompileError("why".into()));
        assert_eq!(
            most_serious(BundleFlaws {
                too_large: text(),
                doubts: text(),
                ..BundleFlaws::default()
            }),
            refused
        );
        assert_eq!(
            most_serious(BundleFlaws { errors_on_older_rust: text(), ..BundleFlaws::default() }),
            refused
        );
        assert_eq!(
            most_serious(BundleFlaws { doubts: text(), ..BundleFlaws::default() }),
            rejected
        );
        assert_eq!(Objection::of_bundle(BundleFlaws::default()), None);
    }

    #[test]
    fn only_the_codes_own_fault_is_a_verdict() {
        let code = Objection::of_error(&anyhow!(contest_bundler::CompileError("bad".into())));
        assert_eq!(code.verdict(), Some(Verdict::CompileError));
        assert_eq!(Objection::of_error(&anyhow!("the disk is full")).verdict(), None);
    }

    #[test]
    fn only_a_lack_of_checks_leaves_a_solution_its_file() {
        let grave = [Doubtful, CompileError, NotJudged].map(|kind| kind(String::new()));
        assert!(grave.iter().chain(&of_cases(&[WrongAnswer], None)).all(Objection::is_blocking));
        assert!(!Unchecked(String::new()).is_blocking());
    }
}
