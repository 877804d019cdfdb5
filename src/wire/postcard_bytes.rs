//! For `#[serde(with = "postcard_bytes")]`: the field crosses as one `Uint8Array` that holds its postcard encoding.

use serde::{Deserializer, Serialize, Serializer, de, ser};

pub fn serialize<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(&postcard::to_allocvec(value).map_err(ser::Error::custom)?)
}

pub fn deserialize<'de, D: Deserializer<'de>, T: de::DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
    let bytes: Vec<u8> = serde_bytes::deserialize(deserializer)?;
    postcard::from_bytes(&bytes).map_err(de::Error::custom)
}
