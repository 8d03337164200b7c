//! The plans of derived types. Each is made once, and kept for the life of the process.

use std::sync::OnceLock;

use super::Plan;
use crate::schema::Node;

/// A list that only grows, so that reading it takes no lock.
struct Bucket(OnceLock<Box<(&'static Node<'static>, Plan, Bucket)>>);

static BUCKETS: [Bucket; 256] = [const { Bucket(OnceLock::new()) }; _];

impl Plan {
    /// The plan of a derived type, made on first use.
    pub(crate) fn of(node: &'static Node<'static>) -> &'static Self {
        let mut bucket = &BUCKETS[std::ptr::from_ref(node).addr() / 64 % BUCKETS.len()];
        loop {
            let new = || Box::new((node, Self::new(node, true), Bucket(OnceLock::new())));
            let (known, plan, next) = &**bucket.0.get_or_init(new);
            if std::ptr::eq(*known, node) {
                return plan;
            }
            bucket = next;
        }
    }
}
