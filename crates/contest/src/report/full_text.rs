//! Writes an examination with the full text of its cases' files, for a pager.

use super::{VerdictReport, View};
use crate::examine::Examination;
use crate::excerpt;
use crate::files::shown;
use console::strip_ansi_codes;
use std::fs::File;
use std::io::{self, Read, Write};

/// A file is cut after this many bytes.
const MAX_FILE_SIZE: u64 = 16 << 20;

/// Writes the report without colours, then the failing case's files, then those of the other cases.
pub fn write_full_text(examination: &Examination, to: &mut impl Write) -> io::Result<()> {
    let summary = VerdictReport::new(View::of_terminal(), false).without_files(examination);
    writeln!(to, "{}", strip_ansi_codes(&summary))?;
    let judgement = &examination.judgement;
    let failed = judgement.failure.iter().map(|failure| (&failure.case, &failure.case_files));
    let others =
        judgement.results.iter().filter_map(|result| Some((&result.name, result.files.as_ref()?)));
    let others = others.filter(|(name, _)| failed.clone().all(|(case, _)| case != *name));
    for (name, case_files) in failed.clone().chain(others) {
        for panel in &case_files.panels {
            writeln!(to, "\n== {name}: {} ({})", panel.content.name(), shown(&panel.path))?;
            io::copy(&mut File::open(&panel.path)?.take(MAX_FILE_SIZE), to)?;
            if excerpt::size(&panel.path) > MAX_FILE_SIZE {
                writeln!(to, "\n… the rest is in that file")?;
            }
        }
    }
    Ok(())
}
