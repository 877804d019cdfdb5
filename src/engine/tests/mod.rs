//! Tests of the engine as a whole: a log goes in, and rows or a summary come out.

mod bad_input;
mod logs;
mod patterns;
mod phases;
mod properties;
mod views;

use expect_test::Expect;
use logpleat_model::{Hits, Place, Reply, Request, Row, RowBody, RowsRequest, Run, View, Window, report, wording};

use crate::{Log, Service};

fn read(log: impl AsRef<[u8]>) -> Log {
    Log::read(Box::new(log.as_ref().to_vec())).unwrap()
}

fn summary(log: impl AsRef<[u8]>) -> report::Summary {
    read(log).summary()
}

/// A service with a log open, driven as the page drives it.
struct Page {
    service: Service,
    view: View,
    hits: Option<Hits>,
}

impl Page {
    fn open(log: impl AsRef<[u8]>) -> Self {
        let mut page = Self { service: Service::default(), view: View::default(), hits: None };
        page.service.open(1, Box::new(log.as_ref().to_vec()));
        assert!(matches!(page.settle()[..], [Reply::Opened { log: 1 }, .., Reply::Analysed(_)]));
        page
    }

    fn settle(&mut self) -> Vec<Reply> {
        while self.service.step() {}
        self.service.take_replies()
    }

    fn window(&mut self, place: Place) -> Window {
        self.service.handle(Request::Rows(RowsRequest { ticket: 1, view: self.view.clone(), place, reach: 500 }));
        let mut found = None;
        for reply in self.settle() {
            match reply {
                Reply::Rows { window, .. } => found = Some(window),
                Reply::Hits(hits) => self.hits = Some(hits),
                _ => {}
            }
        }
        found.unwrap()
    }

    fn rows(&mut self) -> Vec<Row> {
        self.window(Place::Index(0)).rows
    }

    fn check(&mut self, expected: Expect) {
        expected.assert_eq(&self.rows().iter().map(|row| describe(row) + "\n").collect::<String>());
    }
}

fn describe(row: &Row) -> String {
    let (start, end, indent) = (row.key.line, row.end, "  ".repeat(row.depth.into()));
    let sign = |open: bool| if open { '-' } else { '+' };
    match &row.body {
        RowBody::Line(line) => format!("{indent}{start} {}", Run::plain_text(&line.text)).trim_end().to_owned(),
        RowBody::Section { section, open, .. } => {
            let status = section.status.map(|status| format!(" ({})", status.name())).unwrap_or_default();
            format!("{indent}{} {start}-{end} # {}{status}", sign(*open), section.title)
        }
        RowBody::Fold(fold) => {
            let parts: Vec<String> = fold.parts.iter().map(|part| Run::plain_text(&part.text)).collect();
            let (lead, size) = wording::fold_size(fold.kind, fold.rounds, fold.counts.total(), parts.len());
            let rhythm = fold.rhythm.map(|rhythm| format!(", {}", wording::rhythm(rhythm))).unwrap_or_default();
            format!("{indent}{} {start}-{end} {} [{lead}{size}{rhythm}]", sign(fold.open), parts.join(" / ").trim())
        }
    }
}
