//! Which of a device's allocations is the kernel's workspace.

use ascend_device::{Chip, Device};
use ascend_report::view::WORKSPACE;

pub(crate) fn allocation(device: &Device) -> Option<u32> {
    let is_named_so = |number: &u32| {
        device.allocation(*number).is_some_and(|(name, ..)| name.to_ascii_lowercase().contains(WORKSPACE))
    };
    let named = || (0..).take_while(|number| device.allocation(*number).is_some()).find(is_named_so);
    device.workspace().or_else(named)
}

/// Whether there is one, and it is not just the system's part.
pub(super) fn has_own_part(device: &Device, chip: &Chip) -> bool {
    let found = allocation(device).and_then(|number| device.allocation(number));
    found.is_some_and(|(.., size)| size != 0 && size != chip.arch.system_workspace())
}
