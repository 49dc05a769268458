//! The built-in headers, preprocessed. They are longer than most kernels, so a caller keeps them between edits.

use alloc::{string::String, vec::Vec};
use core::cell::RefCell;

use ascend_runtime::headers::Header;
use cxx_base::SourceFile;
use cxx_base::diagnostic::Result;
use cxx_syntax::Preprocessor;

/// An operator needs two sets of headers, and a third while its chip changes.
const KEPT: usize = 4;

/// What [`Library::prepare`] keeps from one project to the next.
#[derive(Default)]
pub struct Library(RefCell<Vec<Kept>>);

struct Kept {
    macros: String,
    chosen: Vec<bool>,
    preprocessor: Preprocessor<'static>,
}

impl Library {
    /// A preprocessor for `files` that has read `macros`, and then those of `headers` that are chosen.
    pub(crate) fn read<'a>(
        &self,
        macros: String,
        headers: &[(bool, Header)],
        files: &'a [SourceFile],
        include_folders: &[String],
    ) -> Result<Preprocessor<'a>> {
        let mut kept = self.0.borrow_mut();
        let chosen: Vec<_> = headers.iter().map(|header| header.0).collect();
        if let Some(known) = kept.iter().find(|it| it.macros == macros && it.chosen == chosen) {
            return Ok(known.preprocessor.continued(files, include_folders));
        }
        let mut preprocessor = Preprocessor::new(&[], &ascend_runtime::DIALECT);
        preprocessor.read_text(&macros)?;
        for (_, header) in headers.iter().filter(|(is_chosen, _)| *is_chosen) {
            preprocessor.read_text(&header.source())?;
        }
        kept.truncate(KEPT - 1);
        kept.insert(0, Kept { macros, chosen, preprocessor });
        Ok(kept[0].preprocessor.continued(files, include_folders))
    }
}
