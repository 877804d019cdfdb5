//! Picks the lines of a failed section that say why it failed.

use std::cmp::Reverse;

use foldhash::HashMap;
use logpleat_model::{Level, LineNo, Section, SortOn, Status};

use super::Scene;
use crate::{index::ShapeId, record::Kind, text::sense};

/// Of a longer section, only this many lines at each end are weighed.
const EDGE_LINES: u32 = 30_000;
/// A clue that weighs this much is worth quoting.
pub const TELLING: i32 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clue {
    Crash,
    /// What a test runner marks as the error.
    Marked,
    /// A compiler's error, an exception or a failed assertion.
    Error,
    /// Words of an assertion, such as "expected".
    Expectation,
    Complaint,
    /// `3 failed, 40 passed`
    Tally,
    /// A place in the code, and nothing else.
    Place,
    /// It says only that something else failed.
    Exit,
    Warning,
}

impl Clue {
    pub fn of(text: &str) -> Option<Self> {
        let text = text.trim();
        let lower = text.to_ascii_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        let is = |found: Option<[&str; 0]>| found.is_some();
        Some(match () {
            () if super::crash::crash_name(text).is_some() => Self::Crash,
            () if text.starts_with("E ") => Self::Marked,
            () if [
                "to see ",
                "for more ",
                "re-run ",
                "> run with ",
                "run with ",
                "please refer ",
                "see ",
                "> get more ",
            ]
            .iter()
            .any(|advice| lower.starts_with(advice)) =>
            {
                Self::Exit
            }
            () if has(&["warn", "deprecat"])
                && is(groups!(&lower, r"^\W*(?:\S+ )?(?:\S+ )?\[?warn(?:ing)?\b|deprecat|^\S+ \w+warning:")) =>
            {
                Self::Warning
            }
            () if text.len() < 110
                && has(&["exit", "fail", "***"])
                && is(groups!(
                    &lower,
                    r"exit(?:ed)?(?: with)?(?: exit)? (?:code|status):? ?\d+\W*$|exited with \d|^make\S*: \*\*\*|^fail\s+\S+\s+[\d.]+s$|^\W*(?:build |job )?fail(?:ed|ure)?\W*(?:$|in \d|with an exception)"
                )) =>
            {
                Self::Exit
            }
            () if has(&["fail", "error", "problem", "vulnerabilit"])
                && is(groups!(
                    &lower,
                    r"(?:^|[^\w.:/#-])'?[1-9]\d*'? (?:of \d+ )?(?:tests? |specs? |examples? )?(?:fail(?:ed|ing|ures?)|errors?|problems?|vulnerabilit\w+)\b|(?:failures|errors)[:=] ?[1-9]"
                )) =>
            {
                Self::Tally
            }
            () if text.starts_with("e: ")
                || (has(&["error", "exception", "fatal", "fail"])
                    && is(groups!(
                        text,
                        r#"(?:^|[ "'\t(])(?:(?:[\w.$]*\.)?[A-Z]\w*(?:Error|Exception|Failure)(?::|$)|(?:fatal error|fatal|error|Error|ERROR)(?:\[\w+\]| \w+\d+)?:(?:\s|$))|^\[FAILED\] \w"#
                    ))) =>
            {
                Self::Error
            }
            () if has(&["expect", "assert", "want", "mismatch", "not equal", "actual", "received"])
                && is(groups!(
                    &lower,
                    r"^\W*(?:\S+:\d+:? )?(?:(?:un)?expect(?:ed)?|assert\w*|actual\s*:|received:)|\bwant(?:ed)?\b.*\bgot\b|\bgot\b.*\b(?:want|expected)\b|mismatch|not equal"
                )) =>
            {
                Self::Expectation
            }
            () if sense::complains(text) || has(&["violation"]) => Self::Complaint,
            () if text.len() < 300
                && is(groups!(
                    text,
                    r"^(?:-->|at|In \[\w+\] at:|Error Trace:|❯)?\s*[\w./\\@:+-]+\.[a-z]{1,5}:\d+(?::\d+)?(?: @ .*)?$"
                )) =>
            {
                Self::Place
            }
            () => return None,
        })
    }

