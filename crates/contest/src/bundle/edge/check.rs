//! Type-checking several crates that depend on each other.

use super::Project;
use crate::bundle::report::Diagnostic;
use crate::bundle::tree::CrateId;
use anyhow::Result;
use cargo_metadata::Edition;
use itertools::Itertools;
use std::{collections::BTreeMap, path::PathBuf, sync::OnceLock};

/// One crate for the compiler to check.
pub struct Question {
    pub krate: CrateId,
    pub text: String,
    pub edition: Edition,
    /// By their names here: other questions' crates, or else crates as Cargo built them.
    pub dependencies: BTreeMap<String, CrateId>,
    /// To be reported whatever the code allows.
    pub lints: Vec<&'static str>,
}

impl Project<'_> {
    /// What the compiler says of each crate, which is checked as soon as its dependencies have been.
    /// Nothing is said of one whose dependency has an error.
    pub fn check(&self, questions: &[Question]) -> Result<Vec<Vec<Diagnostic>>> {
        let asked = |krate| questions.iter().position(|question| question.krate == krate);
        let libraries: Vec<OnceLock<Option<PathBuf>>> =
            questions.iter().map(|_| OnceLock::new()).collect();
        let mut jobs = Vec::new();
        for question in questions {
            let built = question.dependencies.iter().filter(|(_, krate)| asked(**krate).is_none());
            let flags: Vec<_> =
                built.map(|(name, &krate)| self.link(name, krate)).flatten_ok().try_collect()?;
            jobs.push((question, self.crates[question.krate].name.as_str(), flags));
        }
        // A crate's dependents must be able to find what it was linked with.
        let folders = jobs.iter().flat_map(|job| &job.2).filter(|flag| flag.starts_with("-L"));
        let folders = &folders.unique().cloned().collect_vec();
        let (rustc, libraries) = (&self.rustc, &libraries);
        let ask = |(question, name, mut flags): (&Question, &str, Vec<String>)| {
            for (name, &krate) in &question.dependencies {
                match asked(krate).map(|at| libraries[at].wait()) {
                    Some(Some(library)) => {
                        flags.push(format!("--extern={name}={}", library.display()))
                    }
                    Some(None) => return Ok(Default::default()),
                    None => {}
                }
            }
            rustc.check(question, name, [flags, folders.clone()].concat())
        };
        std::thread::scope(|scope| {
            let threads = jobs.into_iter().zip(libraries).map(|(job, library)| {
                scope.spawn(move || {
                    let compiled = ask(job);
                    _ = library.set(compiled.as_ref().ok().and_then(|done| done.output.clone()));
                    Ok(compiled?.diagnostics)
                })
            });
            threads.collect_vec().into_iter().map(|thread| thread.join().unwrap()).collect()
        })
    }
}
