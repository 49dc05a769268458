//! The built-in kernels and their tilers, written against the device's API as an Ascend C programmer would write
//! them. They know nothing of checks or reports, and they run a bad tiling as faithfully as a good one.
//!
//! This crate serves `ascend-engine`, and its items may change in any release. To run these kernels, use a
//! scenario; to write your own, use `ascend-device`.

#![no_std]

extern crate alloc;

#[doc(hidden)]
pub mod add;
#[doc(hidden)]
pub mod calibration;
#[doc(hidden)]
pub mod matmul;
#[doc(hidden)]
pub mod plain;
#[doc(hidden)]
pub mod splitm;
