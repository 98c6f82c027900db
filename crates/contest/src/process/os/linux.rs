//! Finds, measures and kills this process's descendants on Linux, through `/proc`.

use super::{UsageSample, child::PEEK};
use procfs::process::{Process, Task};
use rustix::process::{Pid, PidfdFlags, Signal, WaitId, WaitOptions};
use rustix::process::{getpid, kill_process, pidfd_open, set_child_subreaper, waitid, waitpid};
use std::{os::fd::OwnedFd, process::Child, time::Duration};

/// A pidfd, which becomes readable when the child exits. Linux has had them since 5.3.
pub fn exit_fd(child: &Child) -> Option<OwnedFd> {
    pidfd_open(Pid::from_child(child), PidfdFlags::empty()).ok()
}

/// Makes this process the parent of any descendant that loses its own.
pub fn adopt_orphans() {
    _ = set_child_subreaper(Some(getpid()));
}

fn threads(process: &Process) -> impl Iterator<Item = Task> + use<> {
    process.tasks().into_iter().flatten().flatten()
}

fn children(process: &Process) -> impl Iterator<Item = u32> + use<> {
    threads(process).flat_map(|thread| thread.children()).flatten()
}

fn own_children(except: Option<u32>) -> Vec<u32> {
    let all = Process::myself().into_iter().flat_map(|own| children(&own));
    all.filter(|&child| Some(child) != except).collect()
}

/// The processes with these ids, and all their descendants.
fn with_descendants(mut pids: Vec<u32>) -> Vec<Process> {
    let mut all = Vec::new();
    while let Some(pid) = pids.pop() {
        if let Ok(process) = Process::new(pid as i32) {
            pids.extend(children(&process));
            all.push(process);
        }
    }
    all
}

/// Kills and reaps every descendant, except for one child and its own descendants.
pub fn kill_descendants(except: Option<u32>) {
    // `waitid` fails if there are no children, and is far quicker than listing them. Repeat,
    // because this process adopts the children of each one that it kills.
    while waitid(WaitId::All, PEEK).is_ok()
        && let orphans = own_children(except)
        && !orphans.is_empty()
    {
        for pid in orphans.into_iter().filter_map(|pid| Pid::from_raw(pid as i32)) {
            _ = kill_process(pid, Signal::KILL);
            _ = waitpid(Some(pid), WaitOptions::empty());
        }
    }
}

/// The totals of every descendant, except for one child and its own descendants.
pub fn sample_descendants(except: Option<u32>) -> Option<UsageSample> {
    let processes = with_descendants(own_children(except));
    let mut total: Option<UsageSample> = None;
    for process in &processes {
        let Ok(stat) = process.stat() else { continue };
        let total = total.get_or_insert_default();
        let ticks = stat.utime + stat.stime + (stat.cutime + stat.cstime) as u64;
        total.usage.cpu += Duration::from_secs(ticks) / procfs::ticks_per_second() as u32;
        total.usage.memory += match processes.len() {
            1 => stat.rss * procfs::page_size(),
            _ => proportional_memory(process).unwrap_or(0),
        };
        total.is_working |= is_working(process);
        total.processes += 1;
    }
    total
}

/// Resident bytes, with each shared page divided among those that share it. It is slow to read.
fn proportional_memory(process: &Process) -> Option<u64> {
    let rollup = process.smaps_rollup().ok()?.memory_map_rollup;
    rollup.iter().next()?.extension.map.get("Pss").copied()
}

/// Whether one of the process's threads is runnable (`R`) or is waiting for the disk (`D`).
fn is_working(process: &Process) -> bool {
    threads(process).flat_map(|thread| thread.stat()).any(|stat| matches!(stat.state, 'R' | 'D'))
}

/// Whether a process and its descendants are all idle, with some thread waiting on a pipe. `None`
/// if the kernel does not say.
pub fn is_waiting_on_pipe(pid: u32) -> Option<bool> {
    let processes = with_descendants(vec![pid]);
    // A thread's `wchan` names the kernel function in which it is blocked.
    let read_wchan = |thread: Task| {
        std::fs::read_to_string(format!("/proc/{}/task/{}/wchan", thread.pid, thread.tid))
    };
    let wchans: Vec<_> = processes.iter().flat_map(threads).flat_map(read_wchan).collect();
    if processes.iter().any(is_working) {
        return Some(false);
    }
    // A kernel that hides where threads wait gives 0 for each.
    if wchans.iter().all(|wchan| wchan == "0") {
        return None;
    }
    let is_pipe_wait =
        |wchan: &String| ["pipe", "poll", "select"].iter().any(|name| wchan.contains(name));
    Some(wchans.iter().any(is_pipe_wait))
}
