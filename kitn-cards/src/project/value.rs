//! The schema of one value.

use super::encode::Encoding;
use super::path::{PathStep, PropertyPath};
use super::projector::{Pass, Projector};
use crate::Keyword;
use crate::base::text::each;
use crate::schema::{Exclusion, Kinds, Link, Members, Node, Peeled, Shape};

const MAX_NESTING: usize = 64;
/// Writing a definition in place at each use can square a document's size.
const MAX_TOOL_BYTES: usize = 4 << 20;

/// What a value's position adds to its own schema.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    /// The type's `Default`, as JSON, where absence gives it.
    pub(super) type_default: Option<&'a str>,
    /// It was made required, so the model must be told its default.
    pub(super) forced: bool,
    /// It is required, but the schema cannot say so.
    pub(super) loosened: bool,
    /// It is a variant that only its shape tells from the others.
    pub(super) untagged: bool,
    /// It must be sent even when absent, and `null` is one of its values, so cannot mean absence.
    pub(super) shadowed_null: bool,
    pub(super) root: bool,
    /// It is a recursive type written in place, and goes by this name.
    pub(super) name: Option<&'a str>,
}

impl Site<'_> {
    pub(super) const PLAIN: &'static Site<'static> = &Site {
        type_default: None,
        forced: false,
        loosened: false,
        untagged: false,
        shadowed_null: false,
        root: false,
        name: None,
    };
}

