//! The Files menu: what can be opened on the left, and what can be downloaded on the right.

use ascend_report::view::{Export, WORKSPACE};
use ascend_spec::Kernel;
use ascend_spec::work::{Purpose, Role};
use leptos::{ev, prelude::*};

use crate::attachments::{Attachments, use_attachments};
use crate::i18n::{pick, t};
use crate::state::{Activity, Tab};
use crate::widgets::{Icon, aria, focus, group, live, popover, span};

const BUTTON: &str = "files";

#[derive(Clone)]
enum Command {
    Open(Purpose),
    OpenFolder,
    Download(Export),
    Picture(Tab),
}

/// A caption, whether the run has what the row needs, and the row's buttons.
type Row = (&'static str, bool, Vec<(String, Command)>);

fn ways_in(attachments: Attachments, kernel: Kernel) -> Vec<Row> {
    let source = attachments.app.source_run.get();
    let (inputs, outputs): (Vec<&str>, Vec<&str>) = match (kernel, &source) {
        (Kernel::Add, _) => (vec!["x", "y"], vec!["z"]),
        (Kernel::Source, None) => Default::default(),
        (Kernel::Source, Some(run)) => (
            run.inputs.iter().map(String::as_str).collect(),
            run.outputs.iter().map(String::as_str).collect(),
        ),
        _ => (vec!["a", "b", "bias"], vec!["c"]),
    };
    let open = |words: &str, purpose| (words.into(), Command::Open(purpose));
    let any = vec![
        open(pick("Files…", "文件…"), Purpose::ByName),
        (pick("Folder…", "文件夹…").into(), Command::OpenFolder),
    ];
    let inputs = inputs.iter().map(|name| open(name, Purpose::Chosen(Role::Input, (*name).into()))).collect();
    let mut results = Vec::new();
    for name in &outputs {
        for (role, words) in
            [(Role::Golden, pick("Golden", "真值")), (Role::Actual, pick("Device output", "上板输出"))]
        {
            let words = if outputs.len() > 1 { format!("{words} {name}") } else { words.into() };
            results.push(open(&words, Purpose::Chosen(role, (*name).into())));
        }
    }
    let settings = vec![open("Tiling", Purpose::Tiling), open(pick("Chip .ini", "芯片 .ini"), Purpose::Chip)];
    vec![
        (
            pick("A source project, or files named as in the samples", "源码工程，或按样例命名的文件"),
            true,
            any,
        ),
        (pick("Any .bin or .npy as an input", "任选 .bin / .npy 作为输入"), true, inputs),
        (pick("Any .bin or .npy as a result", "任选 .bin / .npy 作为结果"), true, results),
        (pick("A log, struct or platform file", "日志、结构体或平台配置"), true, settings),
    ]
}

fn ways_out(attachments: Attachments, kernel: Kernel) -> Vec<Row> {
    let app = attachments.app;
    let run = app.latest().filter(|_| app.activity.get() == Activity::Finished);
    let plan = run.as_ref().and_then(|run| run.plan.as_ref());
    let has_values = run.as_ref().is_some_and(|run| run.values.hash.is_some());
    let save = |words: &str, what| (words.into(), Command::Download(what));

    let names = plan.iter().flat_map(|plan| &plan.tensors).map(|tensor| tensor.name.as_str());
    let has_workspace = kernel == Kernel::Source && app.source_run.get().is_some_and(|run| run.has_workspace);
    let workspace = has_workspace.then_some(WORKSPACE);
    let tensors =
        names.chain(["golden"]).chain(workspace).map(|name| save(name, Export::Npy(name.into()))).collect();
    let mut tilings = vec![save("C++", Export::TilingCpp), save("JSON", Export::TilingJson)];
    if matches!(kernel, Kernel::SplitM | Kernel::Matmul) {
        tilings.push(save(pick("Binary", "二进制"), Export::TilingBinary));
    }
    let mut views = vec![
        save(pick("Cores CSV", "各核 CSV"), Export::CoresCsv),
        (pick("Map PNG", "分块图 PNG").into(), Command::Picture(Tab::Map)),
    ];
    if run.as_ref().is_some_and(|run| run.performance.is_some()) {
        views.push((pick("Timeline PNG", "流水图 PNG").into(), Command::Picture(Tab::Performance)));
    }
    let zip = vec![save(pick("All tensors .zip", "全部张量 .zip"), Export::Zip)];
    vec![
        (pick("Laid out as in the samples", "按样例的目录结构"), has_values, zip),
        (pick("One tensor as .npy", "单个张量（.npy）"), has_values, tensors),
        (pick("The tiling", "Tiling 参数"), plan.is_some(), tilings),
        (pick("Tables and pictures", "表格与图片"), plan.is_some(), views),
    ]
}

fn focus_item(position: usize) {
    focus(&format!("#file-item-{position}"));
}

fn menu(attachments: Attachments, open: RwSignal<bool>) -> AnyView {
    let kernel = attachments.editor.kernel.get();
    let columns = [
        (pick("Open", "打开"), ways_in(attachments, kernel)),
        (pick("Download", "下载"), ways_out(attachments, kernel)),
    ];
    let count: usize = columns.iter().flat_map(|column| &column.1).map(|row| row.2.len()).sum();
    let item = |position: usize, is_enabled: bool, words: String, command: Command| {
        let on_key = move |event: ev::KeyboardEvent| {
            let next = match event.key().as_str() {
                "Home" => Some(0),
                "End" => Some(count - 1),
                "ArrowLeft" => popover::step("ArrowUp", position, count),
                "ArrowRight" => popover::step("ArrowDown", position, count),
                key => popover::step(key, position, count),
            };
            if let Some(next) = next {
                event.prevent_default();
                focus_item(next);
            }
        };
        let on_click = move |_| {
            match command.clone() {
                _ if !is_enabled => return,
                Command::Open(purpose) => attachments.choose(purpose, false),
                Command::OpenFolder => attachments.choose(Purpose::ByName, true),
                Command::Download(what) => attachments.download(what),
                Command::Picture(tab) => attachments.download_picture(tab),
            }
            popover::close(open, BUTTON);
        };
        let id = format!("file-item-{position}");
        view! {
            <button class="button" role="menuitem" id=id aria-disabled=aria(!is_enabled) on:keydown=on_key on:click=on_click>
                {words}
            </button>
        }
        .into_any()
    };
    let labelled = |label: &'static str, parts: Vec<AnyView>| {
        view! { <div role="group" aria-label=label><p aria-hidden="true">{label}</p>{parts}</div> }.into_any()
    };
    let mut position = 0;
    let mut parts = Vec::new();
    for (title, rows) in columns {
        let mut groups = Vec::new();
        for (caption, is_enabled, commands) in rows.into_iter().filter(|row| !row.2.is_empty()) {
            let mut items = Vec::new();
            for (words, command) in commands {
                items.push(item(position, is_enabled, words, command));
                position += 1;
            }
            groups.push(labelled(caption, items));
        }
        parts.push(labelled(title, groups));
    }
    let hint = pick(
        "You can also drop files and folders anywhere, or paste a tiling log. Nothing leaves this browser.",
        "也可以把文件或文件夹拖到页面任意位置，或直接粘贴 Tiling 日志。文件不会离开浏览器。",
    );
    request_animation_frame(|| focus_item(0));
    let menu = view! { <div role="menu" aria-labelledby=BUTTON>{parts}</div> }.into_any();
    group("popover files-menu", vec![menu, span("faint", hint.into())])
}

#[component]
pub fn FilesMenu() -> impl IntoView {
    let attachments = use_attachments();
    let open = RwSignal::new(false);
    view! {
        <popover::Anchor open button=BUTTON>
            <button
                class="button"
                id=BUTTON
                aria-haspopup="menu"
                aria-expanded=move || aria(open.get())
                on:click=move |_| open.update(|open| *open = !*open)
            >
                {Icon::File.view()}
                <span>{t("Files", "文件")}</span>
                {Icon::Down.view()}
            </button>
            {live(move || if open.get() { vec![menu(attachments, open)] } else { Vec::new() })}
        </popover::Anchor>
    }
}
