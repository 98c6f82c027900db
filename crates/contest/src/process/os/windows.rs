//! Starting, stopping and measuring one process on Windows.

use super::{Usage, tree};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{self, Child, Command, ExitStatus};
use std::time::{Duration, SystemTime};
use std::{env, fs::File, io, panic, path::Path, ptr::null_mut};
use windows_sys::Win32::Storage::FileSystem::FILE_WRITE_ATTRIBUTES;
use windows_sys::Win32::System::Pipes::PeekNamedPipe;
use windows_sys::Win32::System::Threading::{
    BELOW_NORMAL_PRIORITY_CLASS, CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetCurrentProcess,
    SetPriorityClass,
};

const EXECUTABLE_EXTENSIONS: [&str; 4] = ["exe", "com", "bat", "cmd"];

/// Gives the program a process group of its own, which ignores Ctrl-C.
pub fn detach(command: &mut Command) -> &mut Command {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP)
}

/// Lowers the scheduling priority of this process and of its future children.
pub fn lower_priority() {
    // SAFETY: the handle of the current process is always valid.
    unsafe { SetPriorityClass(GetCurrentProcess(), BELOW_NORMAL_PRIORITY_CLASS) };
}

/// The command for a program that the user has named. Rust looks only for an `.exe`, but a launcher
/// such as VS Code's is a `.cmd`.
pub fn user_command(name: &Path) -> Command {
    let path = env::var_os("PATH").unwrap_or_default();
    // If `name` is an absolute path, `join` ignores the folder.
    let places = env::split_paths(&path).map(|folder| folder.join(name).display().to_string());
    let mut files =
        places.flat_map(|place| EXECUTABLE_EXTENSIONS.map(|kind| format!("{place}.{kind}")));
    files.find(|file| Path::new(file).is_file()).map_or_else(|| Command::new(name), Command::new)
}

/// Nothing can be done here, since on Windows only the linker sets the stack.
pub fn set_stack_limit(_bytes: u64) {}

/// The linker argument that gives a program a stack of `bytes`, up to 1 GiB: for Microsoft's linker
/// if `is_msvc`, or else for GNU's.
pub fn stack_argument(bytes: u64, is_msvc: bool) -> Option<String> {
    let option = if is_msvc { "/STACK:" } else { "-Wl,--stack," };
    Some(format!("{option}{}", bytes.min(1 << 30)))
}

/// Nothing is needed here, since on Windows a child's memory never includes its parent's.
pub fn force_fork(_command: &mut Command) {}

/// Makes this process exit quietly if the reader of its output closes the pipe, as `more` does. By
/// default, Rust would panic.
pub fn end_on_closed_pipe() {
    let previous_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if panic.to_string().contains("failed printing to stdout") {
            process::exit(2);
        }
        previous_hook(panic)
    }));
}

pub fn is_executable(file: &Path) -> bool {
    let has_extension =
        |kind: &&str| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(kind));
    EXECUTABLE_EXTENSIONS.iter().any(has_extension)
}

/// Whether the other end of stdin has been closed. Call it only while no input is expected.
pub fn stdin_has_closed() -> bool {
    let pipe = io::stdin().as_raw_handle();
    let none = null_mut();
    // SAFETY: every output pointer of this call may be null.
    unsafe { PeekNamedPipe(pipe, null_mut(), 0, none, none, none) == 0 }
}

/// Sets a file's modification time. Windows grants the right to write attributes even while the
/// file is running.
pub fn touch(path: &Path, date: SystemTime) -> io::Result<()> {
    let file = File::options().access_mode(FILE_WRITE_ATTRIBUTES).open(path)?;
    file.set_modified(date)
}

/// A value that tells a file apart from a replacement with the same modification time and size.
pub fn identity(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.created().ok()
}

/// Quotes a file's name as one word of a command, for cmd and for PowerShell.
pub fn quoted(name: &str) -> String {
    format!("\"{name}\"")
}

/// A child process that can be measured, and killed together with its own children.
pub struct Process {
    pub child: Child,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Process> {
        // Start it suspended, so that it cannot start children before it is in its job object.
        let flags = CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED;
        let mut child = command.creation_flags(flags).spawn()?;
        tree::resume_in_job(&child).inspect_err(|_| _ = child.kill())?;
        Ok(Process { child })
    }

    /// Waits up to `time` for the process to exit, and returns whether it has.
    pub fn exits_within(&mut self, time: Duration) -> bool {
        tree::ends_within(&self.child, time)
    }

    /// Kills the process and its descendants, if they still run.
    pub fn finish(mut self) -> io::Result<(ExitStatus, Usage)> {
        let usage = tree::end_job(&self.child);
        Ok((self.child.wait()?, usage))
    }
}
