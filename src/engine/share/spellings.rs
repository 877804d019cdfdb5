//! The other ways in which a secret may be written elsewhere in a log, and the parts of it that are secret alone.

use base64::{Engine, engine::general_purpose::STANDARD};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::secrets::{SecretKind, looks_generated};
use crate::record::Value;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const MIN_COOKIE_BYTES: usize = 12;

pub fn of(kind: SecretKind, written: &str) -> Vec<String> {
    let unescaped = Value::backslashed(written, true).text();
    if kind == SecretKind::PrivateKey {
        return unescaped.split(['\n', ' ']).map(str::to_owned).collect();
    }
    let decoded = percent_decode_str(&unescaped).decode_utf8_lossy().into_owned();
    let mut spellings = vec![utf8_percent_encode(&decoded, RESERVED).to_string(), unescaped.to_string(), decoded];
    if kind == SecretKind::Authorization {
        let cookies = written.split("; ").filter_map(|cookie| Some(cookie.split_once('=')?.1));
        let is_secret =
            |value: &&str| value.len() >= MIN_COOKIE_BYTES && !value.contains(' ') && looks_generated(value.as_bytes());
        spellings.extend(cookies.filter(is_secret).map(str::to_owned));
    }
    spellings.extend(basic_password(written));
    spellings
}

/// The password in HTTP's Basic scheme, which is `user:password` in base64.
fn basic_password(written: &str) -> Option<String> {
    let login = String::from_utf8(STANDARD.decode(written).ok()?).ok()?;
    Some(login.split_once(':')?.1.to_owned()).filter(|password| looks_generated(password.as_bytes()))
}
