//! Faulty kernels, each beside its clean twin, written against the device API.

mod atomics;
mod barriers;
mod examples;
mod flags;
mod host;
mod matmul;
mod pipes;
mod queues;
mod reports;
mod scalars;
mod unwritten;
