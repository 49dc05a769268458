//! "Copy link".

use std::time::Duration;

use leptos::{html, prelude::*, task::spawn_local};
use wasm_bindgen_futures::JsFuture;

use crate::editor::use_editor;
use crate::i18n::{pick, t};
use crate::widgets::{Icon, popover, watch};

const BUTTON: &str = "copy-link";

/// Whether it worked. A page served over plain HTTP has no clipboard at all.
async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

#[component]
pub fn CopyLink() -> impl IntoView {
    let editor = use_editor();
    let (copied, refused) = (RwSignal::new(false), RwSignal::new(false));
    let on_click = move |_| {
        let link = editor.link();
        spawn_local(async move {
            let worked = copy(&link).await;
            copied.set(worked);
            refused.set(!worked);
            set_timeout(move || copied.set(false), Duration::from_secs(2));
        });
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
            </label>
        }
    };
    view! {
        <popover::Anchor open=refused button=BUTTON>
            <button class="button primary copy-link" id=BUTTON on:click=on_click>
                {move || if copied.get() { Icon::Check } else { Icon::Link }.view()}
                <span aria-live="polite">
                    {move || if copied.get() { pick("Copied", "已复制") } else { pick("Copy link", "复制链接") }}
                </span>
            </button>
            {move || refused.get().then(by_hand)}
        </popover::Anchor>
    }
}
