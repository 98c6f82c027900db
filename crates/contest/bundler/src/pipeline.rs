//! Runs the stages in order, from a graph of crates to a bundle that has compiled.
//!
//! 1. Load the crates into a `Tree`, and mark as `Kept` every item that a name could refer to.
//! 2. `probe` asks the compiler which of those items are used, and what differs between editions.
//! 3. `rewrite` adapts the code to the bundle's edition, and the unused items are dropped.
//! 4. `fit` prints the bundle, and shrinks it if it is over the judge's size limit.
//! 5. The bundle is compiled, and `diagnose` lists where it may differ from Cargo's build.
//!
//! Steps 2 to 5 may be repeated for another edition, and steps 3 to 5 with fewer rewrites.

use super::compiler::{Compilation, Compiled, Host, Product, Project};
use super::diagnose::{self, blame_obstacles, explain_editions, refuse_obstacles};
use super::emit::{Program, Source, emit};
use super::fit::{Fitted, fit};
use super::load::{Sources, load};
use super::probe::probe;
use super::prune::{Kept, Trimming};
use super::report::{CompileError, Diagnostic, SourceMap};
use super::rewrite::{Difference, Policy, rewrite, without_unmatched_rules};
use super::syntax::Style;
use super::target::Target;
use super::tree::{Crate, CrateKind, Graph, Options, SOLUTION, Tree};
use anyhow::{Result, bail};
use cargo_metadata::Edition;
use itertools::Itertools;
use std::{collections::BTreeSet, fmt, path::PathBuf, thread};

/// What a bundle is for.
#[derive(Clone, Copy, Hash)]
pub enum Purpose {
    /// The bundle must be within the judge's size limit.
    Submitting(Style),
    /// The bundle is compiled even if it is too large.
    Running,
}

/// A file that compiled as its judge would compile it.
pub struct Bundle {
    pub source: SourceMap,
    pub edition: Edition,
    /// The arguments that rustc was given, besides the file.
    pub flags: Vec<String>,
    pub executable: PathBuf,
    /// The compiler's warnings about the solution's own file, a line each.
    pub lints: Vec<String>,
    /// The error message, if the bundle is over the judge's size limit.
    pub too_large: Option<String>,
    /// The places where the user's own code may behave differently than in Cargo's build, each with
    /// a suggested fix. A bundle that has any should not be submitted.
    pub doubts: Vec<String>,
    /// What else may go wrong on the judge.
    pub warnings: Vec<String>,
    /// Notes that the bundle had to be trimmed or minified, or had to take another edition than the
    /// solution's.
    pub notes: Vec<String>,
    /// A phrase such as "with the feature `local` of toolbox", for each feature of the user's own
    /// crates that is on.
    pub features: Vec<String>,
}

/// The error for a bundle that is over the judge's size limit. Another edition would not help.
#[derive(Debug)]
pub struct TooLarge(pub String);

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Makes the bundle. If the user's code is at fault, the error is a [`CompileError`], [`TooLarge`]
/// or [`CannotInline`](diagnose::Unread).
pub fn bundle(
    crates: &Graph,
    target: &Target,
    purpose: Purpose,
    host: &dyn Host,
) -> Result<Bundle> {
    let project = &Project { crates, target, host };
    let (tree, kept_by_name) =
        load_reachable_crates(crates, Options::of_judge(target.cfgs()), host)?;
    let newest = |wanted: &dyn Fn(&Crate) -> bool| {
        let used = kept_by_name.crates(&tree).map(|id| &crates[id]).filter(|krate| wanted(krate));
        used.map(|krate| target.edition(krate.edition)).max()
    };
    let own = target.edition(crates[SOLUTION].edition);
    // The newest edition of the user's own crates is tried first. Another is taken only if that one
    // does not compile, or may change what the program does.
    let editions = [newest(&|krate| !krate.is_published), Some(own), newest(&|_| true)];
    let mut best = None::<Result<Bundle>>;
    for edition in editions.into_iter().flatten().unique() {
        let attempt = bundle_for_edition(project, &tree, &kept_by_name, edition, purpose);
        best = match (best, attempt) {
            // An earlier bundle with doubts is replaced only by one that has none.
            (Some(Ok(first)), Ok(next)) if !next.doubts.is_empty() => Some(Ok(first)),
            (Some(Ok(first)), Err(_)) => Some(Ok(first)),
            (Some(Err(first)), Err(next)) => {
                Some(Err(CompileError(format!("{first:#}\n\n{next:#}")).into()))
            }
            (_, next) => Some(next),
        };
        let should_try_next = match &best {
            Some(Ok(bundle)) => !bundle.doubts.is_empty(),
            Some(Err(error)) => error.is::<CompileError>(),
            None => false,
        };
        if !should_try_next {
            break;
        }
    }
    let mut bundle = best.expect("there is an edition")?;
    if bundle.edition > own {
        let edition = bundle.edition;
        bundle.notes.push(format!(
            "a library needs edition {edition}, so submit this as edition {edition}"
        ));
    }
    Ok(bundle)
}

