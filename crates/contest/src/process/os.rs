//! Everything that depends on the operating system.
//!
//! Linux has it all. Other Unix systems measure a program only once it has ended, and stop its
//! children only if they stay in its process group. Elsewhere there is just the clock.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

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

pub use family::{Process, detach, grant_stack};
pub use tree::{adopt_orphans, kill_descendants, sample_descendants};

#[cfg(unix)]
mod family {
    use super::*;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
    use std::{mem, thread};

    /// Gives the program a process group of its own, out of reach of Ctrl-C.
    pub fn detach(command: &mut Command) -> &mut Command {
        command.process_group(0)
    }

    /// Lets the program's stack grow to `bytes`, or as far as the system allows.
    pub fn grant_stack(command: &mut Command, bytes: u64) -> &mut Command {
        // SAFETY: between fork and exec this makes only system calls, on values that it owns.
        unsafe {
            command.pre_exec(move || {
                for (resource, wanted) in [(libc::RLIMIT_STACK, bytes), (libc::RLIMIT_CORE, 0)] {
                    let mut limit: libc::rlimit = mem::zeroed();
                    if libc::getrlimit(resource, &mut limit) == 0 {
                        limit.rlim_cur = limit.rlim_max.min(wanted as libc::rlim_t);
                        libc::setrlimit(resource, &limit);
                    }
                }
                Ok(())
            })
        }
    }

    pub struct Process {
        pub child: Child,
        /// Hangs up when the child has exited.
        alive: Receiver<()>,
    }

    impl Process {
        pub fn spawn(command: &mut Command) -> io::Result<Process> {
            let child = detach(command).spawn()?;
            let (pid, (sender, alive)) = (child.id(), mpsc::channel());
            thread::spawn(move || {
                // WNOWAIT leaves the child unreaped, so its id stays ours to signal.
                let flags = libc::WEXITED | libc::WNOWAIT;
                // SAFETY: `siginfo_t` is plain data, and the pointer is to a live value.
                unsafe { libc::waitid(libc::P_PID, pid as libc::id_t, &mut mem::zeroed(), flags) };
                drop(sender);
            });
            Ok(Process { child, alive })
        }

        pub fn exits_within(&mut self, time: Duration) -> bool {
            self.alive.recv_timeout(time) != Err(RecvTimeoutError::Timeout)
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
    use std::{thread, time::Instant};

    pub fn detach(command: &mut Command) -> &mut Command {
        command
    }

    pub fn grant_stack(command: &mut Command, _bytes: u64) -> &mut Command {
        command
    }

    pub struct Process {
        pub child: Child,
    }

    impl Process {
        pub fn spawn(command: &mut Command) -> io::Result<Process> {
            command.spawn().map(|child| Process { child })
        }

        pub fn exits_within(&mut self, time: Duration) -> bool {
            let start = Instant::now();
            while let Ok(None) = self.child.try_wait() {
                if start.elapsed() >= time {
                    return false;
                }
                thread::sleep(Duration::from_millis(1));
            }
            true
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
    use std::fs;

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

    /// Kills and reaps every descendant, but for one child and its own.
    pub fn kill_descendants(except: Option<u32>) {
        // Each death hands us that process's children.
        while let orphans = children(std::process::id(), except)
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
    pub fn adopt_orphans() {}

    pub fn kill_descendants(_except: Option<u32>) {}

    pub fn sample_descendants(_except: Option<u32>) -> Option<super::Sample> {
        None
    }
}
