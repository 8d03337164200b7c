//! Objects and maps.

use super::path::{Path, Step};
use super::value::Site;
use super::walker::{Pass, Walker};
use crate::Keyword;
use crate::schema::{Members, Node, Property, Rule, Shape, View};
use crate::text::each;

/// A property as the provider is to see it.
pub(super) struct Slot<'a> {
    pub(super) view: View<'a>,
    pub(super) site: Site<'a>,
    pub(super) required: bool,
}

impl<'a> Walker<'a, '_> {
    pub(super) const fn slot(&self, members: &Members<'a>, property: &'a Property<'a>) -> Slot<'a> {
        let mut view = View::property(property, Some(&self.survey));
        if !view.is_optional(property) {
            let loosened = !self.subset.required_cycles && self.leads_to_cycle(&view, 0);
            return Slot { view, site: Site { loosened, ..Site::PLAIN }, required: !loosened };
        }
        let mut site = Site { type_default: view.type_default(property), ..Site::PLAIN };
        let mut required = false;
        if let Pass::Strict | Pass::Relaxed = self.pass {
            if !self.subset.optional_properties {
                // Where there is no `Option`, a nullable value loses nothing by being sent as `null`.
                site.shadowed_null = match view.shape {
                    Shape::Any => {
                        !view.facets.has(Keyword::Enum) && !view.facets.has(Keyword::Const)
                    }
                    _ => view.option && (view.nullable || self.admits_null(&view)),
                };
                view.nullable |= !site.shadowed_null;
                required = true;
            } else if !view.option && members.rule(0).is_none() {
                // The model can send the default itself, which costs none of the budget.
                site.forced = site.type_default.is_some() || view.stated_default().is_some();
                required = site.forced;
            }
        }
        Slot { view, site, required }
    }

    /// Whether the value, or its items or variants, are of a recursive type.
    const fn leads_to_cycle(&self, view: &View<'a>, depth: usize) -> bool {
        match view.shape {
            _ if depth > 4 => false,
            Shape::Named(link) => self.survey.is_recursive(link),
            Shape::Array(item) | Shape::Map { value: item, .. } => {
                self.leads_to_cycle(&self.view(item), depth + 1)
            }
            Shape::Tuple(nodes) | Shape::Union(nodes, _) => {
                each!(for node in nodes {
                    if self.leads_to_cycle(&self.view(node), depth + 1) {
                        return true;
                    }
                });
                false
            }
            _ => false,
        }
    }

    pub(super) const fn object(&mut self, members: &Members<'a>, at_root: bool, path: &Path<'_>) {
        if let Some(fault) = members.fault {
            self.violation(path, "properties", fault);
        }
        self.open_properties();
        // Remembered for the first properties, because working it out again doubles their cost.
        let (mut index, mut required) = (0, 0_u128);
        while index < members.len() {
            if !members.is_forbidden(index) {
                let property = members.property(index);
                let path = path.then(Step::Property(property));
                let slot = self.slot(members, property);
                self.begin_property(property, at_root, &path);
                required |= ((slot.required && index < 128) as u128) << (index % 128);
                if slot.site.loosened {
                    self.relaxation(
                        &path,
                        "required",
                        "a cycle may pass only through optional properties",
                    );
                } else if !slot.required {
                    self.count_optional(&path);
                }
                self.value(&slot.view, slot.site, &path);
            }
            index += 1;
        }
        self.close_properties();
        self.required(members, required);
        match members.rest {
            Some((key, value)) => self.map_beside(key, &self.view(value), Some(members), path),
            None if members.closed => self.out.next("\"additionalProperties\":false"),
            None if self.is_strict() => {
                self.rewrite(path, "additionalProperties", "every object must set it to `false`");
                self.out.next("\"additionalProperties\":false");
            }
            None => self.forbidden(members, at_root),
        }
        self.rules(members, at_root, path);
    }

    pub(super) const fn begin_property(
        &mut self,
        property: &Property<'_>,
        at_root: bool,
        path: &Path<'_>,
    ) {
        if !self.subset.takes_key(property.name, at_root) {
            self.violation(
                path,
                "properties",
                "a key must be 1 to 64 letters, digits, `_`, `.` or `-`",
            );
        }
        self.property_key(property.name);
    }

    const fn count_optional(&mut self, path: &Path<'_>) {
        self.tally.budget.optional += 1;
        if !self.subset.optional_properties {
            self.violation(path, "required", "every property must be required");
        }
    }

    const fn required(&mut self, members: &Members<'a>, known: u128) {
        let all = self.is_strict() && !self.subset.optional_properties;
        let (mut index, mut begun) = (0, all);
        if all {
            self.out.next_open("\"required\":[");
        }
        while index < members.len() {
            let required = match index {
                ..128 => known & (1 << index) != 0,
                _ => {
                    !members.is_forbidden(index)
                        && self.slot(members, members.property(index)).required
                }
            };
            if required {
                if !begun {
                    self.out.next_open("\"required\":[");
                }
                begun = true;
                self.out.next_string(members.property(index).name);
            }
            index += 1;
        }
        if begun {
            self.out.close("]");
        }
    }

    /// In an open object, shuts out the fields of a flattened `Option` that is `None`.
    const fn forbidden(&mut self, members: &Members<'a>, at_root: bool) {
        let (mut index, mut begun) = (0, false);
        while index < members.len() && !at_root && self.subset.keywords.has(Keyword::Not) {
            let name = members.property(index).name;
            if members.is_forbidden(index) && members.named(name).is_none() {
                if !begun {
                    self.out.next_open("\"not\":{\"anyOf\":[");
                }
                begun = true;
                self.requiring(&[name]);
            }
            index += 1;
        }
        if begun {
            self.out.close("]}");
        }
    }

    /// Each form of an object, as the items of a choice.
    pub(super) const fn forms(&mut self, shape: &'a Shape<'a>, path: &Path<'_>) {
        let (forms, mut form) = (Members::forms(shape), 0);
        if forms > Members::MAX_FORMS {
            return self.give_up(path);
        }
        while form < forms {
            let members = Members::of(shape, form);
            self.out.next_open("{");
            self.out.next("\"type\":\"object\"");
            if !members.description.is_empty() {
                self.out.say(members.description);
            }
            self.describe_rules(&members, false);
            self.out.end_description();
            self.object(&members, false, path);
            self.out.close("}");
            form += 1;
        }
    }

    pub(super) const fn map(&mut self, key: &'a Node<'a>, value: &View<'a>, path: &Path<'_>) {
        self.map_beside(key, value, None, path);
    }

    /// `fields` are those of the object that the map is flattened into.
    const fn map_beside(
        &mut self,
        key: &'a Node<'a>,
        value: &View<'a>,
        fields: Option<&Members<'a>>,
        path: &Path<'_>,
    ) {
        let path = path.then(Step::Values);
        let key = self.key_view(key, &path);
        match key.shape {
            _ if !self.subset.keywords.has(Keyword::PropertyNames) => {
                if key.facets.constrain() || !matches!(key.shape, Shape::String) {
                    self.relaxation(&path, "propertyNames", "not in the grammar");
                }
            }
            Shape::String if key.facets.as_slice().is_empty() => {}
            _ => self.property_names(&key, fields, &path),
        }
        self.out.next("\"additionalProperties\":");
        self.value(value, Site::PLAIN, &path);
    }

    const fn property_names(
        &mut self,
        key: &View<'a>,
        fields: Option<&Members<'a>>,
        path: &Path<'_>,
    ) {
        self.out.next("\"propertyNames\":");
        // The keyword applies to the fields' names too.
        if let Some(fields) = fields {
            self.out.open("{\"anyOf\":[{\"enum\":[");
            let mut index = 0;
            while index < fields.len() {
                if !fields.is_forbidden(index) {
                    self.out.next_string(fields.property(index).name);
                }
                index += 1;
            }
            self.out.close("]},");
        }
        match key.shape {
            Shape::Integer(range) => self.out.close(if range.min < 0 {
                "{\"pattern\":\"^(0|-?[1-9][0-9]*)$\"}"
            } else {
                "{\"pattern\":\"^(0|[1-9][0-9]*)$\"}"
            }),
            _ => self.value(key, Site::PLAIN, path),
        }
        if fields.is_some() {
            self.out.close("]}");
        }
    }

    pub(super) const fn key_view(&mut self, key: &'a Node<'a>, path: &Path<'_>) -> View<'a> {
        let key = View::of(key, None);
        if key.nullable
            || !matches!(key.shape, Shape::String | Shape::Literals(_) | Shape::Integer(_))
        {
            self.violation(
                path,
                "propertyNames",
                "a map's keys must be strings, integers or a unit enum",
            );
        }
        key
    }

    pub(super) const fn keeps_rules(&self, at_root: bool) -> bool {
        !at_root && self.subset.keywords.has(Keyword::AllOf)
    }

    const fn rules(&mut self, members: &Members<'a>, at_root: bool, path: &Path<'_>) {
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
            return self.out.close("}");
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

    const fn requiring(&mut self, names: &[&str]) {
        self.out.next("{\"required\":");
        self.out.strings(names);
        self.out.close("}");
    }
}
