//! Reads the files and folders that the browser hands over.

use ascend_scenario::files::{check_size, invalid_file, is_worth_reading};
use ascend_scenario::{Finding, Text};
use ascend_worker::protocol::Given;
use js_sys::{Array, Function, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// A sample with its build folder has a few thousand entries; a home folder would take minutes.
const MAX_ENTRIES: usize = 20_000;
/// The endings of files that may be source.
const CODE: &[&str] = &["asc", "cc", "cce", "cpp", "cxx", "h", "hh", "hpp", "inc", "inl"];

#[wasm_bindgen]
extern "C" {
    /// A `DataTransfer`, or a file input, which has only `files`.
    pub type Carrier;
    #[wasm_bindgen(method, getter)]
    fn files(this: &Carrier) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn items(this: &Carrier) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn types(this: &Carrier) -> Array;

    type Item;
    #[wasm_bindgen(method, js_name = webkitGetAsEntry)]
    fn entry(this: &Item) -> Option<Entry>;

    type Entry;
    #[wasm_bindgen(method, getter, js_name = isDirectory)]
    fn is_directory(this: &Entry) -> bool;
    #[wasm_bindgen(method, getter, js_name = fullPath)]
    fn full_path(this: &Entry) -> String;
    #[wasm_bindgen(method)]
    fn file(this: &Entry, resolve: &Function, reject: &Function);
    #[wasm_bindgen(method, js_name = createReader)]
    fn reader(this: &Entry) -> Reader;

    type Reader;
    #[wasm_bindgen(method, js_name = readEntries)]
    fn read(this: &Reader, resolve: &Function, reject: &Function);

    type Handle;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Handle) -> String;
    #[wasm_bindgen(method, getter, js_name = webkitRelativePath)]
    fn relative_path(this: &Handle) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn size(this: &Handle) -> f64;
    #[wasm_bindgen(method, js_name = arrayBuffer)]
    fn contents(this: &Handle) -> Promise;
}

/// What an event carried. It has to be taken before the event's handler returns.
pub struct Offer {
    files: Vec<(String, Handle)>,
    entries: Vec<Entry>,
}

impl Carrier {
    pub fn has_files(&self) -> bool {
        self.types().includes(&"Files".into(), 0)
    }

    pub fn offer(&self) -> Offer {
        let items = Some(self.items()).filter(JsValue::is_object).map(|it| Array::from(&it));
        let entries: Vec<Entry> =
            items.unwrap_or_default().iter().filter_map(|it| it.unchecked_into::<Item>().entry()).collect();
        if entries.iter().any(Entry::is_directory) {
            return Offer { files: Vec::new(), entries };
        }
        let with_path = |file: JsValue| {
            let file: Handle = file.unchecked_into();
            (file.relative_path().filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()), file)
        };
        Offer { files: Array::from(&self.files()).iter().map(with_path).collect(), entries: Vec::new() }
    }
}

impl Offer {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.entries.is_empty()
    }

    /// Finds the files in its folders, without reading any.
    pub async fn list(mut self) -> Result<Listed, Finding> {
        let is_alone = self.files.len() == 1;
        let mut seen = 0;
        while let Some(entry) = self.entries.pop() {
            let path = entry.full_path();
            if entry.is_directory() {
                let reader = entry.reader();
                // A folder's entries come in batches, the last of them empty.
                loop {
                    let batch = Promise::new(&mut |resolve, reject| reader.read(&resolve, &reject));
                    let batch: Array = settle(&path, batch).await?.unchecked_into();
                    seen += batch.length() as usize;
                    if seen > MAX_ENTRIES {
                        return Err(too_many(&path));
                    } else if batch.length() == 0 {
                        break;
                    }
                    self.entries.extend(batch.iter().map(Entry::unchecked_from_js));
                }
            } else if is_worth_reading(&path)
                || has_ending(&path, CODE)
                || has_ending(&path, &["bin", "npy", "txt"])
            {
                let file = Promise::new(&mut |resolve, reject| entry.file(&resolve, &reject));
                let file = settle(&path, file).await?.unchecked_into();
                self.files.push((path.trim_start_matches('/').into(), file));
            }
        }
        Ok(Listed { files: self.files, is_alone })
    }
}

/// Files with their paths.
pub struct Listed {
    files: Vec<(String, Handle)>,
    is_alone: bool,
}

impl Listed {
    pub fn has_code(&self) -> bool {
        self.files.iter().any(|(path, _)| has_ending(path, CODE))
    }

    /// Each path with its `File`, for a script.
    pub fn pairs(&self) -> Array {
        self.files.iter().map(|(path, file)| Array::of2(&path.into(), file)).collect()
    }

    /// Paths with their contents. Of several files, only those that may be of use are read.
    pub async fn read(self) -> Result<Vec<Given>, Finding> {
        let mut read = Vec::new();
        for (path, file) in self.files {
            if self.is_alone || is_worth_reading(&path) {
                check_size(&path, file.size() as u64)?;
                let bytes = Uint8Array::new(&settle(&path, file.contents()).await?).to_vec();
                read.push(Given { path, bytes });
            }
        }
        Ok(read)
    }
}

fn has_ending(path: &str, endings: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| endings.iter().any(|it| it.eq_ignore_ascii_case(ending)))
}

async fn settle(path: &str, promise: Promise) -> Result<JsValue, Finding> {
    JsFuture::from(promise).await.map_err(|_| {
        let hint = Text::new("It may have been moved or be in use.", "它可能已被移动，或正被占用。");
        invalid_file(path, &Text::new("the browser cannot read it.", "浏览器无法读取。"), hint)
    })
}

fn too_many(path: &str) -> Finding {
    let hint = Text::new("Drop only the folders of one operator.", "请只拖入一个算子的文件夹。");
    invalid_file(path, &Text::new("the folder holds too many files.", "文件夹中的文件过多。"), hint)
}
