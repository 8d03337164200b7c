//! Edits that are made at run time, and so own their text.

use std::sync::Arc;

use bumpalo::Bump;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use crate::Keyword;
use crate::base::text::{Text, unescape};
use crate::schema::{Demand, Edit, Facet, FoundField, Node, Shape, escaped, find_field};

/// The values that a field is narrowed to, each as JSON.
pub(crate) type Values = IndexSet<Box<str>, RandomState>;

/// What is changed about one value, and about its properties.
#[derive(Debug, Clone, Default)]
pub(crate) struct Edits {
    pub(crate) presence: Demand,
    pub(crate) description: Option<String>,
    pub(crate) values: Option<Arc<Values>>,
    /// Whether `values` are those of a list's items.
    pub(crate) is_list: bool,
    pub(crate) min_items: Option<usize>,
    inner: IndexMap<String, Edits>,
}

impl Edits {
    /// A copy of a set's own edits, to which more can be added.
    pub(crate) fn from_constant(edits: &[Edit<'_>]) -> Self {
        let own = |edit: &Edit<'_>| {
            let description = edit.facets.iter().find_map(|facet| match facet {
                Facet::Description(text) => Some(unescape(text)),
                _ => None,
            });
            let inner = Self::from_constant(edit.inner);
            (unescape(edit.name), Self { presence: edit.presence, description, ..inner })
        };
        Self { inner: edits.iter().map(own).collect(), ..Self::default() }
    }

    /// The edits at wire names joined by dots.
    pub(crate) fn at(&mut self, path: &str) -> &mut Self {
        let names = path.split_terminator('.');
        names.fold(self, |edits, name| edits.inner.entry(name.to_owned()).or_default())
    }

    /// The node with these edits over it. A tree borrows its arena, so it is built anew each time.
    pub(crate) fn over<'a>(&'a self, node: &'a Node<'a>, arena: &'a Bump) -> &'a Node<'a> {
        match self.tree(arena) {
            [] => node,
            edits => {
                let facets = arena.alloc([Facet::Edits(edits)]);
                arena.alloc(Node { shape: Shape::Same(node), facets })
            }
        }
    }

    /// Shows `judge` the field at a path, or says which names there are.
    pub(crate) fn inspect<R>(
        &self,
        node: &Node<'_>,
        path: &str,
        judge: impl Fn(FoundField<'_>) -> Result<R, String>,
    ) -> Result<R, String> {
        let arena = Bump::new();
        let names = Vec::from_iter(path.split('.').map(|name| escaped(name, &arena)));
        let node = self.over(node, &arena);
        let (known, judged) = Text::collect(|known| find_field(node, &names, known).map(&judge));
        judged.unwrap_or_else(|| {
            let hint =
                if known.is_empty() { "it leads into a value that has none" } else { &known };
            Err(format!("there is no field \"{path}\": {hint}"))
        })
    }

    fn tree<'a>(&'a self, arena: &'a Bump) -> &'a [Edit<'a>] {
        arena.alloc_slice_fill_iter(self.inner.iter().map(|(name, own)| Edit {
            name: escaped(name, arena),
            presence: own.presence,
            facets: own.facets(arena),
            inner: own.tree(arena),
        }))
    }

    fn facets<'a>(&'a self, arena: &'a Bump) -> &'a [Facet<'a>] {
        let values = self.values.as_ref().map(|values| {
            let listed = Facet::Enum(arena.alloc_slice_fill_iter(values.iter().map(|it| &**it)));
            if self.is_list { Facet::Items(arena.alloc([listed])) } else { listed }
        });
        let facets = [
            self.description.as_ref().map(|text| Facet::Description(escaped(text, arena))),
            self.min_items.map(|min| Facet::Count(Keyword::MinItems, min)),
            values,
        ];
        arena.alloc_slice_copy(&Vec::from_iter(facets.into_iter().flatten()))
    }
}
