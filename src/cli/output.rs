//! Writes JSON and notes so that log text cannot control a terminal.

use std::io::{self, Write};

use logpleat_model::format;
use serde::Serialize;
use serde_json::{Serializer, ser::Formatter};

/// Writes one line to standard error. A failure is ignored, because there is nowhere left to report it.
pub fn note(text: &str) {
    _ = writeln!(io::stderr(), "logpleat: {}", format::printable(text));
}

pub fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut Serializer::with_formatter(&mut *out, TerminalSafe))?;
    out.write_all(b"\n")
}

/// Also escapes the control and text-direction characters that JSON allows raw.
struct TerminalSafe;

impl Formatter for TerminalSafe {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        let mut rest = fragment;
        if fragment.bytes().any(|byte| byte >= 0x7f) {
            while let Some((at, character)) = rest.char_indices().find(|found| format::needs_escape(found.1)) {
                write!(out, "{}\\u{:04x}", &rest[..at], u32::from(character))?;
                rest = &rest[at + character.len_utf8()..];
            }
        }
        out.write_all(rest.as_bytes())
    }
}
