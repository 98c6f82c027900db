//! Showing, on a terminal, that long work goes on.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{sync::Mutex, thread, time::Duration};

/// The work whose progress is shown holds this lock, so that work nested in it shows none.
static SCREEN: Mutex<()> = Mutex::new(());

/// Does work of this many steps. Its count is shown once it has taken a second.
pub fn shown<T>(message: &'static str, steps: usize, work: impl FnOnce(&ProgressBar) -> T) -> T {
    let bar = &ProgressBar::hidden().with_message(message);
    let Ok(_alone) = SCREEN.try_lock() else {
        return work(bar);
    };
    let count = if steps > 1 { format!(" {{pos}}/{steps}") } else { String::new() };
    let style = ProgressStyle::with_template(&format!("{{spinner}} {{msg}}{count}"));
    bar.set_style(style.expect("the template is valid"));
    let (done, wait) = mpsc::channel::<()>();
    let is_busy = move |milliseconds| {
        wait.recv_timeout(Duration::from_millis(milliseconds)) == Err(RecvTimeoutError::Timeout)
    };
    thread::scope(|scope| {
        scope.spawn(move || {
            if is_busy(1000) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                while is_busy(100) {
                    bar.tick();
                }
                bar.finish_and_clear();
            }
        });
        let _done = done;
        work(bar)
    })
}

/// A wait for another process. If it has not been dropped after a second, a note says what it is for.
pub struct Wait(#[expect(dead_code, reason = "dropping it ends the wait")] mpsc::Sender<()>);

impl Wait {
    pub fn begin(note: String) -> Wait {
        let (waiting, end) = mpsc::channel();
        thread::spawn(move || {
            if end.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                // This clears a progress bar that stands on the line.
                let terminal = console::Term::stderr();
                _ = terminal.is_term().then(|| terminal.clear_line());
                note!("{note}");
            }
        });
        Wait(waiting)
    }
}
