//! Measures and kills this process's descendants on Windows.
//!
//! Each child of ours is put in a *job object*, which its own children join. Closing the job object
//! kills them all, and Windows closes it however this process ends.

use super::{Usage, UsageSample};
use std::collections::BTreeMap;
use std::os::windows::io::{AsHandle, AsRawHandle, HandleOrNull, OwnedHandle};
use std::time::{Duration, Instant};
use std::{io, process::Child, ptr, sync::Mutex};
use windows_sys::Win32::Foundation::{FILETIME, HANDLE, WAIT_OBJECT_0};
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::*;

// Windows has had this undocumented call since Vista. The documented way to find a process's
// threads lists every thread of the system, which is slow.
#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn NtGetNextThread(
        process: HANDLE,
        last: HANDLE,
        rights: u32,
        attributes: u32,
        flags: u32,
        next: *mut HANDLE,
    ) -> i32;
}

/// Windows counts CPU time in steps of 16 ms, so a job counts as working for this long after its
/// CPU time last grew.
const WORKING_WINDOW: Duration = Duration::from_millis(100);
const MAX_PROCESSES: usize = 256;

/// The jobs, each under the id of the child that it started with.
static JOBS: Mutex<BTreeMap<u32, JobObject>> = Mutex::new(BTreeMap::new());

struct JobObject {
    handle: OwnedHandle,
    /// Its processes, by their ids. Windows does not use an id again while a handle to it is open.
    processes: BTreeMap<u32, OwnedHandle>,
    threads: BTreeMap<u32, OwnedHandle>,
    /// The CPU time so far, and the peak memory of the largest process.
    used: Usage,
    last_worked: Instant,
}

/// Puts a suspended child in a new job, and lets it run.
pub fn resume_in_job(child: &Child) -> io::Result<()> {
    // SAFETY: a job needs neither attributes nor a name.
    let handle = owned(unsafe { CreateJobObjectW(ptr::null(), ptr::null()) })?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    // The second flag keeps a crash from opening a window.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    let raw = handle.as_raw_handle();
    let class = JobObjectExtendedLimitInformation;
    let size = size_of_val(&limits) as u32;
    // SAFETY: both handles are open, and `limits` is what this class takes.
    let is_assigned = unsafe {
        SetInformationJobObject(raw, class, (&raw const limits).cast(), size) != 0
            && AssignProcessToJobObject(raw, child.as_raw_handle()) != 0
    };
    if !is_assigned {
        return Err(io::Error::last_os_error());
    }
    let mut job = JobObject {
        handle,
        processes: [(child.id(), child.as_handle().try_clone_to_owned()?)].into(),
        threads: BTreeMap::new(),
        used: Usage::default(),
        last_worked: Instant::now(),
    };
    job.open_threads();
    if job.threads.is_empty() {
        return Err(io::Error::other("its first thread cannot be found"));
    }
    job.sample();
    for thread in job.threads.values() {
        // SAFETY: the handle is open.
        unsafe { ResumeThread(thread.as_raw_handle()) };
    }
    JOBS.lock().unwrap().insert(child.id(), job);
    Ok(())
}

/// Kills what is left of a child's job, and says what the job used.
pub fn end_job(child: &Child) -> Usage {
    let Some(mut job) = JOBS.lock().unwrap().remove(&child.id()) else { return Usage::default() };
    job.sample();
    // Dropping the job kills its processes.
    job.used
}

/// Nothing is needed here, since a job keeps its processes when their parents end.
pub fn adopt_orphans() {}

/// Kills every descendant, except for one child and its own descendants.
pub fn kill_descendants(except: Option<u32>) {
    JOBS.lock().unwrap().retain(|&id, _| Some(id) == except);
}

/// The totals of the child that is not `except`, and of its descendants.
pub fn sample_descendants(except: Option<u32>) -> Option<UsageSample> {
    let mut jobs = JOBS.lock().unwrap();
    let (_, job) = jobs.iter_mut().find(|(id, _)| Some(**id) != except)?;
    Some(job.sample())
}

/// Whether a child and its descendants are all idle. Windows does not say what a thread waits for,
/// so any wait counts as waiting on a pipe.
pub fn is_waiting_on_pipe(pid: u32) -> Option<bool> {
    Some(!JOBS.lock().unwrap().get_mut(&pid)?.sample().is_working)
}

/// Waits up to `time` for a process to exit, and returns whether it has.
pub fn ends_within(process: &impl AsRawHandle, time: Duration) -> bool {
    let milliseconds = time.as_millis() as u32;
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(process.as_raw_handle(), milliseconds) == WAIT_OBJECT_0 }
}

