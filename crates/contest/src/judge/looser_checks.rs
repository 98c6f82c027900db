//! Finds the values of the setting `check` under which an output would match its answer, so that
//! the tool can suggest one.

use super::{Outcome, Verdict, case::comparison};
use crate::files::first_difference;
use crate::workspace::{Check, Problem};

const TOLERANCES: [f64; 7] = [1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3];

/// The checks that this output passes, strictest first. `None` if the case has no answer. The list
/// is empty if the problem has a checker or an interactor, or if the run was rejected for something
/// other than its output.
pub fn checks_that_pass(problem: &Problem, outcome: &Outcome) -> Option<Vec<Check>> {
    let answer = outcome.answer.as_ref()?;
    let current = &problem.settings.check;
    let has_validator = !current.calls().is_empty();
    if has_validator || (outcome.verdict.is_rejection() && outcome.difference.is_none()) {
        return Some(Vec::new());
    }
    let passes = |check: &Check| {
        let compare = |by| first_difference(answer, &outcome.report.stdout, by);
        matches!(comparison(check, problem.site).map(compare), Some(Ok(None)))
    };
    // An output with exactly the answer's tokens passes every check, with no need to compare.
    let is_exact = (*current == Check::Tokens && outcome.verdict == Verdict::Accepted)
        || passes(&Check::Tokens);
    let token_checks =
        [Check::Tokens, Check::TokensAnyCase].into_iter().filter(|check| is_exact || passes(check));
    // Once a tolerance passes, so does every larger one.
    let tolerances = TOLERANCES
        .map(Check::Tolerance)
        .into_iter()
        .skip_while(|check| !is_exact && !passes(check));
    Some(token_checks.chain(tolerances).collect())
}
