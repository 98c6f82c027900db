//! Loads the solution as one item. Its text stays as it is written, except for the parts that need
//! Cargo or other files.

use super::{Folders, Loader};
use crate::syntax::{ExternCrate, Gap, Header, Token, Tokens, quote_tokens, split_items};
use crate::tree::{Kind, ModuleId};
use anyhow::Result;

impl Loader<'_, '_> {
    pub(super) fn add_solution(
        &mut self,
        root: ModuleId,
        tokens: &[Token],
        folders: &Folders,
    ) -> Result<()> {
        let tokens = self.inline_files(tokens, folders)?;
        let tokens = self.options.settle_in_place(&self.embed(&tokens));
        self.root().extern_crates = ExternCrate::all_in(&tokens);
        self.add(root, Kind::Solution, None, tokens);
        Ok(())
    }

    /// The items of a module, with the contents of its `mod name;` and `include!` files inlined.
    fn inline_files(&mut self, tokens: &[Token], folders: &Folders) -> Result<Vec<Token>> {
        let mut gathered = Vec::new();
        for item in split_items(tokens) {
            let header = Header::of(item);
            if let Some(file) = self.include_at(item, 0) {
                gathered.push(item[0].gap_only());
                gathered.extend(self.read_and_inline(&file, &Folders::beside(&file))?);
                continue;
            }
            gathered.extend_from_slice(item);
            if header.keyword() != "mod" {
                continue;
            }
            // The last token is the module's body, or the `;` that stands for it.
            let Some(last) = gathered.last_mut() else {
                continue;
            };
            match folders.of_child(&header, self.sources) {
                (None, folders) => *last = last.around(self.inline_files(last.inner(), &folders)?),
                // A file that is missing may be under a `cfg` that is off.
                (Some(file), folders)
                    if self.sources.exists(&file) && item.text(item.len() - 1) == ";" =>
                {
                    let body = self.read_and_inline(&file, &folders)?;
                    *last = quote_tokens(" {}", &[])[0].around(body);
                }
                _ => {}
            }
        }
        Ok(gathered)
    }

    /// A file's items, with its own files inlined and a line break before and after them.
    fn read_and_inline(&mut self, file: &std::path::Path, folders: &Folders) -> Result<Vec<Token>> {
        let tokens = self.read(file)?;
        let tokens = self.nested(|loader| loader.inline_files(&tokens, folders))?;
        let line_break = tokens.last().map(|end| end.clone().after(Gap::Written("\n".into())));
        Ok(line_break.clone().into_iter().chain(tokens).chain(line_break).collect())
    }
}
