//! Describes each candidate line by named yes-or-no features. The engine and the fitting tool both use this code.
//!
//! A name is `group=value`, and `&` joins two values. A feature whose group ends in `word` holds a word of the log.

use std::fmt::{Arguments, Write};

use foldhash::HashMap;
use logpleat_model::{LineNo, sort_with};
use strum::VariantArray;

use super::{BuildOutput, OutputLine, output::SectionOutcome};
use crate::{
    analysis::message::{Grade, Gravity, Role},
    read::text::{self, english},
};

/// A plain line is a candidate if it is this close to a line with a sign of trouble, or to the end of a failed step.
const PLAIN_REACH: usize = 4;
const STEP_END_REACH: u32 = 40;
const WINDOW_LINES: usize = 6;
const MAX_WORDS: usize = 16;
const OUTLINE_TOKENS: usize = 4;

/// Calls `take` with each candidate's position in `output` and each of its features.
pub fn describe(output: &BuildOutput, take: &mut dyn FnMut(usize, &str)) {
    let (stats, mut name) = (OutputStats::of(output), String::new());
    for at in (0..output.lines.len()).filter(|&at| is_candidate(output, at)) {
        let add = &mut |feature: Arguments| {
            name.clear();
            _ = name.write_fmt(feature);
            take(at, &name);
        };
        own_text(&output.lines[at], add);
        neighbours(&output.lines, at, add);
        position(output, &stats, at, add);
    }
}

type AddFeature<'a> = &'a mut dyn FnMut(Arguments);

macro_rules! add {
    ($add:ident, $($format:tt)*) => { $add(format_args!($($format)*)) };
}

fn is_candidate(output: &BuildOutput, at: usize) -> bool {
    let line = &output.lines[at];
    let nearby = &output.lines[at.saturating_sub(PLAIN_REACH)..output.lines.len().min(at + PLAIN_REACH + 1)];
    let is_sign = |other: &OutputLine| other.is_trouble() || matches!(other.kind, Role::Consequence | Role::Heading);
    let ends_step =
        output.steps.iter().any(|step| step.contains(&line.line) && step.end() - line.line <= STEP_END_REACH);
    let is_in_failed_test =
        matches!(line.section, Some(SectionOutcome::Failed { kind: logpleat_model::SectionKind::Test, .. }));
    line.kind.may_be_reason() && (ends_step || is_in_failed_test || nearby.iter().any(is_sign))
}

/// Rounds a count down to 0, 1, 2, 4, 8 and so on, up to `most`.
fn bucket(count: usize, most: usize) -> usize {
    count.min(most).checked_ilog2().map_or(0, |log| 1 << log)
}

/// A rougher bucket, for features that are joined with the line's kind.
fn rough(count: usize) -> &'static str {
    match count {
        0 => "0",
        1..=3 => "1-3",
        4..=15 => "4-15",
        16..=99 => "16-99",
        _ => "100+",
    }
}

fn lower_words(text: &str) -> Vec<String> {
    let is_word = |word: &&str| (2..=16).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    english::plain_words(text).filter(is_word).take(MAX_WORDS).map(str::to_ascii_lowercase).collect()
}

/// The first tokens of a line, with `a`, `A`, `9` or `/` for a word, a capitalised word, a number or a path.
fn token_outline(text: &str) -> String {
    let (text, mut outline, mut done) = (text::head(text.trim(), 200), String::new(), 0);
    let mut tokens: Vec<char> = Vec::new();
    for word in text::words::words(text).take(OUTLINE_TOKENS) {
        tokens.extend(text[done..word.range.start].chars().filter(|sign| !sign.is_whitespace()));
        done = word.range.end;
        tokens.push(match &text[word.range] {
            word if word.contains(['/', '\\']) || (word.contains('.') && word.contains(char::is_alphabetic)) => '/',
            word if word.contains(char::is_numeric) => '9',
            word if word.starts_with(char::is_uppercase) => 'A',
            _ => 'a',
        });
    }
    tokens.dedup_by(|next, sign| next == sign && !sign.is_alphanumeric());
    outline.extend(tokens.into_iter().take(OUTLINE_TOKENS).map(|sign| if sign.is_control() { '?' } else { sign }));
    outline
}

/// A rougher kind, which more logs have in common.
fn class(line: &OutputLine) -> &'static str {
    match line.kind {
        kind if kind.is_error() => "error",
        Role::FailedTest => "test",
        _ if line.is_trouble() => "trouble",
        _ => "other",
    }
}

