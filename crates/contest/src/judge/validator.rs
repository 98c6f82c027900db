//! Checkers and interactors: how each kind is called, and how it gives its ruling.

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

/// The rulings of the ICPC problem package format.
pub const ACCEPT: i32 = 42;
pub const REJECT: i32 = 43;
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
    /// The manifest's arguments, which follow those of the protocol. With `None`, the package's are
    /// used.
    pub arguments: Option<Vec<String>>,
}

/// What a validator is told about one case.
pub struct ValidatorFiles<'a> {
    pub input: &'a Path,
    pub answer: Option<&'a Path>,
    /// The problem's package, and the input's original path, from which its group of tests is
    /// known.
    pub package: Option<(&'a IcpcPackage, &'a Path)>,
    /// A folder for the validator to write in.
    pub feedback: PathBuf,
}

impl ValidatorFiles<'_> {
    /// What a testlib interactor writes for a checker.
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
        // It gets copies, since one that is called by another protocol than its own writes over them.
        let copy = |file: Option<&Path>, name: &str| {
            let copy = validator_files.feedback.with_file_name(name);
            let mut written = File::create(&copy)?;
            file.map(|file| io::copy(&mut File::open(file)?, &mut written)).transpose()?;
            io::Result::Ok(copy)
        };
        let (input, answer) = (
            copy(Some(validator_files.input), "its-input")?,
            copy(validator_files.answer, "its-answer")?,
        );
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
        let stdin = Some(output).filter(|_| self.protocol == Protocol::Icpc);
        let report = runner.run(&Job::new(
            self.role.name(),
            self.program_with_arguments(validator_files, output)?,
            Limits::HELPER,
            stdin,
        ))?;
        ensure!(report.breach.is_none(), "the checker {}", report.ending());
        self.verdict_from_exit(&report.exit, &report.stderr, validator_files)
    }

    /// The ruling that the validator meant by this exit. It is an error if the validator itself
    /// failed.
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
            let said = tail("", stderr);
            said.contains("File \"") && said.contains("Error")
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

    /// The ruling of a validator that has accepted, and may have left a score in its feedback
    /// folder.
    fn verdict_from_score(&self, validator_files: &ValidatorFiles) -> Result<VerdictAndReason> {
        let mut files = ["score_multiplier.txt", "score.txt"]
            .into_iter()
            .map(|name| validator_files.feedback.join(name));
        let Some(file) = files.find(|file| file.exists()) else {
            return Ok((Verdict::Accepted, String::new()));
        };
        let (role, score) = (self.role.name(), files::read_text(&file)?.trim().parse::<f64>());
        let score =
            score.with_context(|| format!("the {role} gave a score that is not a number"))?;
        let full = match validator_files.package {
            _ if !file.ends_with("score.txt") => Some(1.0),
            Some((package, input)) => package.full_score(input)?,
            None => None,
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
        let said = files::open(stderr).ok().filter(|_| self.protocol == Protocol::Testlib)?;
        said.split(b'\n').map_while(Result::ok).find_map(|line| {
            let line = String::from_utf8_lossy(&line);
            let rest = line.strip_prefix("points ").or(line.strip_prefix("partially correct ("))?;
            let score = rest.split([' ', ')', '\r']).next()?;
            score.parse::<f64>().is_ok().then(|| score.into())
        })
    }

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

/// Words to add to a helper's failure if it was a trap, which is how a signed overflow ends one in
/// C or C++.
pub fn overflow_hint(exit: &Exit) -> &'static str {
    let is_trap =
        ["SIGILL", "SIGTRAP", "0xc000001d"].iter().any(|name| exit.to_string().contains(name));
    if is_trap { ", as after a signed overflow" } else { "" }
}
