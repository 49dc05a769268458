//! Reads into keys the dropped files that are no tensors: chips, tilings, and a sample's build.

use alloc::vec::Vec;

use ascend_engine::files::{Manner, base_name, stem_and_extension};
use ascend_report::Finding;
use ascend_spec::Kernel;
use ascend_spec::text::{quoted, text};
use ascend_spec::work::Role;

use super::{Company, Dropped};
use crate::import::Import;
use crate::text::decode;
use crate::{build, chip, tiling};

/// How many files that gave nothing are named.
const MOST_NAMED: usize = 8;

impl Import {
    /// Returns whether any file was of use. A lone one has to be.
    pub(super) fn read_texts(&mut self, company: Company, texts: &[Dropped]) -> Result<bool, Finding> {
        let mut texts: Vec<&Dropped> = texts.iter().collect();
        if company == Company::Source {
            self.read_build(&mut texts);
        }
        // The last log is to count, and the command never replaces a source's keys once they are pinned.
        if self.scenario.kernel() == Kernel::Source && self.files.manner == Manner::Command {
            texts.reverse();
        }
        let mut passed_over = Vec::new();
        let mut has_read = company == Company::None;
        for (path, bytes) in &texts {
            if company == Company::None {
                self.read_settings(path, bytes)?;
            } else if self.read_companion(path, bytes)? {
                has_read = true;
            } else if ["log", "ini"].contains(&stem_and_extension(path).1.as_str()) {
                // A build leaves many of these about.
                passed_over.push(quoted(base_name(path)));
            } else {
                self.files.attach(Role::Folder, path, path, bytes.clone());
            }
        }
        if !passed_over.is_empty() {
            let names = passed_over[..passed_over.len().min(MOST_NAMED)].join(", ");
            self.notes.push(text!("Nothing was taken from {names}.", "没有从 {names} 中读取任何内容。"));
        }
        Ok(has_read)
    }

    /// Returns whether the file, which came along with others, held anything.
    fn read_companion(&mut self, path: &str, bytes: &[u8]) -> Result<bool, Finding> {
        let is_known = tiling::holds_a_tiling(bytes)
            || decode(path, bytes).is_ok_and(|text| chip::is_platform_file(&text));
        if self.scenario.kernel() != Kernel::Source {
            return if is_known { self.read_settings(path, bytes).map(|()| true) } else { Ok(false) };
        }
        // Only the source knows its tiling's fields, so each text is tried.
        let mut trial = self.clone();
        match trial.read_any_settings(path, bytes) {
            Ok(()) if trial.scenario == self.scenario && !is_known => return Ok(false),
            Ok(()) => *self = trial,
            // The source may have to be mended first. The file waits, in view, until it is given as the tiling.
            Err(refusal) => {
                self.notes.push(refusal.message.then(&refusal.hint));
                self.files.attach(Role::Folder, path, path, bytes.into());
            }
        }
        Ok(true)
    }

    /// Takes a project's CMakeLists.txt and READMEs out of `texts`, and sets the keys of its default build.
    fn read_build(&mut self, texts: &mut Vec<&Dropped>) {
        const LISTS: &str = "CMakeLists.txt";

        let mut take = |name: &str| {
            let (path, bytes) = texts.remove(texts.iter().position(|(path, _)| path == name)?);
            ascend_source::decode(path, bytes).ok().map(|file| file.text)
        };
        let readme = build::READMES.map(&mut take).into_iter().flatten().next().unwrap_or_default();
        let (Some(lists), Ok(sources)) = (take(LISTS), ascend_source::unpack(self.scenario.packed_source()))
        else {
            return;
        };
        let note =
            self.reading(LISTS, |import| build::adopt(&lists, &readme, &sources, &mut import.scenario));
        self.notes.extend(note);
    }
}
