use crate::base::text::Text;
use crate::schema::Property;

/// Where the projector is, as a list on the call stack.
pub(super) struct PropertyPath<'p> {
    pub(super) parent: Option<&'p PropertyPath<'p>>,
    pub(super) step: PathStep<'p>,
}

#[derive(Clone, Copy)]
pub(super) enum PathStep<'p> {
    Root,
    Property(&'p Property<'p>),
    Items,
    Position(usize),
    Values,
    Definition(&'p str),
    /// One of the cards that a structured output chooses among.
    Card(&'p str),
    /// Inside the recursive type of this id.
    Type(u64),
}

impl<'p> PropertyPath<'p> {
    pub(super) const ROOT: Self = Self { parent: None, step: PathStep::Root };

    pub(super) const fn then(&'p self, step: PathStep<'p>) -> Self {
        Self { parent: Some(self), step }
    }

    pub(super) const fn is_within(&self, id: u64) -> bool {
        let mut path = Some(self);
        while let Some(PropertyPath { parent, step }) = path {
            if matches!(step, PathStep::Type(own) if *own == id) {
                return true;
            }
            path = *parent;
        }
        false
    }

    /// The outermost and the innermost property on the path.
    pub(super) const fn ends(&self) -> Option<(&'p Property<'p>, &'p Property<'p>)> {
        let (mut path, mut ends) = (Some(self), None);
        while let Some(PropertyPath { parent, step }) = path {
            ends = match (*step, ends) {
                (PathStep::Property(outer), Some((_, inner))) => Some((outer, inner)),
                (PathStep::Property(only), None) => Some((only, only)),
                _ => ends,
            };
            path = *parent;
        }
        ends
    }

    /// As in `plans[].name`.
    pub(super) const fn write(&self, out: &mut Text<'_>) {
        let start = out.len();
        // From the root down, without recursion: const evaluation has few stack frames.
        let mut height = self.height();
        while height > 0 {
            height -= 1;
            let dot = if out.len() == start { "" } else { "." };
            match self.ancestor(height).step {
                PathStep::Root | PathStep::Type(_) => {}
                PathStep::Property(property) => out.push_all(&[dot, property.name]),
                PathStep::Definition(name) => out.push_all(&[dot, "$defs.", name]),
                PathStep::Card(name) => out.push(name),
                PathStep::Values => out.push_all(&[dot, "*"]),
                PathStep::Items => out.push("[]"),
                PathStep::Position(index) => {
                    out.push("[");
                    out.push_count(index);
                    out.push("]");
                }
            }
        }
        if out.len() == start {
            out.push("(root)");
        }
    }

    const fn height(&self) -> usize {
        let (mut path, mut height) = (self, 1);
        while let Some(parent) = path.parent {
            (path, height) = (parent, height + 1);
        }
        height
    }

    const fn ancestor(&self, mut steps_up: usize) -> &Self {
        let mut path = self;
        while let (Some(parent), 1..) = (path.parent, steps_up) {
            (path, steps_up) = (parent, steps_up - 1);
        }
        path
    }
}
