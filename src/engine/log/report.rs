//! Builds the [`report`] types that the command prints as JSON. Their text is not masked.

use logpleat_model::{Exemption, LineNo, Millis, View, report};

use super::Log;
use crate::{
    analysis::{
        Analysis,
        fold::{self, Block, Tally},
    },
    explore::view,
    read::{
        index::LineReader,
        source::ReadError,
        text::{self, escapes},
    },
};

fn seconds(millis: Millis) -> f64 {
    millis as f64 / 1000.0
}

impl Log {
    /// Returns the outline, spans, patterns, repeats and findings. The text is not masked.
    pub fn summary(&self) -> report::Summary {
        let unanalysed = Analysis::default();
        let analysis = self.analysis().unwrap_or(&unanalysed);
        let sections = analysis.sections().iter().map(|section| report::Section {
            title: section.title.clone(),
            start: section.start,
            end: section.end,
            depth: section.depth,
            // A failure that the tool was told to ignore is reported without a status.
            status: if section.exemption == Some(Exemption::Ignored) { None } else { section.status },
            excuse: section.exemption,
            resumes: section.resumes,
            seconds: section.duration.map(seconds),
            errors: section.counts.errors(),
            warnings: section.counts.warnings(),
        });
        let spans = analysis.spans.iter().map(|span| report::Span {
            lane: span.lane.clone(),
            label: span.label.clone(),
            start: span.start,
            end: span.end,
            seconds: span.duration.map(seconds),
            open: span.open,
        });
        let patterns = (0..).zip(&analysis.patterns.all).map(|(id, pattern)| report::Pattern {
            id,
            template: analysis.patterns.template(id, &self.index.shapes, "<*>"),
            count: pattern.count,
            first: pattern.first,
            last: pattern.last,
        });
        let borders = fold::borders(&self.index, analysis.sections());
        let repeats = fold::repeats(&self.index, &analysis.patterns, &borders).into_iter();
        let repeats = repeats
            .filter(|repeat| !fold::block_at(&analysis.blocks, repeat.start).is_some_and(Block::is_document))
            .map(|repeat| {
                let (rounds, rhythm) =
                    Tally::of(&self.index, &analysis.patterns, repeat.start..=repeat.end, |_| true).rounds();
                let period_seconds = rhythm.map(|rhythm| seconds(rhythm.period));
                report::Repeat { start: repeat.start, end: repeat.end, rounds, period_seconds }
            });
        let findings = analysis.overview.findings.iter().map(|finding| report::Finding {
            kind: finding.kind,
            severity: finding.severity,
            text: finding.sentence(),
            evidence: finding.evidence.iter().map(|evidence| evidence.line).collect(),
        });
        let mut reader = self.index.reader();
        let runs = analysis.runs.iter().map(|run| report::Run {
            start: run.start,
            end: run.end,
            seconds: run.times.map(|(from, to)| seconds(to - from)),
            error: run.last_error().map(|group| analysis.errors.all[group].title(&mut reader)),
        });
        let errors = analysis.overview.errors.iter().map(|group| report::ErrorGroup {
            title: group.title.clone(),
            count: group.count,
            first: group.first,
            last: group.last,
            frame: group.frame.clone(),
            ongoing: group.is_ongoing,
        });
        report::Summary {
            version: report::VERSION,
            lines: self.index.columns.len(),
            sections: sections.collect(),
            spans: spans.collect(),
            patterns: patterns.collect(),
            repeats: repeats.collect(),
            findings: findings.collect(),
            runs: runs.collect(),
            errors: errors.collect(),
            formats: analysis.overview.formats.iter().cloned().collect(),
            remarks: analysis.overview.remarks.clone(),
            warnings: analysis.overview.warnings.clone(),
            folded_rows: view::folded_rows(self.log_ref()),
        }
    }

    /// Returns all lines of the records that match `query`. An invalid query is searched for as plain text.
    pub fn find(&self, query: &str) -> Result<impl Iterator<Item = Result<report::Line, ReadError>>, ReadError> {
        let mut view = View::default();
        view.filter.queries.push(query.to_owned());
        let shown = view::ShownLines::complete(&view, self.log_ref())?;
        Ok(self.lines_where(move |line| shown.lines.contains(line)))
    }

    /// Says so if the query compares a duration with numbers whose unit the log does not give.
    pub fn unit_note(&self, query: &str) -> Option<String> {
        crate::explore::query::Search::new(query, Default::default())?.unit_note(&self.index)
    }

    /// Returns every line in order, parsed, unclipped and unmasked.
    pub fn lines(&self) -> impl Iterator<Item = Result<report::Line, ReadError>> {
        self.lines_where(|_| true)
    }

    fn lines_where(&self, is_wanted: impl Fn(LineNo) -> bool) -> impl Iterator<Item = Result<report::Line, ReadError>> {
        let (index, mut reader, mut start) = (&self.index, self.index.reader(), 1);
        (1..=index.columns.len()).filter(move |&line| is_wanted(line)).map(move |line| {
            start = if index.columns.continues(line) { start } else { line };
            self.line_report(&mut reader, line, start)
        })
    }

    /// `start` is the first line of the line's record.
    pub(super) fn line_report(
        &self,
        reader: &mut LineReader,
        line: LineNo,
        start: LineNo,
    ) -> Result<report::Line, ReadError> {
        let (index, text) = (&self.index, escapes::strip(&text::decode(reader.head(line, usize::MAX)?)).into_owned());
        reader.with_record(line, |record| report::Line {
            line,
            text,
            time: record.time.and_then(|time| time.iso(&index.profile.timing.calendar)),
            level: index.columns.level(line),
            pattern: self.analysis().and_then(|analysis| analysis.patterns.of_line(index, line)),
            record: start,
            format: record.format.name(),
            message: record.message.text().into_owned(),
            // When two fields have the same name, the line's own overrides its wrapper's.
            fields: view::fields(record)
                .into_iter()
                .rev()
                .chain(record.derived_fields().into_iter().map(|(key, value)| (key.to_owned(), value)))
                .collect(),
        })
    }
}
