//! Bounds on a number, a length or a count.

use std::cmp::Ordering;

use serde_json::Value;

use super::{Comparison, Effect};
use crate::base::rule::Num;
use crate::interop::export::compatibility::alternative::{Alternative, JsonType, number};

/// The keywords that bound one end, the inclusive one first.
type End = &'static [&'static str];

#[derive(Clone, Copy)]
struct Bound<'a> {
    name: &'static str,
    stated: &'a Value,
    limit: Num,
    exclusive: bool,
}

impl<'a> Comparison<'a> {
    pub(super) fn bounds(&mut self, old: &Alternative<'a>, new: &Alternative<'a>) {
        let (lower, upper): (End, End) = match old.json_type {
            JsonType::Number => {
                (&["minimum", "exclusiveMinimum"], &["maximum", "exclusiveMaximum"])
            }
            JsonType::String => (&["minLength"], &["maxLength"]),
            JsonType::Array => (&["minItems"], &["maxItems"]),
            JsonType::Object => (&["minProperties"], &["maxProperties"]),
            JsonType::Boolean | JsonType::Null => return,
        };
        for (end, is_lower) in [(lower, true), (upper, false)] {
            match (tightest(old, end, is_lower), tightest(new, end, is_lower)) {
                (Some(from), Some(to)) => self.moved(from, to, tightness(&to, &from, is_lower)),
                (Some(from), None) => {
                    self.keyword(from.name, Some(from.stated), None, Effect::WIDENS)
                }
                (None, Some(to)) => self.keyword(to.name, None, Some(to.stated), Effect::NARROWS),
                (None, None) => {}
            }
        }
    }

    fn moved(&mut self, from: Bound<'_>, to: Bound<'_>, tightness: Ordering) {
        let effect = Effect::of_constraint(tightness.is_gt());
        if tightness.is_ne() && from.name == to.name {
            self.keyword(to.name, Some(from.stated), Some(to.stated), effect);
        } else if tightness.is_ne() {
            self.keyword(from.name, Some(from.stated), None, effect);
            self.keyword(to.name, None, Some(to.stated), effect);
        }
    }
}

fn tightest<'a>(own: &Alternative<'a>, end: End, is_lower: bool) -> Option<Bound<'a>> {
    let bounds = end.iter().flat_map(|&name| {
        own.stated(name).filter_map(move |stated| {
            Some(Bound { name, stated, limit: number(stated)?, exclusive: name != end[0] })
        })
    });
    // No count is below zero anyway.
    let is_idle = |bound: &Bound<'_>| {
        is_lower && own.json_type != JsonType::Number && bound.limit.as_f64() == 0.0
    };
    bounds.filter(|bound| !is_idle(bound)).max_by(|a, b| tightness(a, b, is_lower))
}

fn tightness(a: &Bound<'_>, b: &Bound<'_>, is_lower: bool) -> Ordering {
    let by_limit = if is_lower { a.limit.compare(b.limit) } else { b.limit.compare(a.limit) };
    by_limit.then(a.exclusive.cmp(&b.exclusive))
}
