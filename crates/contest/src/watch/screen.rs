//! Draws `watch` on the terminal. From the top, the screen has a *page* (such as the report on one
//! problem), then the messages printed since, and last a status line. A new page scrolls the old
//! content into the terminal's scrollback.

use crate::output::{self, Stream};
use crate::process::{is_in_foreground, is_terminal_gone, keep_raw_mode};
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

/// A message that is this recent is repeated on a new page, since the user has hardly seen it.
const REPEAT_WINDOW: Duration = Duration::from_secs(3);

/// This is global because other threads print too.
static PANE: Mutex<Pane> =
    Mutex::new(Pane { status: None, messages: Vec::new(), is_replaceable: false });

/// What is on the screen.
struct Pane {
    /// The rows of the status line as they are drawn. `None` while another program has the terminal.
    status: Option<Vec<String>>,
    /// The messages that a new page may repeat, each with the time when it was printed.
    messages: Vec<(Instant, String)>,
    /// Whether the screen has only a provisional page, which need not be kept in the scrollback.
    is_replaceable: bool,
}

/// While this lives, the terminal is in raw mode.
pub struct Screen(());

impl Screen {
    /// Takes over the terminal, and routes all of the tool's output through it. Returns `None`
    /// unless this process is in the foreground of a capable terminal.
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

    /// Restores the terminal while `work` runs, so that another program can use it.
    pub fn suspend<T>(&self, work: impl FnOnce() -> T) -> T {
        leave();
        let result = work();
        _ = enter();
        result
    }

    /// Returns to raw mode if another program has left it.
    pub fn keep_raw_mode(&self) {
        // The lock keeps this from undoing a `leave` on another thread.
        let pane = pane();
        if pane.status.is_some() {
            keep_raw_mode();
        }
    }

    /// The room for a page: the terminal's size, less the status line.
    pub fn view(&self) -> View {
        let whole = View::of_terminal();
        let status_rows = pane().status.as_ref().map_or(0, Vec::len);
        View { rows: whole.rows.saturating_sub(status_rows), ..whole }
    }

    /// Clears the screen and draws a new page, below any recent messages. `page` lays out the text
    /// for the room that it is given. A page that is not final is overwritten by the next one,
    /// unless something is printed in between.
    pub fn turn_page(&self, is_final: bool, page: impl FnOnce(View) -> String) {
        let view = self.view();
        let mut pane = pane();
        let Some(status) = pane.status.clone() else { return };
        if !pane.is_replaceable {
            pane.messages.retain(|(time, _)| time.elapsed() < REPEAT_WINDOW);
        }
        // Repeat as many of the latest messages as fit in a third of the room.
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

    /// Stops the messages printed so far from being repeated on the next page, as when a key press
    /// shows that the user has seen them.
    pub fn forget_messages(&self) {
        pane().messages.clear();
    }

    /// Draws the status line. Each group of parts starts a row, and wraps between parts. The status
    /// line is cut off at a third of the screen.
    pub fn show_status(&self, groups: &[Vec<String>]) {
        let view = View::of_terminal();
        let room = view.columns.saturating_sub(1).max(1);
        let rows = groups.iter().flat_map(|parts| {
            let parts = parts.iter().map(|part| truncate_str(part, room, "…").into_owned());
            parts.coalesce(|row, part| {
                let joined = format!("{row}  {part}");
                if measure_text_width(&joined) <= room { Ok(joined) } else { Err((row, part)) }
            })
        });
        let rows = rows.take(view.rows.div_ceil(3)).collect_vec();
        if let Some(drawn) = &mut pane().status
            && *drawn != rows
        {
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

/// Restores the terminal and exits on SIGTERM, or once the terminal is gone. This needs a thread of
/// its own, because crossterm never returns from reading a terminal that is gone.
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

/// Puts the terminal in raw mode, hides the cursor, and has pasted text marked.
fn enter() -> io::Result<()> {
    let mut pane = pane();
    terminal::enable_raw_mode()?;
    keep_raw_mode();
    _ = execute!(io::stdout(), EnableBracketedPaste);
    _ = execute!(io::stdout(), Hide);
    // Another program may have left the cursor in the middle of a line, which the status line would
    // erase. A full row of spaces wraps to the next line in that case only.
    _ = write!(io::stdout(), "{}\r", " ".repeat(View::of_terminal().columns));
    pane.status = Some(Vec::new());
    Ok(())
}

fn leave() {
    pane().leave();
}

impl Pane {
    /// Erases the status line, and undoes [`enter`].
    fn leave(&mut self) {
        let Some(drawn) = self.status.take() else { return };
        self.is_replaceable = false;
        _ = redraw(&drawn, "", &[]);
        _ = execute!(io::stdout(), Show, DisableBracketedPaste);
        _ = terminal::disable_raw_mode();
    }
}

/// Prints a message above the status line. It is printed plainly if another program has the
/// terminal, or if it is for a redirected stderr.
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

/// Clears the screen, and leaves the cursor at the top. The old content scrolls into the
/// scrollback, unless it `is_replaceable`. `status` is the status line as it is drawn.
fn clear(status: &[String], is_replaceable: bool) -> io::Result<()> {
    if !is_replaceable {
        redraw(status, &"\n".repeat(View::of_terminal().rows.saturating_sub(1)), &[])?;
    }
    // Clear in two steps, because tmux copies a screen that is cleared at once to its scrollback.
    execute!(
        io::stdout(),
        MoveTo(0, 1),
        Clear(ClearType::FromCursorDown),
        MoveTo(0, 0),
        Clear(ClearType::CurrentLine)
    )
}

/// Erases the `old` status line, then prints `lines` and the `new` status line. The cursor must be
/// at the end of the old one.
fn redraw(old: &[String], lines: &str, new: &[String]) -> io::Result<()> {
    // A row of the old status line has wrapped if the terminal has become narrower since.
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
