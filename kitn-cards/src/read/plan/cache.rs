use std::sync::OnceLock;

use super::Plan;
use crate::schema::CardSpec;

/// The plans of one card type: a list, because the instances of a generic card share one `static`.
#[derive(Default)]
pub struct PlanCache(OnceLock<Box<Entry>>);

struct Entry {
    card: &'static CardSpec<'static>,
    plan: Plan,
    next: PlanCache,
}

impl PlanCache {
    /// An empty cache.
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    #[inline]
    pub(crate) fn get(&self, card: &'static CardSpec<'static>) -> &Plan {
        let mut cache = self;
        loop {
            let entry = cache.0.get_or_init(|| {
                Box::new(Entry { card, plan: Plan::new(card.node, true), next: Self::new() })
            });
            if std::ptr::eq(entry.card, card) {
                return &entry.plan;
            }
            cache = &entry.next;
        }
    }
}
