//! `kernel=source`: the user's own Ascend C, from its files to a run.

mod pack;

pub use ascend_lang::SourceFile;

pub use self::pack::{MAX_SOURCE_BYTES, MAX_SOURCE_FILES, pack, unpack};
