//! The history of each version of a solution that has been copied or submitted.
//!
//! A version has the folder `target/contest/submitted/PROBLEM/DIGEST`, with a copy of its bundle
//! and a file that says how it was delivered.

use crate::digest::digest;
use crate::examine::Submission;
use crate::files;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

const DELIVERY_FILE: &str = "delivery.json";

/// How a bundle was delivered. The variants are ordered from the least certain to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub enum Delivery {
    /// The terminal was asked to copy it, or the user's command was stopped with Ctrl-C.
    NotConfirmed,
    /// It was read back from the clipboard.
    Copied,
    /// The user's `submit` command succeeded.
    Sent,
}

impl fmt::Display for Delivery {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Delivery::NotConfirmed => "unconfirmed",
            Delivery::Copied => "copied",
            Delivery::Sent => "sent",
        })
    }
}

/// How each version of one problem's bundle was delivered, by the digest of its text.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct History(BTreeMap<String, Delivery>);

impl History {
    /// Reads a problem's history. `target` is the workspace's `target` folder.
    pub fn of(target: &Path, problem: &str) -> History {
        let delivery = |entry: fs::DirEntry| {
            let json = fs::read(entry.path().join(DELIVERY_FILE)).ok()?;
            Some((entry.file_name().into_string().ok()?, serde_json::from_slice(&json).ok()?))
        };
        History(files::entries(&folder(target, problem)).filter_map(delivery).collect())
    }

    /// How this exact version was delivered, if it was.
    pub fn of_text(&self, submission: &Submission) -> Option<Delivery> {
        self.0.get(&digest(&submission.text)).copied()
    }

    /// Whether no version of the solution has been copied or sent.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn folder(target: &Path, problem: &str) -> PathBuf {
    target.join("contest/submitted").join(problem)
}

/// Saves a copy of the bundle, calls `deliver` with the copy's path, and only then stores the
/// outcome. `deliver` returns `None` if nothing was delivered.
///
/// A version keeps the most certain outcome that it has ever had. If it has never been delivered,
/// its copy is deleted again.
pub fn track_delivery(
    target: &Path,
    submission: &Submission,
    deliver: impl FnOnce(&Path) -> Result<Option<Delivery>>,
) -> Result<()> {
    let Submission { package, text, .. } = submission;
    let copy = folder(target, package).join(digest(text)).join(format!("{package}.rs"));
    files::replace_read_only(&copy, text.as_bytes())?;
    let delivered = deliver(&copy);
    let earlier = History::of(target, package).of_text(submission);
    let latest = *delivered.as_ref().unwrap_or(&None);
    match earlier.max(latest) {
        Some(best) => {
            files::replace(&copy.with_file_name(DELIVERY_FILE), &serde_json::to_vec(&best)?)?
        }
        None => _ = files::remove(&copy).and_then(|()| fs::remove_dir(copy.with_file_name(""))),
    }
    delivered.map(drop)
}
