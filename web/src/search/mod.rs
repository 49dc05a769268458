//! Searches from the form's scenario: for a failing input, the tuner, a sweep of one key, and all chips.

mod plot;
mod range;
mod table;

use std::rc::Rc;
use std::sync::Arc;

use ascend_report::search::Found;
use ascend_spec::search::Goal;
use ascend_spec::work::Attachment;
use ascend_spec::{Kernel, Scenario};
use ascend_worker::protocol::{Reply, WorkerRequest};
use leptos::prelude::*;

use self::range::Range;
use crate::client::Errand;
use crate::editor::{Editor, use_editor};
use crate::i18n::{pick, say};
use crate::proposal;
use crate::source::{Source, use_source};
use crate::widgets::{action, live, span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Test,
    Tune,
    Sweep,
    Chips,
}

impl Mode {
    /// Its button, and what it does.
    fn words(self) -> [&'static str; 2] {
        match self {
            Self::Test => [
                pick("Find a failing input", "查找出错的输入"),
                pick(
                    "Tries other types, shapes at the chip's edges and awkward values, and shrinks each failure to a small case.",
                    "尝试其他数据类型、边界形状和特殊数值，并把每种失败缩减成一个小用例。",
                ),
            ],
            Self::Tune => [
                pick("Find the fastest tilings", "搜索最快的 Tiling"),
                pick(
                    "Searches the auto fields and keeps the pinned ones. The ten most promising tilings are simulated, and those that pass every check are listed.",
                    "搜索各自动字段，手动指定的字段保持不变。仿真其中最有希望的十种 Tiling，列出通过全部检查的方案。",
                ),
            ],
            Self::Sweep => [
                pick("Run the sweep", "开始扫描"),
                pick(
                    "Runs each value of one field, without data, and plots time and verdict. Over lengths it finds the first shape that breaks your tiling.",
                    "对一个字段的每个取值各运行一次（不计算数值），画出耗时与结论。扫描长度可以找出第一个让 Tiling 出错的形状。",
                ),
            ],
            Self::Chips => [
                pick("Run on every chip", "在每款芯片上运行"),
                pick(
                    "Runs this very tiling, auto fields included, on every chip. Times for chips without published measurements are uncalibrated.",
                    "在每款芯片上运行当前这份 Tiling（含自动字段的取值）。没有公开实测数据的芯片，其耗时未经校准。",
                ),
            ],
        }
    }
}

/// What a search began from.
#[derive(Clone)]
struct Origin {
    scenario: Scenario,
    goal: Goal,
}

#[derive(Clone, Default)]
enum Job {
    #[default]
    Idle,
    Running(Origin),
    Finished(Origin, Arc<Found>),
    Failed,
}

#[derive(Clone, Copy)]
struct Panel {
    editor: Editor,
    source: Source,
    mode: Mode,
    job: RwSignal<Job>,
    share: RwSignal<f32>,
    worker: StoredValue<Option<Errand>, LocalStorage>,
    /// The scenario that was searched, and those that have been taken from the result.
    family: RwSignal<Vec<Searched>>,
    /// The form holds none of them, so taking a run from the result would undo an edit.
    is_old: Memo<bool>,
}

/// One kind of search. It must stay mounted while it is hidden, so that it goes on and its result stays.
#[component]
pub fn Search(mode: Mode) -> impl IntoView {
    let editor = use_editor();
    let job = RwSignal::default();
    let family = RwSignal::new(Vec::new());
    let is_old = Memo::new(move |_| !family.read().contains(&in_form(editor)));
    let worker = StoredValue::new_local(None);
    let panel =
        Panel { editor, source: use_source(), mode, job, share: RwSignal::new(0.0), worker, family, is_old };
    let range = (mode == Mode::Sweep).then(|| Range::new(editor, is_old));
    let is_running = move || matches!(*job.read(), Job::Running(_));
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        match range {
            _ if untrack(is_running) => panel.end(Job::Idle),
            Some(range) => panel.start(Goal::Sweep(range.text())),
            None if mode == Mode::Test => panel.start(Goal::Test),
            None if mode == Mode::Tune && untrack(|| panel.varies_keys()) => {
                // The source editor's script has the form for these: web/source/tuning.ts.
                let keys = document().get_element_by_id("vary").and_then(|it| it.get_attribute("data-keys"));
                panel.start(Goal::Vary(keys.unwrap_or_default()));
            }
            None if mode == Mode::Tune => panel.start(Goal::Tune),
            None => panel.start(Goal::Chips),
        }
    };
    view! {
        <form class="search-bar" tabindex="-1" on:submit=submit>
            {range.map(Range::view).or_else(|| (mode == Mode::Tune).then(|| view! { <div id="vary"></div> }.into_any()))}
            <button class="button primary">
                {move || if is_running() { pick("Cancel", "取消") } else { mode.words()[0] }}
            </button>
            <p class="search-said" role="status">{live(move || panel.said())}</p>
        </form>
        <div class="search-found" tabindex="0">
            <fieldset disabled=is_old>{live(move || Vec::from_iter(panel.found()))}</fieldset>
        </div>
    }
}

