//! Writes the first screen in a service's markup, for a bug comment or a terminal. All log text is quoted.

use logpleat_model::{
    Destination, FIRST_FINDINGS, Finding, LevelCounts, LineNo, Link, Mark, Pattern, RunDiff, Section, SectionPair,
    SortOn, Span, Style,
    format::{self, printable},
};

use super::markup::{block, bold, code};
use crate::{
    analysis::{
        Analysis,
        finding::{LogText, MAX_EVIDENCE, render},
        overview::excerpt::is_present,
    },
    explore::view::{LogRef, fields},
    read::{index::Index, record::FormatId, text::on_one_line},
};

const MAX_SECTIONS: usize = 25;
const MAX_SPANS: usize = 15;
const MAX_PATTERNS: usize = 8;
const MAX_DIFFERENCES: usize = 8;
const MAX_TEXT_CHARS: usize = 100;
const MAX_EVIDENCE_CHARS: usize = 200;
const MAX_CAUSE_CHARS: usize = 600;
pub const CAUSE_HEADING: &str = "Cause, marked by the sender";

/// Masks a piece of text. The log's lines are masked already, but a note or a value joined from several lines is not.
pub type Mask<'a> = &'a mut dyn FnMut(&str) -> String;

/// How much a summary says.
#[derive(Clone, Copy)]
pub struct Detail {
    pub findings: usize,
    /// Lines for each finding.
    pub evidence: usize,
    /// Entries in each list of marks or differences.
    pub listed: usize,
}

pub struct SummaryWriter<'a> {
    /// The masked log.
    log_ref: LogRef<'a>,
    log: LogText<'a>,
    /// The masked name and marks.
    link: &'a Link,
    mask: Mask<'a>,
    /// The service whose markup is written.
    to: Destination,
}

impl<'a> SummaryWriter<'a> {
    pub fn new(log_ref: LogRef<'a>, link: &'a Link, mask: Mask<'a>, to: Destination) -> Self {
        Self { log_ref, log: LogText::new(log_ref.index), link, mask, to }
    }

    /// The totals, any warnings, the findings, what is new and the marks.
    pub fn brief(&mut self, detail: Detail) -> String {
        let Some(analysis) = self.log_ref.analysis else { return String::new() };
        let (index, overview, to) = (self.log_ref.index, &analysis.overview, self.to);
        let mut text = format!("{}: {}\n\n", code(to, &self.link.name), totals(index, analysis));
        if !index.gaps.is_empty() {
            let facts = match (&index.digest, index.truncation_reason()) {
                (Some(_), None) => "The figures and findings are the whole log's",
                (Some(_), Some(_)) => "The figures and findings are those of the part that its sender had",
                (None, _) => "The figures and findings cover only these",
            };
            let (present, all) = (index.columns.total().counts.total(), format::count(index.columns.len(), "line"));
            text +=
                &format!("This summary was made from an excerpt, {} of {all}. {facts}.\n\n", format::number(present));
        }
        text.extend(
            overview
                .warnings
                .iter()
                .map(|warning| format!("{} {}\n\n", bold(to, "Warning:"), code(to, &(self.mask)(warning)))),
        );
        text += &self.causes();
        text += &self.findings(analysis, detail);
        let (log, mask) = (&self.log, &mut *self.mask);
        if let Some(run_diff) = self.log_ref.run_diff {
            text += &differences(to, run_diff, log, &overview.sections, detail.listed.min(MAX_DIFFERENCES), mask);
        } else if let Some(new_lines) = overview.whole_log.as_ref().and_then(|whole| whole.new_lines.as_ref()) {
            let lines =
                new_lines.iter().map(|(new, _)| format!("line {}  {}", new.line, clip(&new.text, MAX_EVIDENCE_CHARS)));
            text += &list(to, "Not in the good run", lines.take(detail.listed), new_lines.len());
        }
        let marks: Vec<&Mark> =
            self.link.view.marks.iter().filter(|mark| !mark.is_cause && is_present(index, mark.start)).collect();
        let marked = marks.iter().take(detail.listed).map(|mark| {
            let line = log.read(mark.start, |record| clip(&mask(record.body), MAX_EVIDENCE_CHARS)).unwrap_or_default();
            let (lines, note) = (format::line_range(mark.start, mark.end), printable(&mark.note));
            format!("{lines}{}{note}\n    {line}", if note.is_empty() { "" } else { ": " })
        });
        text + &list(to, "Marks", marked, marks.len())
    }

