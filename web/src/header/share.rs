//! "Copy link".

use std::time::Duration;

use ascend_spec::work::Purpose;
use leptos::{html, prelude::*, task::spawn_local};
use wasm_bindgen_futures::JsFuture;

use crate::editor::use_editor;
use crate::i18n::{pick, t, tr};
use crate::widgets::{Icon, group, live, popover, span, watch};

const BUTTON: &str = "copy-link";

/// Whether it worked. A page served over plain HTTP has no clipboard at all.
async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

#[component]
pub fn CopyLink() -> impl IntoView {
    let editor = use_editor();
    let file_names = move || {
        let work = editor.work();
        let wanted = work.attachments().iter().filter(|file| file.purpose != Purpose::Unused);
        wanted.map(|file| file.path.as_str()).collect::<Vec<_>>().join(pick(", ", "、"))
    };
    let [copied, refused, open] = [false; 3].map(RwSignal::new);
    let on_click = move |_| {
        let link = editor.link();
        spawn_local(async move {
            let worked = copy(&link).await;
            copied.set(worked);
            refused.set(!worked);
            open.set(!worked || !untrack(file_names).is_empty());
            set_timeout(move || copied.set(false), Duration::from_secs(2));
        });
    };
    let files_stay = move || {
        let names = Some(file_names()).filter(|it| !it.is_empty())?;
        let words = tr!(
            "A link cannot carry files. This run depends on {names}: send them along with it.",
            "链接无法携带文件。本次运行依赖 {names}，请一并发送。"
        );
        Some(span("", words))
    };
    let by_hand = move || {
        let input = NodeRef::<html::Input>::new();
        watch(move || {
            if let Some(input) = input.get() {
                input.focus().ok();
                input.select();
            }
        });
        view! {
            <label class="popover link-to-copy">
                {t("The browser refused the clipboard. Copy the link from here:", "浏览器不允许写入剪贴板，请手动复制链接：")}
                <input class="input mono" readonly value=editor.link() node_ref=input />
                {files_stay()}
            </label>
        }
        .into_any()
    };
    let remark = move || match open.get() {
        true if refused.get() => vec![by_hand()],
        true => files_stay().map(|words| group("popover link-alone", vec![words])).into_iter().collect(),
        false => Vec::new(),
    };
    view! {
        <popover::Anchor open button=BUTTON>
            <button class="button primary copy-link" id=BUTTON on:click=on_click>
                {move || if copied.get() { Icon::Check } else { Icon::Link }.view()}
                <span aria-live="polite">
                    {move || if copied.get() { pick("Copied", "已复制") } else { pick("Copy link", "复制链接") }}
                </span>
            </button>
            <div aria-live="polite">{live(remark)}</div>
        </popover::Anchor>
    }
}
