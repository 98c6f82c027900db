//! The stages in order: from a graph of crates to a bundle that has compiled.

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
    /// It must fit its judge.
    Submitting(Style),
    /// It is compiled even if it is too large.
    Running,
}

/// A file that compiled as its judge would compile it.
pub struct Bundle {
    pub source: SourceMap,
    pub edition: Edition,
    /// What rustc was given, besides the file.
    pub flags: Vec<String>,
    pub executable: PathBuf,
    /// What the compiler says about the author's own file, a line each.
    pub lints: Vec<String>,
    /// Why the judge would refuse it for its size, if it would.
    pub too_large: Option<String>,
    /// Where the user's own code is known or likely to act otherwise than in Cargo's build, each
    /// with the edit that settles it. Such a bundle is not fit to submit.
    pub doubts: Vec<String>,
    /// What else may go wrong on the judge.
    pub warnings: Vec<String>,
    /// Notes that the bundle had to be minified, or had to take another edition than the
    /// solution's.
    pub notes: Vec<String>,
    /// A phrase such as "with the feature `local` of toolbox", for each feature of the user's own
    /// crates that is on.
    pub features: Vec<String>,
}

/// Why a bundle does not fit its judge. Another edition would not change that.
#[derive(Debug)]
pub struct TooLarge(pub String);

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Makes the bundle. If the user's code is at fault, the error is a [`CompileError`], [`TooLarge`]
/// or [`Unread`](diagnose::Unread).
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
    let others = [newest(&|krate| !krate.is_published), Some(own), newest(&|_| true)];
    let mut best = None::<Result<Bundle>>;
    for edition in others.into_iter().flatten().unique() {
        best = match (best, bundle_for_edition(project, &tree, &kept_by_name, edition, purpose)) {
            (Some(Ok(first)), Ok(next)) if !next.doubts.is_empty() => Some(Ok(first)),
            (Some(Ok(first)), Err(_)) => Some(Ok(first)),
            (Some(Err(first)), Err(next)) => {
                Some(Err(CompileError(format!("{first:#}\n\n{next:#}")).into()))
            }
            (_, next) => Some(next),
        };
        match &best {
            Some(Ok(bundle)) if !bundle.doubts.is_empty() => {}
            Some(Err(error)) if error.is::<CompileError>() => {}
            _ => break,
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

fn bundle_for_edition(
    project: &Project,
    tree: &Tree,
    kept_by_name: &Kept,
    edition: Edition,
    purpose: Purpose,
) -> Result<Bundle> {
    let blame = |error| blame_obstacles(error, tree, kept_by_name);
    let findings = probe(tree, kept_by_name, edition, project).map_err(blame)?;

    let (mut policy, mut errors) = (Some(Policy::Certain), String::new());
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

/// Loads the solution, and then each crate that the code kept so far may refer to.
pub fn load_reachable_crates<'a>(
    crates: &'a Graph,
    options: Options,
    sources: &dyn Sources,
) -> Result<(Tree<'a>, Kept)> {
    let (mut tree, mut unread) = (Tree::new(crates, options), vec![SOLUTION]);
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

/// Compiles the bundle as the judge will, and meanwhile looks for anything to warn of.
fn compile(
    fitted: Fitted,
    differences: &BTreeSet<Difference>,
    project: &Project,
) -> Result<Result<Bundle, CompileError>> {
    let Fitted { mut program, mut source, style, too_large, note } = fitted;
    let (compiler, edition) = (project.host.compiler(), program.edition);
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
    let (Source { map, .. }, Compiled { output, diagnostics }) = (source, compiled);
    let Some(executable) = output else {
        let errors = map.errors(&diagnostics, edition) + &explain_editions(&program, differences);
        return Ok(Err(CompileError(errors)));
    };
    let diagnose::Concerns { doubts, warnings } = concerns?;
    Ok(Ok(Bundle {
        doubts,
        warnings,
        notes: note.into_iter().collect(),
        features: diagnose::features_on(&program.tree, &program.kept),
        lints: map.warnings(&diagnostics),
        source: map,
        too_large,
        edition,
        executable,
        flags,
    }))
}

/// Adds an `allow` to every library for each lint among these errors, and says whether there was
/// one. Bare rustc denies some lints that a manifest may allow, and that Cargo always allows in
/// published crates.
fn allow_lints(program: &mut Program, errors: &[Diagnostic]) -> bool {
    let notes = errors.iter().flat_map(|error| &error.notes);
    let lints = notes.filter_map(|note| Some(note.strip_prefix("`#[deny(")?.split_once(')')?.0));
    let libraries = program.kept.crates(&program.tree).skip(1).collect_vec();
    let (before, pairs) = (program.allowed.len(), lints.cartesian_product(libraries));
    program.allowed.extend(pairs.map(|(lint, krate)| (krate, lint.into())));
    program.allowed.len() > before
}
