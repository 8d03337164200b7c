//! Doc comments, as the model gets them.

mod blocks;
mod links;

use syn::{Attribute, Expr, ExprLit, Lit, Meta};

/// The doc comments as prose. `Err` has one that is not a literal, such as `include_str!`.
pub(super) fn description(attributes: &[Attribute]) -> Result<Option<String>, &Attribute> {
    let mut lines = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("doc")) {
        let Meta::NameValue(doc) = &attribute.meta else { continue };
        let text = literal(&doc.value).ok_or(attribute)?;
        // A block comment may have a star down its left side.
        let starred = text.contains('\n')
            && text
                .lines()
                .skip(1)
                .all(|line| line.trim().is_empty() || line.trim_start().starts_with('*'));
        lines.extend(text.split('\n').map(|line| {
            line.trim_start().strip_prefix('*').filter(|_| starred).unwrap_or(line).to_owned()
        }));
    }
    let prose = blocks::prose(&lines);
    let text = links::unlinked(&join(&prose.lines), &prose.targets);
    Ok(Some(text).filter(|text| !text.is_empty()))
}

fn literal(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        Expr::Group(group) => literal(&group.expr),
        _ => None,
    }
}

/// Joins wrapped lines, and keeps paragraphs, list items and tables as they are.
fn join(lines: &[&str]) -> String {
    let (mut text, mut gap) = (String::new(), "");
    for line in lines {
        if line.is_empty() {
            gap = "\n\n";
            continue;
        }
        let own_line = line.starts_with(['|', '#']);
        if !text.is_empty() {
            let breaks = own_line || blocks::starts_item(line);
            text.push_str(if gap == " " && breaks { "\n" } else { gap });
        }
        text.push_str(line);
        gap = if own_line { "\n" } else { " " };
    }
    text
}
