//! What the page and its worker say to each other.
//!
//! Messages go as postcard, whose code is much smaller than that of a format with field names. The types in them
//! therefore cannot use serde's `flatten`, `untagged`, `tag` or `skip_serializing_if`.

use ascend_scenario::files::{Files, Role};
use ascend_scenario::search::{Found, Goal};
use ascend_scenario::view::{Answer, Overview, Query};
use ascend_scenario::{Code, Finding, Kernel, Scenario, Text};
use js_sys::{Array, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};

/// From the page. After the module, it sends nothing before [`Reply::Ready`].
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Runs the form's scenario in place of the one before it.
    Show { run: u32, text: String },
    /// The tensors that the form's later runs take from files.
    Attach(Files),
    /// Drops the form's run.
    Cancel,
    /// A question about the form's run, answered once that has finished.
    Ask { id: u32, question: Question },
    /// Runs a scenario for a script, apart from the form's.
    Report { id: u32, text: String },
    /// Runs a search to its end, reading no message meanwhile. It goes to a worker that has no other job.
    Search { text: String, goal: Goal },
    /// Reads files into a copy of the form's scenario and files. It too has a worker to itself.
    Import { scenario: String, files: Files, purpose: Purpose, given: Vec<Given> },
}

/// What the user says a file is.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    /// Whatever its name and contents suggest.
    Any,
    Tensor(Role, String),
    Tiling,
    Chip,
}

#[derive(Serialize, Deserialize)]
pub struct Given {
    pub path: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub struct Imported {
    pub scenario: String,
    pub files: Files,
    /// What was read, what was missing and what was assumed.
    pub notes: Vec<Text>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Question {
    View(Query),
    /// Some of the statements that a block of a source kernel executes. Gives their JSON as [`Answer::Text`].
    Statements {
        block: u32,
        from: u64,
    },
}

/// What a source run has beyond its overview.
#[derive(Serialize, Deserialize)]
pub struct SourceRun {
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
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
    },
    /// A script's run, or the work on a slow question, is going on.
    Busy,
    Shown {
        run: u32,
        overview: Box<Overview>,
        source: Option<SourceRun>,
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
        matches!(self, Self::View(Query::Export(_) | Query::ChromeTrace) | Self::Statements { .. })
    }
}

impl Request {
    /// Whether the worker in the page's own module lacks the code for it.
    pub fn needs_full_module(&self) -> bool {
        match self {
            Self::Show { text, .. } | Self::Report { text, .. } => is_source(text),
            Self::Ask { question, .. } => question.needs_full_module(),
            Self::Search { .. } | Self::Import { .. } => true,
            Self::Attach(_) | Self::Cancel => false,
        }
    }

    pub fn encode(&self) -> JsValue {
        to_bytes(self)
    }

    pub fn decode(message: JsValue) -> Option<Self> {
        from_bytes(message)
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
