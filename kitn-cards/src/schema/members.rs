//! Flattening. An object that flattens an enum or an `Option` is really a choice of objects, its
//! *forms*; whatever walks the tree gets them from here, by number.

use super::{Audience, Demand, Edit, Facet, Node, Object, Peeled, Presence, Property, Rule, Shape};
use crate::base::text::each;

/// The members of one form of an object.
pub(crate) struct Members<'a> {
    /// The properties of an object that flattens nothing, however many.
    direct: &'a [Property<'a>],
    gathered: [Option<&'a Property<'a>>; Members::CAPACITY],
    /// The property belongs to a flattened `Option` that this form leaves out.
    forbidden: [bool; Members::CAPACITY],
    len: usize,
    rules: [Option<&'a Rule<'a>>; Members::MAX_RULES],
    pub(crate) closed: bool,
    /// The keys and values of a flattened map.
    pub(crate) rest: Option<(&'a Node<'a>, &'a Node<'a>)>,
    /// The description of the variant that makes this form.
    pub(crate) description: &'a str,
    /// Why the form cannot be made, if so.
    pub(crate) error: Option<&'static str>,
    pub(crate) edits: &'a [Edit<'a>],
}

impl<'a> Members<'a> {
    const CAPACITY: usize = 256;
    pub(crate) const MAX_FORMS: usize = 512;
    const MAX_RULES: usize = 32;
    const MAX_DEPTH: usize = 12;

    /// How many forms an object, or a union of objects, has.
    pub(crate) const fn forms(shape: &Shape<'_>) -> usize {
        Self::count(shape, 0)
    }

    const fn count(shape: &Shape<'_>, depth: usize) -> usize {
        match shape {
            _ if depth > Self::MAX_DEPTH => 1,
            Shape::Object(Object { flattens: true, properties, .. }) => {
                let mut forms = 1_usize;
                each!(for property in properties {
                    if property.is_flattened() {
                        forms = forms.saturating_mul(Self::count_part(property, depth));
                    }
                });
                forms
            }
            Shape::Union(variants, _) => {
                let mut forms = 0_usize;
                each!(for variant in variants {
                    forms = match variant.shape {
                        Shape::Object(Object { flattens: false, .. }) if forms < usize::MAX => {
                            forms + 1
                        }
                        _ => forms.saturating_add(Self::count(
                            Peeled::of(variant, None).shape,
                            depth + 1,
                        )),
                    };
                });
                forms
            }
            _ => 1,
        }
    }

    const fn count_part(property: &Property<'_>, depth: usize) -> usize {
        let peeled = Peeled::property(property, None);
        Self::count(peeled.shape, depth + 1).saturating_add(peeled.option as usize)
    }

    /// The members of one form, as a model sees them.
    pub(crate) const fn of(shape: &Shape<'a>, form: usize) -> Self {
        Self::seen_by(shape, form, Audience::Model)
    }

    pub(crate) const fn seen_by(shape: &Shape<'a>, form: usize, audience: Audience) -> Self {
        let mut members = Self {
            direct: &[],
            gathered: [None; Members::CAPACITY],
            forbidden: [false; Members::CAPACITY],
            len: 0,
            rules: [None; Members::MAX_RULES],
            closed: false,
            rest: None,
            description: "",
            error: None,
            edits: &[],
        };
        if let Shape::Object(object @ Object { flattens: false, .. }) = shape
            && matches!((object.server, audience), ([], _) | (_, Audience::Model))
        {
            (members.direct, members.len) = (object.properties, object.properties.len());
            members.closed = object.closed;
            members.add_rules(object.rules);
        } else {
            members.gather(
                shape,
                form,
                Gathering { closes: true, forbids: false, depth: 0, audience },
            );
        }
        members
    }

    pub(crate) const fn len(&self) -> usize {
        self.len
    }

    /// The property at `index`, whether allowed or forbidden.
    pub(crate) const fn property(&self, index: usize) -> &'a Property<'a> {
        match self.direct {
            [] => self.gathered[index].expect("the index is below the length"),
            _ => &self.direct[index],
        }
    }

