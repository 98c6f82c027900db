//! Everything that depends on the operating system.
//!
//! Linux has it all. Other Unix systems measure a program only once it has ended, and stop its
//! children only if they stay in its process group. Elsewhere there is just the clock.

use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{env, io, thread};

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// Resident bytes.
    pub memory: u64,
}

/// A reading of the processes that are running now.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub usage: Usage,
    /// Time on a core, more finely measured than `usage.cpu`.
    pub running: Duration,
    /// Time spent ready to run while every core was busy.
    pub queued: Duration,
}

/// Takes back the folders that `cargo run` and rustup add to the search for shared libraries. No
/// judge has them, and looking through them slows the start of every program.
///
/// # Safety
///
/// No other thread may be running.
pub unsafe fn restore_library_path() {
    const NAME: &str = "LD_LIBRARY_PATH";
    let (Some(path), Ok(tool)) = (env::var_os(NAME), env::current_exe()) else {
        return;
    };
    let is_the_users = |folder: &PathBuf| {
        let is_target = folder.ends_with("deps") || tool.parent() == Some(folder);
        let is_toolchain = folder.join("rustlib").is_dir() || folder.iter().any(|f| f == "rustlib");
        !is_target && !is_toolchain
    };
    if env::var_os("CARGO").is_some()
        && let Ok(rest) = env::join_paths(env::split_paths(&path).filter(is_the_users))
    {
        // SAFETY: the caller's promise.
        unsafe { env::set_var(NAME, rest) };
    }
}

impl Process {
    pub fn exits_within(&mut self, time: Duration) -> bool {
        let start = Instant::now();
        loop {
            self.doze(time.saturating_sub(start.elapsed()));
            let exited = self.has_exited();
            if exited || start.elapsed() >= time {
                return exited;
            }
        }
    }
}

/// How often to look at a process, where the system cannot wake us when it exits.
const GLANCE: Duration = Duration::from_micros(250);

pub use family::{Process, detach, end_on_closed_pipe, grant_stack, start_small, stdin_has_closed};
pub use tree::{adopt_orphans, kill_descendants, sample_descendants};

#[cfg(unix)]
mod family {
    use super::*;
    use std::mem;
    use std::os::fd::{AsFd, AsRawFd, OwnedFd};
    use std::os::unix::process::{CommandExt, ExitStatusExt};

    /// Gives the program a process group of its own, out of reach of Ctrl-C.
    pub fn detach(command: &mut Command) -> &mut Command {
        command.process_group(0)
    }

    /// Lets the stacks of the programs started from now on grow to `bytes`, or as far as allowed.
    pub fn grant_stack(bytes: u64) {
        for (resource, wanted) in [(libc::RLIMIT_STACK, bytes), (libc::RLIMIT_CORE, 0)] {
            // SAFETY: `rlimit` is plain data, and the pointers are to a live value.
            unsafe {
                let mut limit: libc::rlimit = mem::zeroed();
                if libc::getrlimit(resource, &mut limit) == 0 {
                    limit.rlim_cur = limit.rlim_max.min(wanted as libc::rlim_t);
                    libc::setrlimit(resource, &limit);
                }
            }
        }
    }

    /// Starts the program by `fork`. The usual way is faster, but borrows this process's memory,
    /// so the program's peak is never reported as less than ours.
    pub fn start_small(command: &mut Command) {
        // SAFETY: the hook does nothing; having one rules out `posix_spawn`.
        unsafe { command.pre_exec(|| Ok(())) };
    }

    /// Ends this process quietly if its reader leaves, as `head` does. Rust would panic.
    pub fn end_on_closed_pipe() {
        // SAFETY: this installs no handler; it restores the system's default.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
    }

    /// To be asked only while no input is due.
    pub fn stdin_has_closed() -> bool {
        becomes_readable(io::stdin(), Duration::ZERO)
    }

    fn becomes_readable(file: impl AsFd, within: Duration) -> bool {
        let mut wanted = libc::pollfd {
            fd: file.as_fd().as_raw_fd(),
            events: libc::POLLIN,
            revents: 0,
        };
        let milliseconds = within.as_micros().div_ceil(1000) as libc::c_int;
        // SAFETY: the pointer is to one live value.
        unsafe { libc::poll(&mut wanted, 1, milliseconds) > 0 }
    }

    pub struct Process {
        pub child: Child,
        exit_signal: Option<OwnedFd>,
    }

    impl Process {
        pub fn spawn(command: &mut Command) -> io::Result<Process> {
            let child = detach(command).spawn()?;
            let exit_signal = tree::exit_signal(&child);
            Ok(Process { child, exit_signal })
        }

        pub(super) fn doze(&self, at_most: Duration) {
            match &self.exit_signal {
                Some(signal) => _ = becomes_readable(signal, at_most),
                None => thread::sleep(at_most.min(GLANCE)),
            }
        }

        pub(super) fn has_exited(&mut self) -> bool {
            // WNOWAIT leaves the child unreaped, so its id stays ours to signal.
            let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
            // SAFETY: `siginfo_t` is plain data, and the pointer is to a live value.
            unsafe {
                let mut news: libc::siginfo_t = mem::zeroed();
                libc::waitid(libc::P_PID, self.child.id() as libc::id_t, &mut news, flags);
                news.si_signo != 0
            }
        }

