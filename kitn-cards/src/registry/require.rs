//! Narrowing a card: a copy of its tree, tighter along one path.

use bumpalo::Bump;

use crate::Keyword;
use crate::schema::document::escaped;
use crate::schema::{
    Facet, Members, Node, Object, Presence, Property, Shape, Survey, View, Written,
};

/// More that a card must have, in both its tool and its reading. It can only tighten.
///
/// ```
/// use kitn_cards::{Registry, Require};
///
/// let mut registry = Registry::builtin();
/// registry.require("artifact", Require::at("").names(["files"])).unwrap();
/// registry.require("artifact", Require::at("files").names(["code"]).min_items(1)).unwrap();
/// assert!(registry.validate("artifact", r#"{"files":[{"path":"a.rs"}]}"#).is_err());
/// ```
///
/// Needs the default feature `registry`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Require {
    path: String,
    names: Vec<String>,
    min_items: Option<usize>,
}

impl Require {
    /// At wire names joined by dots, which pass through arrays. `""` is the root.
    pub fn at(path: impl Into<String>) -> Self {
        Self { path: path.into(), names: Vec::new(), min_items: None }
    }

    /// These properties of the object there, or of each of the array's items, are required.
    #[must_use]
    pub fn names(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.names.extend(names.into_iter().map(Into::into));
        self
    }

    /// The array there has at least this many items. A higher minimum of the card's own stays.
    #[must_use]
    pub fn min_items(self, min_items: usize) -> Self {
        Self { min_items: Some(min_items), ..self }
    }

    pub(super) fn apply<'a>(
        &self,
        root: &'a Node<'a>,
        arena: &'a Bump,
    ) -> Result<&'a Node<'a>, String> {
        let mut survey = Box::new(Survey::NEW);
        survey.add(root);
        let narrower = Narrower { arena, survey: &survey };
        let path: Vec<_> =
            self.path.split_terminator('.').map(|name| escaped(name, arena)).collect();
        let names = self.names.iter().map(|name| Demand::Name(escaped(name, arena)));
        let mut node = root;
        for demand in
            [Demand::Nothing].into_iter().chain(names).chain(self.min_items.map(Demand::MinItems))
        {
            node = narrower.narrow(View::of(node, Some(&survey)), &path, demand, 0)?;
        }
        // The copy may refer back to types that only the original names.
        let written = arena.alloc(Written { definitions: arena.alloc([root]), ..Written::NOTHING });
        Ok(arena.alloc(Node {
            shape: Shape::Same(node),
            facets: arena.alloc([Facet::Written(written)]),
        }))
    }
}

#[derive(Clone, Copy)]
enum Demand<'a> {
    /// Only that the path exists.
    Nothing,
    Name(&'a str),
    MinItems(usize),
}

struct Narrower<'a, 's> {
    arena: &'a Bump,
    survey: &'s Survey<'a>,
}

impl<'a> Narrower<'a, '_> {
    fn narrow(
        &self,
        mut view: View<'a>,
        path: &[&str],
        demand: Demand<'a>,
        depth: usize,
    ) -> Result<&'a Node<'a>, String> {
        while let Shape::Named(link) = view.shape {
            view.enter(link, Some(self.survey));
        }
        let inner = |node| self.narrow(View::of(node, Some(self.survey)), path, demand, depth + 1);
        let mut added = None;
        let shape = match (*view.shape, path, demand) {
            _ if depth > 32 => return Err("the path leads too deep".into()),
            (shape, [], Demand::Nothing) => shape,
            (shape @ Shape::Array(_), [], Demand::MinItems(min)) => {
                if matches!(view.facets.find(Keyword::MaxItems), Some(Facet::Count(_, max)) if *max < min)
                {
                    return Err(format!("{min} items are more than the array may have"));
                }
                added = Some(Facet::Count(Keyword::MinItems, min));
                shape
            }
            (Shape::Union(variants, exclusion), ..) => {
                let narrowed: Vec<_> = variants.iter().map(inner).collect();
                if let [Err(reason), ..] = &narrowed[..]
                    && narrowed.iter().all(Result::is_err)
                {
                    return Err(reason.clone());
                }
                let variants = narrowed
                    .into_iter()
                    .zip(variants)
                    .map(|(narrowed, variant)| *narrowed.unwrap_or(variant));
                Shape::Union(self.arena.alloc_slice_fill_iter(variants), exclusion)
            }
            (_, [], Demand::MinItems(_)) => return Err("`min_items` is for an array".into()),
            (Shape::Array(item), ..) => Shape::Array(inner(item)?),
            (Shape::Object(object), [name, ..], _) => {
                self.object(object, name, path, demand, depth)?
            }
            (Shape::Object(object), [], Demand::Name(name)) => {
                self.object(object, name, path, demand, depth)?
            }
            _ => return Err("the path leads to a value that has no properties".into()),
        };
        let own =
            self.arena.alloc_slice_fill_iter(view.facets.as_slice().iter().map(|facet| **facet));
        let mut node = &*self.arena.alloc(Node { shape, facets: own });
        if let Some(facet) = added {
            node = self
                .arena
                .alloc(Node { shape: Shape::Same(node), facets: self.arena.alloc([facet]) });
        }
        Ok(if view.nullable { self.arena.alloc(Node::of(Shape::Nullable(node))) } else { node })
    }

    fn object(
        &self,
        object: Object<'a>,
        name: &str,
        path: &[&str],
        demand: Demand<'a>,
        depth: usize,
    ) -> Result<Shape<'a>, String> {
        let holds = |property: &Property<'a>| match property.is_flattened() {
            true => {
                let shape = View::property(property, None).shape;
                (0..Members::forms(shape).min(Members::MAX_FORMS))
                    .any(|form| Members::of(shape, form).named(name).is_some())
            }
            false => property.name == name,
        };
        let properties = self.arena.alloc_slice_copy(object.properties);
        let property = properties
            .iter_mut()
            .find(|property| holds(property))
            .ok_or_else(|| format!("there is no property \"{name}\""))?;
        let view = View::property(self.arena.alloc(*property), Some(self.survey));
        let (rest, demand, required) = match path {
            _ if property.is_flattened() => (path, demand, false),
            [] => (path, Demand::Nothing, true),
            [_, rest @ ..] => (rest, demand, false),
        };
        let mut node = self.narrow(view, rest, demand, depth + 1)?;
        if view.option && !required && !property.is_flattened() {
            node = self.arena.alloc(Node::of(Shape::Optional(node)));
        }
        let presence = if required { Presence::Always } else { property.presence };
        *property = Property { node, presence, description: None, facets: &[], ..*property };
        Ok(Shape::Object(Object { properties, ..object }))
    }
}
