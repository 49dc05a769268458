//! The sweep's form: a key, its two ends and a step.

use ascend_spec::search::can_sweep;
use ascend_spec::{Kernel, Key, Kind, Value};
use leptos::prelude::*;

use crate::editor::Editor;
use crate::i18n::t;
use crate::state::{App, use_app};
use crate::widgets::{live, watch};

#[derive(Clone, Default)]
struct Typed {
    key: String,
    /// From, to and step.
    numbers: [String; 3],
    /// The user has typed in them. Until then they follow the key's value in the form.
    is_own: bool,
}

#[derive(Clone, Copy)]
pub struct Range {
    app: App,
    editor: Editor,
    typed: RwSignal<Typed>,
}

fn is_length(key: &str) -> bool {
    ["shape", "M", "N", "K"].contains(&key) || key.starts_with("tensor.")
}

impl Range {
    /// Unless `is_old`, the form holds a run of the sweep on show, whose range must stay.
    pub fn new(editor: Editor, is_old: Memo<bool>) -> Self {
        let range = Self { app: use_app(), editor, typed: RwSignal::default() };
        // A source's keys are known only once it has been read, and a choice among them outlives its edits.
        let kernel = StoredValue::new(None);
        watch(move || {
            let now = editor.kernel.get();
            let keys = range.keys();
            let is_kept = kernel.get_value() == Some(now)
                && keys.iter().any(|it| it.0 == range.typed.read_untracked().key);
            let is_known = now != Kernel::Source
                || range.app.source_run.read().as_ref().is_some_and(|run| !run.sweeps.is_empty());
            let first = keys.iter().find(|it| is_length(&it.0)).or(keys.first());
            if let Some((key, _)) = first.filter(|_| is_known && !is_kept) {
                kernel.set_value(Some(now));
                range.choose(key);
            } else if is_old.get() && !range.typed.read_untracked().is_own {
                // An auto field has its value only once the run has finished.
                range.app.overview.track();
                range.choose(&range.typed.get_untracked().key);
            }
        });
        range
    }

    /// As the command takes it.
    pub fn text(self) -> String {
        let Typed { key, numbers: [from, to, step], .. } = self.typed.get_untracked();
        format!("{key}={from}..{to}:{}", if step.trim().is_empty() { "1" } else { &step })
    }

    /// The keys that can be swept, with their present values.
    fn keys(self) -> Vec<(String, u64)> {
        let scenario = self.editor.scenario.read();
        let mut keys = Vec::new();
        if scenario.kernel() == Kernel::Source {
            keys.extend(self.app.source_run.get().iter().flat_map(|run| run.sweeps.clone()));
        }
        for key in scenario.keys().filter(|key| can_sweep(*key)) {
            let now = match untrack(|| self.editor.value(key)) {
                Some(Value::Integer(number)) => number.into(),
                Some(Value::Shape(extents)) => extents.iter().fold(1, |all: u64, it| all.saturating_mul(*it)),
                _ => 8,
            };
            if keys.iter().all(|(name, _)| name != key.name()) {
                keys.push((key.name().into(), now));
            }
        }
        keys
    }

    /// Offers a range round the key's present value: every length from there on, or else up to twice the value.
    fn choose(self, name: &str) {
        let Some((_, now)) = untrack(|| self.keys()).into_iter().find(|it| it.0 == name) else { return };
        let key = Key::named(name);
        let unit = key.map_or(1, |key| self.editor.scenario.read_untracked().step(key).into());
        let numbers = match key.map(|key| (key, key.field().kind)) {
            _ if is_length(name) => [now, now.saturating_add(128), 1],
            Some((Key::IterateOrder, _) | (_, Kind::Flag)) => [0, 1, 1],
            Some((Key::DbL0a | Key::DbL0b | Key::DbL0c, _)) => [1, 2, 1],
            _ => {
                let now = now.min(u32::MAX.into());
                let step = now.div_ceil(32).max(1).next_multiple_of(unit);
                [step, (2 * now).max(4).next_multiple_of(step), step]
            }
        };
        self.typed.set(Typed {
            key: name.into(),
            numbers: numbers.map(|number| number.to_string()),
            is_own: false,
        });
    }

    pub fn view(self) -> AnyView {
        let typed = self.typed;
        let options = move || {
            let chosen = typed.read().key.clone();
            let option = |(key, _): (String, u64)| {
                let is_chosen = key == chosen;
                view! { <option prop:selected=is_chosen>{key}</option> }.into_any()
            };
            self.keys().into_iter().map(option).collect()
        };
        let number = move |(place, en, zh): (usize, &'static str, &'static str)| {
            view! {
                <label>
                    {t(en, zh)}
                    <input
                        class="input"
                        autocomplete="off"
                        prop:value=move || typed.read().numbers[place].clone()
                        on:input=move |event| {
                            let mut typed = typed.write();
                            typed.numbers[place] = event_target_value(&event);
                            typed.is_own = true;
                        }
                    />
                </label>
            }
            .into_any()
        };
        let choose = move |event| self.choose(&event_target_value(&event));
        view! {
            <div class="search-range">
                <select class="input" aria-label=t("Field to sweep", "扫描的字段") on:change=choose>{live(options)}</select>
                {Vec::from([(0, "from", "从"), (1, "to", "到"), (2, "step", "步长")].map(number))}
            </div>
        }
        .into_any()
    }
}
