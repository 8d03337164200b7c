//! A tool's root, which every provider wants to be one plain object.

use super::encode::Encoding;
use super::path::{PathStep, PropertyPath};
use super::projector::Projector;
use super::value::Site;
use crate::schema::{Facet, Kinds, Members, Node, Peeled, Property, Shape, each_facet, wire};

pub(super) struct Root<'a> {
    pub(super) peeled: Peeled<'a>,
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

const ROOT: &Site<'_> = &Site { root: true, ..*Site::PLAIN };

impl<'a> Projector<'a, '_> {
    pub(super) const fn root(&mut self, node: &'a Node<'a>) -> Root<'a> {
        self.prepare(node);
        let (mut peeled, mut recursive) = (self.peel(node), None);
        if let Shape::Named(link) = peeled.shape {
            if self.survey.is_recursive(link) {
                recursive = Some((link.id, link.name));
            }
            peeled.enter(link, None);
        }
        if !matches!(peeled.shape, Shape::Any)
            && !Kinds::of(&peeled, Some(&self.survey)).is(Kinds::OBJECT)
        {
            self.violation(&PropertyPath::ROOT, "type", "the root must be an object");
        }
        let kind = match peeled.shape {
            Shape::Union(..) | Shape::Object(_) if self.is_choice(&peeled) => {
                let reason = "the root must be one object, not a choice of several";
                self.concede(&PropertyPath::ROOT, "anyOf", reason);
                if self.is_strict() { RootKind::Wrapped } else { RootKind::Merged }
            }
            Shape::Object(_) if !self.is_encoded(&peeled) => RootKind::Direct,
            _ if self.is_strict() => RootKind::Wrapped,
            _ => RootKind::Direct,
        };
        Root { peeled, recursive, kind }
    }

    const fn is_choice(&self, peeled: &Peeled<'a>) -> bool {
        matches!(peeled.shape, Shape::Union(..)) || Members::forms(peeled.shape) != 1
    }

    const fn is_encoded(&mut self, peeled: &Peeled<'a>) -> bool {
        let muted = std::mem::replace(&mut self.muted, true);
        let encoding = self.encoding(peeled, ROOT, &PropertyPath::ROOT);
        self.muted = muted;
        matches!(encoding, Encoding::Json)
    }

    const fn root_site(&self, root: &Root<'a>) -> Site<'a> {
        match root.recursive {
            Some((_, name)) if !self.subset.recursion => Site { name: Some(name), ..*ROOT },
            _ => *ROOT,
        }
    }

    /// Says what the root's schema cannot, in the description that is open.
    pub(super) const fn describe_root(&mut self, root: &Root<'a>) {
        if let RootKind::Wrapped = root.kind {
            return;
        }
        let mut peeled = root.peeled;
        peeled.facets = peeled.facets.without_description();
        let encoding =
            if let RootKind::Merged = root.kind { Encoding::Choice } else { Encoding::Own };
        let moved = self.choose_moved(&peeled, encoding, ROOT, &PropertyPath::ROOT);
        self.describe(&peeled, encoding, &self.root_site(root));
        self.describe_facets(&peeled, encoding, ROOT, moved);
        if let RootKind::Merged = root.kind {
            self.describe_forms(&peeled);
        }
    }

    /// Writes the root's members after `type` and `description`, and closes it.
    pub(super) const fn finish_root(&mut self, root: &Root<'a>) {
        self.root_members(root);
        self.finish_definitions();
        self.out.close_object();
    }

    pub(super) const fn root_members(&mut self, root: &Root<'a>) {
        let path = PropertyPath::ROOT.then(match root.recursive {
            Some((id, _)) => PathStep::Type(id),
            None => PathStep::Root,
        });
        let mut peeled = root.peeled;
        peeled.facets = peeled.facets.without_description();
        if let RootKind::Wrapped = root.kind {
            self.open_properties();
            self.property_key(wire::VALUE);
            self.value(&peeled, &Site { root: false, ..self.root_site(root) }, &path);
            self.close_properties();
            return self.require_all(&[wire::VALUE]);
        }
        // `describe_root` has reported these findings already.
        let muted = std::mem::replace(&mut self.muted, true);
        let moved = self.choose_moved(&peeled, Encoding::Own, ROOT, &path);
        self.muted = muted;
        self.annotations(&peeled, ROOT, moved);
        self.constraints(&peeled, ROOT, moved, &path);
        match (root.kind, hoisted(&peeled), peeled.shape) {
            (RootKind::Merged, hoisted, _) | (_, hoisted @ [_, ..], _) => {
                self.merged(&peeled, hoisted, &path)
            }
            (_, _, Shape::Object(_)) => self.structure(&peeled, Encoding::Own, ROOT, &path),
            _ => {
                // Some servers refuse an object without `properties`.
                self.out.next("\"properties\":{}");
                self.structure(&peeled, Encoding::Own, ROOT, &path);
            }
        }
    }
}

const fn hoisted<'a>(peeled: &Peeled<'a>) -> &'a [Property<'a>] {
    each_facet!(for facet in peeled.facets {
        if let Facet::Extras(extras) = facet
            && !extras.hoisted.is_empty()
        {
            return extras.hoisted;
        }
    });
    &[]
}
