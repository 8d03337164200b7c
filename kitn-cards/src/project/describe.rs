//! Descriptions: the author's words, then a sentence for each rule that the schema cannot hold.

use super::encode::Encoding;
use super::facets::Moved;
use super::path::PropertyPath;
use super::projector::Projector;
use super::value::Site;
use crate::Keyword;
use crate::base::text::{contains, each};
use crate::schema::{
    Exclusion, Facet, Literals, Members, Node, Peeled, Range, Rule, Shape, each_facet, wire,
};

impl<'a> Projector<'a, '_> {
    /// Writes the author's description, and the sentences that the value's position and shape call
    /// for.
    pub(super) const fn describe(
        &mut self,
        peeled: &Peeled<'a>,
        encoding: Encoding,
        site: &Site<'a>,
    ) {
        each_facet!(for facet in peeled.facets {
            if let Facet::Description(text) = facet
                && let [_, ..] = text.as_bytes()
            {
                self.out.say(text);
            }
        });
        if let Some(name) = site.name {
            self.out.say("This is a `");
            self.out.text.push_after(name, "`.");
        }
        if site.loosened {
            self.out.say("Required.");
        }
        if site.shadowed_null && !matches!(encoding, Encoding::Json) {
            self.out.say("To leave this out, send {\\\"");
            self.out.text.push_after(wire::JSON, "\\\":null}. A bare null is sent on as a value.");
        }
        self.describe_shape(peeled, encoding, site);
    }

    /// Writes a sentence for each facet that was left out of the schema.
    pub(super) const fn describe_facets(
        &mut self,
        peeled: &Peeled<'a>,
        encoding: Encoding,
        site: &Site<'a>,
        moved: Moved,
    ) {
        let mut index = 0;
        each_facet!(for facet in peeled.facets {
            match facet {
                Facet::Description(_) => {}
                Facet::Extras(extras) => each!(for raw in extras.raw {
                    if !self.keeps_raw(raw, site) {
                        self.out.say(if raw.annotation { "`" } else { "Must also fit `" });
                        self.out.text.push_all(&[raw.name, "`: "]);
                        self.say_json(raw.json, ".");
                    }
                }),
                // The list allows any web address, which a model sends anyway, so it needs no
                // sentence.
                Facet::Schemes(list) if contains(list, "http") && contains(list, "https") => {}
                _ if moved.has(index) && !self.is_schema() => self.restate(facet),
                _ => {}
            }
            index += 1;
        });
        if let Some(json) = self.notable_default(peeled, site)
            && !self.writes_default(peeled)
        {
            self.out.say("Default: ");
            self.say_json(if let Encoding::Entries = encoding { "[]" } else { json }, ".");
        }
    }

    const fn describe_shape(&mut self, peeled: &Peeled<'a>, encoding: Encoding, site: &Site<'a>) {
        match encoding {
            Encoding::Own => match peeled.shape {
                Shape::Map { key, .. } if !self.subset.keywords.has(Keyword::PropertyNames) => {
                    self.describe_keys(key, "Each key must fit this schema: ")
                }
                Shape::Literals(literals) => self.describe_literals(literals),
                Shape::Integer(range) => self.describe_range(peeled, range),
                Shape::Object(object) if object.flattens || !object.rules.is_empty() => {
                    let mut members = Members::of(peeled.shape, 0);
                    members.edit(peeled.facets.edits);
                    self.describe_rules(&members, site.root);
                }
                _ => {}
            },
            Encoding::Enclosing if let Shape::Named(link) = peeled.shape => {
                self.out.say("Another `");
                self.out.text.push_after(link.name, "`, like the one that it is in.");
            }
            Encoding::Nothing => self.out.say("No value fits, so leave it out."),
            Encoding::Entries => {
                self.out.say("A list of entries, in order, each with a different key.")
            }
            Encoding::Choice
                if let Shape::Union(_, Exclusion::OneOf) = peeled.shape
                    && !self.subset.keywords.has(Keyword::OneOf) =>
            {
                self.out.say("Must fit exactly one of the alternatives.");
            }
            _ => {}
        }
    }

    const fn describe_keys(&mut self, key: &'a Node<'a>, lead: &str) {
        let key = Peeled::of(key, None);
        if key.facets.constrain() || !matches!(key.shape, Shape::String) {
            self.out.say(lead);
            let prose = self.out.suspend();
            self.quoted(&key, &PropertyPath::ROOT);
            self.out.resume(prose);
        }
    }

    const fn describe_literals(&mut self, literals: &Literals<'_>) {
        if self.literals_refusal(literals).is_some() {
            let mut lead = "Exactly one of `";
            self.out.say("");
            each!(for literal in literals.values {
                self.out.text.push_all(&[lead, literal.value]);
                lead = "`, `";
            });
            self.out.text.push("`.");
        }
        each!(for literal in literals.values {
            if let [_, ..] = literal.description.as_bytes() {
                self.out.say("`");
                self.out.text.push_all(&[literal.value, "`: ", literal.description]);
            }
        });
    }

    const fn describe_range(&mut self, peeled: &Peeled<'a>, range: &Range) {
        let keywords = self.subset.keywords;
        if keywords.has(Keyword::Minimum) && keywords.has(Keyword::Not) {
            return;
        }
        let implied = self.implied(peeled, range);
        if let (Some(min), false) = (implied.min, keywords.has(Keyword::Minimum)) {
            self.restate(&Facet::Bound(Keyword::Minimum, crate::schema::Number::Integer(min)));
        }
        if let (Some(max), false) = (implied.max, keywords.has(Keyword::Maximum)) {
            self.restate(&Facet::Bound(Keyword::Maximum, crate::schema::Number::Integer(max)));
        }
        if implied.skips_zero {
            self.out.say("Not 0.");
        }
    }

    pub(super) const fn describe_rules(&mut self, members: &Members<'a>, at_root: bool) {
        let mut index = 0;
        while let (Some(rule), false) = (members.rule(index), self.keeps_rules(at_root)) {
            self.describe_rule(rule);
            index += 1;
        }
        if self.is_strict() {
            return;
        }
        match members.rest {
            Some((key, _)) if !self.subset.keywords.has(Keyword::PropertyNames) => {
                self.describe_keys(key, "Each other key must fit this schema: ")
            }
            None if !(members.closed || at_root || self.subset.keywords.has(Keyword::Not)) => {
                self.describe_forbidden(members)
            }
            _ => {}
        }
    }

    const fn describe_forbidden(&mut self, members: &Members<'a>) {
        let mut index = 0;
        while index < members.len() {
            let name = members.property(index).name;
            if members.is_forbidden(index) && members.named(name).is_none() {
                self.out.say("Leave out `");
                self.out.text.push_after(name, "`.");
            }
            index += 1;
        }
    }

    const fn describe_rule(&mut self, rule: &Rule<'_>) {
        match &rule.when {
            None => self.out.say("Give "),
            Some(condition) => {
                self.out.say("When `");
                self.out.text.push_all(&[condition.name, "` is "]);
                let mut lead = "";
                each!(for json in condition.values {
                    self.out.text.push(lead);
                    self.say_json(json, "");
                    lead = " or ";
                });
                self.out.text.push(match (condition.values, condition.when_absent) {
                    ([], _) => "given, give ",
                    (_, true) => " or left out, give ",
                    (_, false) => ", give ",
                });
            }
        }
        let mut lead = if rule.all || rule.names.len() == 1 { "`" } else { "at least one of `" };
        each!(for name in rule.names {
            self.out.text.push_all(&[lead, name]);
            lead = if rule.all { "` and `" } else { "`, `" };
        });
        self.out.text.push("`.");
    }

    const fn restate(&mut self, facet: &Facet<'_>) {
        let Some(keyword) = facet.keyword() else { return };
        let (before, after) = wording(keyword);
        self.out.say(before);
        match facet {
            Facet::Note(_, json) | Facet::Const(json) => self.say_json(json, ""),
            Facet::Count(_, count) => self.out.text.push_count(*count),
            Facet::Bound(_, number) => number.write(&mut self.out.text),
            Facet::Pattern(text) | Facet::Format(text) | Facet::UniqueBy(text) => {
                self.out.text.push(text)
            }
            Facet::Enum(list) | Facet::Schemes(list) => {
                let mut lead = "";
                each!(for item in list {
                    self.out.text.push(lead);
                    self.say_json(item, "");
                    lead = ", ";
                });
            }
            _ => {}
        }
        self.out.text.push(after);
    }

    pub(super) const fn say_json(&mut self, json: &str, after: &str) {
        self.out.text.push_escaping(json);
        self.out.text.push(after);
    }
}

