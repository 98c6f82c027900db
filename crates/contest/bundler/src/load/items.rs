//! Splits a library into items, and gives each the [`Kind`] that pruning needs.
//!
//! A *member* is an item in a trait or an impl, which is its *owner*. An *opaque* item is a macro
//! call that is not expanded, or a block of foreign items.

use super::clean::{clean, clean_header};
use super::embed::EMBEDDING_MACROS;
use super::{Folders, Loader};
use crate::syntax::{
    Attribute, ExternCrate, GLOBAL, Header, Leaf, Name, Token, Tokens, quote_tokens,
    split_at_commas, split_items,
};
use crate::tree::{Binding, Defines, ItemId, Kind, ModuleId};
use anyhow::Result;
use cargo_metadata::Edition;

/// The module, trait or impl whose items are being read.
#[derive(Clone, Copy)]
pub struct Container<'a> {
    pub module: ModuleId,
    /// The trait or the impl that the items are members of, if any.
    pub owner: Option<ItemId>,
    pub folders: &'a Folders,
}

impl Loader<'_, '_> {
    /// Adds the contents of a library's root file, unless a `#![cfg]` switches the crate off.
    pub(super) fn add_root(
        &mut self,
        module: ModuleId,
        tokens: &[Token],
        folders: &Folders,
    ) -> Result<()> {
        let (attributes, items) = inner_attributes(tokens);
        // `clean_header` needs an item after the attributes, so a `;` stands in for one.
        let Some(mut attributes) = clean_header(&quote_tokens("@;", &[&attributes]), self.options)
        else {
            return Ok(());
        };
        attributes.pop();
        let item = self.tree.modules[module].item;
        self.tree.items[item].tokens = attributes.into();
        let container = Container { module, owner: None, folders };
        self.add_items(items, container)
    }

    /// Adds each item in the tokens, except those that a `cfg` or `#[test]` switches off.
    pub(super) fn add_items(&mut self, tokens: &[Token], container: Container) -> Result<()> {
        let items = split_items(tokens).filter(|item| item.text(0) != ";");
        for item in items.filter_map(|item| clean_header(item, self.options)) {
            let header = Header::of(&item);
            if header.definition().is_some() {
                self.add_macro(&header, container.module);
            } else if header.call().is_some() {
                self.add_call(&header, container)?;
            } else {
                match header.keyword() {
                    "mod" => self.add_module(&item, container)?,
                    "use" => self.add_imports(&header, container.module),
                    "trait" | "impl" => self.add_with_members(&header, container)?,
                    _ => self.add_plain(&item, container),
                }
            }
        }
        Ok(())
    }

    /// An item's tokens as they go into a bundle: with macro fragments flattened, `cfg`s evaluated,
    /// and calls such as `include_str!` replaced by their values.
    pub(super) fn prepare_for_bundle(&mut self, tokens: &[Token]) -> Vec<Token> {
        let tokens = self.macros.flatten_item(tokens, self.tree, self.krate);
        let tokens = clean(&tokens, self.options);
        let may_embed =
            tokens.anywhere(&mut |tokens, at| EMBEDDING_MACROS.contains(&tokens.text(at)));
        // An included file may bring more attributes to clean.
        if may_embed { clean(&self.embed(&tokens), self.options) } else { tokens }
    }

    /// Adds a macro call that stands for items: the items of an `include!`, the call's expansion,
    /// or failing that the call itself.
    fn add_call(&mut self, call: &Header, container: Container) -> Result<()> {
        if let Some(file) = self.include_at(call.tokens, call.keyword_at) {
            let tokens = self.read(&file)?;
            let folders = &Folders::beside(&file);
            let tokens = with_attributes(&call.conditions(), &tokens);
            return self
                .nested(|loader| loader.add_items(&tokens, Container { folders, ..container }));
        }
        if !self.add_expansion(call, container)? {
            self.add_plain(call.tokens, container);
        }
        Ok(())
    }

