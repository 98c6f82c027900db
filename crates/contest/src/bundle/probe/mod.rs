//! Asks the compiler what each piece of code uses, and where editions would change its meaning.
//!
//! What may be needed of each library is compiled as the crate that it is, so every name means
//! what it does under Cargo. Each item is marked `#[deprecated]`, with its number as the note.
//! The warnings then list every use of every item, methods and uses inside macros included.

mod editions;
mod fixes;
mod idle;
mod rules;

pub use editions::{Migration, Respelling};
pub use rules::drop_unmatched_rules;

use super::prune::{Kept, Piece, Prelude, Uses};
use super::report::{Remark, SourceMap};
use super::syntax::{Leaf, Origin, Printed, Printer, Token, Tokens, made};
use super::tree::{CrateId, Extern, ItemId, Kind, SOLUTION, Standing, Tree};
use super::trim::Generated;
use crate::status::CompileError;
use anyhow::{Result, bail};
use cargo_metadata::Edition;
use fixes::Fixes;
use la_arena::{Idx, RawIdx};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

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

pub trait Compiler {
    /// What it says about each crate. Nothing is said of one whose dependency has an error.
    fn check(&self, questions: &[Question]) -> Result<Vec<Vec<Remark>>>;

    /// The functions that a bundle compiles to, with debug assertions on or off.
    fn generate(&self, bundle: &str, edition: Edition, provided: &[CrateId]) -> Result<Generated>;
}

#[derive(Default)]
pub struct Findings {
    pub uses: Uses,
    pub migration: Migration,
    /// The places inside macros at which the compiler saw a use.
    pub expanded: HashSet<Origin>,
}

/// A crate as it was put to the compiler.
struct Draft {
    krate: CrateId,
    printed: Printed,
    /// The bytes of each item, in order.
    items: Vec<(Range<usize>, ItemId)>,
    /// Where the last token of each starts, which for a function is its body.
    bodies: HashMap<ItemId, usize>,
}

impl Draft {
    fn item_at(&self, byte: usize) -> Option<&(Range<usize>, ItemId)> {
        let at = self.items.partition_point(|(range, _)| range.end <= byte);
        self.items.get(at).filter(|(range, _)| range.start <= byte)
    }
}

/// Also rewrites the items whose meaning `edition` would change, where that can be done.
pub fn probe(
    tree: &mut Tree,
    kept: &Kept,
    edition: Edition,
    compiler: &dyn Compiler,
) -> Result<Findings> {
    let is_macro = |id: ItemId| matches!(tree.items[id].kind, Kind::ProcMacro);
    let (built, drafted): (Vec<CrateId>, Vec<CrateId>) = kept
        .crates(tree)
        .partition(|&krate| kept.code(tree, krate).any(is_macro));
    let is_there = |krate: &CrateId| {
        drafted.contains(krate) || built.contains(krate) || kept.outside.contains(krate)
    };
    let drafts: Vec<_> = drafted
        .iter()
        .map(|&krate| draft(tree, kept, krate, &is_there))
        .collect();
    let question = |draft: &Draft| {
        let details = &tree.crates[draft.krate];
        let mut dependencies = details.dependencies.clone();
        dependencies.retain(|_, krate| is_there(krate));
        let mut lints = vec!["deprecated"];
        lints.extend(editions::lints(details.edition, edition));
        if !idle::obstacles(tree, kept, draft.krate).is_empty() {
            lints.extend(idle::LINTS);
        }
        Question {
            krate: draft.krate,
            text: draft.printed.text.clone(),
            edition: details.edition.min(edition),
            dependencies,
            lints,
        }
    };
    let answers = compiler.check(&drafts.iter().map(question).collect::<Vec<_>>())?;

    let mut findings = Findings {
        migration: Migration::new(tree, kept, edition),
        ..Findings::default()
    };
    for (krate, place) in answers
        .iter()
        .flatten()
        .filter_map(|remark| remark.in_macro)
    {
        let draft = drafts
            .iter()
            .find(|draft| draft.krate.into_raw().into_u32() == krate);
        findings
            .expanded
            .extend(draft.and_then(|draft| draft.printed.origin(place.line, place.column)));
    }
    for (draft, remarks) in drafts.into_iter().zip(answers) {
        if remarks.iter().any(|remark| remark.is_error) {
            let map = SourceMap::new(draft.printed, &tree.files);
            bail!(CompileError(map.errors(&remarks, edition)));
        }
        let imports = if draft.krate == SOLUTION {
            imports(tree)
        } else {
            Vec::new()
        };
        for remark in &remarks {
            let Some((place, used)) = remark.place.zip(marked_item(remark)) else {
                continue;
            };
            let origin = draft.printed.origin(place.line, place.column);
            if let Some(&(_, user)) = draft
                .item_at(place.byte)
                .filter(|_| imports.binary_search(&origin).is_err())
            {
                let uses = findings.uses.entry(user).or_default();
                let in_body = draft
                    .bodies
                    .get(&user)
                    .is_some_and(|&body| body <= place.byte);
                *uses.entry(used).or_insert(true) &= in_body;
            }
        }
        let fixes = idle::fixes(&draft, &remarks, &idle::obstacles(tree, kept, draft.krate));
        findings.migration.apply(tree, &draft, &remarks, fixes);
    }
    Ok(findings)
}

