//! The built-in headers, preprocessed. They are longer than most kernels, so a caller keeps them between edits.

use alloc::{rc::Rc, string::String, vec::Vec};
use core::cell::{OnceCell, RefCell};

use ascend_runtime::headers::Header;
use cxx_base::SourceFile;
use cxx_base::diagnostic::Result;
use cxx_syntax::Preprocessor;

use crate::words::{Outline, Words};

/// An operator needs two sets of headers, and a third while its chip changes.
const KEPT: usize = 4;

#[derive(Default)]
pub struct Preprocessed {
    kept: RefCell<Vec<Kept>>,
    /// One for each header, made when it is first needed.
    outlines: OnceCell<Vec<OnceCell<Outline>>>,
}

struct Kept {
    macros: String,
    chosen: Vec<bool>,
    preprocessor: Preprocessor<'static>,
}

impl Preprocessed {
    /// A preprocessor for `files` that has read `macros`, and then those of `headers` that it needs. They are the
    /// same list each time, and each comes with whether this side may have it.
    pub fn read<'a>(
        &self,
        macros: String,
        headers: &[(bool, Header)],
        words: &Words,
        files: &'a [SourceFile],
        include_folders: &[String],
    ) -> Result<Preprocessor<'a>> {
        let mut kept = self.kept.borrow_mut();
        let chosen = self.choose(headers, words);
        if let Some(known) = kept.iter().find(|it| it.macros == macros && it.chosen == chosen) {
            return Ok(known.preprocessor.continued(files, include_folders));
        }
        let mut preprocessor = Preprocessor::new(&[], &ascend_runtime::DIALECT);
        preprocessor.read_text(&macros)?;
        for ((_, header), _) in headers.iter().zip(&chosen).filter(|(_, is_chosen)| **is_chosen) {
            preprocessor.read_text(&header.source())?;
        }
        kept.truncate(KEPT - 1);
        kept.insert(0, Kept { macros, chosen, preprocessor });
        Ok(kept[0].preprocessor.continued(files, include_folders))
    }

    /// A header needs only those before it, so the choice goes backwards.
    fn choose(&self, headers: &[(bool, Header)], words: &Words) -> Vec<bool> {
        let outlines = self.outlines.get_or_init(|| headers.iter().map(|_| OnceCell::new()).collect());
        let outline = |at: usize| outlines[at].get_or_init(|| Outline::of(&headers[at].1.source()));
        let is_always_read =
            |(is_allowed, header): &(bool, Header)| *is_allowed && header.also_wanted_by().is_none();
        let mut chosen: Vec<bool> = headers.iter().map(is_always_read).collect();
        let always: Vec<usize> = (0..headers.len()).filter(|at| chosen[*at]).collect();
        let mut on_demand: Vec<&Outline> = Vec::new();
        for (at, (is_allowed, header)) in headers.iter().enumerate().rev() {
            let Some(others) = header.also_wanted_by().filter(|_| *is_allowed) else { continue };
            let is_wanted = |name: &Rc<str>| {
                (words.has(name) || on_demand.iter().any(|later| later.used.contains(name)))
                    && !always.iter().any(|at| outline(*at).declared.contains(name))
            };
            if outline(at).declared.iter().any(is_wanted) || others.iter().any(|word| words.has(word)) {
                chosen[at] = true;
                on_demand.push(outline(at));
            }
        }
        chosen
    }
}
