//! The objections to a solution. This starts no process and reads no file.

use crate::judge::Verdict;
use contest_bundler::CompileError;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A reason not to submit a solution unless the user insists. The variants go from the least
/// serious to the most.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub enum Objection {
    /// The cases ran and none was rejected, but none was accepted either. The text says why.
    Unchecked(String),
    /// The bundle may act differently from Cargo's build. The text lists the places.
    Doubtful(String),
    Rejected {
        verdict: Verdict,
        case: String,
    },
    /// The online judge would refuse the file or fail to compile it. The text says why.
    CompileError(String),
    /// Something other than the solution failed, such as its checker.
    NotJudged(String),
}

/// What is wrong with a bundle that compiles locally. Each field is a message for the user.
#[derive(Default)]
pub struct BundleFlaws {
    pub too_large: Option<String>,
    pub errors_on_older_rust: Option<String>,
    /// The places where the bundle may act differently from Cargo's build.
    pub doubts: Option<String>,
}

impl Objection {
    /// The objection for an error that stopped a solution from being built or run.
    pub fn of_error(error: &anyhow::Error) -> Objection {
        let message = format!("{error:#}");
        if error.is::<CompileError>() {
            Objection::CompileError(message)
        } else {
            Objection::NotJudged(message)
        }
    }

    pub fn of_bundle(flaws: BundleFlaws) -> Option<Objection> {
        let fatal = flaws.too_large.or(flaws.errors_on_older_rust);
        fatal.map(Objection::CompileError).or(flaws.doubts.map(Objection::Doubtful))
    }

    /// The objection for the names and verdicts of all cases. `why_unchecked` is the explanation to
    /// give if every case is unchecked. It is `None` if the user has turned checks off, and then
    /// that is no objection.
    pub fn of_cases(
        verdicts: &[(&str, Verdict)],
        why_unchecked: Option<String>,
    ) -> Option<Objection> {
        if let Some(&(case, verdict)) = verdicts.iter().find(|(_, verdict)| verdict.is_rejection())
        {
            return Some(Objection::Rejected { verdict, case: case.into() });
        }
        if verdicts.iter().any(|&(_, verdict)| verdict == Verdict::Accepted) {
            return None;
        }
        why_unchecked.map(Objection::Unchecked)
    }

    /// Whether the solution gets no file to submit, and cannot be marked as solved.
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

    /// The full text of what is wrong with the code itself, such as the compiler's errors.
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
        let rejected = of_cases(&[WrongAnswer], None);
        let text = || Some("why".to_owned());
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
