//! Parses an impl's header, to find the trait and the types that it names.

use super::item::{outside_angles, path_at};
use super::token::is_prefix_keyword;
use super::{Call, Name, Path, Token, Tokens, split_fields};
use std::ops::Range;

/// `impl<…> Trait<Argument> for Type<Argument>`
pub struct ImplHeader {
    /// The trait, or `None` for an inherent impl.
    pub of_trait: Option<Path>,
    /// The trait and the type. No code can use the impl without using them.
    pub heads: Vec<Path>,
    /// The paths in the generic arguments of the trait and the type.
    pub arguments: Vec<Path>,
    /// The outermost names of the type and of the trait's first argument, such as `Vec` or `&Int`.
    /// `None` stands for any type.
    shape: [Option<String>; 2],
}

impl ImplHeader {
    /// Reads a header from the tokens after the word `impl`.
    pub fn of(tokens: &[Token]) -> ImplHeader {
        let [generics, of_trait, of_type] = parts(tokens).map(|range| &tokens[range]);
        let trait_path = path_at(of_trait, 0);
        let after_trait = &of_trait[trait_path.as_ref().map_or(0, |(_, end)| *end)..];
        let of_trait = trait_path.map(|(path, _)| path);

        let (reference, type_head) = leading_path(of_type).unzip();
        let type_head = type_head.filter(|path| !is_parameter(&path[0], generics));
        let mut arguments =
            [type_paths(after_trait, generics), type_paths(of_type, generics)].concat();
        arguments.retain(|path| Some(path) != type_head.as_ref());

        let shape = |reference: &str, path: &Path| Some(format!("{reference}{}", path.last()?));
        let type_shape = match (reference, &type_head, of_type) {
            (Some(reference), Some(path), _) => shape(reference, path),
            // A tuple, an array or a slice is known by its opening bracket.
            (_, _, [only]) if only.is_group() => Some(of_type.text(0).into()),
            _ => None,
        };
        let argument_shape = match after_trait.get(1..) {
            // A missing argument is taken to be `Self`, as it is for the operator traits.
            None => type_shape.clone(),
            Some(argument) => match leading_path(argument) {
                Some(("", path)) if &*path[0] == "Self" => type_shape.clone(),
                Some((_, path)) if &*path[0] == "Self" || is_parameter(&path[0], generics) => None,
                Some((reference, path)) => shape(reference, &path),
                None => None,
            },
        };
        ImplHeader {
            heads: of_trait.iter().cloned().chain(type_head).collect(),
            of_trait,
            arguments,
            shape: [type_shape, argument_shape],
        }
    }

    /// Where the type is among the tokens after the word `impl`.
    pub fn type_range(tokens: &[Token]) -> Range<usize> {
        let [_, _, of_type] = parts(tokens);
        of_type
    }

    /// Whether the two could be one impl, by the names in them.
    pub fn may_be_same_impl(&self, other: &ImplHeader) -> bool {
        let name = |header: &ImplHeader| header.of_trait.as_ref()?.last().cloned();
        let mut shapes = self.shape.iter().zip(&other.shape);
        name(self) == name(other) && shapes.all(|(a, b)| a == b || a.is_none() || b.is_none())
    }
}

/// Where the generics, the trait and the type are among the tokens after the word `impl`.
fn parts(tokens: &[Token]) -> [Range<usize>; 3] {
    let start = outside_angles(tokens, 0, |text| text != "<").unwrap_or(0);
    let end = outside_angles(tokens, start, |text| text == "where" || text == "{");
    let end = end.unwrap_or(tokens.len());
    match outside_angles(&tokens[start..end], 1, |text| text == "for") {
        Some(at) => [0..start, start..start + at, start + at + 1..end],
        None => [0..start, start..start, start..end],
    }
}

/// The path that a type starts with, together with `"&"` if the type is a reference and `""` if
/// not. A macro call has no such path.
fn leading_path(tokens: &[Token]) -> Option<(&'static str, Path)> {
    let is_prefix = |text: &str| matches!(text, "&" | "mut" | "dyn") || text.starts_with('\'');
    let start = (0..).find(|&at| !is_prefix(tokens.text(at)))?;
    let (path, end) = path_at(tokens, start)?;
    let reference = if tokens.text(0) == "&" { "&" } else { "" };
    (tokens.text(end) != "!").then_some((reference, path))
}

/// Whether `generics`, which starts with its `<`, declares a parameter with this name.
fn is_parameter(name: &Name, generics: &[Token]) -> bool {
    let mut parameters = split_fields(generics.get(1..).unwrap_or_default());
    parameters.any(|parameter| {
        let name_at = usize::from(parameter.text(0) == "const");
        *parameter.text(name_at) == **name
    })
}

/// The paths in a type. It leaves out those that start at one of these generic parameters, and
/// those inside `<T as Trait>::Name` or a macro call, which may stand for quite another type.
pub fn type_paths(tokens: &[Token], generics: &[Token]) -> Vec<Path> {
    let mut paths = Vec::new();
    if tokens.iter().any(|token| &*token.text == "as") {
        return paths;
    }
    for at in 0..tokens.len() {
        let may_start_path = tokens.before(at, 1) != "::"
            && !is_prefix_keyword(tokens.text(at))
            && (tokens.text(at) != "::" || tokens.starts_global_path(at));
        if tokens[at].is_group() && tokens.before(at, 1) != "!" {
            paths.extend(type_paths(tokens.inner(at), generics));
        } else if may_start_path
            && let Some((path, end)) = path_at(tokens, at)
            && Call::at(tokens, end - 1).is_none()
            && !is_parameter(&path[0], generics)
        {
            paths.push(path);
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::{super::quote_tokens, ImplHeader};
    use itertools::Itertools;

    fn header(code: &str) -> ImplHeader {
        ImplHeader::of(&quote_tokens(code, &[]))
    }

    #[test]
    fn an_impl_is_about_its_trait_and_types_but_not_its_bounds() {
        for (code, expected) in [
            ("<T: A<B<T>>> c::D<E> for F<T> where T: G", ["c::D F", "E"]),
            ("<const N: usize> A<N, (B, m!(C))>", ["A", "B"]),
            ("::a::B for &'static dyn C", ["::a::B C", ""]),
            ("<T: Into<B>> A<T> for B", ["A B", ""]),
            ("A for <B as C>::D", ["A", ""]),
        ] {
            let ImplHeader { heads, arguments, .. } = header(code);
            let text = |paths: Vec<super::Path>| paths.iter().map(|path| path.join("::")).join(" ");
            assert_eq!([text(heads), text(arguments)], expected);
        }
    }

    #[test]
    fn an_operator_is_told_from_its_variants() {
        let wanted = header("ops::Add for big::Int");
        for (code, expected) in [
            ("Add<Int> for Int", true),
            ("<T> Add<T> for Int", true),
            ("<'a> Add<&'a Int> for Int", false),
            ("Add<Int> for &Int", false),
            ("Sub for Int", false),
            ("<A, B> Add for (A, B)", false),
        ] {
            assert_eq!(header(code).may_be_same_impl(&wanted), expected, "{code}");
        }
    }
}
