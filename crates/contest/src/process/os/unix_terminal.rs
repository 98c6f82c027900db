//! Job control on Unix. One process group at a time has the terminal, and only that group gets
//! Ctrl-C.

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, getpgrp, kill_process_group, waitid};
use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};

/// Whether this process may read its terminal. One in the background would be stopped.
pub fn is_in_foreground() -> bool {
    // SAFETY: neither call takes a pointer.
    unsafe { libc::tcgetpgrp(libc::STDIN_FILENO) == libc::getpgrp() }
}

/// Whether the terminal that this process had has been closed.
pub fn is_terminal_gone() -> bool {
    // SAFETY: the call takes no pointer.
    unsafe { libc::tcgetpgrp(libc::STDIN_FILENO) < 0 }
}

/// Puts the terminal in a raw mode in which a read never blocks, unless it is in that mode.
///
/// With a blocking read, crossterm waits for the next key after one that it cannot parse. And the mode
/// can be lost at any time, since an editor's launcher may restore the old settings when it exits.
pub fn keep_raw_mode() {
    let Ok(mut settings) = tcgetattr(io::stdin()) else { return };
    let is_raw = !settings.local_modes.intersects(LocalModes::ICANON | LocalModes::ECHO);
    if (is_raw && settings.special_codes[SpecialCodeIndex::VMIN] == 0) || !is_in_foreground() {
        return;
    }
    settings.make_raw();
    settings.special_codes[SpecialCodeIndex::VMIN] = 0;
    settings.special_codes[SpecialCodeIndex::VTIME] = 0;
    _ = tcsetattr(io::stdin(), OptionalActions::Now, &settings);
}

/// Whether a detached child has been stopped, as it is when it tries to use the terminal.
pub fn waits_for_terminal(child: &Child) -> bool {
    let stopped = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG;
    matches!(waitid(WaitId::Pid(Pid::from_child(child)), stopped), Ok(Some(_)))
}

/// Runs a program as a shell would: in a process group of its own, which has the terminal.
pub fn in_foreground(command: &mut Command) -> io::Result<ExitStatus> {
    if !is_in_foreground() {
        return command.status();
    }
    // The child's own stdin may be a file by the time that the hook runs.
    let terminal = io::stdin().as_fd().try_clone_to_owned()?;
    let take_terminal = move || {
        give_terminal(&terminal, getpgrp());
        Ok(())
    };
    // SAFETY: the hook makes only system calls.
    unsafe { command.process_group(0).pre_exec(take_terminal) };
    let status = command.spawn().and_then(wait_through_suspensions);
    give_terminal(io::stdin(), getpgrp());
    status
}

/// Waits for the child to exit. If Ctrl-Z suspends it, we suspend our own group too, so that the
/// user's shell gets the terminal. When we are resumed, we resume the child.
fn wait_through_suspensions(mut child: Child) -> io::Result<ExitStatus> {
    let group = Pid::from_child(&child);
    let exited_or_stopped = WaitIdOptions::EXITED | WaitIdOptions::STOPPED | WaitIdOptions::NOWAIT;
    while waitid(WaitId::Pid(group), exited_or_stopped)?.is_some_and(|status| status.stopped()) {
        give_terminal(io::stdin(), getpgrp());
        kill_process_group(getpgrp(), Signal::TSTP)?;
        give_terminal(io::stdin(), group);
        kill_process_group(group, Signal::CONT)?;
    }
    child.wait()
}

/// Makes `group` the terminal's foreground process group.
fn give_terminal(terminal: impl AsFd, group: Pid) {
    // A process in the background may do this only while it ignores SIGTTOU.
    // SAFETY: no call takes a pointer.
    unsafe {
        let before = libc::signal(libc::SIGTTOU, libc::SIG_IGN);
        libc::tcsetpgrp(terminal.as_fd().as_raw_fd(), group.as_raw_pid());
        libc::signal(libc::SIGTTOU, before);
    }
}

/// Whether a program has ended because of Ctrl-C.
pub fn is_interruption(status: ExitStatus) -> bool {
    status.signal() == Some(libc::SIGINT) || status.code() == Some(128 + libc::SIGINT)
}
