//! Which of the macros that the request defines have no effect.

use alloc::{collections::BTreeSet, string::String};

use cxx_syntax::Fate;

use super::Project;
use crate::interface::UnusedDefine;
use crate::scan::Scan;

/// The names that a condition tests, or that are written in capitals as macros are.
fn macro_names(scan: &Scan) -> impl Iterator<Item = &str> {
    let in_capitals = scan.words().filter(|word| !word.contains(char::is_lowercase));
    scan.tested.iter().map(|name| &**name).chain(in_capitals)
}

impl Project<'_> {
    /// Once all is compiled, or as much as could be.
    pub(super) fn find_unused_defines(&mut self) {
        let fates = self.define_fates.take();
        for (name, _) in &self.request.defines {
            let has = |fate: Fate| fates.contains(&(name.clone(), fate));
            if has(Fate::Used) || name == ascend_runtime::headers::CUBE_ONLY {
                continue;
            }
            let is_replaced = has(Fate::Replaced);
            if is_replaced || !self.source.words.has(name) {
                self.interface.unused_defines.push(UnusedDefine { name: name.clone(), is_replaced });
            }
        }
        if !self.interface.unused_defines.is_empty() {
            let names: BTreeSet<&str> = self.source.scans.iter().flat_map(macro_names).collect();
            self.interface.macro_names = names.into_iter().map(String::from).collect();
        }
    }
}
