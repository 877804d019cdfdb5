//! Reads one line's header: its format, time, level, message and fields. Parsing cannot fail; a line that no format
//! understands is a text line.

mod e2e;
mod json;
mod klog;
mod logfmt;
mod logrus;
mod pairs;
mod plain;
pub mod time;

use logpleat_model::Level;
use smallvec::SmallVec;

pub use pairs::Value;
use time::Stamp;

/// Tried in this order. Text comes last and takes any line.
const FORMATS: [Format; 6] = [json::FORMAT, klog::FORMAT, e2e::FORMAT, logrus::FORMAT, logfmt::FORMAT, plain::FORMAT];

struct Format {
    name: &'static str,
    /// May leave the record half filled when it gives `None`.
    parse: for<'a> fn(&'a str, &mut Record<'a>) -> Option<()>,
    /// Lines, each with the `time | level | origin | message | fields` that it gives.
    #[cfg_attr(not(test), expect(dead_code))]
    samples: &'static [(&'static str, &'static str)],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FormatId(u8);

impl FormatId {
    pub const COUNT: usize = FORMATS.len();
    pub const TEXT: Self = Self(Self::COUNT as u8 - 1);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn name(self) -> &'static str {
        FORMATS[self.index()].name
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field<'a> {
    pub key: &'a str,
    pub value: Value<'a>,
}

#[derive(Clone, Debug)]
pub struct Record<'a> {
    pub format: FormatId,
    pub time: Option<Stamp>,
    pub level: Option<Level>,
    /// The call site, such as `server.go:41`.
    pub origin: &'a str,
    pub message: Value<'a>,
    pub fields: SmallVec<[Field<'a>; 8]>,
}

impl<'a> Record<'a> {
    /// `line` has no escape sequences and no quoting prefix.
    pub fn parse(line: &'a str) -> Self {
        for (format, id) in FORMATS.iter().zip(FormatId::all()) {
            let mut record = Self::empty(id);
            if (format.parse)(line, &mut record).is_some() {
                return record;
            }
        }
        Self { message: Value::plain(line), ..Self::empty(FormatId::TEXT) }
    }

    fn empty(format: FormatId) -> Self {
        Self { format, time: None, level: None, origin: "", message: Value::plain(""), fields: SmallVec::new() }
    }

    /// Whether a logger wrote it, as far as its header shows.
    pub fn has_header(&self) -> bool {
        self.format != FormatId::TEXT || self.time.is_some()
    }

    /// Files a key and its value under the header part that the key names, or else as a field.
    fn take_pair(&mut self, key: &'a str, value: Value<'a>) {
        let raw = value.raw;
        let taken = match key {
            "ts" | "time" | "timestamp" | "@timestamp" | "t" | "@t" | "datetime" | "asctime" | "Time" => {
                fill(&mut self.time, || Stamp::parse_value(raw))
            }
            "level" | "lvl" | "severity" | "log.level" | "levelname" | "loglevel" | "@l" | "Level" => {
                fill(&mut self.level, || level_named(raw).or_else(|| level_numbered(raw)))
            }
            "msg" | "message" | "@m" | "@mt" | "Message" if self.message.raw.is_empty() => {
                self.message = value;
                true
            }
            "caller" | "source" | "file" if self.origin.is_empty() && is_call_site(raw) => {
                self.origin = raw;
                true
            }
            _ => false,
        };
        if !taken {
            self.fields.push(Field { key, value });
        }
    }
}

fn fill<T>(slot: &mut Option<T>, parse: impl FnOnce() -> Option<T>) -> bool {
    slot.is_none() && {
        *slot = parse();
        slot.is_some()
    }
}

fn is_call_site(text: &str) -> bool {
    let file = text.trim_end_matches(|character: char| character.is_ascii_digit());
    file.len() < text.len() && file.ends_with(':') && file.contains('.') && !file.starts_with(char::is_numeric)
}

fn level_named(name: &str) -> Option<Level> {
    let mut lower = [0; 12];
    let lower = lower.get_mut(..name.len())?;
    lower.copy_from_slice(name.as_bytes());
    lower.make_ascii_lowercase();
    Some(match &*lower {
        b"info" | b"information" | b"notice" => Level::Info,
        b"warn" | b"warning" => Level::Warn,
        b"error" | b"erro" | b"err" | b"severe" | b"dpanic" => Level::Error,
        b"debug" | b"debu" => Level::Debug,
        b"trace" | b"trac" => Level::Trace,
        b"fatal" | b"fata" | b"panic" | b"pani" | b"critical" | b"crit" => Level::Fatal,
        _ => return None,
    })
}

/// The numbers of pino and bunyan.
fn level_numbered(number: &str) -> Option<Level> {
    let index = ["10", "20", "30", "40", "50", "60"].iter().position(|known| *known == number)?;
    Some(Level::ALL[index])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe(record: &Record) -> String {
        let fields: Vec<_> = record.fields.iter().map(|f| format!("{}={}", f.key, f.value.text())).collect();
        let time = record.time.map(|time| time.iso(&time::Calendar::default())).unwrap_or_default();
        let level = record.level.map_or("", Level::name);
        [&time, level, record.origin, &record.message.text(), &fields.join(",")].join(" | ").trim().to_owned()
    }

    #[test]
    fn every_format_reads_its_samples_and_no_other_format_takes_them() {
        for (format, id) in FORMATS.iter().zip(FormatId::all()) {
            assert!(!format.samples.is_empty(), "{} has no samples", format.name);
            for (line, expected) in format.samples {
                let record = Record::parse(line);
                assert_eq!((record.format, describe(&record).as_str()), (id, *expected), "{line}");
            }
        }
    }

    #[test]
    fn a_sample_cut_anywhere_keeps_its_time_or_has_none() {
        for (line, _) in FORMATS.iter().flat_map(|format| format.samples) {
            let second =
                |line| Record::parse(line).time.map(|time| time.millis(&time::Calendar::default()) / 86_400_000);
            for (end, _) in line.char_indices() {
                let cut = second(&line[..end]);
                assert!(cut.is_none() || cut == second(line), "{}", &line[..end]);
            }
        }
    }
}
