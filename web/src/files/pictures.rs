//! Saves pictures of the canvases.

use std::time::Duration;

use ascend_spec::Text;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::attachments::Attachments;
use crate::download::save_blob;
use crate::state::Tab;
use crate::widgets::find;
use crate::{performance, snapshot};

/// Time for a view that has just been opened to be laid out and painted.
const PAINT_TIME: Duration = Duration::from_millis(300);

impl Attachments {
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
            Some(_) if untrack(|| self.app.why_unanswered()).is_none() => {
                self.save_when_painted(selector, name, picture_of)
            }
            Some(_) => self.cannot_save(Text::new("The run has not finished.", "运行尚未完成。")),
            None => self.cannot_save(Text::new("The view is not on show.", "该视图当前未显示。")),
        };
        set_timeout(attempt, PAINT_TIME);
    }
}

fn save_canvas(canvas: Option<HtmlCanvasElement>, name: &'static str) -> Result<(), JsValue> {
    let save =
        Closure::<dyn Fn(JsValue)>::new(move |blob: JsValue| _ = save_blob(name, blob.unchecked_ref()));
    canvas.ok_or(JsValue::NULL)?.to_blob(save.into_js_value().unchecked_ref())
}