    /// The brief summary, and then the outline, the phases, the repeats and how the log was read.
    pub fn full(&mut self) -> String {
        let Some(Analysis { overview, spans, .. }) = self.log_ref.analysis else { return String::new() };
        let mut text = self.brief(Detail { findings: FIRST_FINDINGS, evidence: MAX_EVIDENCE, listed: usize::MAX });
        let (sections, mask, to) = (outline(&overview.sections), &mut *self.mask, self.to);
        text += &list(
            to,
            "Outline",
            sections.iter().take(MAX_SECTIONS).map(|section| section_line(section, mask)),
            sections.len(),
        );
        // Spans with a status are already listed in the outline.
        let spans: Vec<&Span> = spans.iter().filter(|span| span.status.is_none()).collect();
        text += &list(to, "Phases", spans.iter().take(MAX_SPANS).map(|span| span_line(span, mask)), spans.len());
        let patterns = overview.patterns.iter().take(MAX_PATTERNS);
        text += &list(
            to,
            "Repeats",
            patterns.map(|pattern| pattern_line(pattern, mask)),
            overview.repeating_patterns as usize,
        );
        let formats = overview.formats.iter().map(|(name, lines)| format!("{name} {}", format::number(*lines)));
        let remarks: Vec<String> = formats.chain(overview.remarks.iter().cloned()).collect();
        if remarks.is_empty() { text } else { format!("{text}Read as {}\n", code(to, &remarks.join(" · "))) }
    }

    fn causes(&mut self) -> String {
        let (index, link, to) = (self.log_ref.index, self.link, self.to);
        let mut describe = |mark: &Mark| {
            let lines = (mark.start..=mark.end).take(MAX_EVIDENCE).filter(|&line| is_present(index, line));
            let lines: String = lines.map(|line| format!("{line}  {}\n", self.quote(line, MAX_CAUSE_CHARS))).collect();
            let note = if mark.note.is_empty() { String::new() } else { format!(" {}", code(to, &mark.note)) };
            format!("{}{note}\n\n{}\n", bold(to, &format!("{CAUSE_HEADING}:")), block(to, &lines))
        };
        link.view.causes().filter(|mark| is_present(index, mark.start)).map(&mut describe).collect()
    }

    fn findings(&mut self, analysis: &Analysis, detail: Detail) -> String {
        let (index, log, mask, to) = (self.log_ref.index, &self.log, &mut *self.mask, self.to);
        // A link's sentences may have been written by anyone, so all of one is quoted.
        let findings: Vec<(String, Vec<LineNo>)> = if index.digest.is_some() {
            let lines = |finding: &Finding| finding.evidence.iter().map(|evidence| evidence.line).collect();
            analysis
                .overview
                .findings
                .iter()
                .map(|finding| (code(to, &mask(&finding.sentence())), lines(finding)))
                .collect()
        } else {
            let ranked = analysis.ranked(index, self.log_ref.good_run_matches).into_iter().take(FIRST_FINDINGS);
            ranked
                .map(|finding| {
                    (render::sentence(&finding, log).write(&mut |quote| code(to, &mask(quote))), finding.evidence)
                })
                .collect()
        };
        if detail.findings == 0 && !findings.is_empty() {
            return String::new();
        }
        let mut text = bold(to, "What stands out") + "\n\n";
        text.extend(analysis.overview.preface().map(|preface| format!("{preface}\n\n")));
        for (number, (sentence, evidence)) in (1..).zip(findings.iter().take(detail.findings)) {
            text += &format!("{number}. {sentence}\n\n{}", self.evidence(evidence, detail.evidence));
        }
        text.extend(analysis.overview.set_aside_note().map(|note| format!("{note} by the sender.\n\n")));
        text
    }

