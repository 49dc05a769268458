//! A change of some keys, as a workload proposes it and a fix tries it.

use alloc::{vec, vec::Vec};

use ascend_spec::{Key, Value};

/// Keys to give a value, or to make auto.
pub type Edits = Vec<(Key, Option<Value>)>;

pub(crate) fn set(key: Key, value: impl Into<Value>) -> Edits {
    vec![(key, Some(value.into()))]
}
