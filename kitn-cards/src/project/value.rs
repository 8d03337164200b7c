//! The schema of one value.

use super::encode::Form;
use super::facets::Moved;
use super::path::{Path, Step};
use super::walker::{Pass, Walker};
use crate::Keyword;
use crate::base::text::each;
use crate::schema::{Exclusion, Facet, Kinds, Members, Node, Shape, View};

/// What a value's place adds to its own schema.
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
    pub(super) name: &'a str,
}

impl Site<'_> {
    pub(super) const PLAIN: Self = Self {
        type_default: None,
        forced: false,
        loosened: false,
        untagged: false,
        shadowed_null: false,
        root: false,
        name: "",
    };
}

impl<'a> Walker<'a, '_> {
    pub(super) const fn view(&self, node: &'a Node<'a>) -> View<'a> {
        View::of(node, Some(&self.survey))
    }

    pub(super) const fn value(&mut self, view: &View<'a>, site: Site<'a>, path: &Path<'_>) {
        if !self.enter(path) {
            return self.out.close("{}");
        }
        match view.shape {
            Shape::Named(link) if self.writes_in_place(link, path) => {
                let mut inner = *view;
                inner.enter(link, Some(&self.survey));
                let site = if self.survey.is_recursive(link) {
                    Site { name: link.name, ..site }
                } else {
                    site
                };
                self.value(&inner, site, &path.then(Step::Type(link.id)));
            }
            _ => {
                self.out.open_object();
                self.value_members(view, site, path);
                self.out.close_object();
            }
        }
        self.leave();
    }

    pub(super) const fn value_members(&mut self, view: &View<'a>, site: Site<'a>, path: &Path<'_>) {
        let form = self.form(view, site, path);
        // Most values have only a description, which spares them three passes over their facets.
        let bare = matches!(site, Site { type_default: None, .. })
            && matches!(
                (view.facets.len, view.facets.list[0]),
                (0, _) | (1, Facet::Description(_))
            );
        let moved = if bare { Moved::NONE } else { self.judge(view, form, site, path) };
        // JSON text can say `null` itself.
        let nullable = view.nullable && !site.shadowed_null;
        let wrapped = !site.shadowed_null && self.needs_wrapper(view, form);
        let listed = !wrapped && self.type_keyword(view, form, nullable) && nullable;
        self.tally.budget.unions += (wrapped || listed) as usize;
        self.describe(view, form, site, moved);
        self.out.end_description();
        if !bare {
            self.annotations(view, site, moved);
        }
        if wrapped {
            self.out.next_open("\"anyOf\":[{");
            self.type_keyword(view, form, false);
        }
        if !bare {
            self.constraints(view, site, moved, path);
        }
        self.structure(view, form, site, path);
        if wrapped {
            self.out.close(if nullable { "},{\"type\":\"null\"}]" } else { "}]" });
        }
    }

    /// Whether the schema goes inside an `anyOf`, to admit `null` or to keep a `$ref` alone.
    const fn needs_wrapper(&self, view: &View<'a>, form: Form) -> bool {
        match (form, view.shape) {
            (Form::Reference, _) => {
                view.nullable || (!self.subset.ref_siblings && view.facets.len > 0)
            }
            _ if !view.nullable => false,
            (Form::Choice, _) | (Form::Own, Shape::Null) => false,
            // Some providers refuse `enum` beside a list of types.
            _ if view.facets.has(Keyword::Enum) || view.facets.has(Keyword::Const) => true,
            (
                Form::Own,
                Shape::Any | Shape::Boolean | Shape::Integer(_) | Shape::Number(_) | Shape::String,
            ) => false,
            _ => true,
        }
    }

    /// Writes `type`, and says whether it could be a list.
    pub(super) const fn type_keyword(
        &mut self,
        view: &View<'a>,
        form: Form,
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
        self.out.next(match (form, view.shape) {
            (Form::Json | Form::Positions, _)
            | (Form::Own, Shape::Object(_) | Shape::Map { .. }) => member!("object"),
            (Form::Entries, _) | (Form::Own, Shape::Array(_) | Shape::Tuple(_)) => member!("array"),
            (Form::Own, Shape::String | Shape::Literals(_)) => member!("string"),
            (Form::Own, Shape::Boolean) => member!("boolean"),
            (Form::Own, Shape::Integer(_)) => member!("integer"),
            (Form::Own, Shape::Number(_)) => member!("number"),
            (Form::Own, Shape::Null) => {
                self.out.next("\"type\":\"null\"");
                return false;
            }
            _ => return false,
        });
        true
    }

    /// Writes what the shape is made of.
    pub(super) const fn structure(
        &mut self,
        view: &View<'a>,
        form: Form,
        site: Site<'a>,
        path: &Path<'_>,
    ) {
        match (form, view.shape) {
            (Form::Json, _) => self.json_text(view, site, path),
            (Form::Reference, Shape::Named(link)) => self.reference(link, path),
            (Form::Entries, Shape::Map { key, value }) => self.entries(view, key, value, path),
            (Form::Positions, Shape::Tuple(items)) => self.positions(items, path),
            (Form::Choice, _) => self.choice(view, site, path),
            (_, Shape::Object(_)) => self.object(&Members::of(view.shape, 0), site.root, path),
            (_, Shape::Array(item)) => {
                self.out.next("\"items\":");
                self.value(
                    &view.item(item, Some(&self.survey)),
                    Site::PLAIN,
                    &path.then(Step::Items),
                );
            }
            (_, Shape::Map { key, value }) => {
                self.map(key, &view.item(value, Some(&self.survey)), None, path)
            }
            (_, Shape::Tuple(items)) => self.tuple(items, path),
            (_, Shape::Literals(literals)) => self.literals(literals, path),
            (_, Shape::Integer(range)) => self.range(view, range, path),
            (_, Shape::Never) => self.out.next("\"not\":{}"),
            _ => {}
        }
    }

    const fn tuple(&mut self, items: &'a [Node<'a>], path: &Path<'_>) {
        self.out.next_open("\"prefixItems\":[");
        let mut index = 0;
        each!(for item in items {
            self.out.next("");
            self.value(&self.view(item), Site::PLAIN, &path.then(Step::Position(index)));
            index += 1;
        });
        // Providers refuse an array without `items`.
        self.out.close("],\"items\":{},\"minItems\":");
        self.out.text.push_count(index);
        self.out.text.push(",\"maxItems\":");
        self.out.text.push_count(index);
    }

    /// A union, or an object of several forms.
    const fn choice(&mut self, view: &View<'a>, site: Site<'a>, path: &Path<'_>) {
        self.tally.budget.unions += 1;
        let one_of = self.is_one_of(view, path);
        self.out.next_open(if one_of { "\"oneOf\":[" } else { "\"anyOf\":[" });
        if let Shape::Union(variants, exclusion) = view.shape {
            let untagged = site.untagged
                || !matches!(exclusion, Exclusion::Disjoint)
                || !self.are_objects(variants);
            each!(for variant in variants {
                self.out.next("");
                self.value(&self.view(variant), Site { untagged, ..Site::PLAIN }, path);
            });
        } else {
            self.forms(view.shape, path);
        }
        if view.nullable && !self.admits_null(view) {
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
    pub(super) const fn admits_null(&self, view: &View<'a>) -> bool {
        let mut bare = *view;
        bare.nullable = false;
        Kinds::of(&bare, Some(&self.survey)).meets(Kinds::NULL)
    }

    const fn is_one_of(&mut self, view: &View<'a>, path: &Path<'_>) -> bool {
        let Shape::Union(variants, exclusion) = view.shape else { return false };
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
