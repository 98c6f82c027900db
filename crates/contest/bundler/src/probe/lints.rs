//! The rustc lints that the probe turns on, to find uses of items and differences between editions.

use cargo_metadata::Edition::{self, E2018, E2021, E2024};

/// The lint that reports uses, since the probe marks each item `#[deprecated]`.
pub const USE: &str = "deprecated";
pub const UNUSED: [&str; 2] = ["unused_imports", "unused_extern_crates"];

/// The fix for this lint is valid in every edition. So libraries always get it, and their bundles
/// also compile as 2024.
pub const PATTERNS: &str = "rust_2024_incompatible_pat";
pub const FRAGMENTS: &str = "edition_2024_expr_fragment_specifier";
pub const IF_LET: &str = "if_let_rescope";
pub const TAIL: &str = "tail_expr_drop_order";
pub const STATIC_MUT: &str = "static_mut_refs";

/// The lints about code that compiles in both editions, but may behave differently in each. What
/// the other lints find is at worst a compile error in the bundle.
pub const BEHAVIOUR_CHANGES: [&str; 12] = [
    "array_into_iter",
    "boxed_slice_into_iter",
    "dependency_on_unit_never_type_fallback",
    "never_type_fallback_flowing_into_unsafe",
    "non_fmt_panics",
    "rust_2021_incompatible_closure_captures",
    "rust_2021_incompatible_or_patterns",
    "rust_2021_prelude_collisions",
    "rust_2024_prelude_collisions",
    FRAGMENTS,
    IF_LET,
    TAIL,
];

/// Whether one of the two editions is older than `step`, and the other is not.
pub fn crosses(written: Edition, target: Edition, step: Edition) -> bool {
    written.min(target) < step && step <= written.max(target)
}

/// The lints to ask for when a crate that was written in one edition goes into a bundle of another.
pub fn between(written: Edition, target: Edition) -> Vec<&'static str> {
    let groups = [
        (E2018, "rust_2018_compatibility"),
        (E2021, "rust_2021_compatibility"),
        (E2024, "rust_2024_compatibility"),
    ];
    let crossed = groups.into_iter().filter(|&(step, _)| crosses(written, target, step));
    let patterns = (written < E2024).then_some(PATTERNS);
    crossed.map(|(_, group)| group).chain(patterns).collect()
}
