//! The work of the kernels that are not on show. A built-in kernel's outlives a reload; a source has its draft for that.

use ascend_spec::Kernel;
use ascend_spec::work::Work;
use ascend_worker::protocol::{from_bytes, to_bytes};
use js_sys::{Array, Uint8Array};
use leptos::prelude::window;
use litemap::LiteMap;
use web_sys::Storage;

use crate::address::STATE_VERSION;
use crate::embed::is_embedded;

#[derive(Default)]
pub struct Parking(LiteMap<Kernel, Work>);

/// The tab's own storage, and the key there. The value is `Work` as postcard, with commas between its bytes.
fn place(kernel: Kernel) -> Option<(Storage, String)> {
    let storage = window().session_storage().ok()?.filter(|_| kernel != Kernel::Source && !is_embedded())?;
    Some((storage, format!("ascend-playground.parked.{STATE_VERSION}.{}", kernel.name())))
}

impl Parking {
    pub fn put(&mut self, work: Work) {
        let kernel = work.scenario().kernel();
        if let Some((storage, key)) = place(kernel) {
            // Without room there, it lasts until the reload, and the history has it after that.
            storage.set_item(&key, &String::from(Array::from(&to_bytes(&work)).join(","))).ok();
        }
        self.0.insert(kernel, work);
    }

    pub fn get(&self, kernel: Kernel) -> Option<Work> {
        self.0.get(&kernel).cloned().or_else(|| {
            let (storage, key) = place(kernel)?;
            let stored = storage.get_item(&key).ok()??;
            let bytes: Vec<u8> = stored.split(',').filter_map(|byte| byte.parse().ok()).collect();
            from_bytes(Uint8Array::from(&bytes[..]).into())
        })
    }
}
