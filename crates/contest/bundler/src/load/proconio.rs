//! Expands proconio's `#[fastout]` and `#[derive_readable]`.
//!
//! Stable Rust cannot show a procedural macro's output, so in general none can be inlined. These
//! two are reimplemented here because they are small and most solutions use proconio. The case
//! `proconio-attributes` tests them against the real ones. Neither adds a line, so line numbers
//! stay the same.

use crate::syntax::{
    Attribute, Gap, Header, Token, TokenKind, Tokens, quote_tokens, replace, split_at_commas,
    split_fields, split_items,
};

pub const PACKAGE: &str = "proconio-derive";

/// Replaces each item that has one of the two attributes by its expansion.
pub fn expand_attributes(tokens: &[Token]) -> Vec<Token> {
    // One step removes the attribute and the next replaces its item, so that each keeps the white
    // space before it.
    let mut next_item = None;
    replace(tokens, &mut |tokens: &[Token], at| {
        if next_item.is_some() {
            return next_item.take();
        }
        let attribute = Attribute::at(tokens, at)?;
        let contents = attribute.contents();
        let length = attribute.tokens.len();
        let (condition, path) = match split_at_commas(contents.inner(1)).collect::<Vec<_>>()[..] {
            [condition, path] if contents.text(0) == "cfg_attr" => (Some(condition), path),
            _ => (None, contents),
        };
        let item = || split_items(&tokens[at + length..]).next();
        let new = match &*path.last()?.text {
            "fastout" => fastout(&expand_attributes(item()?), condition)?,
            "derive_readable" if condition.is_none() => derive_readable(item()?)?,
            _ => return None,
        };
        next_item = Some((new, item()?.len()));
        Some((Vec::new(), length))
    })
}

/// Whether the bundle contains an expansion of the attribute that has this path.
pub fn is_expanded(path: &str, bundle: &str) -> bool {
    match path.rsplit("::").next() {
        Some("fastout") => bundle.contains("let mut __out ="),
        Some("derive_readable") => bundle.contains("let _ = &source;"),
        _ => false,
    }
}

/// The function with a body in which `print!` and `println!` write to one buffer. `condition` is
/// the predicate of a `cfg_attr` around the attribute. Where it is false, the buffer's capacity is
/// 0.
fn fastout(function: &[Token], condition: Option<&[Token]>) -> Option<Vec<Token>> {
    let (body, signature) = function.split_last()?;
    let capacity = match condition {
        Some(condition) => {
            quote_tokens("if cfg!(@) { 8192 } else { 0 }", &[&on_one_line(condition)])
        }
        None => quote_tokens("8192", &[]),
    };
    let printing = |name, writing| {
        format!(
            "#[allow(unused_macros)] macro_rules! {name} {{ ($($t:tt)*) => {{{{ \
             use ::std::io::Write as _; ::std::{writing}!(__out, $($t)*).unwrap(); }}}} }}"
        )
    };
    let code = format!(
        "{{ let mut __out = ::std::io::BufWriter::with_capacity(@, ::std::io::stdout().lock()); \
         {} {} let __result = @; ::std::io::Write::flush(&mut __out).unwrap(); return __result; }}",
        printing("print", "write"),
        printing("println", "writeln"),
    );
    let wrapped = quote_tokens(&code, &[&capacity, std::slice::from_ref(body)]).pop()?;
    Some([signature, &[wrapped.after(body.gap.clone())]].concat())
}

/// The struct with each field's type replaced by what that type reads, and an impl that reads the
/// fields in order.
fn derive_readable(item: &[Token]) -> Option<Vec<Token>> {
    let header = Header::of(item);
    if header.keyword() != "struct" {
        return None;
    }
    let name = [header.name()?.clone()];
    let body_at = item.len() - header.after_name().len();
    let readable = quote_tokens("::proconio::source::Readable", &[]);
    let mut fields = Vec::new();
    let mut reads = Vec::new();
    for (field, number) in split_fields(item.inner(body_at)).zip(0..) {
        let start = Header::of(field).after_visibility;
        // A tuple struct's fields are labelled by number, as in `Self { 0: value }`.
        let (label, type_at) = match item.text(body_at) {
            "{" => (vec![field[start].clone()], start + 2),
            _ => (quote_tokens(&number.to_string(), &[]), start),
        };
        let (before, of_type) = field.split_at_checked(type_at)?;
        let mut output = quote_tokens("<@ as @>::Output,", &[of_type, &readable]);
        output[0].gap = of_type.first()?.gap.clone();
        fields.extend([before, &output].concat());
        let read = " @: <@ as @>::read(source),";
        reads.extend(quote_tokens(read, &[&label, &on_one_line(of_type), &readable]));
    }
    let mut item = item.to_vec();
    if item.get(body_at)?.is_group() {
        item[body_at] = item[body_at].around(fields);
    }
    let code = " impl @ for @ { type Output = Self; \
        fn read<R: ::std::io::BufRead, S: ::proconio::source::Source<R>>(source: &mut S) -> Self { \
        let _ = &source; Self { @ } } }";
    item.extend(quote_tokens(code, &[&readable, &name, &reads]));
    Some(item)
}

/// A copy of the tokens without line breaks or comments.
fn on_one_line(tokens: &[Token]) -> Vec<Token> {
    let spaced = |token: &Token| {
        let mut token = token.clone().after(Gap::Space);
        if token.is_group() {
            token.kind = TokenKind::Group(on_one_line(token.inner()).into(), Gap::None);
        }
        token
    };
    tokens.iter().map(spaced).collect()
}
