//! What tells one problem from another.

use crate::workspace::host_and_path;
use itertools::Itertools;

/// A problem's letter in its contest, from a title such as `C1. Name` or `Ex - Name`.
pub fn letter(title: &str) -> Option<&str> {
    let (letter, rest) = title.split_at(title.find(|c: char| !c.is_ascii_alphanumeric())?);
    let is_letter = letter.len() <= 2 && letter.starts_with(|c: char| c.is_ascii_uppercase());
    (is_letter && rest.trim_start().starts_with(['.', '-', ':', ')'])).then_some(letter)
}

/// The contest's number and the letter, if this is one of a Codeforces problem's addresses.
pub fn on_codeforces(url: &str, title: &str) -> Option<(String, String)> {
    let (host, path) = host_and_path(url.split(['?', '#']).next()?);
    let parts = path.split('/').filter(|part| !part.is_empty()).collect_vec();
    let (contest, index) = match parts[..] {
        _ if !host.contains("codeforc") => return None,
        [.., "contest" | "gym", contest, "problem", index] => (contest, index),
        ["problemset", "problem" | "gymProblem", contest, index] => (contest, index),
        [.., "contest" | "gym", contest, "problems"] => (contest, letter(title)?),
        _ => return None,
    };
    Some((contest.into(), index.to_uppercase()))
}
