//! Tests of the engine as a whole: a log goes in, and rows or a summary come out.

mod bad_input;
mod builds;
mod bundles;
mod chapters;
mod clocks;
mod comparing;
mod copying;
mod corrections;
mod episodes;
mod errors;
mod excerpt_views;
mod excerpts;
mod findings;
mod folds;
mod headers;
mod job_runs;
mod late_incidents;
mod layers;
mod layouts;
mod limits;
mod live;
mod logs;
mod masking;
mod outlines;
mod parallel_scan;
mod patterns;
mod phases;
pub mod properties;
mod queries;
mod records;
mod runs;
mod saved;
mod shared_findings;
pub mod sharing;
mod stats;
mod steps;
mod text;
mod times;
mod views;

use expect_test::Expect;
use logpleat_model::{
    ExportRequest, FoldPart, Hits, OpenParams, Overview, ParseOptions, Reply, Request, Row, RowBody, RowTarget,
    RowWindow, RowsRequest, ShareOutput, ShareReply, StyledText, View, format, report,
};

use crate::{Log, Service};

fn read(log: impl AsRef<[u8]>) -> Log {
    Log::read(Box::new(log.as_ref().to_vec())).unwrap()
}

fn summary(log: impl AsRef<[u8]>) -> report::Summary {
    read(log).summary()
}

fn read_as(log: impl AsRef<[u8]>, overrides: &[(&str, &str)]) -> Log {
    let mut options = ParseOptions::default();
    overrides.iter().for_each(|(key, value)| options.try_set(key, value).unwrap());
    Log::read_with_options(Box::new(log.as_ref().to_vec()), options).unwrap()
}

/// The first line of each record, as `line: time | level | message | fields`.
fn check_records(log: &Log, expected: Expect) {
    let describe = |line: report::Line| {
        let fields: Vec<String> =
            line.fields.iter().map(|(key, value)| format!("{key}={}", value.escape_debug())).collect();
        let (time, level) = (line.time.unwrap_or_default(), line.level.map_or("", |level| level.name()));
        format!("{}: {time} | {level} | {} | {}", line.line, line.message.replace('\n', "⏎"), fields.join(" "))
            .trim_end()
            .to_owned()
            + "\n"
    };
    expected.assert_eq(
        &log.lines().map(Result::unwrap).filter(|line| line.pattern.is_some()).map(describe).collect::<String>(),
    );
}

/// A service with a log open, driven as the page drives it.
pub struct Page {
    service: Service,
    view: View,
    hits: Option<Hits>,
    /// The latest.
    overview: Option<Overview>,
}

impl Page {
    fn open(log: impl AsRef<[u8]>) -> Self {
        Self::open_as(log, &OpenParams::default())
    }

    fn open_as(log: impl AsRef<[u8]>, params: &OpenParams) -> Self {
        let mut page = Self { service: Service::default(), view: View::default(), hits: None, overview: None };
        page.service.open(1, Box::new(log.as_ref().to_vec()), params);
        assert!(matches!(page.settle()[..], [Reply::Opened { log: 1, .. }, .., Reply::Analysed(_)]));
        page
    }

    fn settle(&mut self) -> Vec<Reply> {
        while self.service.step() {}
        let replies = self.service.take_replies();
        for reply in &replies {
            if let Reply::Analysed(overview) | Reply::Overview(overview) = reply {
                self.overview = Some(*overview.clone());
            }
        }
        replies
    }

    fn window(&mut self, target: RowTarget) -> RowWindow {
        self.service.handle(Request::Rows(Box::new(RowsRequest {
            ticket: 1,
            view: self.view.clone(),
            target,
            rows_per_side: 500,
        })));
        let mut found = None;
        for reply in self.settle() {
            match reply {
                Reply::Rows { window, .. } => found = Some(window),
                Reply::Hits(hits) => self.hits = Some(hits),
                _ => {}
            }
        }
        let window = found.unwrap();
        if window.is_filtering { self.window(target) } else { window }
    }

    fn share(&mut self, request: ExportRequest) -> ShareOutput {
        self.service.handle(Request::Share { ticket: 1, request: Box::new(request) });
        let Some(Reply::Share { reply: ShareReply::Done(output), .. }) = self.settle().pop() else {
            panic!("not shared")
        };
        output
    }

    fn rows(&mut self) -> Vec<Row> {
        self.window(RowTarget::Index(0)).rows
    }

    fn check(&mut self, expected: Expect) {
        expected.assert_eq(&self.rows().iter().map(|row| describe(row) + "\n").collect::<String>());
    }
}

fn describe(row: &Row) -> String {
    let (start, end, indent) = (row.key.line, row.end, "  ".repeat(row.depth.into()));
    let sign = |open: bool| if open { '-' } else { '+' };
    match &row.body {
        RowBody::Line(line) => {
            let cause = line.cause.map(format::cause).filter(|cause| !cause.is_empty());
            let cause = cause.map(|cause| format!(" [{cause}]")).unwrap_or_default();
            format!("{indent}{start} {}{cause}", StyledText::plain_text(&line.text)).trim_end().to_owned()
        }
        RowBody::Section { section, open, .. } => {
            let status = section.status.map(|status| format!(" ({})", status.name())).unwrap_or_default();
            format!("{indent}{} {start}-{end} # {}{status}", sign(*open), section.title)
        }
        RowBody::Gap { note, .. } => format!("{indent}… {start}-{end} {note}").trim_end().to_owned(),
        RowBody::Pattern(part) => format!("{indent}  {}", describe_part(part)),
        RowBody::Fold(fold) => {
            let parts = fold.parts.iter().map(describe_part);
            let content = match fold.sections {
                Some((kind, count)) => format::more_sections(kind, count),
                None => parts.collect::<Vec<_>>().join(" / "),
            };
            let facts = format!("{content} [{}]", format::fold_facts(fold, row.times).join(", "));
            format!("{indent}{} {start}-{end} {}", sign(fold.open), facts.trim_start())
        }
    }
}

fn describe_part(part: &FoldPart) -> String {
    let count = if part.count > 0 { format!("{}× ", part.count) } else { String::new() };
    let values = if part.values.is_empty() { String::new() } else { format!(" ({})", part.values) };
    format!("{count}{}{values}", StyledText::plain_text(&part.text).trim())
}
