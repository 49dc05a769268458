//! The limits of a run. They count steps, so they hold alike on every computer.

/// Files in a project.
pub const MAX_FILES: usize = 4096;
/// Steps of all the kernels of a run.
pub const MAX_STEPS: u64 = 10_000_000_000;
pub const MAX_HOST_STEPS: u64 = 1_000_000_000;
/// Steps of kernels in a row that issue no instruction, which is how an endless loop looks.
pub const MAX_IDLE_STEPS: u64 = 100_000_000;
/// Steps of kernels in a row in which every core that can run repeats itself exactly.
pub const MAX_REPEATED_STEPS: u64 = 10_000_000;
/// Tiles of one core, beyond one for each byte of the launch's tensors: how an endless loop that copies looks.
pub const MAX_SPARE_TILES: u64 = 100_000;
