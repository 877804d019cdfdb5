//! Decodes text and finds zones with the browser's own tables, and asks the separately loaded detector for a log's encoding.

use std::io::{self, Cursor, Read};

use logpleat_engine::HostTables;
use wasm_bindgen::prelude::*;
use web_sys::{TextDecodeOptions, TextDecoder};

const READ_BYTES: u64 = 256 << 10;

pub const OF_BROWSER: HostTables = HostTables {
    guess: |text| guess_encoding(text).ok(),
    decoder: |name, bytes| {
        let decoder = TextDecoder::new_with_label(name).expect_throw("a standard encoding");
        Box::new(DecodingReader { bytes, decoder: Some(decoder), text: Cursor::default() })
    },
    zone_offset: |zone, time| zone_offset(zone, time as f64).ok(),
};

#[wasm_bindgen]
extern "C" {
    /// Defined in `public/worker.js`. It throws if the detector cannot be loaded.
    #[wasm_bindgen(js_name = guessEncoding, catch)]
    fn guess_encoding(text: &[u8]) -> Result<String, JsValue>;

    /// Also defined there. It throws if the zone is unknown.
    #[wasm_bindgen(js_name = zoneOffset, catch)]
    fn zone_offset(zone: &str, time: f64) -> Result<i16, JsValue>;
}

struct DecodingReader {
    bytes: Box<dyn Read>,
    /// `None` once the bytes have ended.
    decoder: Option<TextDecoder>,
    text: Cursor<String>,
}

impl Read for DecodingReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.position() == self.text.get_ref().len() as u64
            && let Some(decoder) = &self.decoder
        {
            let (mut piece, options) = (Vec::new(), TextDecodeOptions::new());
            let has_more = self.bytes.by_ref().take(READ_BYTES).read_to_end(&mut piece)? > 0;
            options.set_stream(has_more);
            let text = decoder.decode_with_u8_array_and_options(&piece, &options);
            self.text = Cursor::new(text.map_err(|_| io::ErrorKind::InvalidData)?);
            self.decoder.take_if(|_| !has_more);
        }
        self.text.read(buffer)
    }
}