fn own_text(line: &OutputLine, add: AddFeature) {
    let (kind, text) = (line.kind, line.text.trim());
    add!(add, "kind={kind:?}");
    add!(add, "class={}", class(line));
    add!(add, "length={}", bucket(text.len(), 512));
    add!(add, "indent={}", bucket(line.indent(), 16));
    add!(add, "shape-count={}", bucket(line.shape_count as usize, 256));
    add!(add, "kind&shape-count={kind:?}&{}", rough(line.shape_count.saturating_sub(1) as usize));
    let outline = token_outline(text);
    add!(add, "tokens={outline}");
    add!(add, "first-token={}", outline.chars().next().unwrap_or('?'));
    if let Some(sign) = text.chars().next_back().filter(char::is_ascii_punctuation) {
        add!(add, "last-sign={sign}");
    }
    if let Some(level) = line.level {
        add!(add, "level={}", level.name());
    }
    if line.is_logged {
        add!(add, "logged=yes");
    }
    if let Some(colour) = line.colour {
        add!(add, "colour={colour:?}");
    }
    if is_match!(text, r"\.\w{1,6}(?::\d+|\(\d+|.? line \d+)") {
        add!(add, "has=place");
    }
    if is_match!(text, r#"(?:^|[ (])['"`‘][^'"`]+['"`’]"#) {
        add!(add, "has=quote");
    }
    if text.contains("://") {
        add!(add, "has=address");
    }
    let gravity = Gravity::of(text);
    for &grade in Grade::VARIANTS {
        let steps = [0.1, 0.3, 0.6].into_iter().filter(|&least| gravity.at_least(grade) >= least);
        steps.for_each(|least| add!(add, "gravity={}-{least}", <&str>::from(grade)));
    }
    let mut words = lower_words(text);
    add!(add, "word-count={}", bucket(words.len(), MAX_WORDS));
    if let Some(first) = words.first() {
        add!(add, "first-word={first}");
    }
    sort_with(&mut words, Ord::cmp);
    words.dedup();
    words.iter().for_each(|word| add!(add, "word={word}"));
}

fn neighbours(lines: &[OutputLine], at: usize, add: AddFeature) {
    let line = &lines[at];
    let is_near = |other: &&OutputLine| other.line.abs_diff(line.line) as usize <= 3 * WINDOW_LINES;
    let above: Vec<&OutputLine> = lines[..at].iter().rev().take(WINDOW_LINES).take_while(is_near).collect();
    let below: Vec<&OutputLine> = lines[at + 1..].iter().take(WINDOW_LINES).take_while(is_near).collect();
    for (side, others) in [("above", above), ("below", below)] {
        let Some(next) = others.first() else { continue };
        add!(add, "{side}={:?}", next.kind);
        add!(add, "kind&{side}={:?}&{:?}", line.kind, next.kind);
        add!(add, "{side}-indent={:?}", next.indent().cmp(&line.indent()));
        add!(add, "{side}-tokens={}", token_outline(&next.text));
        if next.line.abs_diff(line.line) > 1 {
            add!(add, "{side}=gap");
        }
        if next.shape_first == line.shape_first {
            add!(add, "{side}=same-shape");
        }
        if next.text.trim_end().ends_with(':') {
            add!(add, "{side}=colon");
        }
        if let Some(colour) = next.colour {
            add!(add, "{side}-colour={colour:?}");
        }
        if let Some(word) = lower_words(text::head(&next.text, 80)).first() {
            add!(add, "{side}-word={word}");
        }
        let mut kinds: Vec<Role> = Vec::new();
        for other in &others {
            if !kinds.contains(&other.kind) {
                kinds.push(other.kind);
                add!(add, "soon-{side}={:?}", other.kind);
            }
        }
        add!(add, "trouble-{side}={}", others.iter().filter(|other| other.is_trouble()).count());
    }
}

/// Counts over all lines, from which a line's position among its like is read.
struct OutputStats {
    /// By step, the positions of the lines of each kind. Lines outside the failed steps have no step.
    by_kind: HashMap<(Option<usize>, Role), Vec<usize>>,
    /// By step, the positions of the lines that state an error or name a failed test.
    errors: HashMap<Option<usize>, Vec<usize>>,
    /// The positions of the lines with the same text.
    by_text: HashMap<u64, Vec<usize>>,
}

fn step_of(output: &BuildOutput, line: LineNo) -> Option<usize> {
    output.steps.iter().position(|step| step.contains(&line))
}

fn text_key(line: &OutputLine) -> u64 {
    xxhash_rust::xxh3::xxh3_64(line.text.trim().as_bytes())
}

impl OutputStats {
    fn of(output: &BuildOutput) -> Self {
        let mut stats = Self { by_kind: HashMap::default(), errors: HashMap::default(), by_text: HashMap::default() };
        for (at, line) in output.lines.iter().enumerate() {
            let step = step_of(output, line.line);
            stats.by_kind.entry((step, line.kind)).or_default().push(at);
            stats.by_text.entry(text_key(line)).or_default().push(at);
            if (line.kind.is_error() || line.kind == Role::FailedTest) && !line.is_logged {
                stats.errors.entry(step).or_default().push(at);
            }
        }
        stats
    }

