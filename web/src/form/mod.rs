//! The sidebar: the form, generated from the scenario's declarations, and what follows from the tiling.

mod chips;
mod field;
mod gauges;

use ascend_spec::{Group, Kernel, Key, Kind, Scenario};
use leptos::prelude::*;

use self::field::Field;
use crate::editor::{Editor, use_editor};
use crate::i18n::{pick, say, t, tr};
use crate::source::use_source;
use crate::state::use_app;
use crate::widgets::formulas;

/// The fields that the help line is about.
#[derive(Clone, Copy, Default)]
struct Attention {
    hovered: RwSignal<Option<Key>>,
    focused: RwSignal<Option<Key>>,
}

#[component]
pub fn Sidebar() -> impl IntoView {
    let app = use_app();
    let editor = use_editor();
    provide_context(Attention::default());
    let nothing_pinned = move || {
        let scenario = editor.scenario.read();
        !scenario.keys().any(|key| key.field().is_tiling() && scenario.is_set(key))
    };
    let source = use_source();
    let edit_as_source = move |_| {
        let scenario = editor.scenario.read_untracked().to_string();
        source.with(move |source| source.edit_as_source(&scenario));
    };
    view! {
        <aside class="side" aria-label=t("Scenario", "场景")>
            <div id="form">
                <section>
                    <chips::ChipPicker />
                </section>
                <div id="source-form"></div>
                <section class="built-in">
                    <div class="heading">
                        <h2>{group_title(Group::Problem)}</h2>
                        <button class="link" id="edit-as-source" on:click=edit_as_source>
                            {t("Edit as source", "以源码编辑")}
                        </button>
                    </div>
                    <div class="fields">{fields(Group::Problem, true)}</div>
                </section>
                <section class="built-in">
                    <div class="heading">
                        <h2>{group_title(Group::Tiling)}</h2>
                        <button class="link" disabled=nothing_pinned on:click=move |_| editor.unpin_all()>
                            {t("All auto", "全部自动")}
                        </button>
                    </div>
                    <div class="fields">{fields(Group::Tiling, true)}</div>
                </section>
                <More />
            </div>
            <div class="follows" class:stale=app.stale hidden=move || app.with_plan(|_| ()).is_none()>
                <gauges::Gauges />
                // A matmul's five gauges leave no room for its variables on a laptop's screen.
                <details id="derived" prop:open=move || editor.kernel.get() == Kernel::Add>
                    <summary>{t("Derived variables", "推导变量")}</summary>
                    {move || app.with_plan(|plan| formulas(&plan.derived))}
                </details>
            </div>
            <HelpLine />
        </aside>
    }
}

fn group_title(group: Group) -> impl IntoView {
    match group {
        Group::CustomChip => t("Custom chip", "自定义芯片"),
        Group::Problem => t("Problem", "问题规模"),
        Group::Verification => t("Inputs and verification", "输入与精度比对"),
        _ => t("Tiling", "Tiling"),
    }
}

fn is_unfolded(editor: Editor, key: Key) -> bool {
    key.field().unfolded_for.contains(&editor.kernel.get())
}

fn keys_of(editor: Editor, group: Group, unfolded: bool) -> Vec<Key> {
    let belongs = |key: &Key| key.field().group == group && is_unfolded(editor, *key) == unfolded;
    own_keys(&editor.scenario.read()).filter(belongs).collect()
}

/// A source's tiling, `numBlocks` included, is in the source editor's part of the form.
fn own_keys(scenario: &Scenario) -> impl Iterator<Item = Key> {
    let is_own = |key: &Key| scenario.kernel() != Kernel::Source || !key.field().is_tiling();
    scenario.keys().filter(is_own).filter(|key| !is_second_core_count(scenario, *key))
}

/// A coupled chip has one kind of core, so it gets one field for them, unless a link has set both.
fn is_second_core_count(scenario: &Scenario, key: Key) -> bool {
    let second = if scenario.is_set(Key::ChipAiv) { Key::ChipAic } else { Key::ChipAiv };
    key == second && !scenario.is_set(key) && !scenario.chip().arch.is_split()
}