    /// The best `count` of `lines` that have text, in the log's order.
    fn evidence(&mut self, lines: &[LineNo], count: usize) -> String {
        let quotes = lines.iter().map(|&line| (line, self.quote(line, MAX_EVIDENCE_CHARS)));
        let mut quotes: Vec<(LineNo, String)> = quotes.filter(|quote| !quote.1.is_empty()).take(count).collect();
        quotes.sort_on(|quote| quote.0);
        let Some(width) = quotes.last().map(|last| last.0.to_string().len()) else { return String::new() };
        let lines: String = quotes.iter().map(|(line, text)| format!("{line:>width$}  {text}\n")).collect();
        // In Markdown the indent keeps the block in its list item.
        let indent = if self.to == Destination::GitHub { "   " } else { "" };
        block(self.to, &lines).lines().map(|line| format!("{indent}{line}\n")).collect::<String>() + "\n"
    }

    /// A line's message, and those of its fields that fit and that the program wrote by name.
    fn quote(&mut self, line: LineNo, max_chars: usize) -> String {
        let common = self.log_ref.analysis.map_or(&[][..], |analysis| &analysis.overview.common_fields);
        let written = self.log.read(line, |record| {
            let is_named = |key: &str| record.format == FormatId::Json || record.body.contains(&format!("{key}="));
            fields(record).into_iter().filter(|(key, _)| is_named(key)).collect::<Vec<_>>()
        });
        let mut text = self.log.text(line);
        for (key, value) in written.into_iter().flatten().filter(|field| !common.iter().any(|known| known.0 == field.0))
        {
            let pair = format!(" {key}={}", on_one_line(&value));
            if !text.contains(&format!("{key}=")) && text.len() + pair.len() <= max_chars {
                text += &pair;
            }
        }
        clip(&(self.mask)(&text), max_chars)
    }
}

/// Lists the differences from the good run. Only line numbers and counts are taken from `run_diff`, because its text is
/// not masked and the good run has not been scanned for secrets.
fn differences(
    to: Destination,
    run_diff: &RunDiff,
    log: &LogText,
    outline: &[Section],
    listed: usize,
    mask: Mask,
) -> String {
    let title = |pair: &SectionPair| {
        let start = pair.bad.map_or(1, |bad| bad.start);
        let mut starting = outline[outline.partition_point(|section| section.start < start)..]
            .iter()
            .take_while(|section| section.start == start);
        starting
            .find(|section| section.depth == pair.depth)
            .map_or_else(|| log.text(start), |section| section.title.clone())
    };
    let RunDiff { new, gone, shifted, values, .. } = run_diff;
    let sections = run_diff.changed_sections().filter(|pair| pair.bad.is_some());
    let lists: [(&str, Vec<(String, String)>); 4] = [
        ("Not in the good run", new.iter().map(|new| (format!("line {}", new.first), log.text(new.first))).collect()),
        (
            "With a value that the good run lacks",
            values.iter().map(|new| (format!("line {}", new.first), log.text(new.first))).collect(),
        ),
        (
            "More or less often than in the good run",
            shifted.iter().map(|change| (change.shift(), log.text(change.first))).collect(),
        ),
        ("Sections, in the good run and in this", sections.map(|pair| (pair.change_in_words(), title(pair))).collect()),
    ];
    let mut text =
        if run_diff.differences() == 0 { "It says the same as the good run.\n\n".to_owned() } else { String::new() };
    for (title, items) in lists {
        let lines =
            items.iter().take(listed).map(|(lead, text)| format!("{lead}  {}", clip(&mask(text), MAX_EVIDENCE_CHARS)));
        text += &list(to, title, lines, items.len());
    }
    if !gone.is_empty() {
        text += &format!("The good run has {} that this lacks.\n\n", format::count(gone.len() as u32, "message"));
    }
    text
}

pub fn clip(text: &str, max_chars: usize) -> String {
    let text = text.replace('\t', " ");
    let Some((end, _)) = text.char_indices().nth(max_chars) else { return printable(&text) };
    // A CI service masks its own secrets in a summary only if they are whole.
    printable(&text[..text[..end].rfind([' ', ',', '"']).map_or(end, |before| before + 1)]) + "…"
}

