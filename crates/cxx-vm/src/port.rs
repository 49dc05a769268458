//! A short way to the device's memory, for the loads and stores of a scalar loop.

use cxx_base::Position;

use crate::value::Value;

/// A load or a store through a pointer into the device's memory.
#[derive(Clone, Copy, Debug)]
pub struct DeviceAccess {
    pub pointer: u64,
    pub size: u8,
    /// As [`Tally::has_jumped`](crate::Tally::has_jumped), which is cleared if the access is made.
    pub has_jumped: bool,
    pub at: Position,
}

/// Makes the accesses that need nothing else of whoever runs the thread. For any other it gives `None`, having done
/// nothing, and the thread exits.
pub trait Port {
    fn load(&mut self, access: &DeviceAccess) -> Option<Value>;

    fn store(&mut self, access: &DeviceAccess, value: Value) -> Option<()>;
}

/// Makes none.
pub(crate) struct Closed;

impl Port for Closed {
    fn load(&mut self, _: &DeviceAccess) -> Option<Value> {
        None
    }

    fn store(&mut self, _: &DeviceAccess, _: Value) -> Option<()> {
        None
    }
}
