//! Some models write their calls as markup, which the provider turns into JSON. When that goes wrong,
//! the later fields end up inside an earlier field's text, and the call looks valid without them.

use crate::Keyword;
use crate::base::issue::Issue;
use crate::read::Plan;
use crate::read::json::{Json, JsonRef, Node};
use crate::read::plan::{Id, ObjectPlan};

/// The first string of the checked nodes that runs into an absent field.
pub(super) fn leaked_field(plan: &Plan, checked: &Json) -> Option<Issue> {
    memchr::memchr(b'<', checked.text.as_bytes())?;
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
    let mut own_tags = 0;
    let mut present = None::<std::collections::HashSet<_>>;
    memchr::memchr_iter(b'<', text.as_bytes()).find_map(|at| {
        let (before, tag) = (&text[..at], &text[at + 1..]);
        let name = match tag.as_bytes().first()? {
            b'p' | b'a' if let Some(name) = argument_name(tag) => {
                let line = before.trim_end_matches([' ', '\t']);
                (line.is_empty() || line.ends_with(['>', '\n'])).then_some(name)?
            }
            // `</heading><tone>`, where nothing opened the `heading`.
            b'/' if own_tags == 0 => {
                let next = tag[1..].strip_prefix(key)?.strip_prefix('>')?;
                name_before(next.trim_ascii_start().strip_prefix('<')?, '>')?
            }
            _ => {
                own_tags += usize::from(tag.starts_with(key));
                return None;
            }
        };
        let name = &*fields.find(name)?.0.name.text;
        let present = present.get_or_insert_with(|| object.members().map(|(key, _)| key).collect());
        (!present.contains(name)).then_some(name)
    })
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