impl<'a> Projector<'a, '_> {
    pub(super) const fn peel(&self, node: &'a Node<'a>) -> Peeled<'a> {
        Peeled::of(node, Some(&self.survey))
    }

    pub(super) const fn value(
        &mut self,
        peeled: &Peeled<'a>,
        site: &Site<'a>,
        path: &PropertyPath<'_>,
    ) {
        // The limits are matched as patterns, because const evaluation would look up a constant in
        // an expression on every call.
        let fits = matches!(self.out.text.len(), ..MAX_TOOL_BYTES) || self.is_schema();
        if !fits || self.fuel <= 1 || matches!(self.nesting, MAX_NESTING..) {
            self.give_up(path);
            return self.out.close("{}");
        }
        self.fuel -= 1;
        self.nesting += 1;
        if let Shape::Named(link) = peeled.shape
            && self.writes_in_place(link, path)
        {
            self.in_place(peeled, link, site, path);
        } else {
            self.out.open_object();
            self.value_members(peeled, site, path);
            self.out.close_object();
        }
        self.nesting -= 1;
    }

    const fn in_place(
        &mut self,
        peeled: &Peeled<'a>,
        link: &'a Link<'a>,
        site: &Site<'a>,
        path: &PropertyPath<'_>,
    ) {
        let mut inner = *peeled;
        inner.enter(link, Some(&self.survey));
        let name = if self.survey.is_recursive(link) { Some(link.name) } else { site.name };
        self.value(&inner, &Site { name, ..*site }, &path.then(PathStep::Type(link.id)));
    }

    pub(super) const fn value_members(
        &mut self,
        peeled: &Peeled<'a>,
        site: &Site<'a>,
        path: &PropertyPath<'_>,
    ) {
        let encoding = self.encoding(peeled, site, path);
        // Most values have only a description, which spares them four passes over their facets.
        let moved = match site.type_default {
            None if !peeled.facets.beyond_description => None,
            _ => Some(self.choose_moved(peeled, encoding, site, path)),
        };
        // JSON text can say both `null` and absence itself.
        let is_text = matches!(encoding, Encoding::Json);
        let nullable = peeled.nullable && !(site.shadowed_null && is_text);
        let wrapped = match encoding {
            _ if site.shadowed_null => !is_text,
            // Some providers want a `$ref` to stand alone.
            Encoding::Reference => nullable || (!self.subset.ref_siblings && peeled.facets.len > 0),
            _ => nullable && wraps_null(peeled, encoding),
        };
        if wrapped || (self.type_keyword(peeled, encoding, nullable) && nullable) {
            self.counts.budget.unions += 1;
        }
        self.describe(peeled, encoding, site);
        if let Some(moved) = moved {
            self.describe_facets(peeled, encoding, site, moved);
        }
        self.out.end_description();
        if let Some(moved) = moved {
            self.annotations(peeled, site, moved);
        }
        if wrapped {
            self.out.next_open("\"anyOf\":[{");
            self.type_keyword(peeled, encoding, false);
        }
        if let Some(moved) = moved {
            self.constraints(peeled, site, moved, path);
        }
        self.structure(peeled, encoding, site, path);
        if wrapped {
            self.out.close_object();
            if nullable && !matches!(encoding, Encoding::Choice) {
                self.out.next("{\"type\":\"null\"}");
            }
            if site.shadowed_null {
                self.absence();
            }
            self.out.close("]");
        }
    }

    /// Writes `type`, and says whether it could be a list.
    pub(super) const fn type_keyword(
        &mut self,
        peeled: &Peeled<'a>,
        encoding: Encoding,
        nullable: bool,
    ) -> bool {
        macro_rules! member {
            ($name:literal) => {
                match nullable {
                    true => concat!(r#""type":[""#, $name, r#"","null"]"#),
                    false => concat!(r#""type":""#, $name, r#"""#),
                }
            };
        }
        self.out.next(match encoding {
            Encoding::Json | Encoding::Positions => member!("object"),
            Encoding::Entries => member!("array"),
            Encoding::Choice | Encoding::Reference | Encoding::Enclosing => return false,
            Encoding::Nothing => {
                self.out.next("\"type\":\"null\"");
                return false;
            }
            Encoding::Own => match peeled.shape {
                Shape::Object(_) | Shape::Map { .. } => member!("object"),
                Shape::Array(_) | Shape::Tuple(_) => member!("array"),
                Shape::String | Shape::Literals(_) => member!("string"),
                Shape::Boolean => member!("boolean"),
                Shape::Integer(_) => member!("integer"),
                Shape::Number(_) => member!("number"),
                Shape::Null => {
                    self.out.next("\"type\":\"null\"");
                    return false;
                }
                _ => return false,
            },
        });
        true
    }

    /// Writes what the shape is made of.
    pub(super) const fn structure(
        &mut self,
        peeled: &Peeled<'a>,
        encoding: Encoding,
        site: &Site<'a>,
        path: &PropertyPath<'_>,
    ) {
        match encoding {
            Encoding::Json => self.json_text(peeled, site, path),
            Encoding::Choice => self.choice(peeled, site, path),
            Encoding::Nothing => {}
            _ => match peeled.shape {
                Shape::Named(link) if let Encoding::Reference = encoding => {
                    self.reference(link, path)
                }
                Shape::Object(_) => {
                    let mut members = Members::seen_by(peeled.shape, 0, self.pass.audience());
                    members.edit(peeled.facets.edits);
                    self.object(&members, site.root, path)
                }
                Shape::Array(item) => self.items(peeled, item, path),
                Shape::Map { key, value } if let Encoding::Entries = encoding => {
                    self.entries(peeled, key, value, path)
                }
                Shape::Map { key, value } => {
                    self.map(key, &peeled.item(value, Some(&self.survey)), None, path)
                }
                Shape::Tuple(items) if let Encoding::Positions = encoding => {
                    self.positions(items, path)
                }
                Shape::Tuple(items) => self.tuple(items, path),
                // An offer has listed some of them already.
                Shape::Literals(_)
                    if peeled.facets.has(Keyword::Enum) && self.lists_values(peeled) => {}
                Shape::Literals(literals) => self.literals(literals, path),
                Shape::Integer(range) => self.range(peeled, range, path),
                Shape::Never => self.out.next("\"not\":{}"),
                _ => {}
            },
        }
    }

    const fn items(&mut self, array: &Peeled<'a>, item: &'a Node<'a>, path: &PropertyPath<'_>) {
        self.out.next("\"items\":");
        self.value(&array.item(item, Some(&self.survey)), Site::PLAIN, &path.then(PathStep::Items));
    }

    const fn tuple(&mut self, items: &'a [Node<'a>], path: &PropertyPath<'_>) {
        self.out.next_open("\"prefixItems\":[");
        let mut index = 0;
        each!(for item in items {
            self.out.next("");
            self.value(&self.peel(item), Site::PLAIN, &path.then(PathStep::Position(index)));
            index += 1;
        });
        // Providers refuse an array without `items`.
        self.out.close("],\"items\":{},\"minItems\":");
        self.out.text.push_count(index);
        self.out.text.push(",\"maxItems\":");
        self.out.text.push_count(index);
    }

    /// A union, or an object of several forms.
    const fn choice(&mut self, peeled: &Peeled<'a>, site: &Site<'a>, path: &PropertyPath<'_>) {
        self.counts.budget.unions += 1;
        let one_of = self.is_one_of(peeled, path);
        self.out.next_open(if one_of { "\"oneOf\":[" } else { "\"anyOf\":[" });
        if let Shape::Union(variants, exclusion) = peeled.shape {
            let untagged = site.untagged
                || !matches!(exclusion, Exclusion::Disjoint)
                || !self.are_objects(variants);
            each!(for variant in variants {
                self.out.next("");
                self.value(
                    &peeled.variant(variant, Some(&self.survey)),
                    &Site { untagged, ..*Site::PLAIN },
                    path,
                );
            });
        } else {
            self.forms(peeled, path);
        }
        if peeled.nullable && !self.admits_null(peeled) {
            self.out.next("{\"type\":\"null\"}");
        }
        self.out.close("]");
    }

    const fn are_objects(&self, variants: &'a [Node<'a>]) -> bool {
        each!(for variant in variants {
            if !matches!(variant.shape, Shape::Object(_) | Shape::Literals(_)) {
                return false;
            }
        });
        true
    }

    /// Whether the value may be `null` even where it is not marked as nullable.
    pub(super) const fn admits_null(&self, peeled: &Peeled<'a>) -> bool {
        let mut bare = *peeled;
        bare.nullable = false;
        Kinds::of(&bare, Some(&self.survey)).meets(Kinds::NULL)
    }

    const fn is_one_of(&mut self, peeled: &Peeled<'a>, path: &PropertyPath<'_>) -> bool {
        let Shape::Union(variants, exclusion) = peeled.shape else { return false };
        let keeps = self.subset.keywords.has(Keyword::OneOf);
        match exclusion {
            Exclusion::AnyOf => false,
            Exclusion::Untagged => keeps && Kinds::tell_apart(variants),
            Exclusion::Disjoint | Exclusion::OneOf if keeps => true,
            Exclusion::Disjoint => {
                self.rewrite(path, "oneOf", "not in the grammar");
                false
            }
            Exclusion::OneOf => {
                self.concede(
                    path,
                    "oneOf",
                    "the variants may overlap, so `anyOf` would not mean the same",
                );
                false
            }
        }
    }

    pub(super) const fn is_schema(&self) -> bool {
        matches!(self.pass, Pass::Schema)
    }
}

/// Whether admitting `null` takes an `anyOf` around the schema.
const fn wraps_null(peeled: &Peeled<'_>, encoding: Encoding) -> bool {
    match (encoding, peeled.shape) {
        (Encoding::Choice | Encoding::Nothing, _) | (Encoding::Own, Shape::Null) => false,
        // Some providers refuse `enum` beside a list of types.
        _ if peeled.facets.has(Keyword::Enum) || peeled.facets.has(Keyword::Const) => true,
        (
            Encoding::Own,
            Shape::Any | Shape::Boolean | Shape::Integer(_) | Shape::Number(_) | Shape::String,
        ) => false,
        _ => true,
    }
}
