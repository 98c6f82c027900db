//! What `cargo contest` runs. `cargo run` is either silent through a long build or wordy on every
//! run. This has no dependencies, so it builds at once, and it shows the tool's build only if there
//! is one.

use std::io::{self, BufRead, BufReader, IsTerminal};
use std::process::{exit, Command, Stdio};
use std::{env, ffi::OsString, path::Path};

fn main() -> io::Result<()> {
    let mut arguments: Vec<OsString> = env::args_os().skip(1).collect();
    if arguments.first().is_some_and(|flag| flag == "--recipe") {
        arguments = words_of_recipe(&arguments[1..]);
        if !arguments.starts_with(&["cargo".into(), "contest".into()]) {
            return wait_for(Command::new(&arguments[0]).args(&arguments[1..]));
        }
        arguments.drain(..2);
    }
    build()?;
    let name = format!("contest{}", env::consts::EXE_SUFFIX);
    run(&env::current_exe()?.with_file_name(name), &arguments)
}

/// Windows has no `sh`, and `cmd` cannot pass arguments on intact, so `just` calls this program as
/// its shell: with a line, the recipe's name and its arguments. All it knows is words and `"$@"`.
fn words_of_recipe(call: &[OsString]) -> Vec<OsString> {
    let expand = |word| match word {
        "\"$@\"" => call.iter().skip(2).cloned().collect(),
        _ => vec![word.into()],
    };
    let line = call[0].to_string_lossy();
    line.split_whitespace().flat_map(expand).collect()
}

fn build() -> io::Result<()> {
    let colour = if io::stderr().is_terminal() { "always" } else { "never" };
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--package=contest", "--color", colour])
        .stdin(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;
    let lines = BufReader::new(cargo.stderr.take().expect("it is piped")).lines();
    let mut held = String::new();
    for line in lines {
        held += &(line? + "\n");
        if ["Compiling", "Download"].iter().any(|word| held.contains(word)) {
            eprint!("{}", std::mem::take(&mut held));
        }
    }
    if !cargo.wait()?.success() {
        eprint!("{held}");
        exit(2);
    }

    Ok(())
}

#[cfg(unix)]
fn run(tool: &Path, arguments: &[OsString]) -> io::Result<()> {
    use std::os::unix::process::CommandExt;
    Err(Command::new(tool).args(arguments).exec())
}

/// Windows cannot replace a program that is running, as under `watch`, so a copy runs instead.
#[cfg(not(unix))]
fn run(tool: &Path, arguments: &[OsString]) -> io::Result<()> {
    use std::{fs, time::UNIX_EPOCH};
    let built = tool.metadata()?.modified()?.duration_since(UNIX_EPOCH);
    let copies = tool.with_file_name("contest-copies");
    let copy = copies.join(format!("{}/contest.exe", built.unwrap_or_default().as_nanos()));
    if !copy.exists() {
        // An older copy stays if it is still running.
        _ = fs::remove_dir_all(&copies);
        let partial = copy.with_extension(std::process::id().to_string());
        fs::create_dir_all(copy.with_file_name(""))?;
        fs::copy(tool, &partial)?;
        _ = fs::rename(partial, &copy);
    }
    wait_for(Command::new(copy).args(arguments))
}

fn wait_for(command: &mut Command) -> io::Result<()> {
    exit(command.status()?.code().unwrap_or(2))
}
