//! The jobs that need large tables: guessing a legacy encoding, decoding it, and finding a time zone's offset.
//!
//! The tables are 300 KB of the page's download, and few logs need them. So the worker leaves them out with the
//! feature `host-tables`, and has the browser do these jobs.

#[cfg(not(feature = "host-tables"))]
pub use built_in::*;
#[cfg(feature = "host-tables")]
pub use host::*;

#[cfg(not(feature = "host-tables"))]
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

    pub fn zone_offset(zone: &str, time: i64) -> Option<i16> {
        let offset = jiff::tz::TimeZone::get(zone).ok()?.to_offset(jiff::Timestamp::from_millisecond(time).ok()?);
        Some((offset.seconds() / 60) as i16)
    }
}

#[cfg(feature = "host-tables")]
mod host {
    use std::{io::Read, sync::OnceLock};

    use encoding_rs::Encoding;

    /// How the program that hosts the engine handles encodings and zones. Encodings have the names of the WHATWG Encoding Standard.
    pub struct HostTables {
        /// Names the legacy encoding of a text, or returns `None` if the detector is not available.
        pub guess: fn(&[u8]) -> Option<String>,
        /// Converts bytes in the named encoding to UTF-8.
        pub decoder: fn(&'static str, Box<dyn Read>) -> Box<dyn Read>,
        /// The minutes east of UTC that a zone such as `Europe/Berlin` has, at some milliseconds since 1970.
        pub zone_offset: fn(&str, i64) -> Option<i16>,
    }

    static HOST: OnceLock<HostTables> = OnceLock::new();

    /// Must be called before a log is opened. Only the first call has an effect.
    pub fn set_host_tables(host: HostTables) {
        HOST.get_or_init(|| host);
    }

    fn host() -> &'static HostTables {
        HOST.get().expect("set_host_tables has been called")
    }

    pub fn guess(text: &[u8]) -> Option<&'static Encoding> {
        Encoding::for_label((host().guess)(text)?.as_bytes())
    }

    pub fn decoder(encoding: &'static Encoding, bytes: Box<dyn Read>) -> Box<dyn Read> {
        (host().decoder)(encoding.name(), bytes)
    }

    pub fn zone_offset(zone: &str, time: i64) -> Option<i16> {
        (host().zone_offset)(zone, time)
    }
}