    /// Adds an item that is kept or dropped whole, such as a function, a type or an unexpanded
    /// call.
    fn add_plain(&mut self, tokens: &[Token], container: Container) {
        let tokens = self.prepare_for_bundle(tokens);
        let module = container.module;
        let header = Header::of(&tokens);
        let name = header.name().and_then(Token::word).map(Name::from);
        if let Some(owner) = container.owner {
            // A member without a name is kept whenever its owner is, as an associated type must be.
            let can_be_pruned = matches!(header.keyword(), "fn" | "const") && !is_linked(&header);
            let name = if can_be_pruned { name } else { None };
            self.add(module, Kind::Member { owner }, name, tokens);
            return;
        }
        let kind = kind_of(&header);
        let visible_in = self.visibility(&header, module);
        let name = match &kind {
            Kind::Opaque(defines) => return self.add_opaque(module, defines.clone(), tokens),
            Kind::ExternCrate(declaration) => {
                if module == self.root().module {
                    self.root().extern_crates.push(declaration.clone());
                }
                Some(declaration.name.clone())
            }
            _ => name,
        };
        let item = self.add(module, kind, name.clone(), tokens);
        if let Some(name) = name {
            self.bind(module, &name, item, visible_in);
        }
    }

    /// Adds a trait or an impl, and then its members.
    fn add_with_members(&mut self, header: &Header, container: Container) -> Result<()> {
        let (body, head) = header.tokens.split_last().expect("it has a keyword");
        let (attributes, members) = inner_attributes(body.inner());
        let is_trait = header.keyword() == "trait";
        let mut head = [&attributes, head].concat();
        if !is_trait {
            head = self.expand_impl_type(&head, container.module)?;
        }
        let head = self.prepare_for_bundle(&head);
        let name = if is_trait { header.name().and_then(Token::word) } else { None };
        let kind = if name.is_some() { Kind::Trait } else { Kind::Impl };
        let item = self.add(container.module, kind, name.map(Name::from), head);
        if let Some(name) = name {
            let visible_in = self.visibility(header, container.module);
            self.bind(container.module, name, item, visible_in);
        }
        let owner = Some(item);
        self.add_items(members, Container { owner, ..container })
    }

    /// Adds a `mod` and its items, which may be inline or in a file.
    fn add_module(&mut self, tokens: &[Token], container: Container) -> Result<()> {
        let header = Header::of(tokens);
        let (last, head) = tokens.split_last().expect("it has a keyword");
        let (file, folders) = container.folders.of_child(&header, self.sources);
        let body = match file {
            // A package need not have the files for other systems.
            Some(file) if header.has("cfg") && !self.sources.exists(&file) => return Ok(()),
            Some(file) => self.read(&file)?,
            None => last.inner().to_vec(),
        };
        let (attributes, items) = inner_attributes(&body);
        let Some(head) = clean_header(&[&attributes, head].concat(), self.options) else {
            return Ok(());
        };
        let header = Header::of(&head);
        let module = self.tree.add_module(self.krate, Some(container.module));
        let item = self.tree.modules[module].item;
        let visible_in = self.visibility(&header, container.module);
        let name = header.name().and_then(Token::word).unwrap_or_default();
        self.bind(container.module, name, item, visible_in);
        self.tree.modules[container.module].contents.push(item);
        self.tree.items[item].tokens = head.as_slice().into();

        let outer_conditions = self.conditions.len();
        let outer_macros = self.macros.len();
        self.conditions.extend(header.conditions());
        let container = Container { module, owner: None, folders: &folders };
        self.nested(|loader| loader.add_items(items, container))?;
        self.conditions.truncate(outer_conditions);
        // Without `#[macro_use]`, a module's macros go out of scope where it ends.
        if !header.has("macro_use") {
            self.macros.truncate(outer_macros);
        }
        Ok(())
    }

    /// Adds one item for each path in a `use`, so that each can be pruned alone.
    fn add_imports(&mut self, header: &Header, module: ModuleId) {
        let (head, tree) = header.tokens.split_at(header.keyword_at + 1);
        let visible_in = self.visibility(header, module);
        for mut leaf in Leaf::all_of(tree.split_last().map_or(&[], |(_, tree)| tree)) {
            self.normalise_import(&mut leaf);
            let name = Name::from(leaf.name());
            let is_glob = leaf.is_glob();
            let item = self.add(module, Kind::Import(leaf), None, head.to_vec());
            if is_glob {
                self.tree.modules[module].globs.push(Binding { item, visible_in });
            } else {
                self.bind(module, &name, item, visible_in);
            }
        }
    }

