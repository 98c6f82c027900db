//! Keeps a pattern of an older edition valid in edition 2024.
//!
//! That edition forbids `ref x` inside a pattern that steps through a reference implicitly. Types
//! are not known here, but if one arm of a `match` starts with `&` or `&mut`, the value is such a
//! reference in every arm. Another arm can then spell the step out, and its bindings with it.

use syn::visit_mut::{self, VisitMut};
use syn::{ExprMatch, Pat, PatIdent, parse_quote};

pub struct SpellOutReferences;

impl VisitMut for SpellOutReferences {
    fn visit_expr_match_mut(&mut self, expression: &mut ExprMatch) {
        visit_mut::visit_expr_match_mut(self, expression);
        let mut arms = expression.arms.iter();
        let Some(mutability) = arms.find_map(|arm| match &arm.pat {
            Pat::Reference(reference) => Some(reference.mutability),
            _ => None,
        }) else {
            return;
        };
        for arm in &mut expression.arms {
            let Some(mut bindings) = plain_bindings(&mut arm.pat) else {
                continue;
            };
            if bindings.iter().any(|binding| binding.by_ref.is_some()) {
                bindings.retain(|binding| binding.by_ref.is_none() && binding.mutability.is_none());
                for binding in bindings {
                    (binding.by_ref, binding.mutability) = (Some(Default::default()), mutability);
                }
                let pattern = &arm.pat;
                arm.pat = parse_quote!(& #mutability #pattern);
            }
        }
    }
}

/// The bindings of a struct or tuple pattern, if it holds nothing that could hide another step.
fn plain_bindings(pattern: &mut Pat) -> Option<Vec<&mut PatIdent>> {
    let fields: Vec<&mut Pat> = match pattern {
        Pat::Struct(pattern) => pattern
            .fields
            .iter_mut()
            .map(|field| &mut *field.pat)
            .collect(),
        Pat::TupleStruct(pattern) => pattern.elems.iter_mut().collect(),
        Pat::Tuple(pattern) => pattern.elems.iter_mut().collect(),
        _ => return None,
    };
    let is_variable =
        |binding: &PatIdent| !binding.ident.to_string().starts_with(char::is_uppercase);
    let named = fields
        .into_iter()
        .filter(|field| !matches!(field, Pat::Wild(_) | Pat::Rest(_)));
    named
        .map(|field| match field {
            Pat::Ident(binding) if binding.subpat.is_none() && is_variable(binding) => {
                Some(binding)
            }
            _ => None,
        })
        .collect()
}
