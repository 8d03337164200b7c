use std::sync::OnceLock;

use super::Plan;
use crate::schema::Node;

/// The plans of one card type: a list, because the instances of a generic card share one `static`.
#[derive(Default)]
pub struct PlanCache(OnceLock<Box<Entry>>);

struct Entry {
    node: &'static Node<'static>,
    plan: Plan,
    next: PlanCache,
}

impl PlanCache {
    /// An empty cache.
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    #[inline]
    pub(crate) fn get(&self, node: &'static Node<'static>) -> &Plan {
        let mut cache = self;
        loop {
            let entry = cache.0.get_or_init(|| {
                Box::new(Entry { node, plan: Plan::new(node, true), next: Self::new() })
            });
            if std::ptr::eq(entry.node, node) {
                return &entry.plan;
            }
            cache = &entry.next;
        }
    }
}
