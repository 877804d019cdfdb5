//! The messages between logpleat's page and its web workers.
//!
//! There is one enum for each direction:
//!
//! - [`ToWorker`] is everything that a worker can receive.
//! - [`FromWorker`] is everything that a worker sends to the page.
//! - [`ScanReport`] is what a scan worker sends to the main worker.
//!
//! [`to_js`] turns a message into a plain object for `postMessage`, and [`from_js`] reads it back. `Blob`s and ports
//! cross as they are. Values of the model, such as a reply with rows, cross inside the object as postcard bytes, which
//! is faster than a tree of objects. Both ends come from one build, so the format may change freely.
//!
//! # Example
//!
//! `to_js` needs a JavaScript host, but JSON shows the same shape:
//!
//! ```
//! use logpleat_model::Request;
//! use logpleat_wire::ToWorker;
//!
//! let json = serde_json::to_string(&ToWorker::Request(Request::Detail(7)))?;
//! assert_eq!(json, r#"{"Request":[3,7]}"#);
//! assert!(matches!(serde_json::from_str(&json)?, ToWorker::Request(Request::Detail(7))));
//! # Ok::<(), serde_json::Error>(())
//! ```

mod postcard_bytes;

use std::ops::Range;

use js_sys::Uint8Array;
use logpleat_model::{BundleRequest, BundleUpdate, OpenParams, Reply, Request};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, MessagePort};

/// A message to a worker. The first `Open`, `OpenBundle` or `StartScan` fixes the worker's role.
// `preserve` works only with serde's default enum representation, so none of these enums may be tagged or untagged.
#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    /// Opens a log in the main worker. `id` comes back in the reply.
    Open {
        id: u32,
        log: LogBlob,
        #[serde(with = "postcard_bytes")]
        params: OpenParams,
        /// The log is still being written, and `Append` brings the rest.
        is_live: bool,
    },
    Append(#[serde(with = "preserve")] Uint8Array),
    EndInput,
    /// Says why a live log's later lines are missing, or with `None` that they are coming again.
    SetTruncationReason(Option<String>),
    /// Compares the open log with a good run. `id` comes back in [`Reply::Comparing`].
    Compare {
        id: u32,
        log: LogBlob,
    },
    Request(#[serde(with = "postcard_bytes")] Request),
    /// Gives a bundle worker its files.
    OpenBundle(Vec<BundleFile>),
    BundleRequest(#[serde(with = "postcard_bytes")] BundleRequest),
    /// Sets up a scan worker. `public/worker.js` also reads this message, by name.
    StartScan(ScanSetup),
    /// Comes from the main worker, through the port in [`ScanSetup`].
    ScanJob(ScanJob),
}

/// A message from the main worker or a bundle worker to the page.
#[derive(Serialize, Deserialize)]
pub enum FromWorker {
    Reply(#[serde(with = "postcard_bytes")] Box<Reply>),
    /// Asks the page to end this worker's scan workers, and to start a new one for each entry.
    ReplaceScanWorkers(Vec<ScanSetup>),
    BundleUpdate(#[serde(with = "postcard_bytes")] BundleUpdate),
    /// Answers [`BundleRequest::Compose`] with the log, or with an error message for the user.
    Composed {
        /// Counts the `Compose` requests from 1, so that the page can ignore the answer to an older one.
        request_number: u32,
        log: Result<LogBlob, String>,
    },
}

/// A message from a scan worker to the main worker.
#[derive(Serialize, Deserialize)]
pub enum ScanReport {
    /// One scanned chunk, in the engine's encoding.
    Chunk(#[serde(with = "preserve")] Uint8Array),
    /// The worker has started or has finished its job, and can take another.
    Idle,
    /// The worker has given up. `public/worker.js` also sends this, by name, after an uncaught error.
    Failed,
}

/// The content of a log.
#[derive(Clone, Serialize, Deserialize)]
pub struct LogBlob {
    #[serde(with = "preserve")]
    pub blob: Blob,
    /// The same content, for the log inside the one-file viewer. In WebKit, a worker of a local file can read no `Blob`.
    pub text: Option<String>,
    /// Why part of the log is missing, as when it came from a damaged archive.
    pub truncation_reason: Option<String>,
}

/// One of the files that the user dropped or chose.
#[derive(Serialize, Deserialize)]
pub struct BundleFile {
    pub path: String,
    #[serde(with = "preserve")]
    pub blob: Blob,
}

/// Everything that a scan worker needs to start.
#[derive(Serialize, Deserialize)]
pub struct ScanSetup {
    #[serde(with = "preserve")]
    pub blob: Blob,
    #[serde(with = "postcard_bytes")]
    pub params: OpenParams,
    /// The main worker's compiled `WebAssembly.Module`, so that the scan worker need not fetch and compile its own.
    #[serde(with = "preserve")]
    pub module: JsValue,
    /// Connects the scan worker to the main worker. The sender must put it in the transfer list.
    #[serde(with = "preserve")]
    pub port: MessagePort,
}

/// A byte range of the log for a scan worker to scan.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct ScanJob {
    pub range: Range<u64>,
    /// The log's shape keys, sent once when its shape table is full. They are too large for JavaScript's numbers.
    #[serde(with = "postcard_bytes")]
    pub shape_keys: Option<Vec<u64>>,
}

/// Converts a message for `postMessage`.
pub fn to_js(message: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(message).ok().unwrap_throw()
}

/// Reads the data of a message event. Returns `None` if it is not a `T`.
pub fn from_js<T: DeserializeOwned>(data: JsValue) -> Option<T> {
    serde_wasm_bindgen::from_value(data).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scan_job_keeps_large_offsets_and_shape_keys() {
        let job = ScanJob { range: 5 << 30..6 << 30, shape_keys: Some(vec![0, u64::MAX]) };
        let json = serde_json::to_string(&job).unwrap();
        assert!(!json.contains(&u64::MAX.to_string()), "{json}");
        assert_eq!(serde_json::from_str::<ScanJob>(&json).unwrap(), job);
    }

    #[test]
    fn damaged_bytes_and_unknown_variants_are_errors() {
        for json in [r#"{"Request":[]}"#, r#"{"Request":[3]}"#, r#"{"Request":[99]}"#, r#"{"Other":[0]}"#] {
            assert!(serde_json::from_str::<ToWorker>(json).is_err(), "{json}");
        }
    }

    #[test]
    fn the_worker_script_sends_a_report_that_exists() {
        assert!(include_str!("../../public/worker.js").contains(r#"postMessage("Failed")"#));
        assert!(matches!(serde_json::from_str(r#""Failed""#), Ok(ScanReport::Failed)));
    }
}
