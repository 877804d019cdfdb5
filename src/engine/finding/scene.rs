//! All that is known of a log when findings are looked for, and the phrases that they share.

use std::cell::RefCell;

use logpleat_model::{LineNo, Millis, Section, SectionKind, wording};

use crate::{
    index::{Index, Reader},
    pattern::{Fold, PatternId, Patterns, traces},
    phase::{Lane, Operations, Transitions},
    record::Record,
    text,
    timeline::Course,
};

const QUOTE_HEAD_BYTES: usize = 72;
const QUOTE_TAIL_BYTES: usize = 48;
const MAX_TEXT_BYTES: usize = 4000;
/// A line without a time goes with one at most this far above.
const TIME_REACH: usize = 300;

pub struct Scene<'a> {
    pub index: &'a Index,
    pub reader: RefCell<Reader<'a>>,
    pub patterns: &'a Patterns,
    /// Of the most frequent patterns.
    pub courses: &'a [Course],
    pub sections: &'a [Section],
    /// In order, the markers that have no row.
    pub hidden: &'a [LineNo],
    pub folds: &'a [Fold],
    pub traces: &'a [Fold],
    pub lanes: &'a [Lane],
    pub operations: &'a [Operations],
    pub transitions: &'a Transitions,
    /// The earliest and the latest.
    pub times: Option<(Millis, Millis)>,
}

/// Log text as a finding holds it. A long one loses its middle, because the reason often comes last.
pub fn quote(text: &str) -> String {
    let words: Vec<&str> =
        text.split_whitespace().filter(|word| !word.bytes().all(|sign| sign == b'=') || word.len() < 3).collect();
    let fitting = |words: &mut dyn Iterator<Item = &&str>, bytes: usize| {
        words
            .scan(0, |used, word| {
                *used += word.len() + 1;
                Some(*used)
            })
            .take_while(|&used| used <= bytes)
            .count()
    };
    let whole = if fitting(&mut words.iter(), QUOTE_HEAD_BYTES + QUOTE_TAIL_BYTES + 10) == words.len() {
        words.join(" ")
    } else {
        let (head, tail) =
            (fitting(&mut words.iter(), QUOTE_HEAD_BYTES), fitting(&mut words.iter().rev(), QUOTE_TAIL_BYTES));
        let head = if head == 0 { text::shorten(words[0], QUOTE_HEAD_BYTES) } else { words[..head].join(" ") + " …" };
        [head.as_str()].iter().chain(&words[words.len() - tail..]).copied().collect::<Vec<_>>().join(" ")
    };
    format!("“{}”", whole.replace(['“', '”'], "\""))
}

/// `and so is 1 other`
pub fn and_others(count: usize) -> Option<String> {
    (count > 0)
        .then(|| format!("and so {} {}", if count == 1 { "is" } else { "are" }, wording::count(count as u32, "other")))
}

/// `once`, `twice`, `3 times`
pub fn times(count: u32) -> String {
    match count {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => format!("{} times", wording::number(count)),
    }
}

