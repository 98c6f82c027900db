//! Type-checks several crates that depend on each other, in parallel, and collects their
//! diagnostics.

use super::{Compilation, Product, Project};
use crate::report::Diagnostic;
use crate::tree::{CrateId, SOLUTION};
use anyhow::Result;
use cargo_metadata::Edition;
use itertools::Itertools;
use std::{collections::BTreeMap, path::PathBuf, sync::OnceLock};

/// A request to type-check one crate.
pub struct CheckRequest {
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
    /// Returns the diagnostics of each crate, in the order of `questions`. Each crate has a thread,
    /// which waits for the crate's dependencies. If a dependency has an error, the crate is skipped
    /// and has no diagnostics.
    pub fn check(&self, questions: &[CheckRequest]) -> Result<Vec<Vec<Diagnostic>>> {
        let index_of = |krate| questions.iter().position(|question| question.krate == krate);
        // Each crate's metadata file, once it has been checked. `None` means that it failed.
        let libraries: Vec<OnceLock<Option<PathBuf>>> =
            questions.iter().map(|_| OnceLock::new()).collect();
        let jobs: Vec<_> =
            questions.iter().map(|question| self.job(question, questions)).try_collect()?;
        // rustc also loads a dependency's own dependencies, so every job gets the search paths of
        // all the jobs.
        let folders = jobs.iter().flat_map(|job| &job.flags).filter(|flag| flag.starts_with("-L"));
        let folders = &folders.unique().cloned().collect_vec();
        let compiler = self.host.compiler();
        let libraries = &libraries;
        let check_one = |(question, mut job): (&CheckRequest, Compilation)| {
            for (name, &krate) in &question.dependencies {
                // A dependency that Cargo has built is in the job's flags already.
                let Some(index) = index_of(krate) else { continue };
                let Some(library) = libraries[index].wait() else {
                    return Ok(Default::default());
                };
                job.flags.push(format!("--extern={name}={}", library.display()));
            }
            job.flags.extend_from_slice(folders);
            compiler.run(&job)
        };
        std::thread::scope(|scope| {
            let threads = questions.iter().zip(jobs).zip(libraries).map(|(job, library)| {
                scope.spawn(move || {
                    let compiled = check_one(job);
                    _ = library.set(compiled.as_ref().ok().and_then(|done| done.output.clone()));
                    Ok(compiled?.diagnostics)
                })
            });
            threads.collect_vec().into_iter().map(|thread| thread.join().unwrap()).collect()
        })
    }

    /// The job for one question. The caller adds the dependencies that are themselves among `all`
    /// the questions, once they have been checked.
    fn job<'q>(
        &'q self,
        question: &'q CheckRequest,
        all: &[CheckRequest],
    ) -> Result<Compilation<'q>> {
        let name = &self.crates[question.krate].name;
        let (kind, crate_name) =
            if question.krate == SOLUTION { ("bin", "bundle") } else { ("lib", &**name) };
        let mut flags = self.flags(question.edition);
        flags.extend([format!("--crate-type={kind}"), format!("--crate-name={crate_name}")]);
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