impl JobObject {
    /// Measures the job's processes, and updates `used`.
    fn sample(&mut self) -> UsageSample {
        self.open_processes();
        let cpu = self.cpu();
        if cpu > self.used.cpu {
            self.used.cpu = cpu;
            self.last_worked = Instant::now();
        }
        let mut resident = 0;
        let mut running = 0;
        for process in self.processes.values() {
            let mut memory = PROCESS_MEMORY_COUNTERS::default();
            let size = size_of_val(&memory) as u32;
            // SAFETY: the handle is open, and the size is that of `memory`.
            unsafe { GetProcessMemoryInfo(process.as_raw_handle(), &mut memory, size) };
            self.used.memory = self.used.memory.max(memory.PeakWorkingSetSize as u64);
            if !ends_within(process, Duration::ZERO) {
                resident += memory.WorkingSetSize as u64;
                running += 1;
            }
        }
        let memory = self.used.memory.max(resident);
        UsageSample {
            usage: Usage { cpu, memory },
            is_working: self.last_worked.elapsed() < WORKING_WINDOW,
            processes: running,
        }
    }

    fn cpu(&mut self) -> Duration {
        let mut totals = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: `totals` has the type that this class of information fills in.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut totals) };
        let mut ticks = (totals.TotalUserTime + totals.TotalKernelTime) as u64;
        // Wine keeps no totals for a job, and has only each thread's time.
        if ticks == 0 && totals.TotalPageFaultCount == 0 {
            self.open_threads();
            ticks = self.threads.values().map(thread_ticks).sum();
        }
        Duration::from_nanos(100 * ticks)
    }

    /// Adds a handle to each of the job's current processes to `processes`.
    fn open_processes(&mut self) {
        /// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its list.
        #[repr(C)]
        struct List([u32; 2], [usize; MAX_PROCESSES]);
        let mut list = List([0; 2], [0; MAX_PROCESSES]);
        // SAFETY: `List` has the layout that this class of information fills in.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        let List([_, length], ids) = list;
        let rights = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
        for id in ids.into_iter().take(length as usize).map(|id| id as u32) {
            // SAFETY: any id may be tried.
            if let Ok(process) = owned(unsafe { OpenProcess(rights, 0, id) }) {
                self.processes.insert(id, process);
            }
        }
    }

    /// Adds a handle to each thread of the known processes to `threads`.
    fn open_threads(&mut self) {
        let rights = THREAD_QUERY_INFORMATION | THREAD_SUSPEND_RESUME;
        for process in self.processes.values() {
            let next = |last: Option<&OwnedHandle>| {
                let last = last.map_or(ptr::null_mut(), |thread| thread.as_raw_handle());
                let mut next = ptr::null_mut();
                // SAFETY: the handles are open, and `next` stays null unless there is another thread.
                unsafe { NtGetNextThread(process.as_raw_handle(), last, rights, 0, 0, &mut next) };
                owned(next).ok()
            };
            for thread in std::iter::successors(next(None), |last| next(Some(last))) {
                // SAFETY: the handle is open.
                self.threads.insert(unsafe { GetThreadId(thread.as_raw_handle()) }, thread);
            }
        }
    }

    /// Reads one class of information about the job into `answer`.
    ///
    /// # Safety
    ///
    /// `T` must be the structure that this class of information comes in.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        let job = self.handle.as_raw_handle();
        let size = size_of::<T>() as u32;
        let answer = ptr::from_mut(answer).cast();
        unsafe { QueryInformationJobObject(job, class, answer, size, ptr::null_mut()) };
    }
}

impl Drop for JobObject {
    /// Kills the job's processes and waits for them, since a process holds its files until it is
    /// gone.
    fn drop(&mut self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.handle.as_raw_handle(), 1) };
        for process in self.processes.values() {
            ends_within(process, Duration::from_secs(5));
        }
    }
}

/// A thread's CPU time, in units of 100 ns.
fn thread_ticks(thread: &OwnedHandle) -> u64 {
    let mut times = [FILETIME::default(); 4];
    let [start, end, kernel, user] = &mut times;
    // SAFETY: the handle is open.
    unsafe { GetThreadTimes(thread.as_raw_handle(), start, end, kernel, user) };
    let ticks = |time: &FILETIME| (time.dwHighDateTime as u64) << 32 | time.dwLowDateTime as u64;
    ticks(kernel) + ticks(user)
}

/// Takes over a handle that a call has just opened, or gives that call's error.
fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: the handle is null, or has no other owner.
    let handle = unsafe { HandleOrNull::from_raw_handle(handle) };
    OwnedHandle::try_from(handle).map_err(|_| io::Error::last_os_error())
}
