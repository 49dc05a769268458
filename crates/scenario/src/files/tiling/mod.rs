//! A tiling from CANN's log, from the binary struct, or from C++, `name = value` lines or JSON.

mod built_in;
mod file;

use serde::{Deserialize, Serialize};

pub(super) use self::built_in::holds_a_tiling;
pub(crate) use self::file::TilingFile;
use super::Import;
use crate::text::text;
use crate::{Finding, Scenario};

/// Which has the last word, where a tiling file and the scenario disagree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Precedence {
    /// The file replaces the present tiling, as on the page.
    File,
    /// A source's pinned keys beat the file, as in the command. A built-in kernel's tiling is replaced all the same,
    /// but the keys that were set beat the comment above exported C++.
    Keys,
}

impl Import {
    /// Pins the tiling that the file gives, in place of the present one. A built-in kernel also takes its shape.
    ///
    /// # Errors
    /// The file holds no tiling, or a value that cannot be read or cannot be; or the source does not compile.
    pub fn tiling(&mut self, name: &str, bytes: &[u8]) -> Result<(), Finding> {
        self.tiling_with(name, bytes, Precedence::File)
    }

    /// As [`Self::tiling`], with either precedence.
    ///
    /// # Errors
    /// As there.
    pub fn tiling_with(&mut self, name: &str, bytes: &[u8], precedence: Precedence) -> Result<(), Finding> {
        self.take_tiling(&TilingFile::read(name, bytes)?, precedence)
    }

    /// Reads whatever a text holds of a chip and of a tiling. A platform file alone changes only the chip.
    ///
    /// # Errors
    /// It holds neither, or one of them cannot be read.
    pub fn settings(&mut self, name: &str, bytes: &[u8], precedence: Precedence) -> Result<(), Finding> {
        let file = TilingFile::read(name, bytes)?;
        if file.has_platform {
            self.chip(name, bytes)?;
        }
        self.take_tiling(&TilingFile { is_optional: file.has_platform, ..file }, precedence)
    }

    /// As [`Self::settings`], for a file that came along with others and may hold neither.
    pub(super) fn any_settings(&mut self, name: &str, bytes: &[u8]) -> Result<(), Finding> {
        let Ok(file) = TilingFile::read(name, bytes) else { return Ok(()) };
        if file.has_platform {
            self.chip(name, bytes)?;
        }
        self.take_tiling(&TilingFile { is_optional: true, ..file }, self.precedence())
    }

    fn take_tiling(&mut self, file: &TilingFile, precedence: Precedence) -> Result<(), Finding> {
        #[cfg(feature = "source")]
        if self.scenario.kernel() == crate::Kernel::Source {
            return self.pin_source(file, precedence, &crate::source::Host::default());
        }
        if self.open_report(file) { Ok(()) } else { self.pin_built_in(file, precedence) }
    }

    /// Whether the file is a whole report, which says what ran more exactly than its fields do.
    pub(crate) fn open_report(&mut self, file: &TilingFile) -> bool {
        let field = file.found.fields.iter().find(|field| field.name() == "scenario");
        let Some(Ok(scenario)) = field.map(|field| Scenario::parse(&field.written)) else { return false };
        let name = file.shown_name();
        self.scenario = scenario;
        self.notes = alloc::vec![text!(
            "{name} is a report, so its whole scenario replaces the present one.",
            "{name} 是一份报告，已用其中的完整场景替换当前场景。"
        )];
        true
    }
}
