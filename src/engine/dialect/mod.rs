//! Section markers. A dialect recognises candidate lines during the scan, knowing nothing of their neighbours, and
//! later turns its candidates into sections if the log gives it enough evidence.

mod ginkgo_v1;
mod results_page;

use logpleat_model::{LineNo, Millis, SectionKind, Status};

use crate::text::shorten;

const DIALECTS: [Dialect; 2] = [results_page::DIALECT, ginkgo_v1::DIALECT];

const MAX_TITLE_BYTES: usize = 300;

struct Dialect {
    recognise: fn(&str) -> Option<Mark>,
    sections: fn(&[&Marker], &dyn Lines) -> Vec<Draft>,
    /// Logs, each with the outline that it gives.
    #[cfg_attr(not(test), expect(dead_code))]
    samples: &'static [(&'static str, &'static str)],
}

/// What a dialect may ask about the lines between its markers.
pub trait Lines {
    fn count(&self) -> LineNo;
    /// True beyond either end of the log too.
    fn is_blank(&self, line: LineNo) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Opens(SectionKind),
    /// States how something went.
    Verdict(Status),
    Closes,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Mark {
    role: Role,
    title: String,
    stated: Option<Millis>,
}

impl Mark {
    fn new(role: Role, title: &str) -> Self {
        Self { role, title: shorten(title.trim(), MAX_TITLE_BYTES), stated: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marker {
    pub line: LineNo,
    dialect: usize,
    mark: Mark,
}

/// A section before it has its place in the outline.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub title: String,
    pub kind: SectionKind,
    pub start: LineNo,
    pub end: LineNo,
    pub status: Option<Status>,
    /// How long the log says that it took.
    pub stated: Option<Millis>,
    /// When it began and ended, if that is not just the earliest and latest times in it.
    pub times: Option<(Millis, Millis)>,
    pub titled_by_line: bool,
    pub unfinished: bool,
}

impl Draft {
    pub fn new(kind: SectionKind, title: impl Into<String>, start: LineNo, end: LineNo) -> Self {
        let title = title.into();
        Self {
            title,
            kind,
            start,
            end,
            status: None,
            stated: None,
            times: None,
            titled_by_line: false,
            unfinished: false,
        }
    }

    fn from_marker(kind: SectionKind, marker: &Marker, end: LineNo) -> Self {
        let Mark { title, stated, .. } = &marker.mark;
        Self { stated: *stated, titled_by_line: true, ..Self::new(kind, title, marker.line, end) }
    }
}

/// Adds what each dialect makes of a text line's message.
pub fn recognise(message: &str, line: LineNo, markers: &mut Vec<Marker>) {
    for (index, dialect) in DIALECTS.iter().enumerate() {
        markers.extend((dialect.recognise)(message.trim_ascii()).map(|mark| Marker { line, dialect: index, mark }));
    }
}

/// Every dialect's sections, in no particular order.
pub fn sections(markers: &[Marker], lines: &dyn Lines) -> Vec<Draft> {
    let own = |index: usize| markers.iter().filter(|marker| marker.dialect == index).collect::<Vec<_>>();
    DIALECTS.iter().enumerate().flat_map(|(index, dialect)| (dialect.sections)(&own(index), lines)).collect()
}

/// A duration as Go writes it: `1h2m3.5s`, `40ms`.
fn go_duration(text: &str) -> Option<Millis> {
    let (mut rest, mut millis) = (text, 0.0);
    loop {
        let (number, after) = rest.split_at(rest.find(|character: char| character.is_ascii_alphabetic())?);
        let units = [("ms", 1.0), ("s", 1e3), ("m", 6e4), ("h", 3.6e6)];
        let (unit, scale) = units.into_iter().find(|(unit, _)| after.starts_with(unit))?;
        millis += number.parse::<f64>().ok().filter(|_| number.starts_with(char::is_numeric))? * scale;
        rest = &after[unit.len()..];
        if rest.is_empty() {
            return Some(millis.round() as Millis);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Lines for Vec<&str> {
        fn count(&self) -> LineNo {
            self.len() as LineNo
        }

        fn is_blank(&self, line: LineNo) -> bool {
            self.get((line as usize).wrapping_sub(1)).is_none_or(|text| text.trim().is_empty())
        }
    }

    #[test]
    fn every_dialect_outlines_its_samples_and_no_other_joins_in() {
        for (log, expected) in DIALECTS.iter().flat_map(|dialect| dialect.samples) {
            let lines: Vec<&str> = log.lines().collect();
            let mut markers = Vec::new();
            (1..).zip(&lines).for_each(|(line, text)| recognise(text, line, &mut markers));
            let mut drafts = sections(&markers, &lines);
            drafts.sort_by_key(|draft| (draft.start, LineNo::MAX - draft.end));
            let describe = |draft: &Draft| {
                let status = draft.status.map(|status| format!(" ({})", status.name())).unwrap_or_default();
                let stated = draft.stated.map(|millis| format!(" {millis} ms")).unwrap_or_default();
                format!("{}-{} {}{status}{stated}", draft.start, draft.end, draft.title)
            };
            assert_eq!(drafts.iter().map(describe).collect::<Vec<_>>().join("; "), *expected, "{log}");
        }
    }
}
