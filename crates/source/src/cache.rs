//! What a session keeps from one source run to the next.

use alloc::{format, rc::Rc, string::String, vec::Vec};

use ascend_lang::{Library, Prepared, Request, SourceFile};
use ascend_report::Finding;

#[derive(Default)]
pub struct Cache {
    library: Library,
    source: Option<(String, Rc<[SourceFile]>)>,
    /// The last few, each with its request in words.
    programs: Vec<(String, Rc<Prepared>)>,
    /// Seeded inputs and the results of formulas, each with all that it depends on in words.
    tensors: Vec<(String, Rc<Vec<u8>>)>,
}

impl Cache {
    pub(crate) fn files(&mut self, packed: &str) -> Result<Rc<[SourceFile]>, Finding> {
        if let Some((_, files)) = self.source.as_ref().filter(|(known, _)| known == packed) {
            return Ok(files.clone());
        }
        let files: Rc<[SourceFile]> = crate::unpack(packed)?.into();
        self.source = Some((packed.into(), files.clone()));
        self.programs = Vec::new();
        Ok(files)
    }

    /// `files` are those that [`Self::files`] gave last.
    pub(crate) fn prepare(&mut self, files: &[SourceFile], request: &Request) -> Rc<Prepared> {
        let words = format!("{request:?}");
        if let Some((_, prepared)) = self.programs.iter().find(|(known, _)| *known == words) {
            return prepared.clone();
        }
        let prepared = Rc::new(self.library.prepare(files, request));
        self.programs.truncate(2);
        self.programs.insert(0, (words, prepared.clone()));
        prepared
    }

    pub(crate) fn tensor(&self, recipe: &str) -> Option<Rc<Vec<u8>>> {
        self.tensors.iter().find(|(known, _)| known == recipe).map(|(_, bytes)| bytes.clone())
    }

    pub(crate) fn keep(&mut self, recipe: String, bytes: Rc<Vec<u8>>) {
        self.tensors.push((recipe, bytes));
    }

    /// Frees the other tensors, before a run makes its own.
    pub(crate) fn keep_only(&mut self, is_wanted: impl Fn(&str) -> bool) {
        self.tensors.retain(|(recipe, _)| is_wanted(recipe));
    }
}
