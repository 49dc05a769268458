//! What the page and its worker say to each other.

use ascend_scenario::view::{Answer, Overview, Query};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::{JsValue, UnwrapThrowExt};

/// The same in a page and a worker that were built together.
pub const BUILD_ID: &str = env!("BUILD_ID");

/// From the page. It sends nothing before [`Reply::Ready`].
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Runs the form's scenario in place of the one before it.
    Show { run: u32, text: String },
    /// Drops the form's run.
    Cancel,
    /// A question about the form's run, answered once that has finished.
    Ask { id: u32, query: Query },
    /// Runs a scenario for a script, apart from the form's.
    Report { id: u32, text: String },
}

/// From the worker.
#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready {
        build: String,
    },
    /// The share of the form's run that is done.
    Progress {
        run: u32,
        share: f32,
    },
    /// A script's run is going on.
    Busy,
    Shown {
        run: u32,
        overview: Box<Overview>,
    },
    Answer {
        id: u32,
        answer: Answer,
    },
    Report {
        id: u32,
        /// Already a plain object, as the command's JSON would parse.
        #[serde(with = "serde_wasm_bindgen::preserve")]
        report: JsValue,
    },
}

/// A message ready to post. Sizes that come from a bad tiling can pass 2^53, so 64-bit numbers go as BigInts.
pub fn encode(message: &impl Serialize) -> JsValue {
    let serializer = Serializer::new().serialize_large_number_types_as_bigints(true);
    message.serialize(&serializer).expect_throw("messages hold only plain data")
}
