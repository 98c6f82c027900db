//! The terminal under `watch`: a status line at the bottom, and all other lines above it. Nothing
//! but the status line is ever redrawn, so results scroll into the terminal's history as usual.

use crate::output::{self, Stream};
use crate::process::is_in_foreground;
use console::measure_text_width;
use crossterm::cursor::{Hide, MoveTo, MoveToColumn, MoveUp, Show};
use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{execute, queue};
use itertools::Itertools;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;

/// The rows of the status line as they are drawn. `None` while another program has the terminal.
static STATUS: Mutex<Option<Vec<String>>> = Mutex::new(None);

/// While this lives, the terminal is in raw mode.
pub struct Screen(());

impl Screen {
    /// `None` unless this process has a terminal to itself.
    pub fn take() -> Option<Screen> {
        let is_ours = io::stdin().is_terminal() && io::stdout().is_terminal() && is_in_foreground();
        if !is_ours || std::env::var_os("TERM").is_some_and(|kind| kind == "dumb") {
            return None;
        }
        enter().ok()?;
        output::divert(print);
        Some(Screen(()))
    }

    /// Gives the terminal to another program for a while.
    pub fn lend<T>(&self, work: impl FnOnce() -> T) -> T {
        leave();
        let result = work();
        _ = enter();
        result
    }

    /// Shows these parts in the status line, on as few rows as they fit.
    pub fn show_status(&self, parts: &[String]) {
        let room = columns() - 1;
        let parts = parts.iter().map(|part| console::truncate_str(part, room, "…").into_owned());
        let rows = parts.coalesce(|row, part| match format!("{row}  {part}") {
            both if measure_text_width(&both) <= room => Ok(both),
            _ => Err((row, part)),
        });
        let rows = rows.collect_vec();
        if let Some(drawn) = STATUS.lock().unwrap().as_mut().filter(|drawn| **drawn != rows) {
            _ = redraw(drawn, "", &rows);
            *drawn = rows;
        }
    }

    pub fn status_rows(&self) -> usize {
        STATUS.lock().unwrap().as_ref().map_or(0, Vec::len)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        leave();
    }
}

fn columns() -> usize {
    crate::report::View::of_terminal().columns
}

fn enter() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    _ = execute!(io::stdout(), EnableBracketedPaste);
    _ = execute!(io::stdout(), Hide, MoveTo(0, crate::report::View::of_terminal().rows as u16 - 1));
    *STATUS.lock().unwrap() = Some(Vec::new());
    Ok(())
}

fn leave() {
    let drawn = STATUS.lock().unwrap().take();
    _ = redraw(&drawn.unwrap_or_default(), "", &[]);
    _ = execute!(io::stdout(), Show, DisableBracketedPaste);
    _ = terminal::disable_raw_mode();
}

fn print(stream: Stream, text: &str) {
    let is_redirected = matches!(stream, Stream::Err) && !io::stderr().is_terminal();
    match &*STATUS.lock().unwrap() {
        Some(rows) if !is_redirected => _ = redraw(rows, &format!("{text}\n"), rows),
        _ => output::print_directly(stream, text),
    }
}

/// Erases the `old` status line, at whose end the cursor is. Then prints `lines` and the `new` one.
fn redraw(old: &[String], lines: &str, new: &[String]) -> io::Result<()> {
    // A row takes more than one if the terminal has become narrower since it was drawn.
    let height: usize = old.iter().map(|row| measure_text_width(row).div_ceil(columns())).sum();
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    if height > 1 {
        queue!(stdout, MoveUp(height as u16 - 1))?;
    }
    queue!(stdout, MoveToColumn(0), Clear(ClearType::FromCursorDown))?;
    write!(stdout, "{}", format!("{lines}{}", new.join("\n")).replace('\n', "\r\n"))?;
    stdout.flush()
}
