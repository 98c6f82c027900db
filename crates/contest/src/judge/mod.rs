//! The local judge.

mod command;
mod compare;
mod excerpt;
mod referee;
mod run;
mod verdict;

pub use command::judge;
pub use excerpt::{head, indented};
pub use referee::{Case, Referee, run_helper};
pub use run::run;
pub use verdict::{Outcome, Verdict, mebibytes};

use crate::bundle::{Bundle, Style};
use crate::files::shown;
use crate::process::Program;
use crate::workspace::Problem;
use anyhow::{Result, ensure};
use std::path::{self, Path};

/// What would be submitted, compiled: the problem's bundle, or that of another source file.
/// A path that is not a `.rs` file is taken to be an executable.
pub fn submission(problem: &Problem, instead: Option<&Path>) -> Result<Program> {
    let path = path::absolute(instead.unwrap_or(problem.source()))?;
    ensure!(path.is_file(), "there is no file {}", shown(&path));
    if path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("rs"))
    {
        return Ok(Program::new(
            Bundle::build(problem, &path, problem.site, Style::Readable)?.executable,
        ));
    }
    Ok(Program::new(path))
}