        /// Kills the process and its group, if they still run, and reaps it.
        pub fn finish(mut self) -> io::Result<(ExitStatus, Option<Usage>)> {
            let (pid, mut status) = (self.child.id() as libc::pid_t, 0);
            self.child.kill()?;
            // SAFETY: `rusage` is plain data, and the pointers are to live values.
            let used = unsafe {
                let mut used: libc::rusage = mem::zeroed();
                libc::killpg(pid, libc::SIGKILL);
                if libc::wait4(pid, &mut status, 0, &mut used) < 0 {
                    return Err(io::Error::last_os_error());
                }
                used
            };
            let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
            let unit = if cfg!(target_vendor = "apple") {
                1
            } else {
                1024
            };
            let usage = Usage {
                cpu: time(used.ru_utime) + time(used.ru_stime),
                memory: used.ru_maxrss as u64 * unit,
            };
            Ok((ExitStatus::from_raw(status), Some(usage)))
        }
    }
}

#[cfg(not(unix))]
mod family {
    use super::*;

    pub fn detach(command: &mut Command) -> &mut Command {
        command
    }

    pub fn grant_stack(_bytes: u64) {}

    pub fn start_small(_command: &mut Command) {}

    pub fn end_on_closed_pipe() {}

    /// Nothing is detached, so Ctrl-C reaches every process by itself.
    pub fn stdin_has_closed() -> bool {
        false
    }

    pub struct Process {
        pub child: Child,
    }

    impl Process {
        pub fn spawn(command: &mut Command) -> io::Result<Process> {
            command.spawn().map(|child| Process { child })
        }

        pub(super) fn doze(&self, at_most: Duration) {
            thread::sleep(at_most.min(GLANCE));
        }

        pub(super) fn has_exited(&mut self) -> bool {
            !matches!(self.child.try_wait(), Ok(None))
        }

        pub fn finish(mut self) -> io::Result<(ExitStatus, Option<Usage>)> {
            self.child.kill()?;
            Ok((self.child.wait()?, None))
        }
    }
}

#[cfg(target_os = "linux")]
mod tree {
    use super::*;
    use std::os::fd::{FromRawFd, OwnedFd};
    use std::{fs, mem};

    /// A file that becomes readable when the child exits. Linux has had them since 5.3.
    pub fn exit_signal(child: &Child) -> Option<OwnedFd> {
        // SAFETY: the call takes no pointers, and gives a new descriptor or -1.
        unsafe {
            let file = libc::syscall(libc::SYS_pidfd_open, child.id(), 0);
            (file >= 0).then(|| OwnedFd::from_raw_fd(file as libc::c_int))
        }
    }

    /// Makes this process the parent of any descendant that loses its own.
    pub fn adopt_orphans() {
        // SAFETY: a system call with no pointers.
        unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) };
    }

    fn children(pid: u32, except: Option<u32>) -> Vec<u32> {
        let threads = fs::read_dir(format!("/proc/{pid}/task"))
            .into_iter()
            .flatten()
            .flatten();
        let lists = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children")));
        let list: String = lists.collect();
        let pids = list.split_whitespace().flat_map(str::parse);
        pids.filter(|&child| Some(child) != except).collect()
    }

    /// Far quicker than listing them.
    fn has_children() -> bool {
        let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        // SAFETY: `siginfo_t` is plain data, and the pointer is to a live value.
        unsafe { libc::waitid(libc::P_ALL, 0, &mut mem::zeroed(), flags) == 0 }
    }

    /// Kills and reaps every descendant, but for one child and its own.
    pub fn kill_descendants(except: Option<u32>) {
        // Each death hands us that process's children.
        while has_children()
            && let orphans = children(std::process::id(), except)
            && !orphans.is_empty()
        {
            for pid in orphans {
                // SAFETY: `waitpid` accepts a null status.
                unsafe {
                    libc::kill(pid as libc::pid_t, libc::SIGKILL);
                    libc::waitpid(pid as libc::pid_t, std::ptr::null_mut(), 0);
                }
            }
        }
    }

    /// The totals of every descendant, but for one child and its own.
    pub fn sample_descendants(except: Option<u32>) -> Option<Sample> {
        // SAFETY: `sysconf` takes no pointers.
        let [hertz, page] =
            [libc::_SC_CLK_TCK, libc::_SC_PAGESIZE].map(|c| unsafe { libc::sysconf(c) });
        let mut pids = children(std::process::id(), except);
        let mut total = None::<Sample>;
        while let Some(pid) = pids.pop() {
            pids.extend(children(pid, None));
            // The fields are numbered in proc_pid_stat(5); the second is a name in brackets.
            let stat = numbers(pid, "stat");
            let (Some(ticks), Some(pages)) = (stat.get(14 - 3..=17 - 3), stat.get(24 - 3)) else {
                continue;
            };
            let total = total.get_or_insert_default();
            total.usage.cpu += Duration::from_secs(ticks.iter().sum()) / hertz as u32;
            total.usage.memory += pages * page as u64;
            if let [running, queued, ..] = numbers(pid, "schedstat")[..] {
                total.running += Duration::from_nanos(running);
                total.queued += Duration::from_nanos(queued);
            }
        }
        total
    }

    fn numbers(pid: u32, file: &str) -> Vec<u64> {
        let bytes = fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let fields = text
            .rsplit(')')
            .next()
            .unwrap_or_default()
            .split_whitespace();
        fields.map(|field| field.parse().unwrap_or(0)).collect()
    }
}

#[cfg(not(target_os = "linux"))]
mod tree {
    #[cfg(unix)]
    pub fn exit_signal(_child: &super::Child) -> Option<std::os::fd::OwnedFd> {
        None
    }

    pub fn adopt_orphans() {}

    pub fn kill_descendants(_except: Option<u32>) {}

    pub fn sample_descendants(_except: Option<u32>) -> Option<super::Sample> {
        None
    }
}
