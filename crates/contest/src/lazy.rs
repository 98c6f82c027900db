//! A lazily computed value whose computation may fail, and which threads can share.

use anyhow::{Result, anyhow};
use contest_bundler::CompileError;
use std::sync::OnceLock;

/// A value that is computed once, on first use. An error is cached too.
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
    if error.is::<CompileError>() {
        anyhow!(CompileError(format!("{error:#}")))
    } else {
        anyhow!("{error:#}")
    }
}