    fn weight(self) -> i32 {
        match self {
            Self::Crash => 100,
            Self::Marked => 90,
            Self::Error => 75,
            Self::Expectation => 60,
            Self::Tally => 55,
            Self::Complaint => 45,
            Self::Place | Self::Exit | Self::Warning => 0,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Weighed {
    pub line: LineNo,
    pub clue: Clue,
    pub weight: i32,
}

pub struct Clues<'s, 'a> {
    scene: &'s Scene<'a>,
    by_shape: HashMap<ShapeId, Option<Clue>>,
}

impl<'s, 'a> Clues<'s, 'a> {
    pub fn new(scene: &'s Scene<'a>) -> Self {
        Self { scene, by_shape: HashMap::default() }
    }

    fn at(&mut self, line: LineNo) -> Option<Clue> {
        let (columns, shape) = (&self.scene.index.columns, self.scene.index.columns.shape(line)?);
        let worded = *self.by_shape.entry(shape).or_insert_with(|| Clue::of(self.scene.example(line)));
        match (columns.kind(line), columns.level(line)) {
            (Kind::Frame | Kind::PythonFrame, _) => Some(Clue::Place),
            (Kind::Cause, _) if columns.continues(line) => Some(Clue::Error),
            (Kind::Exception, _) if worded != Some(Clue::Crash) => Some(Clue::Error),
            (_, Some(Level::Warn)) => Some(Clue::Warning),
            (_, Some(Level::Error | Level::Fatal)) if worded == Some(Clue::Complaint) => Some(Clue::Error),
            (_, Some(Level::Error | Level::Fatal)) => worded.or(self.has_words(line).then_some(Clue::Complaint)),
            _ => worded,
        }
    }

    fn has_words(&self, line: LineNo) -> bool {
        self.scene.example(line).chars().filter(|letter| letter.is_alphanumeric()).take(2).count() == 2
    }

    /// The lines of a section, but for those of the sections inside it that did not fail or that `skips` names.
    pub fn own_lines(&self, at: usize, skips: impl Fn(&Section) -> bool) -> Vec<LineNo> {
        let (sections, mut lines) = (self.scene.sections, Vec::new());
        let (section, mut next) = (&sections[at], sections[at].start);
        let inner = sections[at + 1..].iter().take_while(|inner| inner.depth > section.depth);
        let is_near_edge = |line: &LineNo| line - section.start < EDGE_LINES || section.end - line < EDGE_LINES;
        for inner in inner.filter(|inner| {
            matches!(inner.status, Some(Status::Passed | Status::Skipped)) || inner.excuse.is_some() || skips(inner)
        }) {
            lines.extend((next..inner.start).filter(is_near_edge));
            next = next.max(inner.end + 1);
        }
        lines.extend((next..=section.end).filter(is_near_edge));
        lines.retain(|line| self.has_words(*line) && self.scene.hidden.binary_search(line).is_err());
        lines
    }

    /// The clues among `lines`, best first, and at most two of a shape. What the log already said before `since`, when
    /// all was well, counts for less; what lies near the line `focus`, for more.
    pub fn weigh(&mut self, lines: &[LineNo], since: LineNo, focus: LineNo) -> Vec<Weighed> {
        let (index, mut seen, mut weighed) = (self.scene.index, HashMap::<ShapeId, u32>::default(), Vec::new());
        // The first errors of a tool's run, which its tally ends, are those that the rest may follow from.
        let mut errors = 0;
        for &line in lines {
            let (Some(clue), Some(shape)) = (self.at(line), index.columns.shape(line)) else { continue };
            let earlier = seen.entry(shape).or_default();
            *earlier += 1;
            if *earlier > 2 && clue.weight() > 0 {
                continue;
            }
            let is_old = index.shapes.get(shape).count > 0 && index.shapes.get(shape).first < since;
            let is_new_error = clue == Clue::Error && !is_old;
            errors = if clue == Clue::Tally { 0 } else { errors + i32::from(is_new_error) };
            let earliness = if is_new_error { (3 - errors).max(0) * 12 } else { 0 };
            let nearness = 24 - 3 * (line.abs_diff(focus) + 1).ilog2().min(8) as i32;
            let bonus = nearness + earliness - 35 * i32::from(is_old) - 30 * (*earlier as i32 - 1);
            weighed.push(Weighed { line, clue, weight: if clue.weight() > 0 { clue.weight() + bonus } else { 0 } });
        }
        // Of a chain of exceptions, the last is the one that failed the test.
        let marked: Vec<LineNo> =
            weighed.iter().filter(|clue| clue.clue == Clue::Marked).map(|clue| clue.line).collect();
        let last_marked = marked.chunk_by(|one, next| one + 2 >= *next).next_back().map(|block| block[0]);
        weighed.iter_mut().filter(|clue| Some(clue.line) == last_marked).for_each(|clue| clue.weight += 40);
        weighed.sort_on(|clue| (Reverse(clue.weight), clue.line));
        weighed
    }

    /// The lines after a clue that finish what it says: what a colon announces, what is indented under it, its place.
    pub fn sequel(&mut self, clue: LineNo, lines: &[LineNo]) -> Vec<LineNo> {
        let (scene, mut sequel) = (self.scene, Vec::new());
        let after = &lines[lines.partition_point(|&line| line <= clue)..];
        let is_open = |line: LineNo| {
            scene.example(line).trim_end().ends_with([':', '{']) || sense::wording(scene.example(line)).count() == 1
        };
        let indent = |line: LineNo| {
            scene.read(line, |record| {
                record.plain_message().chars().take_while(|sign| sign.is_whitespace() || *sign == '>').count()
            })
        };
        for (&line, next) in after.iter().take(3).zip(0..) {
            let before = sequel.last().copied().unwrap_or(clue);
            let goes_on =
                is_open(before) || indent(line) > indent(clue) || (next == 0 && self.at(line) == Some(Clue::Place));
            if line > before + 2 || !goes_on {
                break;
            }
            sequel.push(line);
            if self.at(line) == Some(Clue::Place) {
                break;
            }
        }
        sequel
    }

    /// The place in the code that lies nearest to a clue.
    pub fn place(weighed: &[Weighed], clue: LineNo) -> Option<LineNo> {
        let places = weighed.iter().filter(|place| place.clue == Clue::Place).map(|place| place.line);
        places
            .min_by_key(|&line| if line > clue { line - clue } else { 8 + clue - line })
            .filter(|line| line.abs_diff(clue) <= 20)
    }
}
