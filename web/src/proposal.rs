//! Scenarios that the page proposes, such as a fix or a search's row, and how they become the form's.

use ascend_spec::Scenario;
use leptos::prelude::*;

use crate::editor::Editor;

/// A run's scenario as the form is to hold it: with what the tiler chose left auto.
pub fn editable(text: &str) -> Scenario {
    let mut scenario = Scenario::salvage(text).0;
    scenario.release_auto();
    scenario
}

/// Takes a scenario that was derived from the one in the form, as the user's own edit.
pub fn accept(editor: Editor, text: &str) {
    editor.change(|scenario| *scenario = editable(text));
}

/// Goes back to an earlier scenario. With another kernel or source, that is other work.
pub fn restore(editor: Editor, text: &str) {
    let earlier = editable(text);
    let now = editor.scenario.get_untracked();
    if earlier.kernel() == now.kernel() && earlier.packed_source() == now.packed_source() {
        accept(editor, text);
    } else {
        editor.open(text);
    }
}