/// All that a search's result depends on.
#[derive(PartialEq)]
struct Searched {
    scenario: Scenario,
    /// Only a source's searches read them.
    files: Vec<Attachment>,
}

fn in_form(editor: Editor) -> Searched {
    let work = editor.work();
    let mut scenario = work.scenario().clone();
    scenario.release_auto();
    let files = if scenario.kernel() == Kernel::Source { work.attachments().into() } else { Vec::new() };
    Searched { scenario, files }
}

impl Panel {
    fn varies_keys(self) -> bool {
        self.mode == Mode::Tune && self.editor.kernel.get() == Kernel::Source
    }

    /// Makes one of the result's runs the form's.
    fn take(self, text: &str) {
        proposal::accept(self.editor, text);
        self.family.write().push(untrack(|| in_form(self.editor)));
    }

    fn start(self, goal: Goal) {
        let scenario = self.editor.scenario.get_untracked();
        let notify = move |reply| match (reply, self.job.get_untracked()) {
            (Some(Reply::Searched(share)), _) => self.share.set(share),
            (Some(Reply::Found(found)), Job::Running(from)) => self.end(Job::Finished(from, found.into())),
            _ => self.end(Job::Failed),
        };
        let work = untrack(|| self.editor.work());
        let wanted = goal.clone();
        let request = async move {
            Some(WorkerRequest::Search {
                text: work.text(),
                goal: wanted,
                files: self.source.files(&work).await?,
            })
        };
        let searching = Errand::start(Box::pin(request), Rc::new(notify));
        self.share.set(0.0);
        self.family.set(vec![untrack(|| in_form(self.editor))]);
        self.job.set(Job::Running(Origin { scenario, goal }));
        self.worker.set_value(Some(searching));
    }

    fn end(self, job: Job) {
        self.worker.set_value(None);
        self.job.set(job);
    }

    fn said(self) -> Vec<AnyView> {
        let words = match self.job.get() {
            Job::Finished(from, found) => return self.conclusion(&from, &found),
            Job::Idle if self.varies_keys() => "",
            Job::Idle => self.mode.words()[1],
            Job::Running(_) => pick("Searching… You can go on editing.", "正在搜索……可以继续修改参数。"),
            Job::Failed => pick(
                "The search stopped unexpectedly. Check the connection, or try a smaller problem.",
                "搜索意外中止。请检查网络连接，或尝试更小的问题规模。",
            ),
        };
        vec![span("faint", words.into())]
    }

    fn conclusion(self, from: &Origin, found: &Found) -> Vec<AnyView> {
        let mut parts =
            vec![span(if found.findings.is_empty() { "" } else { "problem" }, say(&found.summary))];
        if self.is_old.get() {
            let words = pick(
                "Old result: the scenario has changed since. Search again to use it.",
                "旧结果：场景已在搜索后改动。请重新搜索后再使用。",
            );
            parts = vec![span("caveat", words.into())];
        }
        if self.family.read().first().is_none_or(|first| first.scenario != in_form(self.editor).scenario) {
            let text = from.scenario.to_string();
            let words = pick("Back to the scenario that was searched", "回到搜索时的场景");
            parts.push(action("link", words.into(), move || proposal::restore(self.editor, &text)));
        }
        parts
    }

    fn found(self) -> Option<AnyView> {
        match self.job.get() {
            Job::Running(_) => {
                let share = move || self.share.get().to_string();
                Some(view! { <progress aria-label=pick("Progress", "进度") value=share /> }.into_any())
            }
            Job::Finished(from, found) if !found.trials.is_empty() => Some(match from.goal {
                Goal::Sweep(range) => plot::plot(self, range.split('=').next()?, found),
                _ => table::table(self, &found),
            }),
            _ => None,
        }
    }
}
