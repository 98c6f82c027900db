//! Lists the functions and constants in a bundle's LLVM IR. Trimming uses the list to see which
//! functions are generated, and to check that two bundles compile to the same code.

use crate::report::BUNDLE_FILE;
use itertools::Itertools;
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// A name or a digest that identifies a piece of generated code, with its line if it is a function
/// of the bundle.
pub type Instance = (String, Option<u32>);

/// Lists the generated code: each function by its name, and each function's body and each constant
/// by a digest.
pub fn instances(code: &str) -> Vec<Instance> {
    let bodies = code.split("\ndefine ").skip(1);
    let bodies = bodies.filter_map(|rest| Some(rest.split_once("\n}")?.0.split_once('\n')?.1));
    // A constant that holds a pointer may be the location of a panic, whose line number trimming
    // changes. Those are left out.
    let constants = code.lines().filter(|line| line.starts_with('@'));
    let constants = constants.filter(|line| !line.contains("ptr @"));
    // A static is generated even if nothing reads it. Its symbol then appears only once, and it is
    // left out.
    let words = code.split([' ', ',', '(', ')', '\n']);
    let symbols = words.filter(|word| word.starts_with('@'));
    let referenced: HashSet<_> = symbols.duplicates().collect();
    let constants = constants
        .filter(|line| line.split(' ').next().is_some_and(|symbol| referenced.contains(symbol)));
    let digests = bodies.chain(constants).map(|text| (digest(text), None));
    functions(code).into_iter().chain(digests).collect()
}

/// A digest of LLVM's text without comments, symbols and numbered references, all of which change
/// when other code does.
fn digest(text: &str) -> String {
    let lines = text.lines().filter(|line| !line.starts_with(';'));
    let words = lines.flat_map(str::split_ascii_whitespace);
    let words = words.filter(|word| !word.contains(['@', '!', '#'])).collect_vec();
    format!("digest {}", BuildHasherDefault::<DefaultHasher>::default().hash_one(words))
}

/// The functions that LLVM's text describes, as in
/// `!7 = distinct !DISubprogram(name: "main", file: !2, line: 1, …)`.
fn functions(code: &str) -> Vec<Instance> {
    let of_bundle = format!(" = !DIFile(filename: \"{BUNDLE_FILE}\"");
    // The references, such as `!2`, that stand for the bundle's file.
    let bundle_ids: Vec<_> =
        code.lines().filter_map(|line| Some(line.split_once(&of_bundle)?.0)).collect();
    let function = |line: &str| {
        let (name, rest) = line.split_once("!DISubprogram(name: \"")?.1.split_once('"')?;
        let field = |key| rest.split_once(key)?.1.split(',').next();
        let is_in_bundle = field(" file: ").is_some_and(|file| bundle_ids.contains(&file));
        let line_number = if is_in_bundle { field(" line: ") } else { None };
        Some((name.into(), line_number.and_then(|number| number.parse().ok())))
    };
    code.lines().filter(|line| line.starts_with('!')).filter_map(function).collect()
}
