//! The two jobs that need the tables of legacy encodings: guessing an encoding, and decoding it.
//!
//! The tables are 200 KB of the page's download, and most logs are UTF-8. So the worker leaves them out with the
//! feature `host-encodings`, and has the browser do these jobs.

#[cfg(not(feature = "host-encodings"))]
pub use built_in::*;
#[cfg(feature = "host-encodings")]
pub use host::*;

#[cfg(not(feature = "host-encodings"))]
mod built_in {
    use std::io::Read;

    use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
    use encoding_rs::Encoding;
    use encoding_rs_io::DecodeReaderBytesBuilder;

    pub fn guess(text: &[u8]) -> Option<&'static Encoding> {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(text, false);
        Some(detector.guess(None, Utf8Detection::Deny))
    }

    pub fn decoder(encoding: &'static Encoding, bytes: Box<dyn Read>) -> Box<dyn Read> {
        Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).strip_bom(true).build(bytes))
    }
}

#[cfg(feature = "host-encodings")]
mod host {
    use std::{io::Read, sync::OnceLock};

    use encoding_rs::Encoding;

    /// How the program that hosts the engine handles encodings. Names are those of the WHATWG Encoding Standard.
    pub struct HostEncodings {
        /// Names the legacy encoding of a text, or returns `None` if the detector is not available.
        pub guess: fn(&[u8]) -> Option<String>,
        /// Converts bytes in the named encoding to UTF-8.
        pub decoder: fn(&'static str, Box<dyn Read>) -> Box<dyn Read>,
    }

    static HOST: OnceLock<HostEncodings> = OnceLock::new();

    /// Must be called before a log is opened. Only the first call has an effect.
    pub fn set_host_encodings(host: HostEncodings) {
        HOST.get_or_init(|| host);
    }

    fn host() -> &'static HostEncodings {
        HOST.get().expect("set_host_encodings has been called")
    }

    pub fn guess(text: &[u8]) -> Option<&'static Encoding> {
        Encoding::for_label((host().guess)(text)?.as_bytes())
    }

    pub fn decoder(encoding: &'static Encoding, bytes: Box<dyn Read>) -> Box<dyn Read> {
        (host().decoder)(encoding.name(), bytes)
    }
}
