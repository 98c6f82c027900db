//! Shrinks a bundle by dropping the trait impls that never run.
//!
//! Type checking does not say which impls a program uses, but code generation does. So the bundle
//! is compiled without optimisation, and the generated functions are listed. Those are *live*. An
//! impl with no live function is dropped. If a trait bound still needs the impl, it is restored
//! with `loop {}` for its bodies. The result is accepted only if it compiles to the same functions,
//! with the same bodies.

use super::compiler::{self, Instance, Project};
use super::emit::{Program, Source, emit};
use super::prune::{Kept, Trimming, Uses};
use super::report::Diagnostic;
use super::syntax::{ImplHeader, Name, Spacing, Style, Token, Tokens, lex, quote_tokens};
use super::tree::{ItemId, Kind, Tree};
use anyhow::Result;
use itertools::Itertools;
use std::collections::{BTreeSet, HashSet};
use std::thread;

/// How many trimmed bundles are compiled before giving up. Each failure restores some impls.
const MAX_ROUNDS: usize = 12;

/// The program without the impls that never run, or `None` if they cannot be dropped safely. The
/// search gives up once the bundle plainly cannot come under `limit` bytes.
pub fn trim<'a>(
    whole: &Program<'a>,
    uses: &Uses,
    limit: usize,
    project: &Project,
) -> Result<Option<Program<'a>>> {
    // A build with debug assertions runs all that one without them does, unless the code tests
    // `debug_assertions`. Only then are both builds made.
    let source = emit(whole, Style::Readable);
    let needs_both_builds = source.map.text().contains("debug_assertions");
    // The inner `Err` has the compiler's errors, if the program does not compile.
    let generate = |program: &Program, source: &Source| {
        let text = source.map.text();
        let compiler = project.host.compiler();
        let flags = &project.bundle_flags(program.edition, &program.kept.outside)?;
        let build = |assertions| compiler::generate(compiler, text, flags, assertions);
        let (debug, release) = thread::scope(|scope| {
            let release = needs_both_builds.then(|| scope.spawn(move || build(false)));
            let debug = build(true);
            (debug, release.map(|thread| thread.join().unwrap()))
        });
        let debug = debug?;
        let release = release.transpose()?.unwrap_or(Ok(Vec::new()));
        anyhow::Ok(match (debug, release) {
            (Ok(debug), Ok(release)) => Ok(with_items([debug, release].concat(), source)),
            (Err(errors), _) | (_, Err(errors)) => Err(errors),
        })
    };
    let Ok(original) = generate(whole, &source)? else {
        return Ok(None);
    };
    let live: HashSet<_> = original.iter().filter_map(|(_, item)| *item).collect();
    // `main` always runs. If it is not listed, the debug information cannot be relied on.
    if !live.contains(&whole.tree.solution()) {
        return Ok(None);
    }
    let (mut program, mut trimming) = without_dead_code(whole, &live);
    for _ in 0..MAX_ROUNDS {
        program.kept = Kept::by_use(&program.tree, uses, &trimming);
        let source = emit(&program, Style::Readable);
        match generate(&program, &source)? {
            Ok(instances) => return Ok((instances == original).then_some(program)),
            // Each round only adds code, and minifying about halves it.
            Err(_) if trimming.dropped.is_empty() || source.map.size() / 3 > limit => break,
            Err(errors) => restore(&whole.tree, &mut trimming.dropped, &errors),
        }
    }
    Ok(None)
}

/// Empties each function of a trait impl that is not `live`, and drops the impls with no live
/// member.
fn without_dead_code<'a>(whole: &Program<'a>, live: &HashSet<ItemId>) -> (Program<'a>, Trimming) {
    let Program { tree, kept, .. } = whole;
    let traits = tree.items.values().filter(|item| matches!(item.kind, Kind::Trait));
    let traits = traits.flat_map(|item| &item.name).collect();
    let mut program = whole.clone();
    let mut trimming = Trimming::default();
    for id in kept.all_code(tree).filter(|&id| can_trim(tree, id, &traits)) {
        let mut has_live_member = false;
        for &member in tree.items[id].members.iter().filter(|&&member| kept.has(member)) {
            if live.contains(&member) {
                has_live_member = true;
            } else if let Some(tokens) = with_empty_body(tree, member) {
                program.tree.items[member].tokens = tokens.into();
                trimming.emptied.insert(member);
            }
        }
        if !has_live_member {
            trimming.dropped.insert(id);
        }
    }
    (program, trimming)
}

