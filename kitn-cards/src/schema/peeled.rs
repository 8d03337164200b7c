use super::{Demand, Edit, Facet, Facets, Link, Node, Presence, Property, Shape, Survey};
use crate::Keyword;

/// A node with its wrappers peeled off: the shape inside, and the facets of all of them.
#[derive(Clone, Copy)]
pub(crate) struct Peeled<'a> {
    /// Never a wrapper. `Named` only for a type that the survey says is shared.
    pub(crate) shape: &'a Shape<'a>,
    pub(crate) facets: Facets<'a>,
    pub(crate) nullable: bool,
    /// It is a property whose type is an `Option`.
    pub(crate) option: bool,
    /// It is a property that an edit requires.
    pub(crate) demanded: bool,
    /// An `Option` at this point makes the property optional, not nullable.
    at_property: bool,
    /// The named types passed through.
    pub(crate) links: u8,
}

impl<'a> Peeled<'a> {
    /// A type with more links than this only wraps itself, and so has no value.
    const MAX_LINKS: u8 = 64;

    pub(crate) const BLANK: Self = Self {
        shape: &Shape::Any,
        facets: Facets::NONE,
        nullable: false,
        option: false,
        demanded: false,
        at_property: false,
        links: 0,
    };

    /// Without a survey, every link is followed.
    pub(crate) const fn of(node: &'a Node<'a>, survey: Option<&Survey<'a>>) -> Self {
        let mut peeled = Self::BLANK;
        peeled.peel(node, survey);
        peeled
    }

    pub(crate) const fn property(property: &'a Property<'a>, survey: Option<&Survey<'a>>) -> Self {
        let mut peeled = Self::BLANK;
        peeled.fill(property, &[], survey);
        peeled
    }

    /// Peels a property into this blank value. It works in place, because const evaluation is slow
    /// to move one.
    /// `edits` are those of its object.
    pub(crate) const fn fill(
        &mut self,
        property: &'a Property<'a>,
        edits: &'a [Edit<'a>],
        survey: Option<&Survey<'a>>,
    ) {
        if let [_, ..] = edits
            && let Some(edit) = Edit::find(edits, property.name)
        {
            self.demanded = matches!(edit.presence, Demand::Required);
            self.facets.edits = edit.inner;
            self.facets.extend(edit.facets);
            if let Some(description) = &property.description {
                self.facets.extend(std::slice::from_ref(description));
            }
        } else if let Some(description) = &property.description {
            self.facets.list[0] = description;
            self.facets.len = 1;
        }
        if let [_, ..] = property.facets {
            self.facets.extend(property.facets);
        }
        self.at_property = !matches!(property.presence, Presence::Always);
        self.peel(property.node, survey);
    }

    /// Peels this collection's items.
    pub(crate) const fn item(&self, node: &'a Node<'a>, survey: Option<&Survey<'a>>) -> Self {
        let mut peeled = Self::BLANK;
        peeled.facets.extend_for_items(&self.facets);
        peeled.peel(node, survey);
        peeled
    }

    /// Peels one of this union's variants.
    pub(crate) const fn variant(&self, node: &'a Node<'a>, survey: Option<&Survey<'a>>) -> Self {
        let mut peeled = Self::BLANK;
        peeled.facets.edits = self.facets.edits;
        peeled.peel(node, survey);
        peeled
    }

    /// Goes on through a shared type.
    pub(crate) const fn enter(&mut self, link: &'a Link<'a>, survey: Option<&Survey<'a>>) {
        let node = self.follow(link);
        self.peel(node, survey);
    }

    /// Goes on through every shared type, so that the shape is never `Named`.
    pub(crate) const fn resolved(mut self, survey: &Survey<'a>) -> Self {
        while let Shape::Named(link) = self.shape {
            self.enter(link, Some(survey));
        }
        self
    }

    const fn follow(&mut self, link: &'a Link<'a>) -> &'a Node<'a> {
        self.at_property &= link.transparent;
        self.links += 1;
        if self.links < Self::MAX_LINKS { link.node() } else { Node::NEVER }
    }

    const fn peel(&mut self, mut node: &'a Node<'a>, survey: Option<&Survey<'a>>) {
        loop {
            if let [_, ..] = node.facets {
                self.facets.extend(node.facets);
            }
            node = match &node.shape {
                Shape::Same(inner) => inner,
                Shape::Optional(inner) if self.at_property => {
                    self.option = true;
                    self.at_property = false;
                    inner
                }
                Shape::Optional(inner) | Shape::Nullable(inner) => {
                    self.nullable = true;
                    inner
                }
                Shape::Back(id) if let Some(survey) = survey => survey.named(*id),
                Shape::Named(link)
                    if let Some(survey) = survey
                        && survey.is_shared(link)
                        // An edited use of a type is unlike its other uses.
                        && self.facets.edits.is_empty() =>
                {
                    break;
                }
                Shape::Named(link) => self.follow(link),
                _ => break,
            };
        }
        self.shape = &node.shape;
    }

    /// Whether the property that was peeled may be absent.
    pub(crate) const fn is_optional(&self, property: &Property<'_>) -> bool {
        match property.presence {
            _ if self.demanded => false,
            Presence::Always => false,
            Presence::Defaulted | Presence::TypeDefault | Presence::Omissible => true,
            _ => self.option || self.facets.has(Keyword::Default),
        }
    }

    /// The author's `default`, as JSON.
    pub(crate) const fn stated_default(&self) -> Option<&'a str> {
        match self.facets.find(Keyword::Default) {
            Some(Facet::Note(_, json)) => Some(json),
            _ => None,
        }
    }

    /// What `#[serde(default)]` gives, as JSON, where the shape tells and the value is valid.
    pub(crate) const fn type_default(&self, property: &Property<'_>) -> Option<&'a str> {
        if self.option || !matches!(property.presence, Presence::TypeDefault) {
            return None;
        }
        let facets = &self.facets;
        let unbounded_below = !facets.has(Keyword::MinItems) && !facets.has(Keyword::MinProperties);
        // A named wrapper may have a `Default` of its own.
        match (self.shape, self.links) {
            (Shape::Literals(literals), 1) => literals.default,
            (Shape::Boolean, 0) if !facets.constrain() => Some("false"),
            (Shape::Integer(_) | Shape::Number(_), 0) if !facets.constrain() => Some("0"),
            (Shape::String, 0) if !facets.constrain() => Some("\"\""),
            (Shape::Array(_), 0) if unbounded_below => Some("[]"),
            (Shape::Map { .. }, 0) if unbounded_below => Some("{}"),
            _ => None,
        }
    }
}
