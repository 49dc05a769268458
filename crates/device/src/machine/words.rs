//! The words of GM through which the library's software synchronisation lets cores wait for each other.
//!
//! They are kept apart from GM's bytes, since the library polls them in a way that would be a race for anyone else.

use alloc::{collections::BTreeMap, rc::Rc};

use crate::check::News;

#[derive(Debug, Default)]
pub(crate) struct Word {
    pub value: i32,
    /// What those that have changed it had finished.
    pub news: Rc<News>,
}

/// By allocation and offset.
pub(crate) type Words = BTreeMap<(u32, u64), Word>;
