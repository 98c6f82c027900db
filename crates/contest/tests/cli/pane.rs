//! What the pane of `watch` shows.

use crate::keys::{Q, printing, round, watch};
use crate::listen::{post_task, task};
use crate::scratch::Scratch;
use crate::terminal::{ASKING, READY, Terminal};
use crate::transcript::{Transcript, record};

#[test]
fn the_pane_shows_the_failing_test_above_the_status_line() {
    let _transcript = Transcript::start();
    let scratch = round();
    let numbers = |ninth| {
        (1..=60).map(|n| format!("{}\n", if n == 9 { ninth } else { n })).collect::<String>()
    };
    scratch.write("fixtures/p/a.in", numbers(9));
    scratch.write("fixtures/p/a.ans", numbers(-9));
    scratch.solution("fn main() { for n in std::io::stdin().lines().flatten() { eprintln!(\"n = {n}\"); println!(\"{n}\") } }");
    for (columns, rows) in [(80, 24), (100, 45)] {
        let mut terminal = Terminal::of_size(columns, rows, &mut scratch.tool("watch"));
        terminal.shows(READY);
        // `s` waits for the complete result, so the page is final once its question is there.
        terminal.press("\x1b[C").shows("[p WA]");
        terminal.press("s").shows(ASKING);
        record(&format!("{columns} x {rows}"), &terminal.screen(100).contents());
    }
}

#[test]
fn an_arrow_shows_that_problems_last_result_and_v_all_of_it() {
    let scratch = round();
    // Like a real pager, it sets the terminal up, which only the foreground may do.
    scratch.script("pager", "cat >paged; stty echo </dev/tty; echo done paging");
    let mut terminal = watch(&scratch, &[("PAGER", "./pager")]);
    scratch.solution("fn main() { (0..999).for_each(|n| println!(\"{n}\")) }");
    terminal.falls_quiet_with("[p WA]");
    scratch.write(Q, printing("3"));
    terminal.falls_quiet_with("[q AC]");
    terminal.shows("target/submit/q.rs");
    terminal.press("\x1b[D").shows("> p");
    assert!((40..=45).contains(&terminal.screen(100).contents().lines().count()));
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
    scratch.solution(format!("fn main() {{\n{calls}}}"));
    terminal.shows("`missing2`");
    let screen = terminal.screen(500);
    assert!(screen.contents().contains("`missing0`"), "{}", screen.contents());
    assert!(
        (0..45).any(|row| screen.cell(row, 0).unwrap().bold()
            && screen.cell(row, 0).unwrap().contents() == "e")
    );
}

#[test]
fn another_contest_starts_a_new_round_unless_a_question_is_open() {
    let scratch = Scratch::with_problem("");
    scratch.append("Cargo.toml", "metadata.contest.dependencies = []");
    let mut terminal = Terminal::start(&mut scratch.tool("watch --listen --port 0"));
    terminal.shows("http://");
    let address = terminal.shows("/").replace('/', "");
    let import = |contest: &str, title: &str| {
        let mut task = task(title, &format!("https://example.com/{contest}/{title}"));
        task["group"] = contest.into();
        post_task(&address, &task);
    };
    terminal.shows(READY);
    ["B. Two", "A. One"].into_iter().for_each(|title| import("old", title));
    terminal.shows("[A -]  [B -]\r\n> old-a-one");
    scratch.write("crates/old-b-two/src/main.rs", printing("7"));
    terminal.shows("[B WA]");

    terminal.press("s").shows(ASKING);
    import("next", "A. Three");
    terminal.shows("[A -]  [old-b-two WA]\r\n> old-b-two  y ");
    terminal.press("n").shows(READY);
    import("last", "A. Four");
    assert!(!terminal.shows("[A -]\r\n> last-a-four").contains('…'));
}

#[test]
fn any_save_moves_the_focus_and_another_command_leaves_the_files_alone() {
    let scratch = round();
    scratch.script("pager", "cat >paged; echo done paging");
    let mut terminal = watch(&scratch, &[("PAGER", "./pager")]);
    scratch.solution(printing("777"));
    terminal.shows("[p WA]");
    scratch.write(Q, printing("3"));
    terminal.shows("[q AC]");
    std::fs::write(scratch.join("crates/p/src/main.rs"), printing("777")).unwrap();
    terminal.shows("> p");

    scratch.script("other", "echo 888");
    scratch.contest("judge p --solution other").exits(1);
    terminal.falls_quiet_with("> p");
    terminal.press("v").shows("done paging");
    assert!(scratch.read("paged").contains("\n777") && !scratch.read("paged").contains("888\n"));
}

#[test]
fn a_deleted_problem_leaves_the_page() {
    let _transcript = Transcript::start();
    let scratch = round();
    let mut terminal = watch(&scratch, &[]);
    scratch.solution(printing("777"));
    terminal.shows("[p WA]");
    std::fs::remove_dir_all(scratch.join("crates/p")).unwrap();
    terminal.falls_quiet_with("[q -]");
    terminal.record_rows(3);
}
