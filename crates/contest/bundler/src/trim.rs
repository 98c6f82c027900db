//! For a bundle that must be smaller: drops the impls that never run.
//!
//! Type checking does not say which impls a program uses, but code generation does. So the bundle
//! is compiled without optimisation, and the functions that come out are listed. An impl with none
//! of them goes, and comes back with `loop {}` for its bodies if a bound still asks for it. The result
//! counts only if it compiles to the very same functions, with the same bodies.

use super::compiler::{self, Instance, Project};
use super::emit::{Program, Source, emit};
use super::prune::{Kept, Trimming, Uses};
use super::report::Diagnostic;
use super::syntax::{ImplHeader, Name, Spacing, Style, Token, Tokens, lex, made};
use super::tree::{ItemId, Kind, Tree};
use anyhow::Result;
use itertools::Itertools;
use std::collections::{BTreeSet, HashSet};
use std::thread;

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
    let generate = |program: &Program, source: &Source| {
        let (text, compiler) = (source.map.text(), project.host.compiler());
        let flags = &project.bundle_flags(program.edition, &program.kept.outside)?;
        let generate = |assertions| compiler::generate(compiler, text, flags, assertions);
        let (with, without) = thread::scope(|scope| {
            let without = needs_both_builds.then(|| scope.spawn(move || generate(false)));
            let with = generate(true);
            (with, without.map(|thread| thread.join().unwrap()))
        });
        let (with, without) = (with?, without.transpose()?.unwrap_or(Ok(Vec::new())));
        anyhow::Ok(with.and_then(|with| Ok(with_items([with, without?].concat(), source))))
    };
    let Ok(original) = generate(whole, &source)? else {
        return Ok(None);
    };
    let live: HashSet<_> = original.iter().filter_map(|instance| instance.1).collect();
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

/// Empties the functions of impls that are not `live`, and drops the impls that have no other.
fn without_dead_code<'a>(whole: &Program<'a>, live: &HashSet<ItemId>) -> (Program<'a>, Trimming) {
    let (tree, kept) = (&whole.tree, &whole.kept);
    let traits = tree.items.values().filter(|item| matches!(item.kind, Kind::Trait));
    let traits = traits.flat_map(|item| &item.name).collect();
    let (mut program, mut trimming) = (whole.clone(), Trimming::default());
    for id in kept.all_code(tree).filter(|&id| can_trim(tree, id, &traits)) {
        let members = tree.items[id].members.iter().filter(|&&it| kept.has(it));
        let (running, dead): (Vec<ItemId>, Vec<_>) = members.partition(|it| live.contains(*it));
        for (member, empty) in
            dead.into_iter().filter_map(|it| Some((it, with_empty_body(tree, it)?)))
        {
            program.tree.items[member].tokens = empty.into();
            trimming.emptied.insert(member);
        }
        trimming.dropped.extend(running.is_empty().then_some(id));
    }
    (program, trimming)
}

fn with_items(instances: Vec<Instance>, source: &Source) -> BTreeSet<(String, Option<ItemId>)> {
    // A closure's name, such as `{impl#3}::{closure#0}`, has the number of its impl, which trimming
    // changes. So the numbers are left out. MSVC writes `impl$3`.
    let plain = |name: String| {
        name.replace("impl$", "{impl#")
            .split("{impl#")
            .map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()))
            .join("")
    };
    let locate = |(name, line): Instance| (plain(name), line.and_then(|line| source.item_at(line)));
    instances.into_iter().map(locate).collect()
}

/// Whether this is a trait's impl that matters only if its code runs or a bound asks for it. An
/// impl of `Drop`, or of a standard marker such as `Copy`, changes a program even if neither is so.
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

/// The function with a body that fits any signature.
fn with_empty_body(tree: &Tree, member: ItemId) -> Option<Vec<Token>> {
    let item = &tree.items[member];
    let (header, (body, signature)) = (item.header(), item.tokens.split_last()?);
    let result = signature.iter().skip_while(|token| &*token.text != "->");
    let hides_its_type = result.cloned().collect_vec().says("impl");
    let empty = made("{ loop {} }", &[]).pop()?.after(body.gap.clone());
    (header.keyword() == "fn" && !hides_its_type).then(|| [signature, &[empty]].concat())
}

/// Restores dropped impls that these errors may be asking for. It tries the impls that an error
/// names exactly, then those of a trait or a type that an error mentions, and last all of them.
fn restore(tree: &Tree, dropped: &mut BTreeSet<ItemId>, errors: &[Diagnostic]) {
    let errors = errors.iter().filter(|diagnostic| diagnostic.is_error);
    let texts = errors.flat_map(|error| error.notes.iter().chain([&error.message])).collect_vec();
    let missing = texts.iter().filter_map(|text| missing_impl(text)).collect_vec();
    let words: HashSet<_> =
        texts.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric())).collect();
    let names = |path: &[Name]| path.iter().any(|name| words.contains(&**name));
    let tests: [&dyn Fn(&ImplHeader) -> bool; 4] = [
        &|header| missing.iter().any(|missing| header.may_be_same_impl(missing)),
        &|header| header.of_trait.iter().any(|path| names(&path[path.len() - 1..])),
        &|header| header.heads.iter().any(|path| names(path)),
        &|_| true,
    ];
    for test in tests {
        let before = dropped.len();
        dropped.retain(|&id| !test(&tree.items[id].impl_header()));
        if dropped.len() < before {
            return;
        }
    }
}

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
