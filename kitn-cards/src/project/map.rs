//! Maps, where the grammar has them.

use super::path::{PathStep, PropertyPath};
use super::projector::Projector;
use super::value::Site;
use crate::Keyword;
use crate::schema::{Exclusion, Kinds, Members, Node, Peeled, Shape};

impl<'a> Projector<'a, '_> {
    /// `fields` are those of the object that the map is flattened into.
    pub(super) const fn map(
        &mut self,
        key: &'a Node<'a>,
        value: &Peeled<'a>,
        fields: Option<&Members<'a>>,
        path: &PropertyPath<'_>,
    ) {
        let path = path.then(PathStep::Values);
        let key = self.peel_key(key, &path);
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
        match value.shape {
            // This admits any JSON with no schema that lacks a type, and so with no encoding.
            Shape::Any if !self.subset.untyped_values && value.facets.len == 0 => {
                self.out.close("true")
            }
            _ => self.value(value, Site::PLAIN, &path),
        }
    }

    const fn property_names(
        &mut self,
        key: &Peeled<'a>,
        fields: Option<&Members<'a>>,
        path: &PropertyPath<'_>,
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

    pub(super) const fn peel_key(
        &mut self,
        key: &'a Node<'a>,
        path: &PropertyPath<'_>,
    ) -> Peeled<'a> {
        let key = Peeled::of(key, None);
        let is_key = match key.shape {
            Shape::String | Shape::Literals(_) | Shape::Integer(_) => true,
            // `IpAddr`. The reader leaves a choice of keys to serde, which would drop the
            // constraints in an untagged enum.
            Shape::Union(_, Exclusion::AnyOf) => Kinds::of(&key, None).is(Kinds::STRING),
            _ => false,
        };
        if key.nullable || !is_key {
            self.violation(
                path,
                "propertyNames",
                "a map's keys must be strings, integers or a unit enum",
            );
        }
        key
    }
}
