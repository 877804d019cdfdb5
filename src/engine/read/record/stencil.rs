//! A parsed line with holes for its time and its changing values. Any line that fits it would parse to the same record
//! apart from those, so the scan can read it in one pass and build no record.

use std::ops::Range;

use smallvec::SmallVec;

use super::{FormatId, Record, RecordParser, WrapperSet, deciding, format::klog, keys, time::Timestamp};

/// A hole may hold no byte that could end its value, or begin an escape.
const QUOTED: u8 = 1;
const BARE: u8 = 2;
const ALLOWED: [u8; 256] = {
    let (mut allowed, mut byte) = ([0; 256], 0);
    while byte < 256 {
        allowed[byte] = match byte as u8 {
            ..b' ' | b'"' | b'\\' | b'[' => 0,
            b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'+' | b'-'..=b'/' | b':' | b'_' => QUOTED | BARE,
            _ => QUOTED,
        };
        byte += 1;
    }
    allowed
};

#[derive(Clone, Copy)]
enum Hole {
    /// A value of bytes in this class.
    Value(u8),
    Time(u8),
    KlogTime,
}

pub struct Stencil<'a> {
    /// Each hole, with the text before it.
    holes: SmallVec<[(&'a [u8], Hole); 4]>,
    end: &'a [u8],
}

impl<'a> Stencil<'a> {
    /// Creates a stencil that only `line` itself fits. The line must have no time.
    pub fn exact(line: &'a str) -> Self {
        Self { holes: SmallVec::new(), end: line.as_bytes() }
    }

    /// Creates a stencil with holes for the time and the fields that `varies` accepts by their index. Returns `None` if
    /// other values there could change the rest of the record.
    pub fn of(line: &'a str, record: &Record, parser: &RecordParser, varies: impl Fn(usize) -> bool) -> Option<Self> {
        let is_known = match record.format {
            FormatId::Json => line.starts_with("{\""),
            format => format == FormatId::Klog && !line.starts_with(char::is_whitespace),
        };
        (is_known && record.wrappers == WrapperSet::default() && parser.reads_lines_as_written()).then_some(())?;
        let class = |range: &Range<usize>| if line[..range.start].ends_with('"') { QUOTED } else { BARE };
        let time = range_in(line, record.time_text)?;
        let time_hole = if record.format == FormatId::Klog { Hole::KlogTime } else { Hole::Time(class(&time)) };
        let mut holes = SmallVec::<[_; 4]>::from_iter([(time, time_hole)]);
        for (_, field) in record.fields.iter().enumerate().filter(|&(at, _)| varies(at)) {
            let is_inert = keys::role_in(field.key, &parser.context()).is_none() && !deciding::may_decide(field.key);
            let range = range_in(line, field.value.raw).filter(|_| is_inert)?;
            let (at, hole) = (holes.partition_point(|other| other.0.start < range.start), Hole::Value(class(&range)));
            holes.insert(at, (range, hole));
        }
        let (mut stencil, mut done) = (Self::exact(""), 0);
        for (range, hole) in holes {
            (hole.read(&line[range.start..], parser, &mut None)? == range.len()).then_some(())?;
            stencil.holes.push((line.as_bytes().get(done..range.start)?, hole));
            done = range.end;
        }
        Some(Self { end: &line.as_bytes()[done..], ..stencil })
    }

    /// Returns whether `line` fits, and sets `time` to its time if so.
    #[inline]
    pub fn fits(&self, line: &str, parser: &RecordParser, time: &mut Option<Timestamp>) -> bool {
        *time = None;
        let mut rest = line;
        for &(before, hole) in &self.holes {
            let after = rest.get(before.len()..).filter(|_| begins_with(rest.as_bytes(), before));
            let Some(after) = after.and_then(|text| text.get(hole.read(text, parser, time)?..)) else { return false };
            rest = after;
        }
        rest.len() == self.end.len() && begins_with(rest.as_bytes(), self.end)
    }
}

impl Hole {
    /// Returns the length of the hole's content at the start of `text`.
    #[inline(always)]
    fn read(self, text: &str, parser: &RecordParser, time: &mut Option<Timestamp>) -> Option<usize> {
        let length = |class: u8| {
            let length = text.bytes().position(|byte| ALLOWED[usize::from(byte)] & class == 0).unwrap_or(text.len());
            (if class == QUOTED { text.as_bytes().get(length) == Some(&b'"') } else { length > 0 }).then_some(length)
        };
        match self {
            Self::Value(class) => length(class),
            Self::Time(class) => {
                let length = length(class)?;
                *time = Timestamp::parse_value(&text[..length], parser.dates);
                time.is_some_and(|time| time.has_day()).then_some(length)
            }
            Self::KlogTime => {
                let (found, rest) = klog::yearless_time(text)?;
                *time = Some(found);
                Some(text.len() - rest.len())
            }
        }
    }
}

/// Returns where `part` lies in `line`, if it is a slice of it.
pub fn range_in(line: &str, part: &str) -> Option<Range<usize>> {
    let start = part.as_ptr().addr().checked_sub(line.as_ptr().addr())?;
    (start + part.len() <= line.len()).then_some(start..start + part.len())
}

/// `starts_with` compares one byte at a time in wasm.
#[inline(always)]
fn begins_with(text: &[u8], start: &[u8]) -> bool {
    let Some(text) = text.get(..start.len()) else { return false };
    let differ = |one: &[u8; 8], other: &[u8; 8]| u64::from_ne_bytes(*one) != u64::from_ne_bytes(*other);
    match text.last_chunk().zip(start.last_chunk()) {
        Some((one, other)) if differ(one, other) => false,
        Some(_) => !text.as_chunks().0.iter().zip(start.as_chunks().0).any(|(one, other)| differ(one, other)),
        None => text.iter().zip(start).all(|(one, other)| one == other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::record::{LineBuffer, time::Calendar};

    /// The time of `other`, if it fits the stencil of `line` with a hole for each field.
    fn fit(line: &str, other: &str) -> Option<String> {
        let (parser, buffer, mut time) = (RecordParser::default(), LineBuffer::new(line), None);
        let stencil = Stencil::of(line, &parser.parse(&buffer), &parser, |_| true)?;
        stencil.fits(other, &parser, &mut time).then(|| time.unwrap().iso(&Calendar::default()).unwrap())
    }

    #[test]
    fn a_line_fits_if_only_its_time_and_plain_values_differ() {
        let json = r#"{"ts":1700000000,"level":"info","msg":"baked","tray":"rye","n":1}"#;
        let changed = |from: &str, to: &str| fit(json, &json.replace(from, to));
        assert_eq!(changed("000,", "001.5,").unwrap(), "2023-11-14T22:13:21.5Z");
        assert!(changed("rye", "sour dough").is_some() && changed(":1}", ":-2.5}").is_some());
        for (from, to) in
            [("info", "warn"), ("baked", "burnt"), ("rye", "a\\\"b"), (":1}", ":1,\"m\":2}"), ("}", "} x")]
        {
            assert_eq!(changed(from, to), None, "{to}");
        }
        let klog = r#"I0301 10:00:00.5 7 oven.go:3] "Baked" tray="rye" n=1"#;
        assert_eq!(fit(klog, r#"I0302 11:00:00 7 oven.go:3] "Baked" tray="oat" n=22"#).unwrap(), "--03-02T11:00:00");
    }

    #[test]
    fn a_value_that_may_decide_the_meaning_gets_no_hole() {
        for key in ["status", "err", "file", "request"] {
            let line = format!(r#"{{"ts":1700000000,"level":"info","msg":"sold","{key}":"a"}}"#);
            assert_eq!(fit(&line, &line), None, "{key}");
        }
    }
}
