//! A tool's root, which every provider wants to be one plain object.

use super::encode::Form;
use super::path::{Path, Step};
use super::value::Site;
use super::walker::Walker;
use crate::schema::{
    Facet, Kinds, Members, Node, Property, Shape, View, each_facet, fingerprint_property, wire,
};
use crate::text::each;

pub(super) struct Root<'a> {
    pub(super) view: View<'a>,
    /// The id and name of the root's type, if it is recursive.
    recursive: Option<(u64, &'a str)>,
    kind: RootKind,
}

#[derive(Clone, Copy)]
enum RootKind {
    Direct,
    /// Not strict: one object with the properties of every form, and the rule in words.
    Merged,
    /// Strict: the value of an object's only member.
    Wrapped,
}

const ROOT: Site<'_> = Site { root: true, ..Site::PLAIN };

impl<'a> Walker<'a, '_> {
    pub(super) const fn root(&mut self, node: &'a Node<'a>) -> Root<'a> {
        self.survey.add(node);
        if self.survey.too_large {
            self.give_up(&Path::ROOT);
        }
        let (mut view, mut recursive) = (self.view(node), None);
        if let Shape::Named(link) = view.shape {
            if self.survey.is_recursive(link) {
                recursive = Some((link.id, link.name));
            }
            view.enter(link, None);
        }
        if !matches!(view.shape, Shape::Any)
            && !Kinds::of(&view, Some(&self.survey)).is(Kinds::OBJECT)
        {
            self.violation(&Path::ROOT, "type", "the root must be an object");
        }
        let kind = match view.shape {
            Shape::Union(..) | Shape::Object(_) if self.is_choice(&view) => {
                if self.is_strict() {
                    self.concede(
                        &Path::ROOT,
                        "anyOf",
                        "the root must be one object, not a choice of several",
                    );
                    RootKind::Wrapped
                } else {
                    RootKind::Merged
                }
            }
            Shape::Object(_) if !self.is_encoded(&view) => RootKind::Direct,
            _ if self.is_strict() => RootKind::Wrapped,
            _ => RootKind::Direct,
        };
        Root { view, recursive, kind }
    }

    const fn is_choice(&self, view: &View<'a>) -> bool {
        matches!(view.shape, Shape::Union(..)) || Members::forms(view.shape) != 1
    }

    const fn is_encoded(&mut self, view: &View<'a>) -> bool {
        let muted = std::mem::replace(&mut self.muted, true);
        let form = self.form(view, ROOT, &Path::ROOT);
        self.muted = muted;
        matches!(form, Form::Json)
    }

    const fn root_site(&self, root: &Root<'a>) -> Site<'a> {
        match root.recursive {
            Some((_, name)) if !self.subset.recursion => Site { name, ..ROOT },
            _ => ROOT,
        }
    }

    /// Says what the root's schema cannot, in the description that is open.
    pub(super) const fn describe_root(&mut self, root: &Root<'a>) {
        if let RootKind::Wrapped = root.kind {
            return;
        }
        let mut view = root.view;
        view.facets = view.facets.without_description();
        let form = if let RootKind::Merged = root.kind { Form::Choice } else { Form::Own };
        let moved = self.judge(&view, form, ROOT, &Path::ROOT);
        self.describe(&view, form, self.root_site(root), moved);
        if let RootKind::Merged = root.kind {
            self.describe_forms(view.shape);
        }
    }

    /// Writes the root's members after `type` and `description`, and closes it.
    pub(super) const fn finish_root(&mut self, root: &Root<'a>) {
        self.root_members(root);
        self.finish_definitions();
        self.out.close("}");
    }

    pub(super) const fn root_members(&mut self, root: &Root<'a>) {
        let path = Path::ROOT.then(match root.recursive {
            Some((id, _)) => Step::Type(id),
            None => Step::Root,
        });
        let mut view = root.view;
        view.facets = view.facets.without_description();
        if let RootKind::Wrapped = root.kind {
            self.open_properties();
            self.property_key(wire::VALUE);
            self.value(&view, Site { root: false, ..self.root_site(root) }, &path);
            self.close_properties();
            return self.close_object(&[wire::VALUE]);
        }
        // The findings came with the description.
        let muted = std::mem::replace(&mut self.muted, true);
        let moved = self.judge(&view, Form::Own, ROOT, &path);
        self.muted = muted;
        self.annotations(&view, ROOT, moved);
        self.constraints(&view, ROOT, moved, &path);
        match (root.kind, hoisted(&view), view.shape) {
            (RootKind::Merged, hoisted, _) | (_, hoisted @ [_, ..], _) => {
                self.merged(view.shape, hoisted, &path)
            }
            (_, _, Shape::Object(_)) => self.structure(&view, Form::Own, ROOT, &path),
            _ => {
                // Some servers refuse an object without `properties`.
                self.out.next("\"properties\":{}");
                self.structure(&view, Form::Own, ROOT, &path);
            }
        }
    }

    const fn describe_forms(&mut self, shape: &'a Shape<'a>) {
        let (forms, mut form) = (Members::forms(shape), 0);
        if forms > Members::MAX_FORMS {
            return self.give_up(&Path::ROOT);
        }
        self.out.say("Send the fields of exactly one of these forms.");
        while form < forms {
            let members = Members::of(shape, form);
            form += 1;
            self.out.say("(");
            self.out.text.push_count(form);
            self.out.text.push(")");
            if !members.description.is_empty() {
                self.out.say(members.description);
            }
            self.list_fields(&members, true, "Requires `");
            self.list_fields(&members, false, "May have `");
            self.describe_rules(&members, true);
        }
    }

    const fn list_fields(&mut self, members: &Members<'a>, required: bool, lead: &str) {
        let (mut index, mut begun) = (0, false);
        while index < members.len() {
            let property = members.property(index);
            let slot = self.slot(members, property);
            if !members.is_forbidden(index) && slot.required == required {
                if begun {
                    self.out.text.push(", `")
                } else {
                    self.out.say(lead)
                }
                begun = true;
                self.out.text.push_all(&[property.name, "`"]);
                if let Some(json) = only_value(&slot.view) {
                    self.out.text.push(" = ");
                    self.say_json(json, "");
                } else if let Some(text) = tag_value(&slot.view) {
                    self.out.text.push_all(&[" = \\\"", text, "\\\""]);
                }
            }
            index += 1;
        }
        if begun {
            self.out.text.push(".");
        }
    }

    /// One object that admits every form.
    const fn merged(&mut self, shape: &'a Shape<'a>, hoisted: &'a [Property<'a>], path: &Path<'_>) {
        let forms = Members::forms(shape);
        if forms > Members::MAX_FORMS {
            return self.give_up(path);
        }
        self.open_properties();
        let (mut form, mut closed) = (0, true);
        while form < forms {
            let members = Members::of(shape, form);
            closed &= members.closed;
            let mut index = 0;
            while index < members.len() {
                let property = members.property(index);
                if !members.is_forbidden(index) && next_use(shape, property.name, 0, form).is_none()
                {
                    let path = path.then(Step::Property(property));
                    self.begin_property(property, true, &path);
                    self.shared_property(shape, property.name, form, &path);
                }
                index += 1;
            }
            form += 1;
        }
        each!(for property in hoisted {
            let path = path.then(Step::Property(property));
            self.begin_property(property, true, &path);
            self.value(&View::property(property, Some(&self.survey)), Site::PLAIN, &path);
        });
        self.close_properties();
        self.required_by_all(shape, forms);
        if closed {
            self.out.next("\"additionalProperties\":false");
        }
    }

    /// The schema of a name that several forms may use: each distinct one, as a choice.
    const fn shared_property(
        &mut self,
        shape: &'a Shape<'a>,
        name: &str,
        first: usize,
        path: &Path<'_>,
    ) {
        let mut distinct: [Option<(&'a Property<'a>, u64)>; Members::MAX_FORMS] =
            [None; Members::MAX_FORMS];
        let (mut count, mut from, mut all_tags) = (0, first, true);
        while let Some((form, property)) = next_use(shape, name, from, Members::forms(shape)) {
            from = form + 1;
            let (print, mut at) = (fingerprint_property(property), 0);
            while matches!(distinct[at], Some((_, known)) if known != print) {
                at += 1;
            }
            if at == count {
                (distinct[at], count) = (Some((property, print)), count + 1);
                all_tags &= tag_value(&View::property(property, None)).is_some();
            }
        }
        let members = Members::of(shape, first);
        let many = count > 1;
        if many {
            self.out.open(if all_tags {
                "{\"type\":\"string\",\"enum\":["
            } else {
                "{\"anyOf\":["
            });
        }
        let mut at = 0;
        while let (true, Some((property, _))) = (at < count, distinct[at % Members::MAX_FORMS]) {
            let slot = self.slot(&members, property);
            match tag_value(&slot.view) {
                Some(tag) if many && all_tags => self.out.next_string(tag),
                _ => {
                    if many {
                        self.out.next("");
                    }
                    self.value(&slot.view, slot.site, path);
                }
            }
            at += 1;
        }
        if many {
            self.out.close("]}");
        }
    }

    const fn required_by_all(&mut self, shape: &'a Shape<'a>, forms: usize) {
        let first = Members::of(shape, 0);
        self.out.next_open("\"required\":[");
        let mut index = 0;
        while index < first.len() {
            let (name, mut form) = (first.property(index).name, 0);
            while form < forms {
                let members = Members::of(shape, form);
                match members.named(name) {
                    Some(property) if self.slot(&members, property).required => form += 1,
                    _ => break,
                }
            }
            if form == forms {
                self.out.next_string(name);
            }
            index += 1;
        }
        self.out.close("]");
    }
}

/// The first of the forms `from..to` that has a property of this name.
const fn next_use<'a>(
    shape: &'a Shape<'a>,
    name: &str,
    mut from: usize,
    to: usize,
) -> Option<(usize, &'a Property<'a>)> {
    while from < to {
        if let Some(property) = Members::of(shape, from).named(name) {
            return Some((from, property));
        }
        from += 1;
    }
    None
}

const fn hoisted<'a>(view: &View<'a>) -> &'a [Property<'a>] {
    each_facet!(for facet in view.facets {
        if let Facet::Written(written) = facet
            && !written.hoisted.is_empty()
        {
            return written.hoisted;
        }
    });
    &[]
}

const fn only_value<'a>(view: &View<'a>) -> Option<&'a str> {
    match view.facets.find(crate::Keyword::Const) {
        Some(Facet::Const(json)) => Some(json),
        _ => None,
    }
}

const fn tag_value<'a>(view: &View<'a>) -> Option<&'a str> {
    match view.shape {
        Shape::Literals(crate::schema::Literals { values: [only], .. }) => Some(only.value),
        _ => None,
    }
}
