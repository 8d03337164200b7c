//! Holding an answer's field to the options that its `x-kai-options` takes from the card.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use serde_json::Value;

use crate::read::index::{SchemaIndex, children, hint, map_of, values_at};
use crate::read::json::{Json, JsonRef};
use crate::read::write;
use crate::schema::{Node, Peeled};
use crate::{CardData, Issue, Keyword, Segment};

/// `sent` is the answer as the browser wrote it, since a type may write an option another way.
pub(super) fn check_options<A: CardData + Serialize>(
    card: &(impl CardData + Serialize),
    answer: &A,
    sent: &Value,
) -> Result<(), Issue> {
    check(A::NODE, &|| write(answer), &|| write(card), sent)
}

type Writer<'a> = &'a dyn Fn() -> serde_json::Result<Json>;

fn check(
    node: &'static Node<'static>,
    answer: Writer<'_>,
    card: Writer<'_>,
    sent: &Value,
) -> Result<(), Issue> {
    let index = SchemaIndex::new(node);
    if !index.0.has_options {
        return Ok(());
    }
    let written = |writer: Writer<'_>| writer().map_err(|error| Issue::hard(error.to_string()));
    let (answer, card) = (written(answer)?, written(card)?);
    let mut walk = Walk { index: &index, card: card.root(), offered: HashMap::new() };
    walk.value(answer.root(), sent, index.node(node))
}

struct Walk<'a> {
    index: &'a SchemaIndex,
    card: JsonRef<'a>,
    /// The spellings of the options, by their path.
    offered: HashMap<String, HashSet<String>>,
}

/// The same for `5`, `5.0` and a map's key `"5"`.
fn spelling(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) if let Some(float) = number.as_f64().filter(|_| number.is_f64()) => {
            float.to_string()
        }
        _ => value.to_string(),
    }
}

impl Walk<'_> {
    fn value(
        &mut self,
        json: JsonRef<'_>,
        sent: &Value,
        peeled: Peeled<'static>,
    ) -> Result<(), Issue> {
        let (index, variant) = (self.index, self.index.variant(peeled, json));
        if let Some(path) = options(&peeled).or_else(|| options(&variant.0)) {
            return self.pick(&json.to_value(), &path).or_else(|issue| match sent {
                Value::String(_) => self.pick(sent, &path),
                _ => Err(issue),
            });
        }
        if let Some(path) = map_of(&variant.0).and_then(|(keys, _)| options(&index.node(keys))) {
            for (key, _) in json.members().filter(|(key, _)| !variant.1.contains_key(*key)) {
                self.pick(&key.into(), &path).map_err(under(key.into()))?;
            }
        }
        let schema_of = index.child_of(variant);
        for (segment, json) in children(json) {
            let Some(own) = schema_of(&segment) else { continue };
            let sent = match &segment {
                Segment::Key(key) => &sent[&**key],
                Segment::Index(at) => &sent[at],
            };
            self.value(json, sent, own).map_err(under(segment))?;
        }
        Ok(())
    }

    fn pick(&mut self, value: &Value, path: &str) -> Result<(), Issue> {
        let offered = self.offered.entry(path.to_owned());
        let offered =
            offered.or_insert_with(|| values_at(self.card, path).iter().map(spelling).collect());
        let picks = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        if picks.iter().all(|pick| pick.is_null() || offered.contains(&spelling(pick))) {
            return Ok(());
        }
        Err(Issue {
            keyword: Keyword::Enum,
            ..Issue::hard(format!("must be one of the card's `{path}`"))
        })
    }
}

fn options(peeled: &Peeled<'static>) -> Option<String> {
    hint(peeled, "x-kai-options")
}

fn under(segment: Segment) -> impl FnOnce(Issue) -> Issue {
    |mut issue| {
        issue.path.prepend(segment);
        issue
    }
}
