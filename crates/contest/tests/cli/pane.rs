//! What the pane of `watch` shows.

use crate::keys::{P, Q, QUESTION, printing, round, watch};
use crate::listen::{post_task, task};
use crate::scratch::Scratch;
use crate::terminal::Terminal;

/// What starts a page.
const HOME: &str = "\x1b[1;1H";

#[test]
fn an_arrow_shows_that_problems_last_result_and_v_all_of_it() {
    let scratch = round();
    // Like a real pager, it sets the terminal up, which only the foreground may do.
    scratch.script("pager", "cat >paged; stty echo </dev/tty; echo done paging");
    let mut terminal = watch(&scratch, &[("PAGER", "./pager")]);
    scratch.write(P, "fn main() { (0..999).for_each(|n| println!(\"{n}\")) }");
    terminal.falls_quiet_with("[p WA]");
    scratch.write(Q, printing("3"));
    terminal.falls_quiet_with("[q AC]");
    terminal.shows("target/submit/q.rs");
    terminal.press("\x1b[D").shows("p: 2000 ms");
    let page = terminal.shows("p: WA on a");
    assert!((40..45).contains(&page.lines().count()) && !page.contains("full text in"), "{page}");
    terminal.press("v").shows("done paging");
    assert!(
        scratch.read("paged").contains("\n== a: output")
            && scratch.read("paged").contains("\n500\n")
    );
}

#[test]
fn the_first_compile_error_stays_on_the_screen_in_colour() {
    let scratch = round();
    let mut terminal = watch(&scratch, &[("CLICOLOR_FORCE", "1")]);
    let calls: String = (0..30).map(|n| format!("missing{n}();\n")).collect();
    scratch.write(P, format!("fn main() {{\n{calls}}}"));
    let printed = terminal.shows("more error(s)");
    let page = printed.rsplit(HOME).next().unwrap();
    assert!(
        page.contains("`missing0`") && page.contains("`missing2`") && page.contains("\x1b[1m"),
        "{page}"
    );
    assert!(page.lines().count() < 44, "{page}");
}

#[test]
fn another_contest_starts_a_new_round_unless_a_question_is_open() {
    let scratch = Scratch::with_problem("");
    scratch.write("Cargo.toml", scratch.read("Cargo.toml") + "metadata.contest.dependencies = []");
    let mut terminal = Terminal::start(&mut scratch.tool("watch --listen --port 0"));
    terminal.shows("http://");
    let address = terminal.shows("/").replace('/', "");
    let import = |contest: &str, title: &str| {
        let mut task = task(title, &format!("https://example.com/{contest}/{title}"));
        task["group"] = contest.into();
        post_task(&address, &task);
    };
    terminal.shows("s submit");
    ["B. Two", "A. One"].into_iter().for_each(|title| import("old", title));
    terminal.shows("[A -]  [B -]\r\n> old-a-one");
    scratch.write("crates/old-b-two/src/main.rs", printing("7"));
    terminal.shows("[B WA]");

    terminal.press("s").shows(QUESTION);
    import("next", "A. Three");
    terminal.shows("[A -]  [old-b-two WA]\r\n> old-b-two  y confirms");
    terminal.press("n").shows("Cancelled.");
    import("last", "A. Four");
    assert!(!terminal.shows("[A -]\r\n> last-a-four").contains('…'));
}
