//! Short digests of values, for cache keys and fingerprints.

use std::hash::{Hash, Hasher};

/// Every digest depends on this, so raising it makes all cached files stale. Do that when their
/// format changes.
const CACHE_FORMAT: u32 = 5;

pub fn digest(value: impl Hash) -> String {
    let mut hasher = contest_text::Digest::default();
    (CACHE_FORMAT, value).hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