    /// Lays edits over the members, and drops the rules that those have met.
    pub(crate) const fn edit(&mut self, edits: &'a [Edit<'a>]) {
        let [_, ..] = edits else { return };
        let (rules, mut index) = (std::mem::replace(&mut self.rules, [None; _]), 0);
        self.edits = edits;
        while index < Members::MAX_RULES
            && let Some(rule) = rules[index]
        {
            if !Edit::meets(edits, rule) {
                self.add_rules(std::slice::from_ref(rule));
            }
            index += 1;
        }
    }

    /// Whether this form does not offer the property.
    pub(crate) const fn is_forbidden(&self, index: usize) -> bool {
        (matches!(index, ..Members::CAPACITY) && self.forbidden[index])
            || (matches!(self.edits, [_, ..]) && self.is_hidden(index))
    }

    pub(crate) const fn is_hidden(&self, index: usize) -> bool {
        matches!(Edit::demand(self.edits, self.property(index).name), Demand::Hidden)
    }

    pub(crate) const fn rule(&self, index: usize) -> Option<&'a Rule<'a>> {
        if index < Members::MAX_RULES { self.rules[index] } else { None }
    }

    /// The allowed property of this name.
    pub(crate) const fn named(&self, name: &str) -> Option<&'a Property<'a>> {
        let mut at = 0;
        while at < self.len {
            if !self.is_forbidden(at) && crate::base::text::same(self.property(at).name, name) {
                return Some(self.property(at));
            }
            at += 1;
        }
        None
    }

    const fn gather(&mut self, shape: &Shape<'a>, mut form: usize, how: Gathering) {
        match shape {
            _ if how.depth > Self::MAX_DEPTH => self.error = Some("it is flattened into itself"),
            Shape::Object(object) => {
                self.closed |= object.closed && how.closes;
                if !how.forbids {
                    self.add_rules(object.rules);
                }
                each!(for property in object.properties {
                    if property.is_flattened() {
                        let forms = Self::count_part(property, how.depth);
                        if forms > 0 {
                            self.gather_part(property, form % forms, how);
                            form /= forms;
                        }
                    } else {
                        self.add(property, how);
                    }
                });
                each!(for property in object.server {
                    if property.server_audience() as u8 <= how.audience as u8 {
                        self.add(property, how);
                    }
                });
            }
            Shape::Union(variants, _) => each!(for variant in variants {
                // Every form passes the variants before its own, so the usual one takes no call.
                if let (Shape::Object(Object { flattens: false, .. }), 1..) = (&variant.shape, form)
                {
                    form -= 1;
                    continue;
                }
                let peeled = Peeled::of(variant, None);
                let forms = Self::count(peeled.shape, how.depth + 1);
                if form < forms {
                    if let [Facet::Description(text), ..] = variant.facets {
                        self.description = text;
                    }
                    return self.gather_peeled(&peeled, form, how.deeper());
                }
                form -= forms;
            }),
            Shape::Null => {}
            Shape::Map { .. } | Shape::Any if how.forbids => {
                self.error = Some("a flattened map cannot be optional");
            }
            Shape::Map { .. } | Shape::Any if self.rest.is_some() => {
                self.error = Some("only one map can be flattened");
            }
            Shape::Map { key, value } => self.rest = Some((key, value)),
            Shape::Any => self.rest = Some((Node::STRING, Node::ANY)),
            _ => self.error = Some("only structs, maps and enums of those can be flattened"),
        }
    }

    const fn add(&mut self, property: &'a Property<'a>, how: Gathering) {
        if self.len == Members::CAPACITY {
            self.error = Some("flattening gives more than 256 properties");
            return;
        }
        (self.gathered[self.len], self.forbidden[self.len]) = (Some(property), how.forbids);
        self.len += 1;
    }

    const fn gather_part(&mut self, property: &'a Property<'a>, form: usize, mut how: Gathering) {
        let peeled = Peeled::property(property, None);
        let forms = Self::count(peeled.shape, how.depth + 1);
        how.closes &= matches!(property.presence, Presence::Content);
        if form < forms && !how.forbids {
            return self.gather_peeled(&peeled, form, how.deeper());
        }
        // serde reads a half-given `Option` as `None`, so this form must not admit any of it.
        how.forbids = true;
        let mut form = 0;
        while form < forms {
            self.gather_peeled(&peeled, form, how.deeper());
            form += 1;
        }
    }

    const fn gather_peeled(&mut self, peeled: &Peeled<'a>, form: usize, how: Gathering) {
        if peeled.facets.constrain() {
            self.error = Some("a flattened value cannot have constraints of its own");
        }
        self.gather(peeled.shape, form, how);
    }

    const fn add_rules(&mut self, rules: &'a [Rule<'a>]) {
        let mut at = 0;
        each!(for rule in rules {
            while self.rule(at).is_some() {
                at += 1;
            }
            if at == Members::MAX_RULES {
                self.error = Some("an object can have at most 32 rules");
                return;
            }
            self.rules[at] = Some(rule);
        });
    }
}

/// The forms of a shape in turn. Asking for each by number would pass a union's earlier variants
/// again every time.
pub(crate) struct Forms<'a> {
    rest: Shape<'a>,
    form: usize,
    left: usize,
    pub(crate) audience: Audience,
    edits: &'a [Edit<'a>],
}

impl<'a> Forms<'a> {
    /// `None` if there are too many.
    pub(crate) const fn of(shape: &Shape<'a>) -> Option<Self> {
        match Members::forms(shape) {
            left @ ..=Members::MAX_FORMS => {
                Some(Self { rest: *shape, form: 0, left, audience: Audience::Model, edits: &[] })
            }
            _ => None,
        }
    }

    /// [`Self::of`], with the edits that lie over the value.
    pub(crate) const fn with_edits(peeled: &Peeled<'a>) -> Option<Self> {
        match Self::of(peeled.shape) {
            Some(forms) => Some(Self { edits: peeled.facets.edits, ..forms }),
            None => None,
        }
    }

    pub(crate) const fn next(&mut self) -> Option<Members<'a>> {
        if self.left == 0 {
            return None;
        }
        while let Shape::Union([first, later @ ..], exclusion) = self.rest
            && self.form == Members::count(Peeled::of(first, None).shape, 1)
        {
            (self.rest, self.form) = (Shape::Union(later, exclusion), 0);
        }
        (self.form, self.left) = (self.form + 1, self.left - 1);
        let mut members = Members::seen_by(&self.rest, self.form - 1, self.audience);
        members.edit(self.edits);
        Some(members)
    }
}

#[derive(Clone, Copy)]
struct Gathering {
    closes: bool,
    forbids: bool,
    audience: Audience,
    depth: usize,
}

impl Gathering {
    const fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }
}