const NOTE: &str = "bundled item ";

fn marked_item(remark: &Remark) -> Option<ItemId> {
    let number = remark
        .message
        .rsplit_once(NOTE)
        .filter(|_| remark.code == "deprecated")?
        .1;
    Some(Idx::from_raw(RawIdx::from_u32(number.parse().ok()?)))
}

/// Where the words of the solution's imports are, sorted. To import an item is not to use it.
fn imports(tree: &Tree) -> Vec<Option<Origin>> {
    fn collect(tokens: &[Token], mut in_use: bool, found: &mut Vec<Option<Origin>>) {
        for (at, token) in tokens.iter().enumerate() {
            in_use = (in_use || &*token.text == "use" && tokens.text(at + 1) != "<")
                && &*token.text != ";";
            found.extend(token.origin.filter(|_| in_use).map(Some));
            let is_macros = tokens.before(at, 1) == "!" || tokens.before(at, 3) == "macro_rules";
            collect(if is_macros { &[] } else { token.inner() }, in_use, found);
        }
    }
    let mut found = Vec::new();
    collect(&tree.items[tree.solution()].tokens, false, &mut found);
    found.sort();
    found
}

fn draft(tree: &Tree, kept: &Kept, krate: CrateId, is_there: &dyn Fn(&CrateId) -> bool) -> Draft {
    let (mut printer, mut items, root) = (Printer::default(), Vec::new(), tree.root(krate));
    for attribute in tree.items[root.item].tokens.chunks(2) {
        printer.item(&made("#!@", &[&attribute[1..]]));
    }
    let mut bodies = HashMap::new();
    for piece in kept.outline(tree, tree.roots[&krate].module) {
        match piece {
            Piece::Open(id) => {
                printer.open();
                for (name, own) in own_macros(tree, kept, id) {
                    let conditions = tree.items[own].header().conditions();
                    printer.item(&made(
                        "@ use crate::@::@;",
                        &[&conditions, &export_module(own), &name],
                    ));
                }
            }
            Piece::Close => printer.close(),
            Piece::Imports(id, leaves) => {
                _ = printer.item(&Leaf::declaration(&tree.items[id].tokens, &leaves))
            }
            Piece::Item(id, tokens) => match &tree.items[id].kind {
                Kind::Solution => items.push((printer.tokens(&tokens), id)),
                Kind::ExternCrate(declaration) => {
                    match tree.declared_crate(krate, &declaration.real) {
                        Some(Extern::Crate(dependency)) if !is_there(&dependency) => {}
                        None => {}
                        _ => _ = printer.item(&tokens),
                    }
                }
                Kind::Macro { exported: true, .. } | Kind::ProcMacro => {
                    // In a module of its own, it is found by its path alone.
                    printer.item(&made("mod @", &[&export_module(id)]));
                    printer.open();
                    printer.item(&made("#[macro_export] @", &[&mark(tree, kept, id)]));
                    items.push((printer.item(&tokens), id));
                    let name = &tokens[tokens.len() - 2..tokens.len() - 1];
                    printer.item(&made(
                        "@ pub(crate) use @;",
                        &[&tree.items[id].header().conditions(), name],
                    ));
                    printer.close();
                }
                _ => {
                    printer.item(&mark(tree, kept, id));
                    items.push((printer.item(&tokens), id));
                    bodies.insert(id, printer.last_start());
                }
            },
        }
    }
    Draft {
        krate,
        printed: printer.finish(),
        items,
        bodies,
    }
}

fn export_module(id: ItemId) -> Vec<Token> {
    made(&format!("__export_{}", id.into_raw().into_u32()), &[])
}

/// The macros that a module, if this item is one, takes from its own crate's exports.
fn own_macros(tree: &Tree, kept: &Kept, id: ItemId) -> Vec<(Vec<Token>, ItemId)> {
    let Kind::Module(module) = tree.items[id].kind else {
        return Vec::new();
    };
    let meanings = kept
        .preludes
        .get(&module)
        .into_iter()
        .flat_map(|names| names.values().flatten());
    let own = meanings.filter_map(|&meaning| match meaning {
        Prelude::Macro(item) if tree.crate_of(item) == tree.crate_of(id) => {
            Some((vec![tree.items[item].header().name()?.clone()], item))
        }
        _ => None,
    });
    own.collect()
}

fn mark(tree: &Tree, kept: &Kept, id: ItemId) -> Vec<Token> {
    // The members of a trait's impl cannot be marked; a use of one is a use of the trait's.
    let implements = |owner: ItemId| {
        let owner = &tree.items[owner];
        matches!(owner.kind, Kind::Impl) && owner.impl_header().of_trait.is_some()
    };
    let is_read = tree.crates[tree.crate_of(id)].standing == Standing::Inlined;
    if tree.items[id].name.is_none()
        || tree.owner(id).is_some_and(implements)
        || kept.is_hollow(id)
        || !is_read
    {
        return Vec::new();
    }
    made(
        &format!("#[deprecated = \"{NOTE}{}\"]", id.into_raw().into_u32()),
        &[],
    )
}
