//! What is slow to make, may fail, and is wanted by several threads.

use anyhow::{Result, anyhow};
use contest_bundler::CompileError;
use std::sync::OnceLock;

/// Made once, when it is first needed.
pub struct Lazy<T>(OnceLock<Result<T>>);

impl<T> Default for Lazy<T> {
    fn default() -> Lazy<T> {
        Lazy(OnceLock::new())
    }
}

impl<T> Lazy<T> {
    pub fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        self.0.get_or_init(make).as_ref().map_err(copy)
    }
}

/// A copy of an error's message, which is still a `CompileError` if the original is one.
pub fn copy(error: &anyhow::Error) -> anyhow::Error {
    match error.is::<CompileError>() {
        true => anyhow!(CompileError(format!("{error:#}"))),
        false => anyhow!("{error:#}"),
    }
}
