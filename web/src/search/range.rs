//! The sweep's form: a key, its two ends and a step.

use ascend_scenario::search::can_sweep;
use ascend_scenario::{Kernel, Key, Kind, Value};
use leptos::prelude::*;

use crate::editor::Editor;
use crate::i18n::t;
use crate::widgets::{live, watch};

#[derive(Clone)]
struct Typed {
    key: Key,
    /// From, to and step.
    numbers: [String; 3],
}

#[derive(Clone, Copy)]
pub struct Range {
    editor: Editor,
    typed: RwSignal<Typed>,
}

impl Range {
    pub fn new(editor: Editor) -> Self {
        let range =
            Self { editor, typed: RwSignal::new(Typed { key: Key::Shape, numbers: Default::default() }) };
        watch(move || range.choose(if editor.kernel.get() == Kernel::Add { Key::Shape } else { Key::M }));
        range
    }

    /// As the command takes it.
    pub fn text(self) -> String {
        let Typed { key, numbers: [from, to, step] } = self.typed.get_untracked();
        format!("{}={from}..{to}:{}", key.name(), if step.trim().is_empty() { "1" } else { &step })
    }

    /// Offers a range round the key's present value: every length from there on, or else up to twice the value.
    fn choose(self, key: Key) {
        let now = match untrack(|| self.editor.value(key)) {
            Some(Value::Integer(number)) => number.into(),
            Some(Value::Shape(extents)) => extents.iter().fold(1, |all: u64, it| all.saturating_mul(*it)),
            _ => 8,
        };
        let unit = u64::from(self.editor.scenario.read_untracked().step(key));
        let numbers = match (key, key.field().kind) {
            (Key::Shape | Key::M | Key::N | Key::K, _) => [now, now.saturating_add(128), 1],
            (Key::IterateOrder, _) | (_, Kind::Flag) => [0, 1, 1],
            (Key::DbL0a | Key::DbL0b | Key::DbL0c, _) => [1, 2, 1],
            _ => {
                let step = now.div_ceil(32).max(1).next_multiple_of(unit);
                [step, (2 * now).max(4).next_multiple_of(step), step]
            }
        };
        self.typed.set(Typed { key, numbers: numbers.map(|number| number.to_string()) });
    }

    pub fn view(self) -> AnyView {
        let Self { editor, typed } = self;
        let options = move || {
            let chosen = typed.read().key;
            let keys: Vec<Key> = editor.scenario.read().keys().filter(|key| can_sweep(*key)).collect();
            let option =
                |key: Key| view! { <option prop:selected={key == chosen}>{key.name()}</option> }.into_any();
            keys.into_iter().map(option).collect()
        };
        let number = move |(place, en, zh): (usize, &'static str, &'static str)| {
            view! {
                <label>
                    {t(en, zh)}
                    <input
                        class="input"
                        inputmode="numeric"
                        prop:value=move || typed.read().numbers[place].clone()
                        on:input=move |event| typed.write().numbers[place] = event_target_value(&event)
                    />
                </label>
            }
            .into_any()
        };
        let choose =
            move |event| Key::named(&event_target_value(&event)).into_iter().for_each(|key| self.choose(key));
        view! {
            <div class="search-range">
                <select class="input" aria-label=t("Field to sweep", "扫描的字段") on:change=choose>{live(options)}</select>
                {Vec::from([(0, "from", "从"), (1, "to", "到"), (2, "step", "步长")].map(number))}
            </div>
        }
        .into_any()
    }
}