/// The words before and after a keyword's value.
const fn wording(keyword: Keyword) -> (&'static str, &'static str) {
    match keyword {
        Keyword::MinLength => ("Minimum length: ", "."),
        Keyword::MaxLength => ("Maximum length: ", "."),
        Keyword::MinItems => ("Minimum number of items: ", "."),
        Keyword::MaxItems => ("Maximum number of items: ", "."),
        Keyword::MinProperties => ("Minimum number of entries: ", "."),
        Keyword::MaxProperties => ("Maximum number of entries: ", "."),
        Keyword::Minimum => ("At least ", "."),
        Keyword::Maximum => ("At most ", "."),
        Keyword::ExclusiveMinimum => ("Greater than ", "."),
        Keyword::ExclusiveMaximum => ("Less than ", "."),
        Keyword::MultipleOf => ("A multiple of ", "."),
        Keyword::Pattern => ("Must match the regex `", "`."),
        Keyword::Format => ("Format: ", "."),
        Keyword::UniqueItems => ("No two items may be equal", "."),
        Keyword::UniqueBy => ("Each `", "` must be unique."),
        Keyword::Schemes => ("Schemes: ", "."),
        Keyword::Const => ("Must be ", "."),
        Keyword::Enum => ("One of ", "."),
        Keyword::Default => ("Default: ", "."),
        Keyword::Examples => ("Examples: ", "."),
        _ => ("Title: ", "."),
    }
}
