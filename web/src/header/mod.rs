//! The bar at the top: kernels, examples, files, sharing and preferences.

pub mod embedded;
mod examples;
mod share;

use ascend_spec::Kernel;
use leptos::prelude::*;

use crate::editor::use_editor;
use crate::files::FilesMenu;
use crate::i18n::{pick, t};
use crate::preferences;
use crate::source::{SourceEditor, use_source};
use crate::state::use_app;
use crate::widgets::{Icon, aria};

fn kernel_title(kernel: Kernel) -> &'static str {
    match kernel {
        Kernel::Add => "Add",
        Kernel::SplitM => "SplitM",
        Kernel::Matmul => "Matmul",
        _ => pick("Source", "源码"),
    }
}

#[component]
pub fn Header() -> impl IntoView {
    let app = use_app();
    let editor = use_editor();
    let source = use_source();
    let choose = move |kernel: Kernel| match kernel {
        Kernel::Source if editor.kernel.get_untracked() == kernel => source.with(|_| ()),
        Kernel::Source if !editor.has_parked(kernel) => source.with(SourceEditor::resume),
        _ => editor.switch_to(kernel),
    };
    let kernel_button = move |&kernel: &Kernel| {
        view! {
            <button
                aria-pressed=move || aria(editor.kernel.get() == kernel)
                on:click=move |_| choose(kernel)
            >
                {move || kernel_title(kernel)}
            </button>
        }
    };
    let theme_label = move || {
        if app.dark.get() { pick("Light theme", "浅色主题") } else { pick("Dark theme", "深色主题") }
    };
    view! {
        <header class="top">
            <h1>
                <svg viewBox="0 0 32 32" aria-hidden="true">
                    <rect x="2" y="18" width="13" height="12" rx="3" fill="#4f8fd0" />
                    <rect x="17" y="18" width="13" height="12" rx="3" fill="#4fb3a0" />
                    <rect x="17" y="4" width="13" height="12" rx="3" fill="#e3b04b" />
                </svg>
                "Ascend Playground"
            </h1>
            <div class="segmented" role="group" aria-label=t("Kernel", "核函数")>
                {Kernel::ALL.iter().map(kernel_button).collect_view()}
            </div>
            <span class="spacer"></span>
            <div class="actions">
                <examples::Examples />
                <FilesMenu />
                <share::CopyLink />
            </div>
            <div class="preferences">
                <button
                    class="button quiet"
                    id="language"
                    lang=t("zh-CN", "en")
                    on:click=|_| preferences::switch_language()
                >
                    {t("中文", "English")}
                </button>
                <button
                    class="button quiet"
                    id="theme"
                    aria-label=theme_label
                    title=theme_label
                    on:click=move |_| preferences::switch_theme(app.dark)
                >
                    {move || if app.dark.get() { Icon::Sun } else { Icon::Moon }.view()}
                </button>
            </div>
        </header>
    }
}
