use super::{Facet, Link, Node, Shape};
use crate::base::text::{each, same};

const SLOTS: usize = 1024;

/// The named types that a schema reaches, and which of them are recursive.
pub(crate) struct Survey<'a> {
    /// `Named` nodes, in a hash table by id.
    slots: [Option<&'a Node<'a>>; SLOTS],
    open: [bool; SLOTS],
    done: [bool; SLOTS],
    /// Every cycle passes through one of these, outside any flattened position.
    recursive: [bool; SLOTS],
    count: usize,
    /// There are more named types, or deeper nesting, than the projector takes.
    pub(crate) too_large: bool,
    /// Some value has a check function.
    pub(crate) checked: bool,
    pub(crate) has_server_field: bool,
    pub(crate) needs_approval: bool,
    /// Some value takes its options from the card.
    pub(crate) has_options: bool,
    /// Some value is typed into a password box.
    pub(crate) has_password: bool,
}

impl<'a> Survey<'a> {
    pub(crate) const MAX_TYPES: usize = 768;
    const TOO_DEEP: usize = 513;

    pub(crate) const NEW: Self = Self {
        slots: [None; SLOTS],
        open: [false; SLOTS],
        done: [false; SLOTS],
        recursive: [false; SLOTS],
        count: 0,
        too_large: false,
        checked: false,
        has_server_field: false,
        needs_approval: false,
        has_options: false,
        has_password: false,
    };

    pub(crate) const fn add(&mut self, node: &'a Node<'a>) {
        self.visit(node, false, 0);
    }

    pub(crate) const fn is_recursive(&self, link: &Link<'_>) -> bool {
        self.recursive[self.slot(link.id)]
    }

    /// Whether a walk should stop at the link rather than pass through it.
    pub(crate) const fn is_shared(&self, link: &Link<'_>) -> bool {
        link.defined || self.is_recursive(link)
    }

    pub(crate) const fn named(&self, id: u64) -> &'a Node<'a> {
        match self.slots[self.slot(id)] {
            Some(node) => node,
            None => Node::NEVER,
        }
    }

    const fn slot(&self, id: u64) -> usize {
        let mut slot = (id % SLOTS as u64) as usize;
        while let Some(Node { shape: Shape::Named(link), .. }) = self.slots[slot] {
            if link.id == id {
                break;
            }
            slot = (slot + 1) % SLOTS;
        }
        slot
    }

    const fn visit(&mut self, mut node: &'a Node<'a>, mut flattened: bool, mut depth: usize) {
        loop {
            depth += 1;
            if matches!(depth, Self::TOO_DEEP..) || self.too_large {
                self.too_large = true;
                return;
            }
            if let [_, ..] = node.facets {
                self.visit_facets(node.facets, depth);
            }
            node = match &node.shape {
                Shape::Same(inner) | Shape::Optional(inner) | Shape::Nullable(inner) => inner,
                Shape::Array(item) => item,
                Shape::Map { key, value } => {
                    self.visit(key, false, depth);
                    flattened = false;
                    value
                }
                Shape::Tuple(nodes) | Shape::Union(nodes, _) => {
                    each!(for node in nodes {
                        self.visit(node, flattened, depth);
                    });
                    return;
                }
                Shape::Object(object) => {
                    each!(for property in object.properties {
                        if let [_, ..] = property.facets {
                            self.visit_facets(property.facets, depth);
                        }
                        let flattened = object.flattens && property.is_flattened();
                        self.visit(property.node, flattened, depth);
                    });
                    each!(for property in object.server {
                        self.has_server_field = true;
                        self.visit(property.node, false, depth);
                    });
                    return;
                }
                Shape::Back(id) => self.named(*id),
                Shape::Named(link) => {
                    self.declare(node);
                    if flattened {
                        // Its members are written in place, so no reference can cut a cycle here.
                        link.node()
                    } else {
                        return self.visit_named(link, self.slot(link.id), depth);
                    }
                }
                _ => return,
            };
        }
    }

    const fn declare(&mut self, node: &'a Node<'a>) {
        let Shape::Named(link) = &node.shape else { return };
        let slot = self.slot(link.id);
        if self.slots[slot].is_none() {
            self.too_large |= self.count == Self::MAX_TYPES;
            if !self.too_large {
                (self.slots[slot], self.count) = (Some(node), self.count + 1);
            }
        }
    }

    const fn visit_named(&mut self, link: &'a Link<'a>, slot: usize, depth: usize) {
        if self.open[slot] {
            self.recursive[slot] = true;
        } else if !self.done[slot] {
            self.open[slot] = true;
            self.visit(link.node(), false, depth);
            (self.open[slot], self.done[slot]) = (false, true);
        }
    }

    const fn visit_facets(&mut self, facets: &'a [Facet<'a>], depth: usize) {
        each!(for facet in facets {
            match facet {
                Facet::Checked => self.checked = true,
                Facet::Hint(name, json) => {
                    self.has_options |= same(name, "x-kai-options");
                    self.has_password |= same(name, "x-kai-widget") && same(json, "\"password\"");
                }
                Facet::Items(inner) => self.visit_facets(inner, depth),
                Facet::NeedsApproval => self.needs_approval = true,
                Facet::Extras(extras) => {
                    each!(for node in extras.definitions {
                        self.declare(node);
                    });
                    each!(for node in extras.definitions {
                        self.visit(node, false, depth);
                    });
                    each!(for raw in extras.raw {
                        each!(for node in raw.links {
                            self.visit(node, false, depth);
                        });
                    });
                }
                _ => {}
            }
        });
    }
}
