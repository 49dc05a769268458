//! The full module. In a worker it serves the page; on the page's own thread it lends the editor its functions.

mod library;

use wasm_bindgen::JsCast;
use web_sys::DedicatedWorkerGlobalScope;

fn main() {
    console_error_panic_hook::set_once();
    if js_sys::global().is_instance_of::<DedicatedWorkerGlobalScope>() {
        ascend_worker::serve();
    }
}