fn fields(group: Group, unfolded: bool) -> impl IntoView {
    let editor = use_editor();
    let keys = Memo::new(move |_| keys_of(editor, group, unfolded));
    view! { <For each=move || keys.get() key=|key| *key children=|key| view! { <Field key /> } /> }
}

#[component]
fn More() -> impl IntoView {
    let editor = use_editor();
    // A copied link spells out defaults too, and those are nothing to draw attention to.
    let changed = Memo::new(move |_| {
        let scenario = editor.scenario.read();
        let differs = |key: Key| {
            let mut without = scenario.clone();
            without.unset(key);
            without.get(key) != scenario.get(key)
        };
        let folded = |key: Key| key != Key::Kernel && !is_unfolded(editor, key);
        own_keys(&scenario)
            .filter(|&key| folded(key) && scenario.is_set(key) && differs(key))
            .collect::<Vec<_>>()
    });
    let details = NodeRef::<leptos::html::Details>::new();
    Effect::new(move |shown: Option<Kernel>| {
        let kernel = editor.kernel.get();
        let any_changed = !changed.read().is_empty();
        // It never closes under the user's hands, only when another kernel's form takes its place.
        if let Some(details) = details.get().filter(|_| any_changed || shown != Some(kernel)) {
            details.set_open(any_changed);
        }
        kernel
    });
    let group = move |group: Group| {
        view! {
            <section hidden=move || keys_of(editor, group, false).is_empty()>
                <h3>{group_title(group)}</h3>
                <div class="rows">{fields(group, false)}</div>
            </section>
        }
    };
    let contents = move || match changed.read().as_slice() {
        [] => pick("custom chip, tolerances…", "自定义芯片、误差容限……").into(),
        keys => {
            let names = keys.iter().map(|key| key.name()).collect::<Vec<_>>().join(", ");
            tr!("set: {names}", "已设置：{names}")
        }
    };
    view! {
        <details id="more" node_ref=details>
            <summary>{t("More", "更多")} <span class="faint">{contents}</span></summary>
            {[Group::Problem, Group::Tiling, Group::CustomChip, Group::Verification].map(group)}
        </details>
    }
}

/// Explains the field under the pointer or the caret. Screen readers get the same words from the field itself.
#[component]
fn HelpLine() -> impl IntoView {
    let editor = use_editor();
    let Attention { hovered, focused } = expect_context();
    let of_source = use_source().help;
    let key = move || hovered.get().or(focused.get());
    let problem = move || editor.typing.read().get(&key()?)?.problem.clone();
    let words = move || {
        let Some(key) = key() else {
            if let Some(words) = of_source.get() {
                return words;
            }
            let general = match editor.kernel.get() {
                Kernel::Source => pick(
                    "These fields come from the source. Dashed ones follow it until you type in them.",
                    "这些字段来自源码。虚线框内的值跟随源码，输入后即固定。",
                ),
                Kernel::Add => pick(
                    "Every edit runs at once. The tiler chooses the auto fields; type in one to pin it.",
                    "每次修改都会立即运行。标有“自动”的参数由 Tiling 算法选择，输入数值即可固定。",
                ),
                _ => pick(
                    "singleCoreM divides M among cores. SplitM is another thing: two vector cores share each base block.",
                    "把 M 分给多个核靠 singleCoreM。SplitM 是另一回事：每个基本块沿 M 对半分给两个 Vector 核。",
                ),
            };
            return (String::new(), general.into());
        };
        if let Some(problem) = problem() {
            return (say(&problem.message), say(&problem.hint));
        }
        let field = key.field();
        let step = editor.scenario.read().step(key);
        let unit = field.unit.filter(|_| field.kind != Kind::Shape).map(|unit| say(&unit.label()));
        let unit = unit.map(|unit| tr!(" ({unit})", "（{unit}）")).unwrap_or_default();
        let arrows = if step > 1 {
            tr!(" ↑↓ step by {step}.", "↑↓ 步长为 {step}。")
        } else {
            String::new()
        };
        (field::label(editor, key) + &unit, say(&field.help) + &arrows)
    };
    view! {
        <p class="help" class:problem=move || problem().is_some() class:active=move || key().is_some() || of_source.read().is_some() aria-hidden="true">
            <strong>{move || words().0}</strong>
            {move || words().1}
        </p>
    }
}
