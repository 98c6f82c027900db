//! The console on Windows. It has no foreground process: every attached process can read it, and
//! gets Ctrl-C.

use std::io;
use std::process::{Child, Command, ExitStatus};
use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::Console::{CTRL_C_EVENT, SetConsoleCtrlHandler};

pub fn is_in_foreground() -> bool {
    true
}

/// Windows ends every process of a console that is closed.
pub fn is_terminal_gone() -> bool {
    false
}

/// crossterm reads whole events from a console, and so never blocks in the middle of one.
pub fn keep_raw_mode() {}

pub fn waits_for_terminal(_child: &Child) -> bool {
    false
}

/// Runs a program, and ignores Ctrl-C in this process until the program ends.
pub fn in_foreground(command: &mut Command) -> io::Result<ExitStatus> {
    extern "system" fn is_handled(event: u32) -> i32 {
        (event == CTRL_C_EVENT).into()
    }
    // SAFETY: the handler lives for ever, and does nothing.
    let set = |is_on: bool| unsafe { SetConsoleCtrlHandler(Some(is_handled), is_on.into()) };
    set(true);
    let status = command.status();
    set(false);
    status
}

/// Whether a program has ended because of Ctrl-C.
pub fn is_interruption(status: ExitStatus) -> bool {
    status.code() == Some(STATUS_CONTROL_C_EXIT)
}
