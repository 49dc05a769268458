//! Templates ([temp]).

mod arguments;
mod declare;
mod deduce;
mod from_values;
mod guides;
mod instances;
mod ordering;
mod outside;
mod packs;
mod uninstantiated;

pub use self::arguments::Given;
pub use self::deduce::{Deduction, Fit};
