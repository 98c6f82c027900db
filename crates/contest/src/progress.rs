//! Shows a spinner or a note when work takes more than a second.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{sync::Mutex, thread, time::Duration};

/// Locked while a spinner is in use, so that nested work does not show a second one.
static SCREEN: Mutex<()> = Mutex::new(());

/// Runs `work`, which advances the bar up to `steps`. After a second, a terminal shows a spinner
/// with the message and the count.
pub fn shown<T>(message: &'static str, steps: usize, work: impl FnOnce(&ProgressBar) -> T) -> T {
    let bar = &ProgressBar::hidden().with_message(message);
    let Ok(_guard) = SCREEN.try_lock() else {
        return work(bar);
    };
    let count = if steps > 1 { format!(" {{pos}}/{steps}") } else { String::new() };
    let style = ProgressStyle::with_template(&format!("{{spinner}} {{msg}}{count}"));
    bar.set_style(style.expect("the template is valid"));
    // Nothing is sent on this channel. Dropping the sender signals that the work has ended.
    let (sender, receiver) = mpsc::channel::<()>();
    let is_busy_after = move |milliseconds| {
        receiver.recv_timeout(Duration::from_millis(milliseconds)) == Err(RecvTimeoutError::Timeout)
    };
    thread::scope(|scope| {
        scope.spawn(move || {
            if is_busy_after(1000) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                while is_busy_after(100) {
                    bar.tick();
                }
                bar.finish_and_clear();
            }
        });
        let _dropped_after_work = sender;
        work(bar)
    })
}

/// A guard to keep while waiting for another process. If it is still alive after a second, a note
/// tells the user what the wait is for.
pub struct Wait(#[expect(dead_code, reason = "dropping it ends the wait")] mpsc::Sender<()>);

impl Wait {
    pub fn begin(note: String) -> Wait {
        let (waiting, end) = mpsc::channel();
        thread::spawn(move || {
            if end.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                // Clear any progress bar from the line.
                let terminal = console::Term::stderr();
                if terminal.is_term() {
                    _ = terminal.clear_line();
                }
                note!("{note}");
            }
        });
        Wait(waiting)
    }
}
