//! Walking JSON beside its schema tree, for the hints that a plan does not keep.

use indexmap::{IndexMap, IndexSet};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::json::JsonRef;
use crate::base::issue::Segment;
use crate::base::text::unescape;
use crate::schema::{
    Audience, Facet, Forms, Kinds, Literals, Members, Node, Peeled, Property, Shape, Survey,
};

/// The likeness that a form gains by having every member, each of the right kind, and lacking none.
/// It is more than any count of members, so such a form beats any other.
const WHOLE_FORM: usize = 1 << 20;

/// The properties of one form of an object, by their names.
pub(crate) type Form = IndexMap<String, &'static Property<'static>>;

/// A schema, with what it takes to follow its references.
pub(crate) struct SchemaIndex(pub(crate) Box<Survey<'static>>);

impl SchemaIndex {
    pub(crate) fn new(node: &'static Node<'static>) -> Self {
        let mut survey = Box::new(Survey::NEW);
        survey.add(node);
        Self(survey)
    }

    /// Goes on through recursive types.
    pub(crate) fn at(&self, peeled: Peeled<'static>) -> Peeled<'static> {
        peeled.resolved(&self.0)
    }

    pub(crate) fn node(&self, node: &'static Node<'static>) -> Peeled<'static> {
        self.at(Peeled::of(node, Some(&self.0)))
    }

    pub(crate) fn property(&self, property: &'static Property<'static>) -> Peeled<'static> {
        self.at(Peeled::property(property, Some(&self.0)))
    }

    /// The variant that the value is most like, and the form of that if it is an object. A draft may
    /// fit none exactly.
    pub(crate) fn variant(
        &self,
        peeled: Peeled<'static>,
        json: JsonRef<'_>,
    ) -> (Peeled<'static>, Form) {
        if !matches!(peeled.shape, Shape::Union(..) | Shape::Object(_)) {
            return (peeled, Form::new());
        }
        let candidates = self.candidates(peeled, json).into_iter().rev();
        candidates.max_by_key(|(_, likeness)| *likeness).map_or((peeled, Form::new()), |it| it.0)
    }

    /// Finds the schema of each member or item of a value whose variant and form are these.
    pub(crate) fn child_of(
        &self,
        (peeled, form): (Peeled<'static>, Form),
    ) -> impl Fn(&Segment) -> Option<Peeled<'static>> {
        let entries = map_of(&peeled).map(|(_, value)| value);
        let item = move |node| self.at(peeled.item(node, Some(&self.0)));
        move |segment| match (segment, peeled.shape) {
            (Segment::Key(key), _) => {
                form.get(&**key).map(|it| self.property(it)).or_else(|| entries.map(item))
            }
            (Segment::Index(_), Shape::Array(node)) => Some(item(node)),
            (Segment::Index(at), Shape::Tuple(nodes)) => nodes.get(*at).map(|node| self.node(node)),
            _ => None,
        }
    }

    /// Each variant and form that the value could be, and how like it that is. A likeness of 0 rules
    /// one out.
    pub(crate) fn candidates(
        &self,
        peeled: Peeled<'static>,
        json: JsonRef<'_>,
    ) -> Vec<((Peeled<'static>, Form), usize)> {
        let (mut found, mut next) = (Vec::new(), vec![(peeled, 0)]);
        while let Some((peeled, depth)) = next.pop() {
            let likeness = match peeled.shape {
                Shape::Union(variants, _) if depth < 8 => {
                    let inner = |it| (self.at(peeled.variant(it, Some(&self.0))), depth + 1);
                    next.extend(variants.iter().rev().map(inner));
                    continue;
                }
                _ if !Kinds::of(&peeled, Some(&self.0)).meets(json.node().kind()) => 0,
                Shape::Literals(all) => 2 * usize::from(is_among(all, json)),
                Shape::Object(_) => {
                    let forms = self.forms(&peeled, json).into_iter();
                    found.extend(forms.map(|(form, likeness)| ((peeled, form), likeness)));
                    0
                }
                _ => 1,
            };
            found.push(((peeled, Form::new()), likeness));
        }
        found
    }

    /// The forms of an object that its tags allow, and how like it each is.
    fn forms(&self, peeled: &Peeled<'static>, json: JsonRef<'_>) -> Vec<(Form, usize)> {
        let mut found = Vec::new();
        let Some(mut forms) = Forms::of(peeled.shape) else { return found };
        forms.audience = Audience::Browser;
        while let Some(members) = forms.next() {
            let named = IndexMap::from_iter(
                properties(&members).into_iter().map(|it| (unescape(it.name), it)),
            );
            let mut known =
                json.members().filter_map(|(key, value)| Some((*named.get(key)?, value)));
            let mut fitting = 0;
            let likeness = known.try_fold(1, |count, (property, value)| {
                let (own, kind) = (self.property(property), value.node().kind());
                match own.shape {
                    Shape::Literals(tag) if tag.values.len() == 1 && !own.nullable => {
                        fitting += 1;
                        return is_among(tag, value).then_some(count + 2);
                    }
                    Shape::Literals(all) if kind != Kinds::NULL => {
                        fitting += usize::from(is_among(all, value))
                    }
                    _ => fitting += usize::from(Kinds::of(&own, Some(&self.0)).meets(kind)),
                }
                Some(count + 1)
            });
            let is_given = |(key, it): (&String, &&'static Property<'static>)| {
                self.property(it).is_optional(it) || json.get(key).is_some()
            };
            let is_whole = (members.rest.is_some() || fitting == json.members().count())
                && named.iter().all(is_given);
            let likeness = likeness.map(|count| count + if is_whole { WHOLE_FORM } else { 0 });
            found.extend(likeness.map(|likeness| (named, likeness)));
        }
        found
    }
}

/// Each member or item of a value.
pub(crate) fn children(json: JsonRef<'_>) -> impl Iterator<Item = (Segment, JsonRef<'_>)> {
    let items = json.items().enumerate().map(|(at, json)| (at.into(), json));
    json.members().map(|(key, json)| (key.into(), json)).chain(items)
}

/// The keys and the values of a map, or of one that is flattened into this object.
pub(crate) fn map_of(
    peeled: &Peeled<'static>,
) -> Option<(&'static Node<'static>, &'static Node<'static>)> {
    if let Shape::Map { key, value } = peeled.shape {
        return Some((key, value));
    }
    let mut forms = Forms::of(peeled.shape).filter(|_| matches!(peeled.shape, Shape::Object(_)))?;
    std::iter::from_fn(|| forms.next()).find_map(|members| members.rest)
}

fn is_among(all: &Literals<'_>, json: JsonRef<'_>) -> bool {
    json.node().kind() == Kinds::STRING
        && all.values.iter().any(|it| unescape(it.value) == json.text())
}

pub(crate) fn hint<T: DeserializeOwned>(peeled: &Peeled<'static>, name: &str) -> Option<T> {
    peeled.facets.as_slice().iter().find_map(|facet| match facet {
        Facet::Hint(own, json) if *own == name => serde_json::from_str(json).ok(),
        _ => None,
    })
}

/// The properties that a form allows.
pub(crate) fn properties(members: &Members<'static>) -> Vec<&'static Property<'static>> {
    let allowed = (0..members.len()).filter(|at| !members.is_forbidden(*at));
    allowed.map(|at| members.property(at)).collect()
}

/// The values at names joined by dots. The path passes through lists.
pub(crate) fn values_at(json: JsonRef<'_>, path: &str) -> IndexSet<Value> {
    fn gather(json: JsonRef<'_>, path: &[&str], values: &mut IndexSet<Value>) {
        match path {
            _ if json.node().kind() == Kinds::ARRAY => {
                json.items().for_each(|it| gather(it, path, values))
            }
            [] => drop(values.insert(json.to_value())),
            [key, rest @ ..] => json.get(key).into_iter().for_each(|it| gather(it, rest, values)),
        }
    }

    let mut values = IndexSet::new();
    gather(json, &Vec::from_iter(path.split('.')), &mut values);
    values
}
