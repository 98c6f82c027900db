//! What a problem's tests link. It has no dependencies and holds no paths: it calls the `contest`
//! tool, in the workspace that it is run in.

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

/// Runs the workspace's own tool, or else the one that is installed.
#[doc(hidden)]
pub fn launch(arguments: Vec<OsString>) -> ExitCode {
    match Tool::find().as_ref().map(Tool::build).transpose() {
        Ok(tool) => exec_or_wait(Command::new(tool.unwrap_or("contest".into())).args(arguments)),
        Err(error) => fail(error),
    }
}

/// Runs the command in place of this process, or else ends with its exit status.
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

/// On Windows every process of a console gets Ctrl-C, and this one must last as long as its child.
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
