//! What the user must be told of a bundle: why there can be none, or where it may act otherwise
//! than Cargo's build.

mod editions;
mod features;
mod obstacles;
mod portability;

pub use editions::explain_editions;
pub use features::features_on;
pub use obstacles::{Unread, blame_obstacles, refuse_obstacles};
pub use portability::system_cfg;

use super::compiler::Project;
use super::emit::Program;
use super::report::SourceMap;
use super::rewrite::Difference;
use anyhow::Result;
use std::collections::BTreeSet;

pub fn warnings(
    program: &Program,
    bundle: &SourceMap,
    differences: &BTreeSet<Difference>,
    project: &Project,
) -> Result<Vec<String>> {
    let (tree, kept, judge) = (&program.tree, &program.kept, project.target);
    let mut warnings = editions::warnings(program, bundle, differences, project)?;
    for place in features::passed_to_macros(tree, kept).into_iter().map(|at| tree.place(at)) {
        let reason = "a `cfg` that a macro puts together cannot see Cargo's features in a bundle";
        warnings.push(format!("{place}: {reason}, so this may act differently"));
    }
    if let Some(origin) = judge.windows.then(|| portability::unix_only(tree, kept)).flatten() {
        let place = tree.place(origin);
        warnings.push(format!("{place}: this builds only on Unix, and {judge} runs Windows"));
    }
    warnings.extend(features::off_on_the_judge(tree, kept, judge));
    Ok(warnings)
}
