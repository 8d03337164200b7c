//! The rules between an object's properties, as keywords.

use super::path::PropertyPath;
use super::projector::Projector;
use crate::Keyword;
use crate::base::text::each;
use crate::schema::{Members, Rule};

impl<'a> Projector<'a, '_> {
    pub(super) const fn keeps_rules(&self, at_root: bool) -> bool {
        !at_root && self.subset.keywords.has(Keyword::AllOf)
    }

    pub(super) const fn rules(
        &mut self,
        members: &Members<'a>,
        at_root: bool,
        path: &PropertyPath<'_>,
    ) {
        let mut index = 0;
        if !self.keeps_rules(at_root) {
            while let Some(rule) = members.rule(index) {
                match rule.when {
                    Some(_) => self.concede(
                        path,
                        "allOf",
                        "a condition (`if`, `then`) cannot be expressed here",
                    ),
                    None => self.concede(
                        path,
                        "anyOf",
                        "a choice of required fields cannot be expressed here",
                    ),
                }
                index += 1;
            }
            return;
        }
        if let Some(rule @ Rule { when: None, all: false, .. }) = members.rule(0) {
            self.demand(rule);
            index = 1;
        }
        if members.rule(index).is_some() {
            self.out.next_open("\"allOf\":[");
            while let Some(rule) = members.rule(index) {
                self.rule(rule, members);
                index += 1;
            }
            self.out.close("]");
        }
    }

    const fn rule(&mut self, rule: &Rule<'_>, members: &Members<'a>) {
        self.out.next_open("{");
        let Some(condition) = &rule.when else {
            self.demand(rule);
            return self.out.close_object();
        };
        self.out.next_open("\"if\":{");
        if let [first, others @ ..] = condition.values {
            self.out.next_open("\"properties\":{");
            self.out.key(condition.name);
            self.out.text.push(if others.is_empty() { "{\"const\":" } else { "{\"enum\":[" });
            self.out.text.push(first);
            each!(for json in others {
                self.out.text.push_all(&[",", json]);
            });
            self.out.close(if others.is_empty() { "}}" } else { "]}}" });
        }
        let always_given =
            matches!(members.named(condition.name), Some(it) if self.slot(members, it).required);
        if condition.values.is_empty() || !(condition.when_absent || always_given) {
            self.out.next("\"required\":");
            self.out.strings(&[condition.name]);
        }
        self.out.open("},\"then\":{");
        self.demand(rule);
        self.out.close("}}");
    }

    const fn demand(&mut self, rule: &Rule<'_>) {
        if rule.all {
            self.out.next("\"required\":");
            return self.out.strings(rule.names);
        }
        self.out.next_open("\"anyOf\":[");
        each!(for name in rule.names {
            self.requiring(&[name]);
        });
        self.out.close("]");
    }

    pub(super) const fn requiring(&mut self, names: &[&str]) {
        self.out.next("{\"required\":");
        self.out.strings(names);
        self.out.close_object();
    }
}
