//! A tiling from CANN's log, from the binary struct, or from C++, `name = value` lines or JSON.

mod built_in;
mod file;
mod source;

use ascend_engine::files::Manner;
use ascend_report::Finding;
use ascend_source::Host;
use ascend_spec::text::text;
use ascend_spec::{Kernel, Scenario};

pub(crate) use self::built_in::holds_a_tiling;
use self::file::TilingFile;
use crate::Import;

impl Import {
    /// Pins the tiling that the file gives, in place of the present one. A built-in kernel also takes its shape. A
    /// source is compiled to learn its fields, and `host`'s folder can make `main` its entry.
    ///
    /// # Errors
    /// The file holds no tiling, or a value that cannot be read or cannot be; or the source does not compile.
    pub fn read_tiling(&mut self, path: &str, bytes: &[u8], host: &Host) -> Result<(), Finding> {
        self.reading(path, |import| import.take_tiling(&TilingFile::read(path, bytes)?, host))
    }

    /// Reads whatever a text holds of a chip and of a tiling. A platform file alone changes only the chip.
    ///
    /// # Errors
    /// It holds neither, or one of them cannot be read.
    pub(crate) fn read_settings(&mut self, path: &str, bytes: &[u8]) -> Result<(), Finding> {
        let file = TilingFile::read(path, bytes)?;
        self.take_settings(&TilingFile { is_optional: file.has_platform, ..file }, bytes)
    }

    /// As [`Self::read_settings`], for a file that came along with others and may hold neither.
    pub(crate) fn read_any_settings(&mut self, path: &str, bytes: &[u8]) -> Result<(), Finding> {
        match TilingFile::read(path, bytes) {
            Ok(file) => self.take_settings(&TilingFile { is_optional: true, ..file }, bytes)?,
            Err(_) => self.files.remove(path),
        }
        Ok(())
    }

    /// The file becomes keys, and does not stay attached.
    fn take_settings(&mut self, file: &TilingFile, bytes: &[u8]) -> Result<(), Finding> {
        self.reading(file.name, |import| {
            if file.has_platform {
                import.take_chip(file.name, bytes)?;
            }
            import.take_tiling(file, &Host::default())
        })?;
        self.files.remove(file.name);
        Ok(())
    }

    fn take_tiling(&mut self, file: &TilingFile, host: &Host) -> Result<(), Finding> {
        let is_source = self.scenario.kernel() == Kernel::Source;
        // The source that the command was given is not replaced by a report's.
        let keeps_scenario = is_source && self.files.manner == Manner::Command;
        if !keeps_scenario && self.open_report(file) {
            return Ok(());
        }
        if is_source { self.pin_source(file, host) } else { self.pin_built_in(file) }
    }

    /// Whether the file is a whole report, which says what ran more exactly than its fields do.
    fn open_report(&mut self, file: &TilingFile) -> bool {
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