    /// The positions of the step's lines of this kind that lie before `at`, and after it.
    fn split(&self, step: Option<usize>, kind: Role, at: usize) -> (&[usize], &[usize]) {
        split(self.by_kind.get(&(step, kind)), at)
    }
}

fn split(positions: Option<&Vec<usize>>, at: usize) -> (&[usize], &[usize]) {
    let all = positions.map_or(&[][..], Vec::as_slice);
    (&all[..all.partition_point(|&other| other < at)], &all[all.partition_point(|&other| other <= at)..])
}

fn position(output: &BuildOutput, stats: &OutputStats, at: usize, add: AddFeature) {
    let line = &output.lines[at];
    let (kind, step) = (line.kind, step_of(output, line.line));
    match line.section {
        Some(SectionOutcome::Failed { kind: section, start, failure_line }) => {
            add!(add, "section=failed-{section:?}");
            add!(add, "kind&section={kind:?}&failed-{section:?}");
            if section != logpleat_model::SectionKind::Stage {
                add!(add, "from-test-start={}", rough((line.line - start) as usize));
                add!(add, "from-failure-line={}", rough(line.line.abs_diff(failure_line) as usize));
            }
        }
        Some(SectionOutcome::Passed(section)) => add!(add, "section=passed-{section:?}"),
        Some(other) => add!(add, "section={other:?}"),
        None => {}
    }
    let Some(step_at) = step else {
        let is_before = output.steps.first().is_some_and(|first| line.line < *first.start());
        return add!(add, "step={}", if is_before { "earlier" } else { "later" });
    };
    let (start, end) = (*output.steps[step_at].start(), *output.steps[step_at].end());
    add!(add, "step={step_at}");
    add!(add, "to-step-end={}", bucket((end - line.line) as usize, 2048));
    add!(add, "kind&to-step-end={kind:?}&{}", rough((end - line.line) as usize));
    add!(add, "tenth-of-step={}", u64::from(line.line - start) * 10 / u64::from(end - start + 1));
    if line.shape_first < start {
        add!(add, "seen=before-step");
    }
    let (same_before, same_after) = split(stats.by_text.get(&text_key(line)), at);
    add!(add, "same-text-before={}", rough(same_before.len()));
    add!(add, "same-text-after={}", rough(same_after.len()));

    let (alike_before, alike_after) = stats.split(step, kind, at);
    add!(add, "kind&alike-before={kind:?}&{}", rough(alike_before.len()));
    add!(add, "kind&alike-after={kind:?}&{}", rough(alike_after.len()));
    let (errors_before, errors_after) = split(stats.errors.get(&step), at);
    add!(add, "errors-before={}", bucket(errors_before.len(), 64));
    add!(add, "errors-after={}", bucket(errors_after.len(), 64));
    add!(add, "kind&errors-before={kind:?}&{}", rough(errors_before.len()));
    add!(add, "kind&errors-after={kind:?}&{}", rough(errors_after.len()));

    use Role::{Command, Consequence, Diagnostic, FailedTest, Heading, Passed, Tally};
    let distance = |other: Option<&usize>| {
        other.map_or("none", |&other| rough(output.lines[other].line.abs_diff(line.line) as usize))
    };
    for landmark in [Consequence, Tally, Heading, FailedTest, Diagnostic, Passed, Command] {
        let (before, after) = stats.split(step, landmark, at);
        add!(add, "since={landmark:?}&{}", distance(before.last()));
        add!(add, "until={landmark:?}&{}", distance(after.first()));
    }
    add!(add, "kind&until-consequence={kind:?}&{}", distance(stats.split(step, Consequence, at).1.first()));
    add!(add, "kind&since-failed-test={kind:?}&{}", distance(stats.split(step, FailedTest, at).0.last()));
    add!(add, "class&passed-after={}&{}", class(line), rough(stats.split(step, Passed, at).1.len()));
    add!(add, "class&errors-before={}&{}", class(line), rough(errors_before.len()));
    add!(add, "class&errors={}&{}", class(line), rough(errors_before.len() + errors_after.len()));
    let test = if kind == FailedTest { Some(&at) } else { stats.split(step, FailedTest, at).0.last() };
    if let Some([number]) = test.and_then(|&test| groups!(&output.lines[test].text, r"^\s*(\d+)\)")) {
        add!(add, "test-number={}", if number == "1" { "first" } else { "later" });
    }
    let first_error = stats.errors.get(&step).and_then(|errors| errors.first()).filter(|&&first| first <= at);
    add!(add, "since-first-error={}", distance(first_error));
    add!(add, "until-last-error={}", distance(errors_after.last()));
    add!(add, "first-of-shape={}", line.shape_first == line.line);
    add!(add, "passed-after={}", rough(stats.split(step, Passed, at).1.len()));
}
