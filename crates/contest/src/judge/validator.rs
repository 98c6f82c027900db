//! Validators, which are checkers and interactors: how each kind is called, and how its exit status
//! and feedback become a verdict.
//!
//! A validator follows either testlib's protocol, or that of the ICPC problem package format. "The
//! package" is the problem's ICPC package, if it has one.

use super::panic::{THREAD_PANIC, has_thread_panic};
use super::{Verdict, VerdictAndReason};
use crate::excerpt::{size, tail};
use crate::files::{self, shown};
use crate::process::{Exit, Job, Limits, Program, Runner};
use crate::workspace::IcpcPackage;
use anyhow::{Context, Result, bail, ensure};
use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::{fs, fs::File, io};

/// The exit statuses with which an ICPC validator accepts and rejects.
pub const ACCEPT: i32 = 42;
pub const REJECT: i32 = 43;
/// The file in the feedback folder where an ICPC validator explains its verdict.
pub const MESSAGE_FILE: &str = "judgemessage.txt";

#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    Icpc,
    Testlib,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ValidatorRole {
    Checker,
    Interactor,
    /// An interactor that repeats a recorded dialogue.
    Recording,
}

impl ValidatorRole {
    fn name(self) -> &'static str {
        match self {
            ValidatorRole::Checker => "checker",
            ValidatorRole::Interactor => "interactor",
            ValidatorRole::Recording => "recording",
        }
    }
}

#[derive(Clone)]
pub struct Validator {
    pub program: Program,
    pub protocol: Protocol,
    pub role: ValidatorRole,
    /// Extra arguments from the manifest, which follow the protocol's own. If this is `None`, an
    /// ICPC validator gets the package's flags.
    pub arguments: Option<Vec<String>>,
}

/// The files that a validator is given for one case.
pub struct ValidatorFiles<'a> {
    pub input: &'a Path,
    pub answer: Option<&'a Path>,
    /// The problem's package, and the input's original path, which identifies its test group.
    pub package: Option<(&'a IcpcPackage, &'a Path)>,
    /// A folder for the validator to write in.
    pub feedback: PathBuf,
}

impl ValidatorFiles<'_> {
    /// The file that a testlib interactor writes for a checker.
    pub fn transcript(&self) -> PathBuf {
        self.feedback.join("output")
    }
}

impl Validator {
    /// The program with its arguments. A testlib checker reads the file `output`, and a testlib
    /// interactor writes it.
    pub fn program_with_arguments(
        &self,
        validator_files: &ValidatorFiles,
        output: &Path,
    ) -> Result<Program> {
        fs::create_dir_all(&validator_files.feedback)?;
        // The validator gets copies of the input and the answer, because it may overwrite them if
        // it is called with the wrong protocol. A missing answer becomes an empty file.
        let copy = |file: Option<&Path>, name: &str| {
            let copy = validator_files.feedback.with_file_name(name);
            let mut written = File::create(&copy)?;
            if let Some(file) = file {
                io::copy(&mut File::open(file)?, &mut written)?;
            }
            io::Result::Ok(copy)
        };
        let input = copy(Some(validator_files.input), "its-input")?;
        let answer = copy(validator_files.answer, "its-answer")?;
        let files = match self.protocol {
            Protocol::Icpc => [input, answer, validator_files.feedback.join("")],
            Protocol::Testlib => [input, output.into(), answer],
        };
        let arguments = match (&self.arguments, validator_files.package, self.protocol) {
            (None, Some((package, input)), Protocol::Icpc) => package.flags(input)?,
            (own, ..) => own.clone().unwrap_or_default(),
        };
        Ok(self.program.with(files).with(arguments))
    }

    pub fn accepting_status(&self) -> i32 {
        match self.protocol {
            Protocol::Icpc => ACCEPT,
            Protocol::Testlib => 0,
        }
    }

    /// Runs a checker on an output.
    pub fn check(
        &self,
        runner: &mut Runner,
        validator_files: &ValidatorFiles,
        output: &Path,
    ) -> Result<VerdictAndReason> {
        // Most testlib checkers read the answer, and would take an empty one for the right one.
        if self.protocol == Protocol::Testlib && validator_files.answer.is_none() {
            return Ok((Verdict::Unchecked, String::new()));
        }
        let stdin = if self.protocol == Protocol::Icpc { Some(output) } else { None };
        let report = runner.run(&Job::new(
            self.role.name(),
            self.program_with_arguments(validator_files, output)?,
            Limits::HELPER,
            stdin,
        ))?;
        ensure!(report.breach.is_none(), "the checker {}", report.ending());
        self.verdict_from_exit(&report.exit, &report.stderr, validator_files)
    }

