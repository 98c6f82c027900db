//! Sorts syntax items into the kinds that pruning tells apart.

use super::cfg::is_off;
use super::import::{GLOBAL, Path};
use super::mentions::Mentions;
use super::outline::{self, Outline};
use super::tokens::{Tokens, plain, words};
use super::tree::{Item, ItemId, Kind, ModuleId, Node, Tree, Visibility};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Generics, Ident, ImplItem, Item as Syntax, ItemMacro, TraitItem};

pub fn add(tree: &mut Tree, module: ModuleId, syntax: Syntax) {
    let mut tokens = syntax.to_token_stream();
    let mut parts = None;
    let no_variants = || Kind::Type {
        variants: Vec::new(),
    };
    let (kind, named) = match &syntax {
        Syntax::Macro(
            item @ ItemMacro {
                ident: Some(name), ..
            },
        ) => return add_macro(tree, module, name, item),
        Syntax::Macro(_) => (Kind::Expansion { impls: Vec::new() }, None),
        Syntax::Fn(item) => (value(&item.attrs), Some((&item.sig.ident, &item.vis))),
        Syntax::Static(item) => (value(&item.attrs), Some((&item.ident, &item.vis))),
        Syntax::Const(item) if item.ident != "_" => (Kind::Value, Some((&item.ident, &item.vis))),
        Syntax::Struct(item) => (no_variants(), Some((&item.ident, &item.vis))),
        Syntax::Union(item) => (no_variants(), Some((&item.ident, &item.vis))),
        Syntax::Enum(item) => {
            let variants = item
                .variants
                .iter()
                .map(|variant| variant.ident.to_string())
                .collect();
            (Kind::Type { variants }, Some((&item.ident, &item.vis)))
        }
        Syntax::Type(item) => {
            let of = concrete_paths(item.ty.to_token_stream(), &item.generics);
            (Kind::Alias { of }, Some((&item.ident, &item.vis)))
        }
        Syntax::Trait(item) => {
            parts = Some(item.items.iter().map(trait_member).collect::<Vec<_>>());
            (Kind::Trait, Some((&item.ident, &item.vis)))
        }
        Syntax::Impl(item) => {
            let inherent = item.trait_.is_none();
            parts = Some(
                item.items
                    .iter()
                    .map(|member| impl_member(member, inherent))
                    .collect(),
            );
            let (of_trait, self_type) = (item.trait_.as_ref().map(|of| &of.0), &item.self_ty);
            let subjects = concrete_paths(quote!(#of_trait, #self_type), &item.generics);
            let of_trait = of_trait.map(|path| {
                let segments = path
                    .segments
                    .iter()
                    .map(|segment| segment.ident.to_string());
                path.leading_colon
                    .iter()
                    .map(|_| GLOBAL.into())
                    .chain(segments)
                    .collect()
            });
            (Kind::Impl { of_trait, subjects }, None)
        }
        Syntax::ForeignMod(_) => {
            tree.modules[module].has_unknown_names = true;
            (Kind::Unconditional, None)
        }
        _ => (Kind::Unconditional, None),
    };
    let parts = parts.map(|parts| {
        let mut head = Tokens::of(tokens.clone());
        head.0.pop();
        tokens = head.stream();
        let on = parts
            .into_iter()
            .filter(|(_, tokens)| !is_off(tokens.clone()));
        on.map(|(name, tokens)| push(tree, module, Kind::Part, name, tokens, None))
            .collect()
    });
    let id = push(
        tree,
        module,
        kind,
        named.map(|named| named.0),
        tokens,
        parts,
    );
    tree.modules[module].contents.push(Node::Item(id));
    if let Some((name, vis)) = named {
        tree.bind(module, &name.to_string(), Node::Item(id), visibility(vis));
    }
}

/// The paths in a type, but for those that start at one of these parameters.
fn concrete_paths(tokens: TokenStream, generics: &Generics) -> Vec<Path> {
    let mut paths = outline::type_paths(tokens);
    paths.retain(|path| !generics.type_params().any(|own| own.ident == path[0]));
    paths
}

fn push(
    tree: &mut Tree,
    module: ModuleId,
    kind: Kind,
    name: Option<&Ident>,
    tokens: TokenStream,
    parts: Option<Vec<ItemId>>,
) -> ItemId {
    tree.items.push(Item {
        module,
        kind,
        name: name.map(|name| plain(&name.to_string()).into()),
        mentions: Mentions::of(tokens.clone()),
        tokens,
        parts,
    });
    tree.items.len() - 1
}

/// The linker or the runtime uses some functions and statics that no code names.
fn value(attributes: &[Attribute]) -> Kind {
    const LINKED: [&str; 6] = [
        "global_allocator",
        "no_mangle",
        "export_name",
        "link_section",
        "used",
        "unsafe",
    ];
    if LINKED.iter().any(|name| has_attribute(attributes, name)) {
        Kind::Unconditional
    } else {
        Kind::Value
    }
}

fn trait_member(member: &TraitItem) -> (Option<&Ident>, TokenStream) {
    let name = match member {
        TraitItem::Fn(member) => Some(&member.sig.ident),
        TraitItem::Const(member) => Some(&member.ident),
        _ => None,
    };
    (name, member.to_token_stream())
}

fn impl_member(member: &ImplItem, inherent: bool) -> (Option<&Ident>, TokenStream) {
    let name = match member {
        ImplItem::Fn(member) if !inherent || matches!(value(&member.attrs), Kind::Value) => {
            Some(&member.sig.ident)
        }
        ImplItem::Const(member) => Some(&member.ident),
        _ => None,
    };
    (name, member.to_token_stream())
}

fn add_macro(tree: &mut Tree, module: ModuleId, name: &Ident, item: &ItemMacro) {
    let mut rules = outline::rules(item.mac.tokens.clone());
    let opening = |[matcher, _]: &[TokenStream; 2]| {
        matcher
            .clone()
            .into_iter()
            .next()
            .map(|first| first.to_string())
    };
    let is_variable = |first: &Option<String>| first.as_deref() == Some("$");
    let catch_all = rules.pop_if(|last| is_variable(&opening(last)));
    let openings = rules
        .iter()
        .map(opening)
        .filter(|first| !is_variable(first))
        .flatten()
        .collect();
    let parts = [rules, catch_all.into_iter().collect()].map(|rules| {
        let rules = rules
            .iter()
            .map(|[matcher, transcriber]| quote!((#matcher) => {#transcriber};));
        push(tree, module, Kind::Part, None, rules.collect(), None)
    });

    let exported = has_attribute(&item.attrs, "macro_export");
    let conditions = item
        .attrs
        .iter()
        .filter(|attribute| attribute.path().is_ident("cfg"));
    let kind = Kind::Macro { exported, openings };
    let id = push(
        tree,
        module,
        kind,
        Some(name),
        quote!(#(#conditions)*),
        Some(parts.into()),
    );
    tree.modules[module].contents.push(Node::Item(id));
    let (name, krate) = (name.to_string(), tree.modules[module].krate);
    let calls_variable = parts
        .iter()
        .any(|&part| tree.items[part].mentions.calls_variable);
    let root = tree.roots.entry(krate).or_default();
    root.takes_macros |= calls_variable;
    root.macros.entry(plain(&name).into()).or_default().push(id);
    if exported {
        let root = root.module;
        tree.bind(root, &name, Node::Item(id), Visibility::Public);
    }
}

/// Only the names of a procedural macro crate matter: to say which one cannot be inlined.
pub fn add_proc_macros(tree: &mut Tree, module: ModuleId, syntax: &[Syntax]) {
    for item in syntax {
        let Syntax::Fn(function) = item else { continue };
        for attribute in &function.attrs {
            let name = match &words(attribute.meta.to_token_stream())[..] {
                [kind, name, ..] if kind == "proc_macro_derive" => {
                    Ident::new(name, function.sig.ident.span())
                }
                [kind] if kind.starts_with("proc_macro") => function.sig.ident.clone(),
                _ => continue,
            };
            let id = push(
                tree,
                module,
                Kind::ProcMacro,
                Some(&name),
                TokenStream::new(),
                None,
            );
            tree.bind(
                module,
                &name.to_string(),
                Node::Item(id),
                Visibility::Public,
            );
        }
    }
}

/// Works out what the macro calls from `first` on define, now that their crate's macros are known.
pub fn outline_expansions(tree: &mut Tree, first: ItemId) {
    for id in first..tree.items.len() {
        let Item {
            kind: Kind::Expansion { .. },
            module,
            ..
        } = tree.items[id]
        else {
            continue;
        };
        let definitions = |name: &str| {
            let macros = tree.roots[&tree.crate_of(id)]
                .macros
                .get(name)
                .into_iter()
                .flatten();
            let rules = macros.flat_map(|&item| tree.parts(item));
            rules.map(|&part| tree.items[part].tokens.clone()).collect()
        };
        if let Some(Outline { names, impls, .. }) =
            Outline::of(tree.items[id].tokens.clone(), &definitions)
        {
            tree.items[id].kind = Kind::Expansion { impls };
            for name in names {
                // An argument that names an item of the module is used by the call, not defined by it.
                let is_written = |entry: &(Node, _)| matches!(entry.0, Node::Item(item) if tree.items[item].name.is_some());
                if !tree.modules[module]
                    .names
                    .get(&name)
                    .is_some_and(|entries| entries.iter().any(is_written))
                {
                    tree.bind(module, &name, Node::Item(id), Visibility::Public);
                }
            }
        } else {
            tree.items[id].kind = Kind::Unconditional;
            tree.modules[module].has_unknown_names = true;
        }
    }
}

pub fn has_attribute(attributes: &[Attribute], name: &str) -> bool {
    attributes
        .iter()
        .any(|attribute| attribute.path().is_ident(name))
}

pub fn visibility(vis: &syn::Visibility) -> Visibility {
    match vis {
        syn::Visibility::Public(_) => Visibility::Public,
        syn::Visibility::Restricted(_) => Visibility::Crate,
        syn::Visibility::Inherited => Visibility::Private,
    }
}
