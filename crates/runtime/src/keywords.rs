//! The attributes that Ascend C adds to a kernel and its parameters.

/// The qualifiers that say which cores a kernel runs on. The last takes the ratio of cube to vector cores.
pub(crate) const VECTOR_KEYWORD: &str = "__vector__";
pub(crate) const CUBE_KEYWORD: &str = "__cube__";
pub(crate) const MIX_KEYWORD: &str = "__mix__";
/// Marks the parameter of a kernel that is its workspace.
pub const WORKSPACE_KEYWORD: &str = "__workspace__";
