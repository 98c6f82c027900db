//! A bundle with everything that is needed to write it and to submit it, so that neither step has
//! to run Cargo.

use crate::build::{Bundle, Fingerprint};
use crate::workspace::{Problem, address};
use cargo_metadata::Edition;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Submission {
    pub package: String,
    /// The bundle's source code.
    pub text: String,
    pub edition: Edition,
    /// The size in bytes, as the online judge counts them.
    pub size: usize,
    /// A phrase for each feature of the user's own crates that is on.
    pub features: Vec<String>,
    /// The inputs of the bundle's build.
    pub fingerprint: Fingerprint,
    /// The path to write it to, which is usually in `target/submit`.
    pub file: PathBuf,
    pub recipient: Recipient,
}

/// The online judge, and how to submit to it.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Recipient {
    pub name: String,
    /// A warning that this may be the wrong judge for the problem.
    pub doubt: Option<String>,
    pub size_limit: Option<usize>,
    pub rust_version: Option<String>,
    pub newest_edition: Edition,
    /// The problem's URL, which may be empty.
    pub url: String,
    /// The URL of the page to open for submitting.
    pub form: Option<String>,
    /// The workspace's setting `submit`.
    pub command: Option<Vec<String>>,
}

impl Submission {
    pub fn new(problem: &Problem, bundle: &Bundle, fingerprint: Fingerprint) -> Submission {
        let site = &bundle.site;
        let url = problem.settings.url.clone().unwrap_or_default();
        let recipient = Recipient {
            name: site.name.clone(),
            doubt: problem.judge_warning(),
            size_limit: site.source_limit(),
            rust_version: site.rust_version.map(|version| version.to_string()),
            newest_edition: site.edition(),
            form: address::submission_url(
                &url,
                problem.settings.title.as_deref().unwrap_or_default(),
            ),
            url,
            command: problem.workspace.config.submit.clone(),
        };
        Submission {
            package: problem.name().into(),
            text: bundle.source.text().into(),
            edition: bundle.edition,
            size: bundle.source.size(),
            features: bundle.features.clone(),
            fingerprint,
            file: problem.submission_path(),
            recipient,
        }
    }

    /// A warning if the user's command cannot know that this file needs an older edition than the
    /// judge's newest.
    pub fn edition_warning(&self) -> Option<String> {
        let own = self.edition;
        let newest = self.recipient.newest_edition;
        let command = self.recipient.command.as_ref()?;
        if own == newest || command.iter().any(|word| word.contains("{edition}")) {
            return None;
        }
        Some(format!(
            "it was judged as edition {own}, but `submit` has no {{edition}} and may pick {newest}; set `edition = \"{newest}\"` in its manifest"
        ))
    }
}
