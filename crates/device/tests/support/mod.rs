//! A host program for small test kernels.
#![allow(dead_code, reason = "each test file uses a part")]

use ascend_device::isa::{
    Address, CopyLength, DataCopy, DataCopyPad, GetValue, Loaded, QueueKind, SetValue, Via,
};
use ascend_device::record::Fault;
use ascend_device::{Chip, Core, DType, DataCopyExtParams, Device, GmAddr, KernelKind, Launch, TCubeTiling};

pub fn device(chip: &str) -> Device {
    Device::new(Chip::named(chip).expect("a known chip"))
}

pub fn upload(device: &mut Device, name: &str, values: impl IntoIterator<Item = f32>) -> GmAddr {
    let bytes: Vec<u8> = values.into_iter().flat_map(f32::to_le_bytes).collect();
    let address = device.malloc(name, DType::Float, bytes.len() as u64 / 4);
    device.memcpy_to_device(address, bytes.into());
    address
}

/// A tensor that holds 0, 1, 2 and so on.
pub fn counting(device: &mut Device, name: &str, elements: u32) -> GmAddr {
    upload(device, name, (0..elements).map(|value| value as f32))
}

pub fn download(device: &mut Device, address: GmAddr) -> Vec<f32> {
    let bytes = device.memcpy_to_host(address).expect("the device has values");
    bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect()
}

pub fn faults(device: &mut Device) -> Vec<Fault> {
    device.synchronize_device();
    device.diagnostics().into_iter().map(|diagnostic| diagnostic.fault).collect()
}

/// Runs instructions on one vector core.
pub fn on_one_core(device: &mut Device, calls: impl Fn(&Core) + 'static) -> Vec<Fault> {
    device.launch(Launch::new(KernelKind::Vector, 1), move |core| {
        calls(&core);
        async {}
    });
    faults(device)
}

/// Short ways to issue the instructions that most tests need.
pub trait Shorthand {
    fn copy(&self, dtype: DType, to: Address, from: Address, count: u32);
    fn copy_pad(&self, dtype: DType, to: Address, from: Address, params: DataCopyExtParams);
    fn read(&self, from: Address, size: u64) -> Loaded;
    fn write(&self, to: Address, size: u64, value: Loaded);
}

impl Shorthand for Core {
    fn copy(&self, dtype: DType, to: Address, from: Address, count: u32) {
        self.issue(DataCopy { dtype, to, from, length: CopyLength::Count(count) });
    }

    fn copy_pad(&self, dtype: DType, to: Address, from: Address, params: DataCopyExtParams) {
        self.issue(DataCopyPad { dtype, to, from, params, padding: Default::default(), is_compact: false });
    }

    fn read(&self, from: Address, size: u64) -> Loaded {
        self.issue(GetValue { from, size, via: Via::Accessor })
    }

    fn write(&self, to: Address, size: u64, value: Loaded) {
        self.issue(SetValue { to, size, via: Via::Accessor, value });
    }
}

/// A new `TBuf`.
pub fn scratch(core: &Core, bytes: u64) -> Address {
    let buffer = core.declare_queue("scratch", QueueKind::Scratch, 0);
    core.init_buffer(core.latest_pipe(), buffer, 1, bytes);
    core.get_buffer(buffer).address
}

/// One core, base blocks of 16, and everything single.
pub fn tiling(m: u32, n: u32, k: u32) -> TCubeTiling {
    let mut tiling = TCubeTiling::default();
    for (_, name, value) in tiling.fields_mut() {
        *value = match name {
            "M" | "singleCoreM" => m,
            "N" | "singleCoreN" => n,
            "Ka" | "Kb" | "singleCoreK" => k,
            "baseM" | "baseN" | "baseK" => 16,
            "isBias" | "iterateOrder" => 0,
            _ => 1,
        };
    }
    tiling
}
