//! The other ways in which a secret may be written elsewhere in a log, and the parts of it that are secret alone.

use base64::{
    Engine,
    engine::general_purpose::{STANDARD, STANDARD_NO_PAD},
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{SecretKind, vocabulary::looks_generated};
use crate::read::record::Value;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const MIN_COOKIE_BYTES: usize = 12;
/// The base64 of a shorter value would occur by chance.
const MIN_ENCODED_BYTES: usize = 6;

pub fn of(kind: SecretKind, written: &str) -> Vec<String> {
    let unescaped = Value::backslashed(written, true).text();
    if kind == SecretKind::PrivateKey {
        return unescaped.split(['\n', ' ']).map(str::to_owned).collect();
    }
    let mut spellings = Vec::from_iter(decoded_base64(written));
    if !written.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte)) {
        let decoded = percent_decode_str(&unescaped).decode_utf8_lossy().into_owned();
        let undoubled = written.replace("''", "'").replace("\"\"", "\"");
        spellings.extend([written, &unescaped, &decoded].into_iter().flat_map(escapings));
        spellings.extend([unescaped.to_string(), decoded, undoubled, Value::xml(written).text().into_owned()]);
        spellings.extend(parts(kind, written).filter(|part| looks_generated(part.as_bytes())).map(str::to_owned));
    }
    if (kind.is_certain() || kind == SecretKind::UrlPassword) && written.len() >= MIN_ENCODED_BYTES {
        spellings.extend((0..3).map(|lead| base64_after(lead, written.as_bytes())));
        spellings.push(STANDARD.encode(written));
    }
    spellings
}

/// The value in a URL, in JSON and in XML.
fn escapings(value: &str) -> [String; 4] {
    let json = serde_json::Value::from(value).to_string();
    let (json, in_url) = (json[1..json.len() - 1].to_owned(), utf8_percent_encode(value, RESERVED).to_string());
    let html_safe = json.replace('&', r"\u0026").replace('<', r"\u003c").replace('>', r"\u003e");
    [in_url, json, html_safe, quick_xml::escape::escape(value).into_owned()]
}

/// Each cookie of a header, or each word of a value whose end was in doubt.
fn parts(kind: SecretKind, written: &str) -> impl Iterator<Item = &str> {
    let has_cookies = kind == SecretKind::Authorization;
    written.split([' ', ';', ',', '&']).filter_map(move |part| match part.split_once('=') {
        Some((_, value)) if has_cookies => (value.len() >= MIN_COOKIE_BYTES).then(|| value.trim_matches(['"', '\\'])),
        _ => Some(part),
    })
}

/// The characters that the base64 of a longer text has for `value`, if `lead` bytes stand before it.
fn base64_after(lead: usize, value: &[u8]) -> String {
    let encoded = STANDARD_NO_PAD.encode([&[0; 2][..lead], value].concat());
    encoded[(lead * 4).div_ceil(3)..(lead + value.len()) * 4 / 3].to_owned()
}

/// The text in a base64 value, as a Kubernetes Secret has it. Of HTTP's `user:password`, only the password.
fn decoded_base64(written: &str) -> Option<String> {
    let text = String::from_utf8(STANDARD.decode(written).ok()?).ok()?;
    let text = text.trim_end();
    let is_text = text.len() >= MIN_ENCODED_BYTES && text.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ');
    is_text.then(|| text.split_once(':').filter(|_| !text.contains("://")).map_or(text, |login| login.1).to_owned())
}
