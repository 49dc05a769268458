//! The files that can be made of a run.

use alloc::{string::String, vec::Vec};

use serde::{Deserialize, Serialize};

/// The name by which a source kernel's workspace is exported as if it were a tensor. `:TYPE` may follow it.
pub const WORKSPACE: &str = "workspace";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Export {
    /// `input/*.bin`, `output/golden.bin` and `output/output.bin`, as the samples lay them out.
    Zip,
    /// One tensor by its name, `golden`, or [`WORKSPACE`].
    Npy(String),
    Raw(String),
    TilingCpp,
    TilingJson,
    /// The 200-byte `TCubeTiling`, which only a matmul has.
    TilingBinary,
    CoresCsv,
    /// A file that a source's `main` wrote, by its path.
    Written(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExportedFile {
    /// A name to offer. A tensor's is one that a drop recognises.
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}