/// Those of the facts that there are, with commas between.
pub fn facts<const N: usize>(facts: [Option<String>; N]) -> String {
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

impl Scene<'_> {
    /// Whether most of it is the output of CI, a build or tests.
    pub fn has_verdicts(&self) -> bool {
        let is_work = |section: &&Section| {
            matches!(section.kind, SectionKind::Stage | SectionKind::Task | SectionKind::Test | SectionKind::Batch)
        };
        let top = self.sections.iter().filter(is_work).filter(|section| section.depth == 0);
        top.map(Section::lines).sum::<u32>() >= self.index.columns.len() / 3
            && self.sections.iter().any(|section| is_work(&section))
    }

    /// A line that cannot be read gives `None`; its row reports the error.
    pub fn read<T>(&self, line: LineNo, then: impl FnOnce(&Record) -> T) -> Option<T> {
        self.reader.borrow_mut().with_record(line, then).ok()
    }

    /// A line's message, with the field that holds its error, or all fields if it has no message.
    pub fn text(&self, line: LineNo) -> String {
        let describe = |record: &Record| {
            let message = record.plain_message();
            let is_told = |key: &str| message.is_empty() || text::sense::key_ends_in(key, "err error reason exception");
            let fields = record.fields.iter().filter(|field| is_told(field.key));
            fields.fold(text::shorten(message.trim(), MAX_TEXT_BYTES), |text, field| {
                format!("{text} {}={}", field.key, text::shorten(&field.value.text(), MAX_TEXT_BYTES))
            })
        };
        text::on_one_line(self.read(line, describe).unwrap_or_default().trim())
    }

    /// The start of a message with this line's shape, which takes no reading.
    pub fn example(&self, line: LineNo) -> &str {
        self.index.columns.shape(line).map_or("", |shape| &self.index.shapes.get(shape).example)
    }

    pub fn quote_line(&self, line: LineNo) -> String {
        quote(&self.text(line))
    }

    pub fn quote_pattern(&self, pattern: PatternId) -> String {
        quote(&self.patterns.title(pattern, &self.index.shapes, MAX_TEXT_BYTES))
    }

    pub fn pattern(&self, line: LineNo) -> Option<PatternId> {
        self.patterns.of_line(self.index, line)
    }

    pub fn time(&self, line: LineNo) -> Option<Millis> {
        (1..=line).rev().take(TIME_REACH).find_map(|line| self.index.columns.time(line))
    }

    /// The tests of a log need not be in order of time, so a line without one does not go with the test above.
    pub fn time_in_section(&self, line: LineNo) -> Option<Millis> {
        let test = self.sections.iter().rfind(|section| section.kind == SectionKind::Test && section.contains(line));
        let in_test =
            |test: &Section| (test.start..=line).rev().find_map(|line| self.index.columns.time(line)).or(test.time);
        test.and_then(in_test).or(self.time(line))
    }

    pub fn between(&self, one: LineNo, other: LineNo) -> Option<Millis> {
        self.time(one).zip(self.time(other)).map(|(one, other)| (other - one).abs())
    }

    /// `over 5 min`, unless that is unknown or no time at all.
    pub fn over(&self, first: LineNo, last: LineNo) -> Option<String> {
        self.between(first, last).filter(|&time| time > 0).map(|time| format!("over {}", wording::duration(time)))
    }

    /// `18:38:59`, with the day in a log of several; or `line 40`.
    pub fn when(&self, line: LineNo) -> String {
        let is_one_day = self.times.is_none_or(|(from, to)| wording::same_day(from, to));
        let clock = |time| {
            if is_one_day {
                wording::clock(time)
            } else {
                self.index.tally.clock.date(time, false) + &wording::clock(time)
            }
        };
        self.time(line).map_or(format!("line {line}"), clock)
    }

    /// Whether the pattern still comes when the log ends, to judge by its usual gap.
    pub fn lasts_to_the_end(&self, id: PatternId) -> bool {
        let (pattern, own) =
            (self.patterns.get(id), self.courses.get(id as usize).and_then(|course| course.beats.times()));
        let by_lines = pattern.last + 3 * (pattern.last - pattern.first) / pattern.count >= self.index.body().1;
        own.zip(self.times).map_or(by_lines, |((from, to), (start, end))| {
            end - to <= (5 * (to - from) / Millis::from(pattern.count)).min((end - start) / 20)
        })
    }

    /// The lines that tell most of what is folded under a line, or else the first under it.
    pub fn explanation(&self, line: LineNo) -> Vec<LineNo> {
        let end = self.index.columns.record_end(line);
        let trace = self.traces[self.traces.partition_point(|trace| trace.start <= line)..]
            .first()
            .filter(|trace| trace.start <= end);
        let first = || (line + 1..=end).filter(|&line| self.index.columns.shape(line).is_some()).take(1).collect();
        trace.map_or_else(first, |trace| traces::telling_lines(self.index, trace))
    }
}
