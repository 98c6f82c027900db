//! The looser values of `check` under which a rejected output would pass.

use super::{Outcome, case::comparison};
use crate::files::first_difference;
use crate::workspace::{Check, Problem};

const TOLERANCES: [f64; 7] = [1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3];

/// From the strictest to `"none"`. There are none unless a comparison with the answer rejects it.
pub fn checks_that_pass(problem: &Problem, outcome: &Outcome) -> Vec<Check> {
    let (Some(answer), Some(_)) = (&outcome.answer, &outcome.difference) else {
        return Vec::new();
    };
    let is_looser = |check: &Check| match (&problem.settings.check, check) {
        (Check::Tolerance(now), Check::Tolerance(other)) => other > now,
        (Check::Tolerance(_), _) | (Check::TokensAnyCase, Check::Tokens) => false,
        _ => true,
    };
    let passes = |check: &Check| {
        let compare = |by| first_difference(answer, &outcome.report.stdout, by);
        matches!(comparison(check, problem.site).map(compare), Some(Ok(None)))
    };
    let checks =
        [Check::Tokens, Check::TokensAnyCase].into_iter().chain(TOLERANCES.map(Check::Tolerance));
    checks.filter(is_looser).filter(passes).chain([Check::None]).collect()
}
