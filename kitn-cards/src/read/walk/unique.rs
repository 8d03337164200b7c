use crate::read::plan::Digest;

/// A value that must not repeat.
#[derive(Clone, Copy)]
pub(super) struct Seen {
    pub(super) digest: Digest,
    /// An item's index, or a key's address.
    pub(super) at: usize,
    /// Which of an array's unique fields it is; `None` for a whole item or a key.
    pub(super) field: Option<u8>,
}

impl Seen {
    /// Starts the stack at a size that small cards never outgrow.
    #[inline(always)]
    pub(super) fn push(self, stack: &mut Vec<Self>) {
        if stack.capacity() == 0 {
            *stack = Vec::with_capacity(32);
        }
        stack.push(self);
    }
}

/// Pops the stack down to `start` if all above that differ at a glance, and says whether it did.
#[inline(never)]
pub(super) fn pop_if_different(stack: &mut Vec<Seen>, start: usize) -> bool {
    let different = stack.get(start..).is_none_or(differ_at_a_glance);
    if different {
        stack.truncate(start);
    }
    different
}

/// Whether six bits of each digest are enough to tell them all apart.
#[inline(always)]
pub(super) fn differ_at_a_glance(seen: &[Seen]) -> bool {
    let mut bits = 0_u64;
    seen.iter().all(|seen| {
        let before = bits;
        bits |= 1 << (seen.digest % 64);
        bits != before
    })
}

/// Calls `found` with each repeat and what it repeats, for as long as that returns true.
pub(super) fn repeats(seen: &[Seen], mut found: impl FnMut(&Seen, &Seen) -> bool) {
    let same = |left: &Seen, right: &Seen| left.digest == right.digest && left.field == right.field;
    if seen.len() <= 16 {
        for (index, later) in seen.iter().enumerate() {
            if seen[..index]
                .iter()
                .find(|first| same(first, later))
                .is_some_and(|first| !found(later, first))
            {
                return;
            }
        }
        return;
    }
    // Digests are randomly keyed, so they can index a table as they are. 0 is an empty slot.
    let mask = (seen.len() * 2).next_power_of_two() - 1;
    let mut table = vec![0_u32; mask + 1];
    for (index, later) in seen.iter().enumerate() {
        let mut slot = later.digest as usize & mask;
        loop {
            match table[slot].checked_sub(1).map(|first| &seen[first as usize]) {
                None => break table[slot] = index as u32 + 1,
                Some(first) if !same(first, later) => slot = (slot + 1) & mask,
                Some(first) if found(later, first) => break,
                Some(_) => return,
            }
        }
    }
}
