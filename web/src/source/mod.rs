//! The page's end of its script, which has the source editor and the attached files. It is loaded on demand, and fills
//! the places that the page leaves it.

mod requests;

use ascend_report::Location;
use ascend_report::view::{Line, Step};
use ascend_spec::Kernel;
use ascend_spec::work::Work;
use ascend_worker::protocol::{GivenFiles, SourceExample, from_bytes, to_bytes};
use js_sys::{Array, Promise};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use crate::attachments::{Attachments, use_attachments};
use crate::editor::{Editor, use_editor};
use crate::i18n::pick;
use crate::on_demand;
use crate::state::{Activity, App, Cursor, use_app};
use crate::widgets::watch;

#[wasm_bindgen]
extern "C" {
    type Script;
    #[wasm_bindgen(method, catch)]
    fn mount(this: &Script, page: &JsValue, full_module: &JsValue) -> Result<Promise, JsValue>;

    /// `SourceEditor` in `web/source/editor.ts`.
    #[derive(Clone)]
    pub type SourceEditor;
    #[wasm_bindgen(method)]
    fn show(this: &SourceEditor);
    #[wasm_bindgen(method)]
    fn plan(this: &SourceEditor, scenario: &str);
    #[wasm_bindgen(method, js_name = showUsage)]
    fn show_usage(this: &SourceEditor, usage: Option<String>);
    #[wasm_bindgen(method, js_name = runFiles)]
    fn run_files(this: &SourceEditor, work: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    fn finish(this: &SourceEditor, run: &str);
    #[wasm_bindgen(method)]
    fn point(this: &SourceEditor, file: Option<u32>, line: Option<u32>);
    #[wasm_bindgen(method, js_name = standAtCall)]
    fn stand_at_call(
        this: &SourceEditor,
        block: u32,
        call: f64,
        unit: &str,
        file: Option<u32>,
        line: Option<u32>,
    );
    #[wasm_bindgen(method, js_name = standAtStatement)]
    fn stand_at_statement(this: &SourceEditor, block: u32, statement: f64);
    #[wasm_bindgen(method, js_name = leaveStepper)]
    fn leave_stepper(this: &SourceEditor);
    #[wasm_bindgen(method, js_name = goTo)]
    fn go_to(this: &SourceEditor, file: &str, line: u32, column: u32);
    #[wasm_bindgen(method)]
    fn examples(this: &SourceEditor) -> JsValue;
    #[wasm_bindgen(method)]
    pub fn resume(this: &SourceEditor);
    #[wasm_bindgen(method, js_name = editAsSource)]
    pub fn edit_as_source(this: &SourceEditor, scenario: &str);
    #[wasm_bindgen(method)]
    pub fn paste(this: &SourceEditor, text: &str);
    #[wasm_bindgen(method, js_name = pasteSettings)]
    pub fn paste_settings(this: &SourceEditor, text: &str);
    #[wasm_bindgen(method)]
    pub fn take(this: &SourceEditor, files: &Array, entries: &Array, purpose: &JsValue) -> Promise;
}

#[derive(Clone, Copy)]
pub struct Source {
    /// `None` until the editor has been loaded.
    pub examples: RwSignal<Option<&'static [SourceExample]>>,
    /// What the help line says of one of the editor's fields: its title, and the rest.
    pub help: RwSignal<Option<(String, String)>>,
    loading: StoredValue<Option<Promise>, LocalStorage>,
    loaded: StoredValue<Option<SourceEditor>, LocalStorage>,
    app: App,
    editor: Editor,
    attachments: Attachments,
}

pub fn use_source() -> Source {
    expect_context()
}

impl Source {
    pub fn provide() {
        let app = use_app();
        let editor = use_editor();
        let source = Self {
            examples: RwSignal::new(None),
            help: RwSignal::new(None),
            loading: StoredValue::new_local(None),
            loaded: StoredValue::new_local(None),
            app,
            editor,
            attachments: use_attachments(),
        };
        watch(move || {
            let work = editor.work();
            match source.loaded() {
                Some(loaded) => loaded.show(),
                None if work.scenario().kernel() == Kernel::Source || work.involves_files() => {
                    source.with(|_| ())
                }
                None => {}
            }
        });
        watch(move || {
            if let Some(text) = app.waiting.get() {
                spawn_local(source.run_with_files(text));
            }
        });
        watch(move || {
            source.loaded().inspect(|loaded| loaded.show_usage(app.usage.get()));
        });
        watch(move || {
            if let (Some(loaded), Some(planned)) = (source.loaded(), app.planned.get()) {
                loaded.plan(&planned);
            }
        });
        watch(move || {
            if let (Some(loaded), Some(run)) = (source.loaded(), app.source_run.get()) {
                loaded.finish(&run.json);
            }
        });
        watch(move || {
            let line: Option<Line> = app.line.get();
            source.loaded().inspect(|it| it.point(line.map(|it| it.file), line.map(|it| it.line)));
        });
        provide_context(source);
    }

    /// The files of `work` for a worker, or `None` if the script cannot be loaded.
    pub async fn files(self, work: &Work) -> Option<GivenFiles> {
        if work.attachments().is_empty() {
            return Some(GivenFiles::UNDEFINED);
        }
        JsFuture::from(self.load().await?.run_files(&to_bytes(work))).await.ok()
    }

    async fn run_with_files(self, text: String) {
        let work = untrack(|| self.editor.work());
        let files = self.files(&work).await;
        let is_still_wanted = self.app.waiting.read_untracked().as_ref() == Some(&text)
            && untrack(|| self.editor.work()).attachments() == work.attachments();
        match files {
            _ if !is_still_wanted => {}
            Some(files) => self.app.go_on(text, files),
            None => self.app.activity.set(Activity::Unavailable),
        }
    }

    fn loaded(self) -> Option<SourceEditor> {
        self.examples.track();
        self.loaded.get_value()
    }

    /// The editor, which is loaded if it has not been. After a failure the next call tries again.
    pub async fn load(self) -> Option<SourceEditor> {
        let loading =
            self.loading.write_value().get_or_insert_with(|| future_to_promise(self.mount())).clone();
        let loaded = JsFuture::from(loading).await.inspect_err(|_| self.loading.set_value(None));
        loaded.ok().map(JsCast::unchecked_into)
    }

    async fn mount(self) -> Result<JsValue, JsValue> {
        let script = on_demand::source_editor()?;
        let full_module = on_demand::full_module().await;
        let script = script.await;
        let mounted = script?.unchecked_into::<Script>().mount(&self.listener(), &full_module?)?;
        let loaded: SourceEditor = JsFuture::from(mounted).await?.unchecked_into();
        let examples: Vec<SourceExample> = from_bytes(loaded.examples()).unwrap_or_default();
        self.loaded.set_value(Some(loaded.clone()));
        self.examples.set(Some(examples.leak()));
        Ok(loaded.into())
    }

    /// Acts on the editor once it is there, and says meanwhile that it is on its way.
    pub fn with(self, act: impl FnOnce(&SourceEditor) + 'static) {
        self.erased(Box::new(act));
    }

    fn erased(self, act: Box<dyn FnOnce(&SourceEditor)>) {
        spawn_local(async move { self.load_aloud().await.iter().zip([act]).for_each(|(it, act)| act(it)) });
    }

    /// As [`Self::load`], with the wait and any failure shown.
    pub async fn load_aloud(self) -> Option<SourceEditor> {
        if let Some(loaded) = self.loaded.get_value() {
            return Some(loaded);
        }
        self.attachments.wait(Some(("Loading…", "正在加载……")));
        let loaded = self.load().await;
        self.attachments.wait(None);
        if loaded.is_none() {
            let (message, hint) = untrack(|| {
                (
                    pick(
                        "The part of the page for source and files could not be loaded.",
                        "无法加载页面中处理源码和文件的部分。",
                    ),
                    pick("Check the connection, and try again.", "请检查网络连接，然后重试。"),
                )
            });
            self.attachments.refuse_in_words(message.into(), hint.into());
        }
        loaded
    }

    /// Tells the editor where the stepper stands. `step` is the cursor's call, unless its core has made none.
    pub fn follow_stepper(self, cursor: Cursor, step: Option<&Step>) {
        let Some(loaded) = self.loaded() else { return };
        match (cursor.between, step) {
            _ if self.editor.kernel.get() != Kernel::Source => loaded.leave_stepper(),
            (Some(between), _) => loaded.stand_at_statement(cursor.block, between.statement as f64),
            (None, Some(step)) => loaded.stand_at_call(
                cursor.block,
                step.number as f64,
                &step.unit.name(),
                step.line.map(|it| it.file),
                step.line.map(|it| it.line),
            ),
            (None, None) => loaded.stand_at_statement(cursor.block, 0.0),
        }
    }

    pub fn leave_stepper(self) {
        self.loaded.get_value().inspect(|it| it.leave_stepper());
    }

    pub fn go_to(self, location: Location) {
        self.with(move |editor| editor.go_to(&location.file, location.line, location.column));
    }
}
