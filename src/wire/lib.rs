//! Messages between the page and its workers. The model's values cross as bytes, which is many times quicker than as
//! objects and takes less code. Both ends come from one build, so the form may change freely.

use js_sys::{Object, Reflect, Uint8Array};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;

pub fn encode(value: &impl Serialize) -> JsValue {
    Uint8Array::from(&postcard::to_allocvec(value).unwrap_throw()[..]).into()
}

/// `None` for anything that [`encode`] did not make of a `T`.
pub fn decode<T: DeserializeOwned>(message: &JsValue) -> Option<T> {
    postcard::from_bytes(&message.dyn_ref::<Uint8Array>()?.to_vec()).ok()
}

/// For a message that carries what cannot be encoded, such as a `Blob`.
pub fn object(members: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    members.iter().for_each(|(name, value)| _ = Reflect::set(&object, &(*name).into(), value));
    object.into()
}

/// `undefined` if it has none.
pub fn member(message: &JsValue, name: &str) -> JsValue {
    Reflect::get(message, &name.into()).unwrap_or_default()
}
