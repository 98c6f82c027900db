//! The small library that a problem's fixture test links. It builds and starts the `contest` tool,
//! which does the work. It has no dependencies, and no paths are compiled into it: it finds the
//! workspace from the current folder.

mod tool;

#[doc(hidden)]
pub use tool::{cargo, Tool};

use std::ffi::OsString;
use std::process::{Command, ExitCode};

/// Runs the calling problem's fixture tests, as the `main` of a test with `harness = false`.
#[macro_export]
macro_rules! test_fixtures {
    () => {{
        let first = ["--fixtures".into(), env!("CARGO_PKG_NAME").into()];
        $crate::launch(first.into_iter().chain(::std::env::args_os().skip(1)).collect())
    }};
}

/// Builds and runs the workspace's own copy of the tool. If there is none, runs `contest` from
/// `PATH`.
#[doc(hidden)]
pub fn launch(arguments: Vec<OsString>) -> ExitCode {
    let executable = match Tool::find().map(|tool| tool.build()) {
        Some(Ok(built)) => built,
        Some(Err(error)) => return fail(error),
        None => "contest".into(),
    };
    exec_or_wait(Command::new(executable).args(arguments))
}

/// On Unix, replaces this process with the command. Elsewhere, waits for the command and exits with
/// its status. Returns only if the command cannot be started.
#[doc(hidden)]
pub fn exec_or_wait(command: &mut Command) -> ExitCode {
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(command);
    #[cfg(windows)]
    leave_ctrl_c_to_the_child();
    #[cfg(not(unix))]
    let error = match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(2)),
        Err(error) => error,
    };
    fail(format!("error: cannot run {:?}: {error}", command.get_program()))
}

/// Makes this process ignore Ctrl-C. Windows sends it to every process of a console, and this
/// process must last as long as its child.
#[cfg(windows)]
fn leave_ctrl_c_to_the_child() {
    extern "system" {
        fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, add: i32) -> i32;
    }
    extern "system" fn is_ctrl_c(event: u32) -> i32 {
        (event == 0).into()
    }
    // SAFETY: the handler lives for ever, and does nothing.
    unsafe { SetConsoleCtrlHandler(is_ctrl_c, 1) };
}

fn fail(message: impl std::fmt::Display) -> ExitCode {
    eprintln!("{message}");
    ExitCode::from(2)
}
