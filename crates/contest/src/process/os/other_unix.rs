//! Stubs for the Unix systems on which a process's descendants cannot be found. `linux.rs`
//! documents what each function is for.

use super::UsageSample;
use std::{os::fd::OwnedFd, process::Child};

pub fn exit_fd(_child: &Child) -> Option<OwnedFd> {
    None
}

pub fn adopt_orphans() {}

pub fn kill_descendants(_except: Option<u32>) {}

pub fn sample_descendants(_except: Option<u32>) -> Option<UsageSample> {
    None
}

pub fn is_waiting_on_pipe(_pid: u32) -> Option<bool> {
    None
}