    /// The verdict that the validator gave by exiting in this way. An error means that the
    /// validator itself failed.
    pub fn verdict_from_exit(
        &self,
        exit: &Exit,
        stderr: &Path,
        validator_files: &ValidatorFiles,
    ) -> Result<VerdictAndReason> {
        let role = self.role.name();
        ensure!(
            !validator_files.feedback.join("nextpass.in").exists(),
            "the {role} asks for another pass, but a multi-pass problem cannot be judged here"
        );
        ensure!(
            !has_thread_panic(stderr),
            "the {role} failed: {THREAD_PANIC}{}",
            tail("its stderr ends", stderr)
        );
        let message = || tail("it says", &validator_files.feedback.join(MESSAGE_FILE));
        let rejection = |message| match self.role {
            ValidatorRole::Recording => format!(
                "it does not repeat the recording {}{message}\nIf that only illustrates a dialogue, move it to a subfolder.",
                shown(validator_files.input)
            ),
            _ => format!("the {role} rejects it{message}"),
        };
        // Python exits with 1 after an exception, which to testlib is a rejection.
        let has_crashed = || {
            let text = tail("", stderr);
            text.contains("File \"") && text.contains("Error")
        };
        if let Some(score) = self.partial_score(stderr) {
            let reason =
                format!("the {role} gives it only a score of {score}{}", tail("it says", stderr));
            return Ok((Verdict::WrongAnswer, reason));
        }
        match (self.protocol, exit) {
            (_, &Exit::Code(code)) if code == self.accepting_status() => {
                self.verdict_from_score(validator_files)
            }
            (Protocol::Icpc, Exit::Code(REJECT)) => {
                Ok((Verdict::WrongAnswer, rejection(message())))
            }
            // These are testlib's codes for a wrong answer, a wrong format, too much output and too
            // little.
            (Protocol::Testlib, Exit::Code(1 | 2 | 4 | 8)) if !has_crashed() => {
                Ok((Verdict::WrongAnswer, rejection(tail("it says", stderr))))
            }
            _ if self.role == ValidatorRole::Recording => bail!(
                "the recording {} cannot be used{}",
                shown(validator_files.input),
                tail("because", stderr)
            ),
            (protocol, _) => bail!(
                "the {role} failed: it {exit}{}{}{}{}\n{}",
                overflow_hint(exit),
                if protocol == Protocol::Icpc { ", not 42 or 43" } else { "" },
                message(),
                tail("its stderr ends", stderr),
                self.other_protocol_hint()
            ),
        }
    }

    /// The verdict after the validator has accepted. If it left a score in its feedback folder,
    /// only the full score counts as accepted.
    fn verdict_from_score(&self, validator_files: &ValidatorFiles) -> Result<VerdictAndReason> {
        let mut files = ["score_multiplier.txt", "score.txt"]
            .into_iter()
            .map(|name| validator_files.feedback.join(name));
        let Some(file) = files.find(|file| file.exists()) else {
            return Ok((Verdict::Accepted, String::new()));
        };
        let role = self.role.name();
        let score = files::read_text(&file)?.trim().parse::<f64>();
        let score =
            score.with_context(|| format!("the {role} gave a score that is not a number"))?;
        let is_multiplier = !file.ends_with("score.txt");
        let full = if is_multiplier {
            Some(1.0)
        } else if let Some((package, input)) = validator_files.package {
            package.full_score(input)?
        } else {
            None
        };
        let given = format!("the {role} gives it a score of {score}");
        Ok(match full {
            Some(full) if score >= full * (1.0 - 1e-9) => (Verdict::Accepted, String::new()),
            Some(full) => (Verdict::WrongAnswer, format!("{given}, of {full}")),
            None => (Verdict::Unchecked, given + ", and the full score is not known"),
        })
    }

    /// The partial score from testlib's `quitp` or `_pc`. It is read from the message, since
    /// `_pc(n)` exits with n, which may be 0.
    fn partial_score(&self, stderr: &Path) -> Option<String> {
        if self.protocol != Protocol::Testlib {
            return None;
        }
        files::open(stderr).ok()?.split(b'\n').map_while(Result::ok).find_map(|line| {
            let line = String::from_utf8_lossy(&line);
            let rest = line.strip_prefix("points ").or(line.strip_prefix("partially correct ("))?;
            let score = rest.split([' ', ')', '\r']).next()?;
            score.parse::<f64>().is_ok().then(|| score.into())
        })
    }

    /// Advice for a validator that failed, perhaps because it follows the other protocol.
    fn other_protocol_hint(&self) -> String {
        let role = self.role.name();
        match self.protocol {
            Protocol::Icpc => format!(
                "If it follows testlib's protocol, write `check = {{ testlib-{role} = … }}`."
            ),
            Protocol::Testlib => format!(
                "If it follows the ICPC package format and exits 42 or 43, write `check = {{ {role} = … }}`."
            ),
        }
    }

    /// `Unchecked`, if this testlib interactor wrote a file for a checker and the problem has none.
    pub fn unread_transcript(&self, validator_files: &ValidatorFiles) -> Option<VerdictAndReason> {
        let reason = "the interactor wrote an output file that nothing checks; add `testlib-checker` to `check`";
        let is_unread =
            self.protocol == Protocol::Testlib && size(&validator_files.transcript()) > 0;
        is_unread.then(|| (Verdict::Unchecked, reason.into()))
    }
}

/// A hint to append to a helper's failure if it ended in a trap, as a checked C or C++ helper does
/// at a signed overflow. Otherwise an empty string.
pub fn overflow_hint(exit: &Exit) -> &'static str {
    let is_trap =
        ["SIGILL", "SIGTRAP", "0xc000001d"].iter().any(|name| exit.to_string().contains(name));
    if is_trap { ", as after a signed overflow" } else { "" }
}
