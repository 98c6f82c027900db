//! Filters the environment variables of the programs that the tool starts.
//!
//! An online judge has none of the user's variables, so `option_env!` and `env::var` must not find
//! them here either.

use std::{env, ffi::OsString, process::Command};

/// What a program needs in order to start and to find its temporary folder.
const TO_RUN: &str = "PATH TMPDIR TMP TEMP SYSTEMROOT LD_LIBRARY_PATH DYLD_*";
/// What rustc and Cargo need in order to find themselves, the crates, the linker and its libraries.
const TO_BUILD: &str = "HOME USERPROFILE CARGO_HOME CARGO_REGISTR* CARGO_UNSTABLE_* RUSTUP_* \
    CARGO_NET_* CARGO_HTTP_* HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy SSL_CERT_* \
    LIBRARY_PATH SDKROOT DEVELOPER_DIR MACOSX_DEPLOYMENT_TARGET NIX_* CONDA_BUILD_SYSROOT \
    LIB LIBPATH INCLUDE VCINSTALLDIR VCTOOLS* VSINSTALLDIR VSCMD_* VISUALSTUDIOVERSION WINDOWSSDK* \
    UNIVERSALCRTSDKDIR UCRTVERSION PROGRAMFILES* PROGRAMDATA SYSTEMDRIVE COMSPEC PATHEXT";

/// Removes all variables but those that a program needs in order to run.
pub fn clear_to_run(command: &mut Command) {
    command.env_clear().envs(variables_matching(TO_RUN));
}

/// Removes all variables but those that rustc and Cargo need.
pub fn clear_to_build(command: &mut Command) {
    command.env_clear().envs(to_build());
}

/// Asks a program for output without colour codes, whatever the user's variables say.
pub fn without_colour(command: &mut Command) {
    command.envs([("NO_COLOR", "1"), ("PYTHON_COLORS", "0"), ("RUSTUP_TERM_COLOR", "never")]);
    command.env_remove("CLICOLOR_FORCE").env_remove("FORCE_COLOR");
}

/// The variables that rustc and Cargo need, with their current values.
pub fn to_build() -> impl Iterator<Item = (OsString, OsString)> {
    variables_matching(TO_RUN).chain(variables_matching(TO_BUILD))
}

/// This process's variables whose names match one of the space-separated `patterns`. A pattern is a
/// whole name, or a prefix followed by `*`.
fn variables_matching(patterns: &'static str) -> impl Iterator<Item = (OsString, OsString)> {
    env::vars_os().filter(move |(name, _)| {
        let name = name.to_string_lossy();
        let name = if cfg!(windows) { name.to_uppercase().into() } else { name };
        patterns.split(' ').any(|pattern| match pattern.strip_suffix('*') {
            Some(prefix) => name.starts_with(prefix),
            None => name == pattern,
        })
    })
}
