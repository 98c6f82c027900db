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

pub struct Concerns {
    /// Where the user's own code is known or likely to change its meaning.
    pub doubts: Vec<String>,
    pub warnings: Vec<String>,
}

pub fn find_concerns(
    program: &Program,
    bundle: &SourceMap,
    differences: &BTreeSet<Difference>,
    project: &Project,
) -> Result<Concerns> {
    let (tree, kept, judge) = (&program.tree, &program.kept, project.target);
    let mut changes = editions::changes(program, bundle, differences, project)?;
    for (item, origin) in features::features_passed_to_macros(tree, kept) {
        let reason = "a `cfg` that a macro puts together cannot see Cargo's features in a bundle";
        let remedy = "write the `cfg` out here, and give the macro its result";
        changes.push((
            item,
            format!("{}: {reason}, so this may act differently", tree.place(origin)),
            remedy.into(),
        ));
    }
    let (mut doubts, mut warnings) = (Vec::new(), Vec::new());
    for (item, change, remedy) in changes {
        match tree.crates[tree.crate_of(item)].is_published {
            true => warnings.push(change),
            false => doubts.push(format!("{change}\n  To fix it, {remedy}.")),
        }
    }
    for (origin, what) in portability::unix_only(tree, kept).into_iter().filter(|_| judge.windows) {
        let place = tree.place(origin);
        warnings.push(format!("{place}: {what} only on Unix, and {judge} runs Windows"));
    }
    warnings.extend(features::off_on_the_judge(tree, kept, judge));
    Ok(Concerns { doubts, warnings })
}
