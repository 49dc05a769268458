//! What a replay needs of whatever it runs.

use alloc::boxed::Box;

use ascend_device::{Device, Stream};

/// A kernel, or a whole host program, on its way.
pub trait Execution {
    /// Works for about `budget` units. Returns whether it has ended.
    fn advance(&mut self, budget: u64) -> bool;

    fn device(&mut self) -> &mut Device;
}

impl Execution for (Box<Device>, Stream) {
    fn advance(&mut self, budget: u64) -> bool {
        self.0.advance(self.1, budget)
    }

    fn device(&mut self) -> &mut Device {
        &mut self.0
    }
}
