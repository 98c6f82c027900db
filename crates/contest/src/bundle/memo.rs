//! Spares the tests from bundling a problem again while nothing that went into it has changed.

use super::{Bundle, Purpose};
use crate::inputs::{self, Digests, Inputs};
use crate::workspace::Problem;
use crate::{cache::Cache, files};
use anyhow::{Result, bail};
use cargo_metadata::Target;
use serde::{Deserialize, Serialize};
use std::{env, fs, path::PathBuf, sync::LazyLock};

/// Another version of the tool may bundle otherwise.
static TOOL: LazyLock<Option<String>> =
    LazyLock::new(|| env::current_exe().ok().map(|tool| inputs::digest(&tool)));

#[derive(Deserialize, Serialize)]
struct Memo {
    inputs: Inputs,
    /// Its name in the cache.
    executable: String,
}

/// The compiled bundle of a problem's solution. One that is too large for the judge is an error.
pub fn remembered_executable(problem: &Problem) -> Result<PathBuf> {
    let cache = Cache::open(&problem.workspace.target)?;
    let name = Cache::key((problem.recipe(problem.site)?, &*TOOL)) + ".memo";
    let recall = || {
        let memo: Memo = serde_json::from_slice(&fs::read(cache.find(&name)?).ok()?).ok()?;
        let holds = memo.inputs.first_changed(&mut Digests::new()).is_none();
        cache.find(&memo.executable).filter(|_| holds)
    };
    if let Some(executable) = recall() {
        return Ok(executable);
    }
    let inputs = Inputs::default();
    let bundle =
        Bundle::quietly(problem, problem.source(), problem.site, Purpose::Running, &inputs)?;
    if let Some(reason) = &bundle.too_large {
        bail!("{reason}");
    }
    if !has_own_build_script(problem)? {
        let executable = bundle.executable.file_name().unwrap_or_default().to_string_lossy().into();
        files::replace(
            &cache.folder().join(name),
            &serde_json::to_vec(&Memo { inputs, executable })?,
        )?;
    }
    Ok(bundle.executable.clone())
}

/// Only Cargo knows what such a script reads.
fn has_own_build_script(problem: &Problem) -> Result<bool> {
    let all = problem.workspace.resolution()?;
    let mut needed = all.needed_by(&problem.package.id).into_iter().flat_map(|id| all.package(id));
    Ok(needed.any(|(it, _)| it.source.is_none() && it.targets.iter().any(Target::is_custom_build)))
}
