//! Which of the macros that the request defines have no effect.

use alloc::{collections::BTreeSet, rc::Rc, vec::Vec};

use cxx_base::SourceFile;
use cxx_syntax::{Fate, Symbols, TokenKind, lex};

use super::Project;
use crate::interface::UnusedDefine;

/// The names in a project's text, also in branches that are not compiled.
#[derive(Default)]
struct Names {
    all: BTreeSet<Rc<str>>,
    /// Those that a condition tests, or that are written in capitals as macros are.
    of_macros: BTreeSet<Rc<str>>,
}

impl Names {
    fn of(files: &[SourceFile]) -> Self {
        let mut names = Self::default();
        let mut symbols = Symbols::new(&ascend_runtime::DIALECT);
        for file in files {
            let tokens = lex(&file.text, 0, &mut symbols).unwrap_or_default();
            for line in tokens.chunk_by(|_, next| !next.starts_line) {
                let text = |place: usize| line.get(place).map_or("", |token| &**symbols.text(token.symbol));
                let is_condition = text(0) == "#" && ["if", "ifdef", "ifndef", "elif"].contains(&text(1));
                for (place, token) in line.iter().enumerate().filter(|(_, it)| it.kind == TokenKind::Word) {
                    let name = symbols.text(token.symbol);
                    let is_tested = is_condition && place > 1 && &**name != "defined";
                    if is_tested || !name.contains(char::is_lowercase) {
                        names.of_macros.insert(name.clone());
                    }
                    names.all.insert(name.clone());
                }
            }
        }
        names
    }
}

impl Project<'_> {
    /// Once all is compiled, or as much as could be.
    pub(super) fn find_unused_defines(&mut self) {
        let fates = self.define_fates.take();
        let mut names = None;
        for (name, _) in &self.request.defines {
            let has = |fate: Fate| fates.contains(&(name.clone(), fate));
            if has(Fate::Used) || name == ascend_runtime::headers::CUBE_ONLY {
                continue;
            }
            let names = names.get_or_insert_with(|| Names::of(&self.files));
            let is_replaced = has(Fate::Replaced);
            if is_replaced || !names.all.contains(name.as_str()) {
                self.interface.unused_defines.push(UnusedDefine { name: name.clone(), is_replaced });
            }
        }
        let of_macros = names.into_iter().flat_map(|names| names.of_macros);
        self.interface.macro_names = of_macros.map(|name| (*name).into()).collect::<Vec<_>>();
    }
}
