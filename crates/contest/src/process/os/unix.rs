//! Starting, stopping and measuring one process on Unix.

use super::{Usage, tree};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Resource, Signal, WaitId, WaitIdOptions};
use rustix::process::{getrlimit, kill_process_group, setrlimit, waitid};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant, SystemTime};
use std::{fs::File, io, mem, path::Path, thread};

/// How often to poll a process, where the system cannot wake us when it exits.
const POLL_INTERVAL: Duration = Duration::from_micros(250);

/// Options that ask whether a child has exited without reaping it, so that no other process can get
/// its id before it is signalled.
pub const PEEK: WaitIdOptions =
    WaitIdOptions::EXITED.union(WaitIdOptions::NOHANG).union(WaitIdOptions::NOWAIT);

/// Gives the program a process group of its own, out of reach of Ctrl-C.
pub fn detach(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

/// Lowers the scheduling priority of this process and of its future children.
pub fn lower_priority() {
    _ = rustix::process::nice(10);
}

/// The command for a program that the user has named.
pub fn user_command(name: &Path) -> Command {
    Command::new(name)
}

/// Lets the stacks of the programs started from now on grow to `bytes`, or as far as allowed. Also
/// turns off their core dumps.
pub fn set_stack_limit(bytes: u64) {
    for (resource, wanted) in [(Resource::Stack, bytes), (Resource::Core, 0)] {
        let mut limit = getrlimit(resource);
        limit.current = Some(wanted.min(limit.maximum.unwrap_or(u64::MAX)));
        _ = setrlimit(resource, limit);
    }
}

/// The linker argument that gives a program a stack of `bytes`, where [`set_stack_limit`] is not
/// enough: macOS grants 64 MiB at most. Its linker wants hexadecimal, and refuses over 512 MiB on
/// Arm.
pub fn stack_argument(bytes: u64, _is_msvc: bool) -> Option<String> {
    cfg!(target_vendor = "apple").then(|| format!("-Wl,-stack_size,{:#x}", bytes.min(512 << 20)))
}

/// Makes the command start by `fork`. The usual `posix_spawn` is faster, but shares this process's
/// memory, so the program's peak would never be reported as less than ours.
pub fn force_fork(command: &mut Command) {
    // SAFETY: the hook does nothing; having one rules out `posix_spawn`.
    unsafe { command.pre_exec(|| Ok(())) };
}

/// Makes this process exit quietly if the reader of its output closes the pipe, as `head` does. By
/// default, Rust would panic.
pub fn end_on_closed_pipe() {
    // SAFETY: this installs no handler; it restores the system's default.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
}

pub fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.mode() & 0o111 != 0)
}

/// Whether the other end of stdin has been closed. Call it only while no input is expected.
pub fn stdin_has_closed() -> bool {
    becomes_readable(io::stdin(), Duration::ZERO)
}

fn becomes_readable(file: impl AsFd, within: Duration) -> bool {
    let mut fds = [PollFd::new(&file, PollFlags::IN)];
    let timeout = Timespec::try_from(within).ok();
    poll(&mut fds, timeout.as_ref()).is_ok_and(|ready| ready > 0)
}

/// Sets a file's modification time. The file is not opened for writing, because that would keep it
/// from being run.
pub fn touch(path: &Path, date: SystemTime) -> io::Result<()> {
    File::open(path)?.set_modified(date)
}

/// A value that tells a file apart from a replacement with the same modification time and size.
pub fn identity(file: &Path) -> Option<(i64, i64)> {
    file.metadata().ok().map(|metadata| (metadata.ctime(), metadata.ctime_nsec()))
}

/// Quotes a file's name as one word of a shell command.
pub fn quoted(name: &str) -> String {
    shlex::try_quote(name).unwrap_or(name.into()).into()
}

/// A child process that can be measured, and killed together with its own children.
pub struct Process {
    pub child: Child,
    /// A descriptor that becomes readable when the child exits, if the system has such a thing.
    exit_fd: Option<OwnedFd>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Process> {
        let child = detach(command).spawn()?;
        let exit_fd = tree::exit_fd(&child);
        Ok(Process { child, exit_fd })
    }

    /// Waits up to `time` for the process to exit, and returns whether it has.
    pub fn exits_within(&mut self, time: Duration) -> bool {
        let start = Instant::now();
        let pid = Pid::from_child(&self.child);
        loop {
            let left = time.saturating_sub(start.elapsed());
            match &self.exit_fd {
                Some(fd) => _ = becomes_readable(fd, left),
                None => thread::sleep(left.min(POLL_INTERVAL)),
            }
            let exited = matches!(waitid(WaitId::Pid(pid), PEEK), Ok(Some(_)));
            if exited || start.elapsed() >= time {
                return exited;
            }
        }
    }

    /// Kills the process and its group, if they still run, and reaps it.
    pub fn finish(mut self) -> io::Result<(ExitStatus, Usage)> {
        let pid = Pid::from_child(&self.child);
        let mut status = 0;
        self.child.kill()?;
        _ = kill_process_group(pid, Signal::KILL);
        // SAFETY: `rusage` is plain data, and the pointers are to live values. rustix has no `wait4`.
        let used = unsafe {
            let mut used: libc::rusage = mem::zeroed();
            if libc::wait4(pid.as_raw_pid(), &mut status, 0, &mut used) < 0 {
                return Err(io::Error::last_os_error());
            }
            used
        };
        let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
        // `ru_maxrss` is in bytes on Apple's systems, and in KiB on the others.
        let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
        let usage = Usage {
            cpu: time(used.ru_utime) + time(used.ru_stime),
            memory: used.ru_maxrss as u64 * unit,
        };
        Ok((ExitStatus::from_raw(status), usage))
    }
}
