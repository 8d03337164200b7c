//! Counts the errors made of a value. The jsonschema crate collects every error before it gives the
//! first, and under a recursive `anyOf` they double with each level. So once there are enough,
//! arrays and objects seem empty, which ends the walk.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};

use jsonschema::ValidationError;
use serde_json::Value;

/// Each error holds a copy of its path.
const MAX_PATH_BYTES: usize = 4096;

/// The instance of each error that came after the meter ran out.
static LATE: Value = Value::Null;

/// Whether the error came after the meter ran out, and so may be caused by a hidden child.
pub(super) fn is_late(error: &ValidationError<'_>) -> bool {
    std::ptr::eq::<Value>(&**error.instance(), &LATE)
}

pub(super) struct Meter {
    errors_left: Cell<usize>,
    /// The rules that each value broke. Some keywords do not say why their schema failed.
    pub(super) broken: RefCell<HashMap<*const Value, BTreeSet<usize>>>,
}

impl Meter {
    pub(super) fn new(errors: usize) -> Self {
        Self { errors_left: Cell::new(errors), broken: RefCell::default() }
    }

    pub(super) fn has_run_out(&self) -> bool {
        self.errors_left.get() == 0
    }

    /// The length of a child's path, unless the child is to be hidden.
    #[cold]
    pub(super) fn descend(&self, path_bytes: u32, key: &str) -> Option<u32> {
        let path_bytes = path_bytes as usize + key.len();
        if path_bytes > MAX_PATH_BYTES {
            self.errors_left.set(0);
        }
        (!self.has_run_out()).then_some(path_bytes as u32)
    }

    /// Counts one error, and gives its instance.
    pub(super) fn count<'a>(&self, value: &'a Value) -> &'a Value {
        match self.errors_left.replace(self.errors_left.get().saturating_sub(1)) {
            0 => &LATE,
            _ => value,
        }
    }
}
