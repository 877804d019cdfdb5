//! Small model values for unit tests.

use std::ops::Range;

use logpleat_model::{LineNo, LineRow, Member, MemberState, Row, RowBody, RowKey, RowWindow, Section, SectionKind};

pub fn line_row(line: LineNo) -> Row {
    Row::new(RowKey::line(line), line, RowBody::Line(LineRow::default()))
}

/// The rows at `indices` of an unfolded log of 1,000 lines.
pub fn row_window(indices: Range<u32>, target: u32) -> RowWindow {
    let (first, rows) = (indices.start, indices.map(|index| line_row(index + 1)).collect());
    RowWindow { total_rows: 1000, shown_lines: 1000, first, rows, target, ..RowWindow::default() }
}

pub fn member(path: &str) -> Member {
    Member { path: path.to_owned(), size: 0, state: MemberState::Unread, hits: None }
}

pub fn section(title: &str, start: LineNo, end: LineNo, depth: u8) -> Section {
    Section {
        title: title.to_owned(),
        kind: SectionKind::Test,
        start,
        end,
        depth,
        status: None,
        exemption: None,
        failure_line: None,
        interleave_id: None,
        resumes: false,
        counts: Default::default(),
        time: None,
        duration: None,
        unfinished: false,
        titled_by_line: false,
        suggested_open: false,
    }
}
