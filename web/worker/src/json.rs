//! Data as the page's scripts take it.

use js_sys::JSON;
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

/// `data` as `JSON.parse` would read its JSON.
pub fn plain_object(data: &impl Serialize) -> JsValue {
    data.serialize(&Serializer::json_compatible()).unwrap_or_else(|_| {
        // A count past 2^53 is refused above. JSON.parse would round it, so the same is done here.
        let serializer = Serializer::json_compatible().serialize_large_number_types_as_bigints(true);
        let exact = data.serialize(&serializer).unwrap_throw();
        let round = Closure::<dyn Fn(JsValue, JsValue) -> JsValue>::new(|_, value: JsValue| {
            u64::try_from(value.clone())
                .ok()
                .filter(|_| value.is_bigint())
                .map_or(value, |count| (count as f64).into())
        });
        let json = JSON::stringify_with_replacer(&exact, round.as_ref()).unwrap_throw();
        JSON::parse(&String::from(json)).unwrap_throw()
    })
}

#[cfg(feature = "full")]
pub fn json(data: &impl Serialize) -> String {
    JSON::stringify(&plain_object(data)).map(String::from).unwrap_or_default()
}
