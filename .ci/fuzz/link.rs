#![no_main]

use std::io::Write;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use logpleat_model::{Link, OpenParams, Origin, Packing};
use lzma_rust2::{XzOptions, XzWriter};

// The first line is a fragment. Chance would never pass xz's checksums, so any further lines are packed to stand for
// its data.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (fragment, text) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').unwrap_or(bytes.len()));
    let Ok(link) = Link::parse(&String::from_utf8_lossy(fragment)) else { return };
    let Origin::Carried { excerpt, mut data } = link.origin else { return };
    if text.len() > 1 {
        let mut writer = XzWriter::new(Vec::new(), XzOptions::with_preset(0)).unwrap();
        writer.write_all(&text[1..]).unwrap();
        data = URL_SAFE_NO_PAD.encode(writer.finish().unwrap());
    }
    let params = OpenParams { packing: Some(Packing { excerpt, in_page: false }), parse_options: link.parse_options };
    logpleat_fuzz::show(data.into_bytes(), &params, &link.view, link.at);
});
