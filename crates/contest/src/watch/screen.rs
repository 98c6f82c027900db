//! The terminal under `watch`: a page, then whatever has been said since, and last a status line. A
//! new page pushes all that into the terminal's history.

use crate::output::{self, Stream};
use crate::process::{is_in_foreground, is_terminal_gone};
use crate::report::View;
use crate::status::Status;
use console::{measure_text_width, truncate_str};
use crossterm::cursor::{Hide, MoveTo, MoveToColumn, MoveUp, Show};
use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{execute, queue};
use itertools::Itertools;
use signal_hook::consts::SIGTERM;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};
use std::{process, thread};

/// What was said this recently is repeated on a new page, since it has hardly been seen.
const REPEAT_WINDOW: Duration = Duration::from_secs(3);

/// Other threads print too.
static PANE: Mutex<Pane> =
    Mutex::new(Pane { status: None, messages: Vec::new(), is_replaceable: false });

struct Pane {
    /// The rows of the status line as they are drawn. `None` while another program has the terminal.
    status: Option<Vec<String>>,
    /// What has been said since the last key, and when.
    messages: Vec<(Instant, String)>,
    /// Whether the screen holds only a page that is not final, and so need not be kept.
    is_replaceable: bool,
}

/// While this lives, the terminal is in raw mode.
pub struct Screen(());

impl Screen {
    /// `None` unless this process has a terminal to itself.
    pub fn open() -> Option<Screen> {
        let is_ours = io::stdin().is_terminal() && io::stdout().is_terminal() && is_in_foreground();
        if !is_ours || std::env::var_os("TERM").is_some_and(|kind| kind == "dumb") {
            return None;
        }
        enter().ok()?;
        output::divert(print);
        spawn_exit_watcher();
        Some(Screen(()))
    }

    /// Gives the terminal to another program for a while.
    pub fn suspend<T>(&self, work: impl FnOnce() -> T) -> T {
        leave();
        let result = work();
        _ = enter();
        result
    }

    /// The room that a page has.
    pub fn view(&self) -> View {
        let whole = View::of_terminal();
        let status_rows = pane().status.as_ref().map_or(0, Vec::len);
        View { rows: whole.rows.saturating_sub(status_rows), ..whole }
    }

    /// Starts on a clear screen with the text that `page` lays out for the room that it is given.
    pub fn turn_page(&self, is_final: bool, page: impl FnOnce(View) -> String) {
        let (view, mut pane) = (self.view(), pane());
        let Some(status) = pane.status.clone() else { return };
        if !pane.is_replaceable {
            pane.messages.retain(|(time, _)| time.elapsed() < REPEAT_WINDOW);
        }
        let mut repeated = String::new();
        for (_, text) in pane.messages.iter().rev() {
            if view.height(&repeated) + view.height(text) > view.rows / 3 {
                break;
            }
            repeated = format!("{text}\n{repeated}");
        }
        let page = page(View { rows: view.rows - view.height(&repeated), ..view });
        _ = clear(&status, pane.is_replaceable);
        _ = redraw(&[], &format!("{repeated}{page}\n"), &status);
        pane.is_replaceable = !is_final;
        if is_final {
            pane.messages.clear();
        }
    }

    /// Keeps all that has been said so far from being repeated, as when a key shows that it was seen.
    pub fn forget_messages(&self) {
        pane().messages.clear();
    }

    /// Shows each group of parts in the status line, on as few rows as it fits. They get no more than
    /// a third of the screen.
    pub fn show_status(&self, groups: &[Vec<String>]) {
        let view = View::of_terminal();
        let room = view.columns.saturating_sub(1).max(1);
        let rows = groups.iter().flat_map(|parts| {
            let parts = parts.iter().map(|part| truncate_str(part, room, "…").into_owned());
            parts.coalesce(|row, part| match format!("{row}  {part}") {
                both if measure_text_width(&both) <= room => Ok(both),
                _ => Err((row, part)),
            })
        });
        let rows = rows.take(view.rows.div_ceil(3)).collect_vec();
        if let Some(drawn) = pane().status.as_mut().filter(|drawn| **drawn != rows) {
            _ = redraw(drawn, "", &rows);
            *drawn = rows;
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        leave();
    }
}

fn pane() -> MutexGuard<'static, Pane> {
    PANE.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// Ends the process once its terminal is gone, or it is told to end. That needs a thread of its own,
/// because crossterm never returns from reading a terminal that is gone.
fn spawn_exit_watcher() {
    let got_sigterm = Arc::new(AtomicBool::new(false));
    _ = signal_hook::flag::register(SIGTERM, got_sigterm.clone());
    thread::spawn(move || {
        while !got_sigterm.load(Relaxed) && !is_terminal_gone() {
            thread::sleep(Duration::from_millis(50));
        }
        // The lock keeps any other thread from drawing again.
        let mut pane = pane();
        pane.leave();
        process::exit(Status::Terminated as i32)
    });
}

fn enter() -> io::Result<()> {
    let mut pane = pane();
    terminal::enable_raw_mode()?;
    _ = execute!(io::stdout(), EnableBracketedPaste);
    _ = execute!(io::stdout(), Hide);
    // Another program may have left the cursor within a line, which the status line would erase.
    // A row of spaces reaches the next line only then.
    _ = write!(io::stdout(), "{}\r", " ".repeat(View::of_terminal().columns));
    pane.status = Some(Vec::new());
    Ok(())
}

fn leave() {
    pane().leave();
}

impl Pane {
    fn leave(&mut self) {
        let Some(drawn) = self.status.take() else { return };
        self.is_replaceable = false;
        _ = redraw(&drawn, "", &[]);
        _ = execute!(io::stdout(), Show, DisableBracketedPaste);
        _ = terminal::disable_raw_mode();
    }
}

fn print(stream: Stream, text: &str) {
    let is_redirected = matches!(stream, Stream::Err) && !io::stderr().is_terminal();
    let mut pane = pane();
    match pane.status.clone() {
        Some(rows) if !is_redirected => {
            _ = redraw(&rows, &format!("{text}\n"), &rows);
            pane.messages.push((Instant::now(), text.into()));
            pane.is_replaceable = false;
        }
        _ => output::print_directly(stream, text),
    }
}

/// Empties the screen, and leaves the cursor at its top. What was there scrolls into the terminal's
/// history, unless it `is_replaceable`.
fn clear(status: &[String], is_replaceable: bool) -> io::Result<()> {
    if !is_replaceable {
        redraw(status, &"\n".repeat(View::of_terminal().rows.saturating_sub(1)), &[])?;
    }
    // tmux would keep a copy of a screen that is cleared in one go.
    execute!(
        io::stdout(),
        MoveTo(0, 1),
        Clear(ClearType::FromCursorDown),
        MoveTo(0, 0),
        Clear(ClearType::CurrentLine)
    )
}

/// Erases the `old` status line, at whose end the cursor is. Then prints `lines` and the `new` one.
fn redraw(old: &[String], lines: &str, new: &[String]) -> io::Result<()> {
    // A row takes more than one if the terminal has become narrower since it was drawn.
    let height = View::of_terminal().height(&old.join("\n"));
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    if height > 1 {
        queue!(stdout, MoveUp(height as u16 - 1))?;
    }
    if height > 0 {
        queue!(stdout, MoveToColumn(0), Clear(ClearType::FromCursorDown))?;
    }
    write!(stdout, "{}", format!("{lines}{}", new.join("\n")).replace('\n', "\r\n"))?;
    stdout.flush()
}
