//! Some models write their calls as markup, which the provider turns into JSON. When that goes
//! wrong, the later fields end up inside an earlier field's text, and the call looks valid without
//! them.

use std::collections::HashSet;
use std::ops::Range;

use crate::Keyword;
use crate::base::issue::Issue;
use crate::read::Plan;
use crate::read::json::{Json, JsonRef, Node};
use crate::read::plan::{Id, ObjectPlan};

/// The first string of the checked nodes that runs into an absent field.
#[cold]
pub(super) fn leaked_field(plan: &Plan, checked: &Json) -> Option<Issue> {
    checked.nodes.iter().enumerate().find_map(|(at, node)| {
        let Node::Object { plan: id, .. } = *node else { return None };
        let (fields, object) = (plan[Id(id)].object()?, checked.at(at));
        let (value, absent) = (object.members())
            .filter(|(_, value)| matches!(value.node(), Node::String(_)))
            .find_map(|(key, value)| {
                Some((value, absent_in(value.text(), key, fields, object)?))
            })?;
        let message = format!(
            "ends in markup for `{absent}`: end the text there, and send \"{absent}\" as a key"
        );
        Some(Issue { path: checked.path_to(value.at), ..Issue::of(Keyword::Syntax, message) })
    })
}

/// The absent field that the text of `key` has markup for.
fn absent_in<'p>(
    text: &str,
    key: &str,
    fields: &'p ObjectPlan,
    object: JsonRef<'_>,
) -> Option<&'p str> {
    let (mut sent, mut own_element, mut is_own_markup) = (None::<HashSet<_>>, None, None);
    memchr::memchr_iter(b'<', text.as_bytes()).find_map(|at| {
        let name = match text.as_bytes()[at + 1..] {
            [b'p', b'a', ..] | [b'a', b'r', ..] => {
                let line = text[..at].trim_end_matches([' ', '\t']);
                let name = argument_name(&text[at + 1..])?;
                let is_quoted = own_element.get_or_insert_with(|| last_element(text)).contains(&at);
                (!is_quoted && (line.is_empty() || line.ends_with(['>', '\n']))).then_some(name)?
            }
            // `</heading><tone>`, where nothing opened the `heading`.
            [b'/', first, ..] if key.as_bytes().first() == Some(&first) => {
                let next = text[at + 2..].strip_prefix(key)?.strip_prefix('>')?;
                let name = name_before(next.trim_ascii_start().strip_prefix('<')?, '>')?;
                let is_opened = || text.contains(&format!("<{key}"));
                (!*is_own_markup.get_or_insert_with(is_opened)).then_some(name)?
            }
            _ => return None,
        };
        let field = fields.respelled(name)?;
        let sent = sent.get_or_insert_with(|| {
            // A default's key is a `Field`.
            let is_sent = |at: usize| matches!(object.json.nodes[at - 1], Node::String(_));
            object.members().filter(|(_, value)| is_sent(value.at)).map(|(key, _)| key).collect()
        });
        Some(&*field.name.text).filter(|name| !sent.contains(name))
    })
}

/// Inside the element that the text closes last. What is there is the text's own markup.
fn last_element(text: &str) -> Range<usize> {
    let inside = || {
        let end = text.rfind("</")?;
        Some(text.find(&format!("<{}", name_before(&text[end + 2..], '>')?))? + 1..end)
    };
    inside().unwrap_or_default()
}

/// As Claude, Qwen and GLM open an argument.
fn argument_name(tag: &str) -> Option<&str> {
    let openings = [("parameter name=\"", '"'), ("parameter=", '>'), ("arg_key>", '<')];
    openings.into_iter().find_map(|(start, end)| name_before(tag.strip_prefix(start)?, end))
}

fn name_before(text: &str, end: char) -> Option<&str> {
    const LONGEST: usize = 128;
    text[..text.floor_char_boundary(LONGEST)].split_once(end).map(|(name, _)| name)
}
