//! The page's worker, and what the two say to each other.
//!
//! It is built twice. The page's own module holds it without the feature `full`, which is enough for the built-in
//! kernels. The full module, loaded on demand, adds source kernels, searches, the user's files and downloads.

#[cfg(feature = "full")]
mod files;
mod json;
pub mod protocol;
mod serve;
#[cfg(feature = "full")]
mod source;

pub use json::plain_object;
pub use serve::serve;