fn list(to: Destination, title: &str, lines: impl Iterator<Item = String>, total: usize) -> String {
    let mut lines: Vec<String> = lines.map(|line| line + "\n").collect();
    lines.extend((total > lines.len()).then(|| format!("and {} more\n", format::number((total - lines.len()) as u64))));
    if total == 0 { String::new() } else { format!("{}\n\n{}\n", bold(to, title), block(to, &lines.concat())) }
}

pub fn totals(index: &Index, analysis: &Analysis) -> String {
    let own = index.columns.total();
    let (counts, times) = match &analysis.overview.whole_log {
        Some(whole) => (whole.counts, whole.times),
        None => (own.counts, index.times().filter(|_| analysis.has_clock())),
    };
    let times = times.filter(|(from, to)| from < to).map(|(from, to)| {
        let zone = if index.stats.clock.is_utc() { " UTC" } else { "" };
        format!("{} ({}{zone})", format::duration(to - from), format::time_range(from, to))
    });
    let facts = [format::count(counts.total(), "line")].into_iter().chain(times).chain(problems(&counts));
    facts.collect::<Vec<_>>().join(" · ")
}

pub fn problems(counts: &LevelCounts) -> impl Iterator<Item = String> {
    let counts = [(counts.errors(), "error"), (counts.warnings(), "warning")];
    counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| format::count(count, noun))
}

/// Chooses as many levels of the outline as fit, and every failed section.
pub fn outline(sections: &[Section]) -> Vec<&Section> {
    let down_to = |depth: u8| sections.iter().filter(move |section| section.depth <= depth || section.has_failed());
    let depth = (1..4).take_while(|&depth| down_to(depth).count() <= MAX_SECTIONS).last().unwrap_or(0);
    let mut chosen: Vec<&Section> = down_to(depth).collect();
    if chosen.len() > MAX_SECTIONS {
        chosen.sort_on(|section| !section.has_failed());
    }
    chosen
}

/// The title, and in brackets the outcome and the size.
pub fn describe_section(section: &Section, mask: Mask) -> String {
    let status = section
        .status
        .map(|status| status.name())
        .into_iter()
        .chain(section.exemption.map(|exemption| exemption.name()));
    let facts =
        status.map(str::to_owned).chain([format::count(section.lines(), "line")]).chain(problems(&section.counts));
    let facts: Vec<String> = facts.chain(section.duration.map(format::duration)).collect();
    format!("{}  ({})", clip(&mask(&section.title), MAX_TEXT_CHARS), facts.join(", "))
}

fn section_line(section: &Section, mask: Mask) -> String {
    format!("{:>7}  {}{}", section.start, "  ".repeat(section.depth.into()), describe_section(section, mask))
}

fn span_line(span: &Span, mask: Mask) -> String {
    let start = span.times.map(|times| format::clock(times.0)).unwrap_or_default();
    let duration = span.duration.map(format::duration).unwrap_or_default();
    let open = if span.open { ", still going at the end" } else { "" };
    let lane =
        if span.label.starts_with(&span.lane) { String::new() } else { clip(&mask(&span.lane), MAX_TEXT_CHARS) + ": " };
    format!("{start:8}  {duration:>12}  {lane}{}{open}", clip(&mask(&span.label), MAX_TEXT_CHARS))
}

fn pattern_line(pattern: &Pattern, mask: Mask) -> String {
    let template: String =
        pattern.example.iter().map(|run| if run.style == Style::Variable { "<*>" } else { &run.text }).collect();
    let level = pattern.level.map_or("", |level| level.name());
    let rhythm = pattern.rhythm.map(|rhythm| format!(", {}", format::rhythm(rhythm))).unwrap_or_default();
    let count = format!("×{}", format::number(pattern.count));
    format!(
        "{count:>8}  {level:<5}  {}  (lines {} to {}{rhythm})",
        clip(&mask(&template), MAX_TEXT_CHARS),
        pattern.first,
        pattern.last
    )
}