/// Makes the bundle in one edition. If it does not compile, it is made again under the next
/// [`Policy`] that would give different code.
fn bundle_for_edition(
    project: &Project,
    tree: &Tree,
    kept_by_name: &Kept,
    edition: Edition,
    purpose: Purpose,
) -> Result<Bundle> {
    let blame = |error| blame_obstacles(error, tree, kept_by_name);
    let findings = probe(tree, kept_by_name, edition, project).map_err(blame)?;

    let mut policy = Some(Policy::Certain);
    let mut errors = String::new();
    while let Some(current) = policy {
        let rewritten = rewrite(tree, kept_by_name, &findings, edition, current);
        let kept = Kept::by_use(&rewritten.tree, &findings.uses, &Trimming::default());
        refuse_obstacles(&rewritten.tree, &kept)?;
        let tree = without_unmatched_rules(rewritten.tree, &kept, &findings.expanded);
        let allowed = rewritten.allowed;
        let program = Program { tree, kept, edition, allowed };

        let style = match purpose {
            Purpose::Submitting(style) => style,
            Purpose::Running => Style::Readable,
        };
        let fitted = fit(program, &findings.uses, style, project)?;
        if let (Purpose::Submitting(_), Some(reason)) = (purpose, &fitted.too_large) {
            bail!(TooLarge(reason.clone()));
        }
        match compile(fitted, &rewritten.differences, project)? {
            Ok(bundle) => return Ok(bundle),
            // The last attempt applies none of the compiler's fixes, so its errors are the least
            // helpful. The earlier ones are kept.
            Err(_) if current == Policy::NoFixes => {}
            Err(CompileError(text)) => errors = text,
        }
        policy = rewritten.fallbacks.into_iter().find(|&next| next > current);
    }
    Err(blame(CompileError(errors).into()))
}

/// Loads the solution, and then each crate that the code kept so far may refer to, until there are
/// no more. Also returns the items that are reachable by name.
pub fn load_reachable_crates<'a>(
    crates: &'a Graph,
    options: Options,
    sources: &dyn Sources,
) -> Result<(Tree<'a>, Kept)> {
    let mut tree = Tree::new(crates, options);
    let mut unread = vec![SOLUTION];
    loop {
        for krate in unread {
            // Reading one crate may have read another, for its macros.
            if !tree.roots.contains_key(&krate) {
                load(&mut tree, sources, krate)?;
            }
        }
        let kept_by_name = Kept::by_name(&tree);
        unread = kept_by_name.outside.iter().copied().collect();
        unread.retain(|&id| matches!(crates[id].kind, CrateKind::Inlined | CrateKind::ProcMacro));
        if unread.is_empty() {
            return Ok((tree, kept_by_name));
        }
    }
}

/// Compiles the bundle as the judge will, and in parallel looks for anything to warn about. The
/// inner error means that the bundle does not compile. The outer one means that a tool failed.
fn compile(
    fitted: Fitted,
    differences: &BTreeSet<Difference>,
    project: &Project,
) -> Result<Result<Bundle, CompileError>> {
    let Fitted { mut program, mut source, style, too_large, notes } = fitted;
    let compiler = project.host.compiler();
    let edition = program.edition;
    let flags = project.bundle_flags(edition, &program.kept.outside)?;
    let compile = |text: &str| {
        compiler.run(&Compilation::of_bundle(text, flags.clone(), Product::Executable))
    };
    let (compiled, concerns) = thread::scope(|scope| {
        let text = source.map.text();
        let compiling = scope.spawn(move || compile(text));
        let concerns = diagnose::find_concerns(&program, &source.map, differences, project);
        (compiling.join().unwrap(), concerns)
    });
    let mut compiled = compiled?;
    while allow_lints(&mut program, &compiled.diagnostics) {
        source = emit(&program, style);
        compiled = compile(source.map.text())?;
    }
    let Source { map, .. } = source;
    let Compiled { output, diagnostics } = compiled;
    let Some(executable) = output else {
        let errors = map.errors(&diagnostics, edition) + &explain_editions(&program, differences);
        return Ok(Err(CompileError(errors)));
    };
    let diagnose::Concerns { doubts, warnings } = concerns?;
    Ok(Ok(Bundle {
        doubts,
        warnings,
        notes,
        features: diagnose::features_on(&program.tree, &program.kept),
        lints: map.warnings(&diagnostics),
        source: map,
        too_large,
        edition,
        executable,
        flags,
    }))
}

/// Allows, in every library, each lint that caused one of these errors. Returns whether any `allow`
/// is new. Bare rustc denies some lints that a manifest may allow, and that Cargo always allows in
/// published crates.
fn allow_lints(program: &mut Program, errors: &[Diagnostic]) -> bool {
    let notes = errors.iter().flat_map(|error| &error.notes);
    let lints = notes.filter_map(|note| Some(note.strip_prefix("`#[deny(")?.split_once(')')?.0));
    // The first crate is the solution.
    let libraries = program.kept.crates(&program.tree).skip(1).collect_vec();
    let before = program.allowed.len();
    for (lint, krate) in lints.cartesian_product(libraries) {
        program.allowed.insert((krate, lint.into()));
    }
    program.allowed.len() > before
}