/// Replaces each instance's line with the item on that line, so that the instances of two different
/// bundles can be compared.
fn with_items(instances: Vec<Instance>, source: &Source) -> BTreeSet<(String, Option<ItemId>)> {
    // A closure's name, such as `{impl#3}::{closure#0}`, has the number of its impl, which trimming
    // changes. So the numbers are left out. MSVC writes `impl$3`.
    let unnumbered = |name: String| {
        name.replace("impl$", "{impl#")
            .split("{impl#")
            .map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()))
            .join("")
    };
    let locate =
        |(name, line): Instance| (unnumbered(name), line.and_then(|line| source.item_at(line)));
    instances.into_iter().map(locate).collect()
}

/// Whether this is a trait impl that matters only if its code runs or a bound needs it. That is not
/// so for `Drop`, or for a standard marker such as `Copy`, which change a program just by existing.
/// An impl under a `cfg` that only the judge can decide is never trimmed.
///
/// `traits` has the names of the traits that the loaded crates define.
fn can_trim(tree: &Tree, id: ItemId, traits: &HashSet<&Name>) -> bool {
    let item = &tree.items[id];
    let has_implicit_effect =
        |name: &Name| &**name == "Drop" || (item.members.is_empty() && !traits.contains(name));
    matches!(item.kind, Kind::Impl)
        && !item.members.iter().chain([&id]).any(|&part| tree.items[part].is_conditional)
        && item
            .impl_header()
            .of_trait
            .is_some_and(|path| !path.last().is_some_and(has_implicit_effect))
}

/// The function with `loop {}` for its body, which fits any signature. Returns `None` if the member
/// is not a function, or if it returns `impl Trait`, whose type is inferred from the body.
fn with_empty_body(tree: &Tree, member: ItemId) -> Option<Vec<Token>> {
    let item = &tree.items[member];
    let header = item.header();
    let (body, signature) = item.tokens.split_last()?;
    let result = signature.iter().skip_while(|token| &*token.text != "->");
    let hides_its_type = result.cloned().collect_vec().contains_text("impl");
    let empty = quote_tokens("{ loop {} }", &[]).pop()?.after(body.gap.clone());
    (header.keyword() == "fn" && !hides_its_type).then(|| [signature, &[empty]].concat())
}

/// Restores dropped impls that these errors may be asking for. It tries the impls that an error
/// names exactly, then those of a trait or a type that an error mentions, and last all of them.
fn restore(tree: &Tree, dropped: &mut BTreeSet<ItemId>, errors: &[Diagnostic]) {
    let errors = errors.iter().filter(|diagnostic| diagnostic.is_error);
    let texts = errors.flat_map(|error| error.notes.iter().chain([&error.message])).collect_vec();
    let missing = texts.iter().filter_map(|text| missing_impl(text)).collect_vec();
    let ends_word = |c: char| !c.is_alphanumeric() && c != '_';
    let words: HashSet<_> = texts.iter().flat_map(|text| text.split(ends_word)).collect();
    let is_mentioned = |path: &[Name]| path.iter().any(|name| words.contains(&**name));
    let criteria: [&dyn Fn(&ImplHeader) -> bool; 4] = [
        &|header| missing.iter().any(|missing| header.may_be_same_impl(missing)),
        &|header| header.of_trait.iter().any(|path| is_mentioned(&path[path.len() - 1..])),
        &|header| header.heads.iter().any(|path| is_mentioned(path)),
        &|_| true,
    ];
    for should_restore in criteria {
        let before = dropped.len();
        dropped.retain(|&id| !should_restore(&tree.items[id].impl_header()));
        if dropped.len() < before {
            return;
        }
    }
}

/// The header of the impl that a compiler message says is missing, if it is such a message.
fn missing_impl(text: &str) -> Option<ImplHeader> {
    let code = match text.split('`').collect_vec()[..] {
        ["the trait ", of_trait, " is not implemented for ", of_type, ..] => {
            format!("{of_trait} for {of_type}")
        }
        ["the trait bound ", bound, ..] => {
            bound.split_once(": ").map(|(of_type, of_trait)| format!("{of_trait} for {of_type}"))?
        }
        _ => return None,
    };
    Some(ImplHeader::of(&lex(&code, Spacing::Tidy, &|_, _| None).ok()?))
}
