//! Scenarios for the Ascend C simulator: their text form, inputs, reference results, verification and reports.
//!
//! A run is a function of its scenario. This crate knows no clock, file or DOM, so the page, the command and the
//! tests agree to the bit.
//!
//! ```
//! let report = ascend_scenario::run("kernel=add&scheme=even&dtype=half&shape=1000");
//! assert_eq!(report.status, ascend_scenario::Status::Fail);
//! assert_eq!(report.coverage.unwritten, 104);
//! ```

#![no_std]
#![warn(missing_docs)]

extern crate alloc;

// This crate is the front door. Apart from the session, which chooses between a built-in kernel and a source, all
// that it offers is made in the crates behind it.
mod session;

pub use ascend_engine::Progress;
#[doc(hidden)]
pub use ascend_report::messages::explain_diagnostics;
#[doc(hidden)]
pub use ascend_report::view;
pub use ascend_report::{
    Basis, Blame, Breakdown, Code, Coverage, Finding, FindingData, Location, Mismatch, Part, Report,
    Severity, Status, Timing, Values, Verdict,
};
pub use ascend_spec::{Field, Group, Kernel, Key, Kind, Language, Scenario, Text, Unit, Value};
#[doc(hidden)]
pub use ascend_spec::{Grouped, examples, gallery, looks_like_scenario, suggest};
pub use session::{Session, run};

/// `kernel=source`: the user's own Ascend C, from its files to a run.
///
/// ```
/// use ascend_scenario::{Scenario, Status, source};
///
/// let kernel = source::decode("empty.asc", b"__global__ __vector__ void empty() { return 1; }").unwrap();
/// let mut scenario = Scenario::default();
/// scenario.set_packed_source(&source::pack(&[kernel]).unwrap());
/// let report = ascend_scenario::run(&scenario.to_string());
/// assert_eq!(report.status, Status::Invalid);
/// assert_eq!(report.findings[0].locations[0].line, 1);
/// ```
#[cfg(feature = "source")]
pub mod source {
    #[doc(hidden)]
    pub use ascend_import::build;
    #[doc(hidden)]
    pub use ascend_report::Checked;
    #[doc(hidden)]
    pub use ascend_source::{
        Entry, Example, FLAGS_FILE, Host, Opener, Tree, check, edit_as_source, examples, gather,
        gather_dropped, is_build_folder, is_source_path, refused_path, says_failure,
    };
    pub use ascend_source::{MAX_SOURCE_BYTES, MAX_SOURCE_FILES, SourceFile, decode, pack, unpack};
}

/// Where a source's time goes, and advice on it: the parts of [`Timing`] that only a source has.
#[cfg(feature = "source")]
pub mod profile {
    pub use ascend_report::profile::{Advice, AdviceKind, Advised, Edit, LineTime};
    pub use ascend_source::Effort;
}

/// Tensors, tilings and chips from files, and a run's results as files.
#[cfg(feature = "source")]
#[doc(hidden)]
pub mod files {
    pub use ascend_engine::files::{Files, MAX_FILE_BYTES, Manner, Usage, check_size, invalid_file};
    pub use ascend_import::{GivenTensor, Import, is_tensor_name, is_worth_reading};
    pub use ascend_report::view::{Export, ExportedFile};
    pub use ascend_spec::work::Role;
}

/// Searches over many runs.
#[cfg(feature = "source")]
#[doc(hidden)]
pub mod search {
    pub use ascend_report::search::{Found, Tested, Trial};
    pub use ascend_search::{Search, bench, testing, vary};
    pub use ascend_spec::search::{Goal, MAX_RUNS};
}

/// One piece of the user's work, and the reading of its files.
#[cfg(feature = "source")]
#[doc(hidden)]
pub mod work {
    pub use ascend_import::{change_files, files_of};
    pub use ascend_spec::work::{Attachment, Change, Imported, Origin, Origins, Purpose, Work};
}
