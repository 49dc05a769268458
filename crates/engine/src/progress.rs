//! How work that is done a slice at a time says where it stands.

/// Where a run stands after a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// About this share, from 0 to 1, is done.
    Running(f32),
    /// The report is ready.
    Finished,
}
