//! The other comparisons with the answer that an output would pass.

use super::{Outcome, Verdict, case::comparison};
use crate::files::first_difference;
use crate::workspace::{Check, Problem};

const TOLERANCES: [f64; 7] = [1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3];

/// From the strictest on. `None` if the output has no answer to be compared with.
pub fn checks_that_pass(problem: &Problem, outcome: &Outcome) -> Option<Vec<Check>> {
    let (now, answer) = (&problem.settings.check, outcome.answer.as_ref()?);
    if !now.calls().is_empty() || (outcome.verdict.is_rejection() && outcome.difference.is_none()) {
        return Some(Vec::new());
    }
    let passes = |check: &Check| {
        let compare = |by| first_difference(answer, &outcome.report.stdout, by);
        matches!(comparison(check, problem.site).map(compare), Some(Ok(None)))
    };
    // An output that has the answer's very tokens passes them all.
    let is_exact =
        (*now == Check::Tokens && outcome.verdict == Verdict::Accepted) || passes(&Check::Tokens);
    let words =
        [Check::Tokens, Check::TokensAnyCase].into_iter().filter(|it| is_exact || passes(it));
    let tolerances =
        TOLERANCES.map(Check::Tolerance).into_iter().skip_while(|it| !is_exact && !passes(it));
    Some(words.chain(tolerances).collect())
}
