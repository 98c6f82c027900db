//! Finds and measures this process's descendants on macOS, through libproc. The functions that do
//! nothing here match those in `linux.rs`, and need features that only Linux has.

use super::UsageSample;
use mach2::mach_time::{mach_absolute_time, mach_timebase_info};
use std::{mem, os::fd::OwnedFd, process::Child, time::Duration};

const MAX_CHILDREN: usize = 256;
/// macOS scans a new program before its first instruction. Until then, the program has fewer
/// resident bytes than this, and its waiting must not count against it.
const MIN_STARTED_MEMORY: u64 = 512 << 10;
/// A program that is older than this is taken to have started, however small it is.
const MAX_SCAN_TIME: Duration = Duration::from_secs(30);

pub fn exit_fd(_child: &Child) -> Option<OwnedFd> {
    None
}

pub fn adopt_orphans() {}

pub fn kill_descendants(_except: Option<u32>) {}

/// The totals of every descendant, except for one child and its own descendants.
pub fn sample_descendants(except: Option<u32>) -> Option<UsageSample> {
    let own = children(std::process::id() as i32);
    sample(own.into_iter().filter(|&pid| Some(pid as u32) != except).collect())
}

/// Whether a process and its descendants are all idle. macOS does not say what a thread waits for,
/// so any wait counts as waiting on a pipe.
pub fn is_waiting_on_pipe(pid: u32) -> Option<bool> {
    sample(vec![pid as i32]).map(|sample| !sample.is_working)
}

/// The totals of these processes and of all their descendants.
fn sample(mut pids: Vec<i32>) -> Option<UsageSample> {
    let mut total = None::<UsageSample>;
    while let Some(pid) = pids.pop() {
        pids.extend(children(pid));
        let Some(used) = usage(pid) else { continue };
        let total = total.get_or_insert_default();
        let of_children = used.ri_child_user_time + used.ri_child_system_time;
        total.usage.cpu += duration(used.ri_user_time + used.ri_system_time + of_children);
        // The footprint also counts pages that have been compressed.
        total.usage.memory += used.ri_resident_size.max(used.ri_phys_footprint);
        // SAFETY: this only reads the clock.
        let age =
            duration(unsafe { mach_absolute_time() }.saturating_sub(used.ri_proc_start_abstime));
        let is_being_scanned = used.ri_resident_size < MIN_STARTED_MEMORY && age < MAX_SCAN_TIME;
        total.is_working |= has_running_thread(pid) || is_being_scanned;
        total.processes += 1;
    }
    total
}

fn children(pid: i32) -> Vec<i32> {
    let mut pids = [0; MAX_CHILDREN];
    // SAFETY: the size is that of the buffer.
    unsafe { libc::proc_listchildpids(pid, pids.as_mut_ptr().cast(), size_of_val(&pids) as i32) };
    pids.into_iter().filter(|&pid| pid > 0).collect()
}

/// What a process has used so far. `None` if it has exited.
fn usage(pid: i32) -> Option<libc::rusage_info_v2> {
    // SAFETY: `rusage_info_v2` is plain data, and is the type that `RUSAGE_INFO_V2` fills in.
    unsafe {
        let mut used: libc::rusage_info_v2 = mem::zeroed();
        let status = libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V2, (&raw mut used).cast());
        (status == 0 && used.ri_proc_exit_abstime == 0).then_some(used)
    }
}

/// Whether one of the process's threads is running, or is waiting for a core.
fn has_running_thread(pid: i32) -> bool {
    // SAFETY: `proc_taskinfo` is plain data, and is the type that `PROC_PIDTASKINFO` fills in.
    unsafe {
        let mut task: libc::proc_taskinfo = mem::zeroed();
        let size = size_of_val(&task) as i32;
        libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size);
        task.pti_numrunning > 0
    }
}

/// Converts the system's ticks, which on Arm are not nanoseconds.
fn duration(ticks: u64) -> Duration {
    let mut tick = mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the pointer is to a live value.
    unsafe { mach_timebase_info(&mut tick) };
    Duration::from_nanos(
        (u128::from(ticks) * u128::from(tick.numer) / u128::from(tick.denom)) as u64,
    )
}
