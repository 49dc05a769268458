//! `const.NAME`: a number in the source's own text, which a search changes by editing that text.

use alloc::{string::String, vec::Vec};

use ascend_lang::{Constant, Scan, SourceFile};
use ascend_report::{Code, Finding};
use ascend_spec::Scenario;
use ascend_spec::text::{quoted, text};

use crate::{pack, settings, unpack};

pub const FAMILY: &str = "const.";

/// The files of a scenario, each with its constants.
pub struct Constants(Vec<(SourceFile, Vec<Constant>)>);

impl Constants {
    /// # Errors
    /// The source is damaged.
    pub fn of(scenario: &Scenario) -> Result<Self, Finding> {
        let with_constants = |file: SourceFile| {
            let constants = Scan::of(&file.text).constants;
            (file, constants)
        };
        Ok(Self(unpack(scenario.packed_source())?.into_iter().map(with_constants).collect()))
    }

    /// # Errors
    /// There is no constant of that name.
    pub fn check(&self, name: &str) -> Result<(), Finding> {
        let mut names: Vec<&str> = self.0.iter().flat_map(|(_, all)| all).map(|it| &*it.name).collect();
        names.sort_unstable();
        names.dedup();
        if names.contains(&name) {
            return Ok(());
        }
        let name = quoted(name);
        let message = text!(
            "The source has no constant, macro or variable {name} that is defined as a whole number.",
            "源码中没有名为 {name}、且直接以整数定义的常量、宏或变量。"
        );
        Err(Finding::new(Code::InvalidScenario, message, settings::choices(&name, names.into_iter())))
    }

    /// The packed source with other values. A host and its kernel may each define a name, and both are changed.
    ///
    /// # Errors
    /// It has grown past the limits.
    pub fn packed_with(&self, values: &[(&str, &str)]) -> Result<String, Finding> {
        let is_meant = |constant: &&Constant| {
            let mut all = self.0.iter().flat_map(|(_, all)| all);
            !constant.is_variable
                || all.find(|it| it.name == constant.name).is_some_and(|it| it.value == constant.value)
        };
        let edited = |(file, constants): &(SourceFile, Vec<Constant>)| {
            let mut file = file.clone();
            for constant in constants.iter().rev().filter(is_meant) {
                if let Some((_, value)) = values.iter().find(|(name, _)| *name == constant.name) {
                    file.text.replace_range(constant.written.clone(), value);
                }
            }
            file
        };
        pack(&self.0.iter().map(edited).collect::<Vec<_>>())
    }
}
