//! A tiling file's fields as the keys of a source, which is compiled to learn their names.

mod context;
mod fields;

use alloc::vec::Vec;

use ascend_engine::files::invalid_file;
use ascend_lang::{Interface, Kind};
use ascend_report::Finding;
use ascend_source::setup::Setup;
use ascend_source::{Cache, Host, findings};
use ascend_spec::Scenario;
use ascend_spec::text::{Text, text};

use self::context::take_context;
use self::fields::{Fields, NUM_BLOCKS, Pin};
use super::TilingFile;
use crate::import::Import;

impl Import {
    pub(super) fn pin_source(&mut self, file: &TilingFile, host: &Host) -> Result<(), Finding> {
        let mut cache = Cache::default();
        let mut scenario = self.scenario.clone();
        scenario.release_auto();
        let mut set_up = |scenario: &Scenario| Setup::new(scenario.clone(), &self.files, host, &mut cache);
        let mut notes = Vec::new();
        let without_pins = |scenario: &Scenario| {
            let mut bare = scenario.clone();
            bare.remove_family("tiling.");
            bare
        };
        let mut setup = set_up(&without_pins(&scenario));
        let has_new_context =
            take_context(file, self.files.manner, &setup.interface, &mut scenario, &mut notes)?;
        if has_new_context {
            setup = set_up(&without_pins(&scenario));
        }
        // The file may well have the value that is wanted.
        let error = setup.prepared.as_ref().and_then(|prepared| prepared.program.as_ref().err());
        let wants_a_value =
            error.is_some_and(|it| it.kind == Kind::Request) && !setup.interface.tensors.is_empty();
        if !setup.is_compiled() && !wants_a_value && setup.interface.tiling.is_empty() {
            let is_only_a_chip = file.is_optional && file.unused_note(|_| false).is_none();
            return if is_only_a_chip { Ok(()) } else { Err(not_compiled(file, setup)) };
        }

        let pins =
            Fields::new(&setup.interface, file).pin(file, self.files.manner, &mut scenario, &mut notes)?;
        if has_new_context || !pins.is_empty() {
            check_values(file, &pins, &scenario, &setup.interface, set_up)?;
            self.scenario = scenario;
        }
        self.notes.append(&mut notes);
        Ok(())
    }
}

/// The source's own fault, with a word on why the file depends on it.
fn not_compiled(file: &TilingFile, setup: Setup) -> Finding {
    let name = file.shown_name();
    let consequence = text!(
        "Until then the tiling's fields are not known, so {name} is not read.",
        "在此之前无法得知 Tiling 有哪些字段，因此没有读取 {name}。"
    );
    match setup.findings.into_iter().rfind(|finding| finding.code.stops_the_run()) {
        Some(mut fault) => {
            fault.hint = fault.hint.then(&consequence);
            fault
        }
        None => {
            invalid_file(file.name, &Text::new("the source does not compile.", "源码无法编译。"), consequence)
        }
    }
}

/// Refuses the first pin that the compiler does, as for a value that its field's type cannot hold.
fn check_values(
    file: &TilingFile,
    pins: &[Pin],
    pinned: &Scenario,
    interface: &Interface,
    mut set_up: impl FnMut(&Scenario) -> Setup,
) -> Result<(), Finding> {
    // What the compiler says with only the first `count` of them. The others' fields keep values that they can have.
    let mut refusal = |count: usize| {
        let mut scenario = pinned.clone();
        for pin in pins[count..].iter().filter(|pin| pin.key != NUM_BLOCKS) {
            let own = interface.tiling.iter().find(|it| pin.key.strip_prefix("tiling.") == Some(&it.name));
            scenario.set_named(&pin.key, own.map_or("", |it| &it.value)).ok()?;
        }
        let setup = set_up(&scenario);
        let why = setup.prepared.as_ref()?.program.as_ref().err().filter(|why| why.kind == Kind::Request)?;
        Some(findings::of_source(why, &setup.sources))
    };
    let Some(with_all) = refusal(pins.len()) else { return Ok(()) };
    let without = refusal(0);
    if without.as_ref() == Some(&with_all) {
        return Ok(());
    }
    let counts: Vec<usize> = (1..pins.len()).collect();
    let first = counts.partition_point(|count| refusal(*count) == without);
    let why = refusal(first + 1).unwrap_or(with_all);
    Err(file.refused(pins[first].field, &why))
}
