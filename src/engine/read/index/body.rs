//! Separates the log itself from the text around it, such as the web page that it was copied from.

use logpleat_model::LineNo;

use super::Index;
use crate::read::record::LineKind;

/// Fewer surrounding lines than this are not worth a section of their own.
const MIN_LINES: u32 = 3;
/// More surrounding lines than this are taken as part of the log.
const MAX_LINES: u32 = 200;

impl Index {
    /// The first and last lines of the log itself. That is the whole file, unless it is mostly a logger's lines with a
    /// little other text before or after them.
    pub fn body(&self) -> (LineNo, LineNo) {
        let (lines, written) = (self.columns.len(), self.stats.formats.iter().sum::<u32>());
        let (first, last) = match self.stats.headed_range {
            Some(range) if self.stats.headed_lines > written / 2 => range,
            _ => return (1, lines),
        };
        let last = self.columns.record_end(last);
        let is_surround = |count: u32| (MIN_LINES..=MAX_LINES).contains(&count);
        let has_text = |&line: &LineNo| self.columns.shape(line).is_some();
        let start = (1..first).find(has_text).filter(|&start| !is_surround(first - start));
        // A runtime prints a crash past the logger.
        let is_crash = (last + 1..=lines).find(has_text).is_some_and(|line| self.columns.kind(line) == LineKind::Crash);
        let end = (last + 1..=lines).rfind(has_text).filter(|&end| is_crash || !is_surround(end - last));
        (start.unwrap_or(first), end.unwrap_or(last))
    }
}