    /// Rewrites an import's path so that it depends neither on the edition nor on `$crate`. The
    /// import of an exported macro by its bare name gets the macro's path at the crate's root.
    fn normalise_import(&self, leaf: &mut Leaf) {
        let is_relative = |name: &str| matches!(name, "self" | "super" | "crate" | "$crate");
        if &*leaf.path[0] == "$crate" {
            leaf.path[0] = "crate".into();
        } else if matches!(&leaf.path[..], [name] if self.macros.is_exported(name)) {
            leaf.path.insert(0, "crate".into());
        } else if self.tree.crates[self.krate].edition == Edition::E2015
            && !is_relative(&leaf.path[0])
        {
            leaf.path.retain(|segment| &**segment != GLOBAL);
            let is_crate = self.tree.global(self.krate, &leaf.path[0]).is_some();
            leaf.path.insert(0, if is_crate { GLOBAL } else { "crate" }.into());
        }
    }

    /// Adds only the names of a crate's procedural macros, so that an error can say which one
    /// cannot be inlined.
    pub(super) fn add_proc_macros(&mut self, module: ModuleId, tokens: &[Token]) {
        for header in split_items(tokens).map(Header::of) {
            let derive = header
                .attributes("proc_macro_derive")
                .find_map(|contents| contents.inner(1).word(0));
            let is_macro = header.has("proc_macro") || header.has("proc_macro_attribute");
            let function = if is_macro { header.name().and_then(Token::word) } else { None };
            if let Some(name) = derive.or(function) {
                let item = self.add(module, Kind::ProcMacro, Some(name.into()), Vec::new());
                self.bind(module, name, item, None);
            }
        }
    }

    /// Declares `name` in the module as a name of the item. `visible_in` is `None` if it is public.
    pub(super) fn bind(
        &mut self,
        module: ModuleId,
        name: &str,
        item: ItemId,
        visible_in: Option<ModuleId>,
    ) {
        let bindings = self.tree.modules[module].names.entry(name.into());
        bindings.or_default().push(Binding { item, visible_in });
    }

    /// The module within which an item is visible, or `None` if it is public. `pub(in path)` is
    /// treated as `pub(crate)`.
    fn visibility(&self, header: &Header, module: ModuleId) -> Option<ModuleId> {
        match header.visibility() {
            [] => Some(module),
            [_] => None,
            visibility => match visibility.inner(1).text(0) {
                "self" => Some(module),
                "super" => self.tree.modules[module].parent,
                _ => Some(self.tree.roots[&self.krate].module),
            },
        }
    }
}

/// The kind of an item that holds no other items.
fn kind_of(header: &Header) -> Kind {
    let tokens = header.tokens;
    match (header.call(), header.keyword()) {
        (Some((path, _)), _) if path.ends_with(&["thread_local".into()]) => {
            Kind::Opaque(Defines::Named(Vec::new()))
        }
        (Some(_), _) => Kind::Opaque(Defines::Items),
        (_, "fn" | "static") if is_linked(header) => Kind::Linked,
        (_, "fn" | "static" | "const") => Kind::Value,
        (_, "struct" | "union") => Kind::Type { variants: Vec::new() },
        (_, "enum") => {
            let name =
                |variant: &[Token]| variant.word(Header::of(variant).keyword_at).map(Name::from);
            let variants =
                split_at_commas(tokens.inner(tokens.len() - 1)).filter_map(name).collect();
            Kind::Type { variants }
        }
        (_, "type") => Kind::Alias,
        // A block of foreign items.
        (_, "{") => Kind::Opaque(Defines::Named(Vec::new())),
        _ => ExternCrate::of(tokens).map_or(Kind::Opaque(Defines::Items), Kind::ExternCrate),
    }
}

/// Whether the linker or the runtime may use this item although no code names it. `unsafe` stands
/// for attributes such as `#[unsafe(no_mangle)]`.
fn is_linked(header: &Header) -> bool {
    let attributes = "global_allocator no_mangle export_name link_section used unsafe";
    attributes.split(' ').any(|name| header.has(name))
}

/// Splits a body into its inner attributes, rewritten as outer ones, and the rest.
fn inner_attributes(body: &[Token]) -> (Vec<Token>, &[Token]) {
    let (attributes, rest) = Attribute::split_inner(body);
    (attributes.into_iter().flat_map(Attribute::as_outer).collect(), rest)
}

/// The items, with a copy of these attributes before each one.
pub fn with_attributes(attributes: &[Token], items: &[Token]) -> Vec<Token> {
    let items = split_items(items).filter(|item| item.text(0) != ";");
    items.flat_map(|item| [attributes, item].concat()).collect()
}
