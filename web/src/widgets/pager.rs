//! Moves through a long table a page at a time.

use ascend_spec::Grouped;
use leptos::prelude::*;

use super::{Icon, watch};
use crate::i18n::{t, tr};

/// `first` is the index of the page's first item, a multiple of `size`.
#[component]
pub fn Pager(first: RwSignal<u64>, size: u64, total: Memo<u64>) -> impl IntoView {
    watch(move || {
        let last_page = total.get().saturating_sub(1) / size * size;
        if first.get() > last_page {
            first.set(last_page);
        }
    });
    let end = move || first.get().saturating_add(size).min(total.get());
    let range = move || {
        let [from, to, total] = [first.get(), end().saturating_sub(1), total.get()].map(Grouped);
        tr!("{from}–{to} of {total}", "{from}–{to}，共 {total} 个")
    };
    view! {
        <div class="pager" hidden=move || total.get() <= size>
            <span class="faint">{range}</span>
            <button
                class="button quiet"
                aria-label=t("Previous page", "上一页")
                disabled=move || first.get() == 0
                on:click=move |_| first.update(|first| *first = first.saturating_sub(size))
            >
                {Icon::Left.view()}
            </button>
            <button
                class="button quiet"
                aria-label=t("Next page", "下一页")
                disabled=move || end() == total.get()
                on:click=move |_| first.set(end())
            >
                {Icon::Right.view()}
            </button>
        </div>
    }
}
