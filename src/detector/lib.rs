//! The encoding detector as a wasm module of its own, because its tables are large and few logs need them.
//!
//! `src/site/stamp.sh` packs it into a script, which `public/worker.js` loads when it is first needed.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use wasm_bindgen::prelude::*;

/// Names the legacy encoding that `text` is most likely in.
#[wasm_bindgen]
pub fn guess(text: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(text, false);
    detector.guess(None, Utf8Detection::Deny).name().to_owned()
}
