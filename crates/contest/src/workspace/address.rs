//! Parses a problem's URL and title, to find its contest, its letter and its submission form.

use itertools::Itertools;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

/// Characters that are not valid in a URL, and that could be special to the program that opens it.
const UNSAFE: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'^').add(b'`').add(b'|');

/// Splits a URL into its host and all that follows the next `/`. The scheme is optional.
pub fn host_and_path(url: &str) -> (&str, &str) {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    rest.split_once('/').unwrap_or((rest, ""))
}

/// The host and the segments of the path, without any query or fragment.
fn host_and_parts(url: &str) -> (&str, Vec<&str>) {
    let (host, path) = host_and_path(url.split(['?', '#']).next().unwrap_or_default());
    (host, path.split('/').filter(|part| !part.is_empty()).collect())
}

/// A problem's letter in its contest and its name, from a title such as `C1. Name`, `Ex - Name` or
/// `Problem C - Name`.
pub fn letter_and_name(title: &str) -> Option<(&str, &str)> {
    let title = title.trim_start().trim_start_matches("Problem ");
    let (letter, rest) = title.split_at(title.find(|c: char| !c.is_ascii_alphanumeric())?);
    let is_letter = letter.len() <= 2 && letter.starts_with(|c: char| c.is_ascii_uppercase());
    if !is_letter {
        return None;
    }
    Some((letter, rest.trim_start().strip_prefix(['.', '-', '–', ':', ')'])?))
}

/// The contest's number and the problem's letter, if this is the URL of a Codeforces problem.
pub fn on_codeforces<'a>(url: &'a str, title: &str) -> Option<(&'a str, String)> {
    let (host, parts) = host_and_parts(url);
    if !host.contains("codeforc") {
        return None;
    }
    let (contest, index) = match parts[..] {
        [.., "contest" | "gym", contest, "problem", index] => (contest, index),
        ["problemset", "problem" | "gymProblem", contest, index] => (contest, index),
        [.., "contest" | "gym", contest, "problems"] => (contest, letter_and_name(title)?.0),
        _ => return None,
    };
    // In a round's first minutes, its first problem is linked as `0`.
    let letter = match index {
        "0" => letter_and_name(title).map_or("A", |(letter, _)| letter),
        _ => index,
    };
    Some((contest, letter.to_uppercase()))
}

/// Splits a URL at its query parameters, and drops any that chooses the page's language. Two
/// translations of one page give the same result.
pub fn parts_without_language(url: &str) -> Vec<&str> {
    let is_language = |part: &&str| part.starts_with("lang=") || part.starts_with("locale=");
    url.split(['?', '&']).filter(|part| !is_language(part)).collect()
}

/// The contest's short name, such as `cf1900` or `abc300`, if the URL has one.
pub fn contest(url: &str, title: &str) -> Option<String> {
    if let Some((number, _)) = on_codeforces(url, title) {
        return Some(format!("cf{number}"));
    }
    let (host, parts) = host_and_parts(url);
    match parts[..] {
        ["contests", name, ..] if host.ends_with("atcoder.jp") => Some(name.to_string()),
        _ => None,
    }
}

/// The URL of the problem's submission form or, if that is not known, of its own page. `None` unless
/// `url` is HTTP or HTTPS.
pub fn submission_url(url: &str, title: &str) -> Option<String> {
    let url = url.trim();
    let scheme = url.split_once("://")?.0.to_lowercase();
    let (host, parts) = host_and_parts(url);
    if !["http", "https"].contains(&&*scheme) || host.is_empty() {
        return None;
    }
    let path = match (on_codeforces(url, title), &parts[..]) {
        (Some((contest, index)), ["problemset", "gymProblem", ..]) => {
            Some(format!("gym/{contest}/submit/{index}"))
        }
        (Some((contest, index)), ["problemset", ..]) => {
            Some(format!("problemset/submit/{contest}/{index}"))
        }
        (Some((_, index)), parts) => {
            let contest = parts.iter().take_while(|part| !["problem", "problems"].contains(part));
            Some(format!("{}/submit/{index}", contest.format("/")))
        }
        (_, ["contests", contest, "tasks", task]) if host.ends_with("atcoder.jp") => {
            Some(format!("contests/{contest}/submit?taskScreenName={task}"))
        }
        (_, [list @ .., "task", task]) if host.ends_with("cses.fi") => {
            Some(format!("{}/submit/{task}/", list.join("/")))
        }
        _ => None,
    };
    let address = path.map_or(url.into(), |path| format!("{scheme}://{host}/{path}"));
    Some(utf8_percent_encode(&address, UNSAFE).to_string())
}

#[test]
fn a_problems_address_leads_to_its_form() {
    for (host, page, form) in [
        ("codeforces.com", "contest/7/problem/b?locale=ru", "contest/7/submit/B"),
        ("codeforces.com", "contest/7/problem/0", "contest/7/submit/C"),
        ("codeforces.com", "gym/104666/problem/D", "gym/104666/submit/D"),
        ("codeforces.com", "group/Xy/contest/7/problem/A1", "group/Xy/contest/7/submit/A1"),
        ("m1.codeforces.com", "contest/7/problems", "contest/7/submit/C"),
        ("codeforces.com", "problemset/problem/4/A", "problemset/submit/4/A"),
        (
            "atcoder.jp",
            "contests/abc279/tasks/abc279_d",
            "contests/abc279/submit?taskScreenName=abc279_d",
        ),
        ("cses.fi", "problemset/task/1068/", "problemset/submit/1068/"),
        ("example.org", "task/1?a=\"b c\"", "task/1?a=%22b%20c%22"),
    ] {
        let found = submission_url(&format!("https://{host}/{page}"), "C. Name");
        assert_eq!(found, Some(format!("https://{host}/{form}")));
    }
    for url in ["", "file:///etc/passwd", "javascript://a", "-x https://a", "atcoder.jp/a"] {
        assert_eq!(submission_url(url, ""), None, "{url}");
    }
}
