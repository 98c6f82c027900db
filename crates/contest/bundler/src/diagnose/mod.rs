//! Finds what the user must be told about a bundle: why it cannot be made, or where it may behave
//! differently than Cargo's build.

mod editions;
mod features;
mod obstacles;
mod portability;

pub use editions::explain_editions;
pub use features::features_on;
pub use obstacles::{CannotInline, blame_obstacles, refuse_obstacles};
pub use portability::system_cfg;

use super::compiler::Project;
use super::emit::Program;
use super::report::SourceMap;
use super::rewrite::Difference;
use super::tree::ItemId;
use anyhow::Result;
use std::collections::BTreeSet;

pub struct Concerns {
    /// The places where the user's own code is known or likely to change its meaning, each with a
    /// suggested fix.
    pub doubts: Vec<String>,
    /// Such places in published crates, and whatever else may fail on the judge.
    pub warnings: Vec<String>,
}

/// A place that may behave differently in the bundle than in Cargo's build.
#[derive(Clone, PartialEq, Eq, Hash)]
struct BehaviourChange {
    item: ItemId,
    message: String,
    /// The edit that would remove the difference.
    fix: String,
}

/// Looks for problems that compiling the bundle here would not show. `differences` are the places
/// that `rewrite` could not adapt to the bundle's edition.
pub fn find_concerns(
    program: &Program,
    bundle: &SourceMap,
    differences: &BTreeSet<Difference>,
    project: &Project,
) -> Result<Concerns> {
    let Program { tree, kept, .. } = program;
    let judge = project.target;
    let mut changes = editions::changes(program, bundle, differences, project)?;
    for (item, origin) in features::features_passed_to_macros(tree, kept) {
        let reason = "a `cfg` that a macro puts together cannot see Cargo's features in a bundle";
        changes.push(BehaviourChange {
            item,
            message: format!("{}: {reason}, so this may act differently", tree.place(origin)),
            fix: "write the `cfg` out here, and give the macro its result".into(),
        });
    }
    let mut doubts = Vec::new();
    let mut warnings = Vec::new();
    for BehaviourChange { item, message, fix } in changes {
        if tree.crates[tree.crate_of(item)].is_published {
            warnings.push(message);
        } else {
            doubts.push(format!("{message}\n  To fix it, {fix}."));
        }
    }
    if judge.windows {
        for (origin, what) in portability::unix_only(tree, kept) {
            let place = tree.place(origin);
            warnings.push(format!("{place}: {what} only on Unix, and {judge} runs Windows"));
        }
    }
    warnings.extend(features::off_on_the_judge(tree, kept, judge));
    Ok(Concerns { doubts, warnings })
}
