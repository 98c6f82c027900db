//! `#[fastout]` and `#[derive_readable]`, written out.
//!
//! Stable Rust cannot show what a procedural macro makes, so none can be inlined in general. These
//! two belong to proconio, which most solutions use, and are small. The case `proconio-attributes`
//! tests them against the real ones. Neither adds a line.

use crate::syntax::{
    Attribute, Gap, Header, Token, TokenKind, Tokens, made, replace, split_at_commas, split_fields,
    split_items,
};

pub const PACKAGE: &str = "proconio-derive";

pub fn expand_attributes(tokens: &[Token]) -> Vec<Token> {
    // One step removes the attribute and the next replaces its item, so that each keeps the white
    // space before it.
    let mut next_item = None;
    replace(tokens, &mut |tokens: &[Token], at| {
        if next_item.is_some() {
            return next_item.take();
        }
        let attribute = Attribute::at(tokens, at)?;
        let (contents, length) = (attribute.contents(), attribute.tokens.len());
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

/// Whether a bundle has the code that the attribute at this path stands for.
pub fn is_written_out(path: &str, bundle: &str) -> bool {
    match path.rsplit("::").next() {
        Some("fastout") => bundle.contains("let mut __out ="),
        Some("derive_readable") => bundle.contains("let _ = &source;"),
        _ => false,
    }
}

/// The function with a body in which `print!` and `println!` write to one buffer.
fn fastout(function: &[Token], condition: Option<&[Token]>) -> Option<Vec<Token>> {
    let (body, signature) = function.split_last()?;
    let capacity = match condition {
        Some(condition) => made("if cfg!(@) { 8192 } else { 0 }", &[&on_one_line(condition)]),
        None => made("8192", &[]),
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
    let wrapped = made(&code, &[&capacity, std::slice::from_ref(body)]).pop()?;
    Some([signature, &[wrapped.after(body.gap.clone())]].concat())
}

/// The struct with each field's type replaced by what that type reads, and an impl that reads the
/// fields in order.
fn derive_readable(item: &[Token]) -> Option<Vec<Token>> {
    let header = Header::of(item);
    let name = [header.name().filter(|_| header.keyword() == "struct")?.clone()];
    let (at, readable) =
        (item.len() - header.after_name().len(), made("::proconio::source::Readable", &[]));
    let (mut fields, mut reads) = (Vec::new(), Vec::new());
    for (field, number) in split_fields(item.inner(at)).zip(0..) {
        let start = Header::of(field).after_visibility;
        let (label, start) = match item.text(at) {
            "{" => (vec![field[start].clone()], start + 2),
            _ => (made(&number.to_string(), &[]), start),
        };
        let (before, of_type) = field.split_at_checked(start)?;
        let mut output = made("<@ as @>::Output,", &[of_type, &readable]);
        output[0].gap = of_type.first()?.gap.clone();
        fields.extend([before, &output].concat());
        let read = " @: <@ as @>::read(source),";
        reads.extend(made(read, &[&label, &on_one_line(of_type), &readable]));
    }
    let mut item = item.to_vec();
    if item.get(at)?.is_group() {
        item[at] = item[at].around(fields);
    }
    let code = " impl @ for @ { type Output = Self; \
        fn read<R: ::std::io::BufRead, S: ::proconio::source::Source<R>>(source: &mut S) -> Self { \
        let _ = &source; Self { @ } } }";
    item.extend(made(code, &[&readable, &name, &reads]));
    Some(item)
}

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
