//! What the page and its worker say to each other.
//!
//! Messages go as postcard, whose code is much smaller than that of a format with field names. The types in them
//! therefore cannot use serde's `flatten`, `untagged`, `tag` or `skip_serializing_if`.

use ascend_report::search::Found;
use ascend_report::view::{Answer, Overview, Pointed, Query};
use ascend_report::{Code, Finding};
use ascend_spec::search::Goal;
use ascend_spec::work::Imported;
use ascend_spec::{Kernel, Scenario, Text};
use js_sys::{Array, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};

/// From the page. After the module, it sends nothing before [`Reply::Ready`].
#[derive(Serialize, Deserialize)]
pub enum WorkerRequest {
    /// Runs the form's scenario in place of the one before it.
    Show {
        run: u32,
        text: String,
        #[serde(skip)]
        files: GivenFiles,
    },
    /// Drops the form's run.
    Cancel,
    /// A question about the form's run, answered once that has finished.
    Ask { id: u32, question: Question },
    /// Runs a scenario for a script, apart from the form's.
    Report { id: u32, text: String },
    /// Runs a search to its end, reading no message meanwhile. It goes to a worker that has no other job.
    Search {
        text: String,
        goal: Goal,
        #[serde(skip)]
        files: GivenFiles,
    },
    /// Makes a change of files in a copy of the work. It too has a worker to itself. It has an `ImportJob` of
    /// `web/source/bridge.ts`, which travels beside the bytes.
    Import(#[serde(skip)] JsValue),
}

/// A work's files as `RunFiles` of `web/source/bridge.ts`, or `undefined` if it has none. They travel beside the
/// bytes, as blobs, so the page's own memory never holds their contents.
pub type GivenFiles = JsValue;

#[derive(Clone, Serialize, Deserialize)]
pub enum Question {
    View(Query),
    /// Some of the statements that a block of a source kernel executes. Gives their JSON as [`Answer::Text`].
    Statements {
        block: u32,
        from: u64,
    },
    /// The matrices around a call of a cube core, likewise.
    Fractals {
        block: u32,
        call: u64,
        pointed: Option<Pointed>,
    },
    /// Advice on a source kernel, likewise. Unless `is_full`, its trials end after a moment.
    Advice {
        is_full: bool,
    },
}

/// What a source run has beyond its overview.
#[derive(Serialize, Deserialize)]
pub struct SourceRun {
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    pub has_workspace: bool,
    /// The keys that a sweep can vary, with their values.
    pub sweeps: Vec<(String, u64)>,
    /// For the editor: `Run` in `web/source/bridge.ts`.
    pub json: String,
}

#[derive(Serialize, Deserialize)]
pub struct SourceExample {
    pub title: Text,
    pub description: Text,
    pub scenario: String,
    /// For a mistake, its finding and the scenario of its repair.
    pub mistake: Option<(Code, String)>,
}

/// From the worker.
#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready,
    /// The share of the form's run that is done.
    Progress {
        run: u32,
        share: f32,
        /// The first time: its scenario, with what the tiler has chosen spelled out.
        planned: Option<String>,
    },
    /// A script's run, or the work on a slow question, is going on.
    Busy,
    Shown {
        run: u32,
        overview: Box<Overview>,
        source: Option<SourceRun>,
        /// If it was given files: `Usage` of `web/source/bridge.ts`, as JSON.
        usage: Option<String>,
    },
    /// [`Answer::Pending`] means that a newer question has taken this one's place.
    Answer {
        id: u32,
        answer: Answer,
    },
    Report {
        id: u32,
        /// Already a plain object, as the command's JSON would parse. It travels beside the bytes.
        #[serde(skip)]
        report: JsValue,
    },
    /// The share of a search that is done.
    Searched(f32),
    Found(Box<Found>),
    Imported(Result<Imported, Finding>),
}

pub fn is_source(scenario: &str) -> bool {
    Scenario::salvage(scenario).0.kernel() == Kernel::Source
}

impl Question {
    /// Whether only the full module can answer it, whatever the kernel.
    pub fn needs_full_module(&self) -> bool {
        matches!(
            self,
            Self::View(Query::Export(_) | Query::ChromeTrace)
                | Self::Statements { .. }
                | Self::Fractals { .. }
        )
    }
}

impl WorkerRequest {
    /// Whether the worker in the page's own module lacks the code for it.
    pub fn needs_full_module(&self) -> bool {
        match self {
            Self::Show { text, files, .. } => !files.is_undefined() || is_source(text),
            Self::Report { text, .. } => is_source(text),
            Self::Ask { question, .. } => question.needs_full_module(),
            Self::Search { .. } | Self::Import(_) => true,
            Self::Cancel => false,
        }
    }

    pub fn encode(&self) -> JsValue {
        let beside = match self {
            Self::Show { files: beside, .. } | Self::Search { files: beside, .. } | Self::Import(beside) => {
                beside
            }
            _ => &JsValue::NULL,
        };
        Array::of2(&to_bytes(self), beside).into()
    }

    pub fn decode(message: JsValue) -> Option<Self> {
        let parts: Array = message.dyn_into().ok()?;
        let mut request = from_bytes(parts.get(0))?;
        if let Self::Show { files: beside, .. } | Self::Search { files: beside, .. } | Self::Import(beside) =
            &mut request
        {
            *beside = parts.get(1);
        }
        Some(request)
    }
}

impl Reply {
    pub fn encode(&self) -> JsValue {
        let beside = if let Self::Report { report, .. } = self { report } else { &JsValue::NULL };
        Array::of2(&to_bytes(self), beside).into()
    }

    pub fn decode(message: JsValue) -> Option<Self> {
        let parts: Array = message.dyn_into().ok()?;
        let mut reply = from_bytes(parts.get(0))?;
        if let Self::Report { report, .. } = &mut reply {
            *report = parts.get(1);
        }
        Some(reply)
    }
}

pub fn to_bytes(message: &impl Serialize) -> JsValue {
    let bytes = postcard::to_allocvec(message).ok().expect_throw("messages hold only plain data");
    Uint8Array::from(bytes.as_slice()).into()
}

pub fn from_bytes<T: DeserializeOwned>(bytes: JsValue) -> Option<T> {
    postcard::from_bytes(&bytes.dyn_into::<Uint8Array>().ok()?.to_vec()).ok()
}
