//! What `cargo contest` runs. `cargo run` is either silent through a long build or wordy on every
//! run. This has no dependencies, so it builds at once, and it shows the tool's build only if there
//! is one.

use std::env;
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::process::{exit, Command, Stdio};

fn main() -> io::Result<()> {
    let colour = if io::stderr().is_terminal() {
        "always"
    } else {
        "never"
    };
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--package=contest", "--color", colour])
        .stdin(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;
    let lines = BufReader::new(cargo.stderr.take().expect("it is piped")).lines();
    let mut held = String::new();
    for line in lines {
        held += &(line? + "\n");
        if ["Compiling", "Download"]
            .iter()
            .any(|word| held.contains(word))
        {
            eprint!("{}", std::mem::take(&mut held));
        }
    }
    if !cargo.wait()?.success() {
        eprint!("{held}");
        exit(2);
    }

    let name = format!("contest{}", env::consts::EXE_SUFFIX);
    let mut tool = Command::new(env::current_exe()?.with_file_name(name));
    tool.args(env::args_os().skip(1));
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut tool));
    #[cfg(not(unix))]
    exit(tool.status()?.code().unwrap_or(2))
}
