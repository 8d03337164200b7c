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
    Ok(Some(join(&lines)).filter(|text| !text.is_empty()))
}

fn literal(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        Expr::Group(group) => literal(&group.expr),
        _ => None,
    }
}

/// Joins wrapped lines, and keeps paragraphs, list items, tables and code as they are.
fn join(lines: &[String]) -> String {
    let (mut text, mut gap, mut in_code) = (String::new(), "", false);
    for raw in lines {
        let line = raw.trim();
        let is_fence = line.starts_with("```");
        if line.is_empty() && !in_code {
            gap = "\n\n";
            continue;
        }
        let own_line = in_code || is_fence || line.starts_with(['|', '#']);
        if !text.is_empty() {
            text.push_str(if gap == " " && (own_line || starts_item(line)) { "\n" } else { gap });
        }
        text.push_str(if in_code { raw.strip_prefix(' ').unwrap_or(raw).trim_end() } else { line });
        in_code ^= is_fence;
        gap = if own_line { "\n" } else { " " };
    }
    text
}

fn starts_item(line: &str) -> bool {
    let after_number = line.trim_start_matches(|character: char| character.is_ascii_digit());
    line.starts_with("- ")
        || line.starts_with("* ")
        || (line.len() - after_number.len() == 1 && after_number.starts_with(". "))
}
