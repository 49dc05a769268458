//! Downloads: the worker's files, and pictures of the canvases.

use std::time::Duration;

use ascend_report::view::{Answer, Export, Query};
use ascend_spec::Text;
use js_sys::{Array, Uint8Array};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, HtmlCanvasElement, HtmlElement, Url};

use super::{Attachments, Notice};
use crate::results::why_unanswered;
use crate::state::Tab;
use crate::widgets::find;
use crate::{performance, snapshot};

/// Time for a view that has just been opened to be laid out and painted.
const PAINT_TIME: Duration = Duration::from_millis(300);

pub fn save_blob(name: &str, blob: &Blob) -> Result<(), JsValue> {
    let url = Url::create_object_url_with_blob(blob)?;
    let link: HtmlElement = document().create_element("a")?.unchecked_into();
    link.set_attribute("href", &url)?;
    link.set_attribute("download", name)?;
    link.click();
    // Safari reads the blob some time after the click.
    set_timeout(move || drop(Url::revoke_object_url(&url)), Duration::from_secs(60));
    Ok(())
}

impl Attachments {
    pub fn download(self, what: Export) {
        spawn_local(async move {
            match self.app.ask(Query::Export(what)).await {
                Some(Answer::File(Ok(file))) => {
                    let parts = Array::of1(&Uint8Array::from(file.bytes.as_slice()));
                    let blob = Blob::new_with_u8_array_sequence(&parts);
                    self.check_saved(blob.and_then(|blob| save_blob(&file.name, &blob)));
                }
                Some(Answer::File(Err(reason))) => self.cannot_save(reason),
                _ => self.cannot_save(Text::new(
                    "The run has not finished, or the connection is down.",
                    "运行尚未完成，或网络连接已断开。",
                )),
            }
        });
    }

    /// Saves the map as it is zoomed, or the whole timeline. Only a view that is on show is up to date, so it is opened.
    pub(super) fn download_picture(self, tab: Tab) {
        self.app.tab.set(tab);
        let is_hidden = |selector| find(selector).is_none_or(|it| it.offset_width() == 0);
        set_timeout(
            move || {
                if tab == Tab::Map {
                    return self.save_when_painted("#panel-map canvas", "block-map.png", snapshot::of_map);
                }
                if let Some(timeline) = find(".perf-toolbar button").filter(|_| is_hidden(".perf-chart")) {
                    timeline.click();
                }
                self.save_when_painted(".perf-chart canvas", "timeline.png", |_| performance::picture());
            },
            Duration::ZERO,
        );
    }

    fn save_when_painted(
        self,
        selector: &'static str,
        name: &'static str,
        picture_of: fn(&HtmlCanvasElement) -> Option<HtmlCanvasElement>,
    ) {
        let attempt = move || match find(selector).filter(|canvas| canvas.offset_width() > 0) {
            Some(canvas) if !canvas.class_name().contains("stale") => {
                self.check_saved(save_canvas(picture_of(canvas.unchecked_ref()), name));
            }
            Some(_) if untrack(|| why_unanswered(self.app)).is_none() => {
                self.save_when_painted(selector, name, picture_of)
            }
            Some(_) => self.cannot_save(Text::new("The run has not finished.", "运行尚未完成。")),
            None => self.cannot_save(Text::new("The view is not on show.", "该视图当前未显示。")),
        };
        set_timeout(attempt, PAINT_TIME);
    }

    fn check_saved(self, outcome: Result<(), JsValue>) {
        if outcome.is_err() {
            self.cannot_save(Text::new("The browser refused it.", "浏览器拒绝了此次下载。"));
        }
    }

    fn cannot_save(self, reason: Text) {
        self.notice.set(Some(Notice::Refused(Text::new("Nothing was saved.", "未能保存。"), reason)));
    }
}

fn save_canvas(canvas: Option<HtmlCanvasElement>, name: &'static str) -> Result<(), JsValue> {
    let save =
        Closure::<dyn Fn(JsValue)>::new(move |blob: JsValue| _ = save_blob(name, blob.unchecked_ref()));
    canvas.ok_or(JsValue::NULL)?.to_blob(save.into_js_value().unchecked_ref())
}
