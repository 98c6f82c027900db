//! Type-checking several crates that depend on each other.

use super::{Compilation, Product, Project};
use crate::report::Diagnostic;
use crate::tree::{CrateId, SOLUTION};
use anyhow::Result;
use cargo_metadata::Edition;
use itertools::Itertools;
use std::{collections::BTreeMap, path::PathBuf, sync::OnceLock};

/// One crate for the compiler to check.
pub struct Question {
    pub krate: CrateId,
    pub text: String,
    pub edition: Edition,
    /// The crates that it depends on, by the names that it uses. Each is another question's crate,
    /// or else one that Cargo has built.
    pub dependencies: BTreeMap<String, CrateId>,
    /// The lints to report, even where the code allows them.
    pub lints: Vec<&'static str>,
}

impl Project<'_> {
    /// What the compiler says of each crate, which is checked as soon as its dependencies have been.
    /// Nothing is said of one whose dependency has an error.
    pub fn check(&self, questions: &[Question]) -> Result<Vec<Vec<Diagnostic>>> {
        let asked = |krate| questions.iter().position(|question| question.krate == krate);
        let libraries: Vec<OnceLock<Option<PathBuf>>> =
            questions.iter().map(|_| OnceLock::new()).collect();
        let jobs: Vec<_> = questions.iter().map(|it| self.job(it, questions)).try_collect()?;
        // rustc also loads a dependency's own dependencies, so every job gets the search paths of
        // all.
        let folders = jobs.iter().flat_map(|job| &job.flags).filter(|flag| flag.starts_with("-L"));
        let folders = &folders.unique().cloned().collect_vec();
        let (compiler, libraries) = (self.host.compiler(), &libraries);
        let ask = |(question, mut job): (&Question, Compilation)| {
            for (name, &krate) in &question.dependencies {
                match asked(krate).map(|at| libraries[at].wait()) {
                    Some(Some(library)) => {
                        job.flags.push(format!("--extern={name}={}", library.display()))
                    }
                    Some(None) => return Ok(Default::default()),
                    None => {}
                }
            }
            job.flags.extend_from_slice(folders);
            compiler.run(&job)
        };
        std::thread::scope(|scope| {
            let threads = questions.iter().zip(jobs).zip(libraries).map(|(job, library)| {
                scope.spawn(move || {
                    let compiled = ask(job);
                    _ = library.set(compiled.as_ref().ok().and_then(|done| done.output.clone()));
                    Ok(compiled?.diagnostics)
                })
            });
            threads.collect_vec().into_iter().map(|thread| thread.join().unwrap()).collect()
        })
    }

    /// The job for one question. The caller adds the dependencies that are themselves among `all`
    /// the questions, once they have been checked.
    fn job<'q>(&'q self, question: &'q Question, all: &[Question]) -> Result<Compilation<'q>> {
        let name = &self.crates[question.krate].name;
        let (kind, as_name) =
            if question.krate == SOLUTION { ("bin", "bundle") } else { ("lib", &**name) };
        let mut flags = self.flags(question.edition);
        flags.extend([format!("--crate-type={kind}"), format!("--crate-name={as_name}")]);
        flags.extend(["--emit=metadata", "--cap-lints=allow"].map(String::from));
        flags.extend(question.lints.iter().map(|lint| format!("--force-warn={lint}")));
        for (name, &krate) in &question.dependencies {
            if all.iter().all(|other| other.krate != krate) {
                flags.extend(self.host.link(name, krate)?);
            }
        }
        let file = format!("{}-{name}.rs", question.krate.into_raw().into_u32());
        Ok(Compilation { text: &question.text, file, flags, product: Product::Metadata(name) })
    }
}
