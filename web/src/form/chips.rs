//! The chip picker: six common chips, and the rest by search.

use ascend_device::{Chip, Memory};
use ascend_spec::{Group, Grouped, Key, Scenario};
use leptos::{ev, prelude::*};

use crate::editor::use_editor;
use crate::i18n::{pick, say, t, tr};
use crate::typed::plain;
use crate::widgets::{Icon, aria, find, focus, popover, reveal_rows};

const BUTTON: &str = "field-chip";
const COMMON: [&str; 6] = ["910B1", "910B3", "A3", "950PR", "310P3", "310B1"];

/// The chips that have every word of `query`, with the one that it would name in a link first.
fn search(query: &str) -> Vec<Chip> {
    if query.trim().is_empty() {
        return COMMON.into_iter().filter_map(Chip::named).collect();
    }
    let mut link = Scenario::default();
    let named = link.set(Key::Chip, query).ok().map(|()| link.chip());
    let query = plain(query).replace("昇腾", "");
    let matches = |chip: &Chip| {
        let about = format!("{} {} {}", chip.name, chip.product, chip.arch.name()).to_ascii_lowercase();
        Some(*chip) != named && query.split_whitespace().all(|word| about.contains(word))
    };
    named.into_iter().chain(Chip::all().filter(matches)).collect()
}

fn resources(chip: &Chip) -> String {
    let cube = chip.cube_cores;
    let vector = chip.vector_cores;
    let bytes = chip.capacity(Memory::Ub);
    let ub = if bytes.is_multiple_of(1024) {
        format!("{} KB", bytes / 1024)
    } else {
        format!("{} B", Grouped(bytes))
    };
    if chip.arch.is_split() {
        tr!(
            "{cube} cube + {vector} vector cores · UB {ub}",
            "{cube} 个 Cube 核 + {vector} 个 Vector 核 · UB {ub}"
        )
    } else {
        // These are the cores that a kernel runs on, since no matmul is modelled here.
        tr!("{vector} × AI Core · UB {ub}", "{vector} 个 AI Core · UB {ub}")
    }
}

#[component]
pub fn ChipPicker() -> impl IntoView {
    let editor = use_editor();
    let open = RwSignal::new(false);
    let chip = Memo::new(move |_| editor.scenario.read().chip());
    let family = move || {
        let chip = chip.get();
        if Chip::named(chip.name) == Some(chip) { chip.arch.name() } else { pick("custom", "自定义") }
    };
    view! {
        <h2 id="chip-title">{move || say(&Key::Chip.field().label)}</h2>
        <popover::Anchor open button=BUTTON>
            <button
                class="chip chosen"
                id=BUTTON
                aria-labelledby="chip-title field-chip"
                aria-haspopup="listbox"
                aria-expanded=move || aria(open.get())
                on:click=move |_| open.update(|open| *open = !*open)
            >
                <span class="name">
                    <strong>{move || chip.get().name}</strong>
                    <span class="faint">{family}</span>
                </span>
                <span class="resources">{move || resources(&chip.get())}</span>
                {Icon::Down.view()}
            </button>
            {move || open.get().then(|| view! { <ChipList open /> })}
        </popover::Anchor>
    }
}

#[component]
fn ChipList(open: RwSignal<bool>) -> impl IntoView {
    let editor = use_editor();
    let (kernel, current) =
        editor.scenario.with_untracked(|scenario| (scenario.kernel(), scenario.chip().name));
    let query = RwSignal::new(String::new());
    let found = Memo::new(move |_| search(&query.read()));
    let active =
        RwSignal::new(found.read_untracked().iter().position(|chip| chip.name == current).unwrap_or(0));
    Effect::new(|| focus("#chip-search"));

    // A chip from the list is that chip, so any custom sizes go.
    let choose = move |chip: Chip| {
        editor.typing.write().retain(|key, _| key.field().group != Group::CustomChip);
        editor.change(|scenario| {
            let custom = Key::ALL.iter().filter(|key| key.field().group == Group::CustomChip);
            custom.for_each(|key| scenario.unset(*key));
            scenario.set(Key::Chip, chip.name).ok();
        });
        popover::close(open, BUTTON);
    };
    let customise = move |_| {
        open.set(false);
        if let Some(more) = find("#more") {
            more.set_attribute("open", "").ok();
        }
        focus("[id^='field-chip.ai']");
    };
    let on_key = move |event: ev::KeyboardEvent| {
        if event.is_composing() {
            return;
        }
        let chips = found.get_untracked();
        let position = active.get_untracked();
        if let Some(next) = popover::step(&event.key(), position, chips.len()) {
            event.prevent_default();
            active.set(next);
            reveal_rows("#chip-list", &format!("#chip-{next}"));
        } else if let Some(chip) = chips.get(position).filter(|_| event.key() == "Enter") {
            event.prevent_default();
            choose(*chip);
        }
    };
    let option = move |(position, chip): (usize, Chip)| {
        let kernel_name = kernel.name();
        let lacks = (!kernel.runs_on(&chip)).then(|| tr!("cannot run {kernel_name}", "不支持 {kernel_name}"));
        view! {
            <li
                class="chip"
                role="option"
                id=format!("chip-{position}")
                class:active=move || active.get() == position
                aria-selected=aria(chip.name == current)
                on:pointermove=move |_| active.set(position)
                on:click=move |_| choose(chip)
            >
                <span class="name">
                    <strong>{chip.name}</strong>
                    {(chip.name == current).then(|| Icon::Check.view())}
                    {lacks.map(|lacks| view! { <span class="tag warning">{lacks}</span> })}
                </span>
                <span class="resources">{format!("{} · {}", chip.product, chip.arch.name())}</span>
                <span class="resources">{resources(&chip)}</span>
            </li>
        }
    };
    let prompt = || {
        let count = Chip::all().count();
        tr!("Search {count} chips: 910B4, A3, dav-3510…", "搜索 {count} 款芯片：910B4、A3、dav-3510……")
    };
    view! {
        <div class="popover chips">
            <input
                class="input"
                id="chip-search"
                role="combobox"
                autocomplete="off"
                spellcheck="false"
                placeholder=prompt
                aria-label=t("Search chips", "搜索芯片")
                aria-expanded="true"
                aria-controls="chip-list"
                aria-activedescendant=move || (!found.read().is_empty()).then(|| format!("chip-{}", active.get()))
                on:input=move |event| {
                    query.set(event_target_value(&event));
                    active.set(0);
                }
                on:keydown=on_key
            />
            <ul id="chip-list" role="listbox" tabindex="-1" aria-labelledby="chip-title">
                {move || found.get().into_iter().enumerate().map(option).collect_view()}
            </ul>
            <p class="faint" role="status" hidden=move || !found.read().is_empty()>
                {t("No chip matches.", "没有匹配的芯片。")}
            </p>
            <button class="link" on:click=customise>{t("Custom chip…", "自定义芯片……")}</button>
        </div>
    }
}
