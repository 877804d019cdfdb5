//! Refuses a log with too many lines early. Indexing that many would take a minute and gigabytes.

use logpleat_model::LineNo;

use super::Index;
use crate::read::source::ReadError;

/// The most lines that a log may have. At 12 bytes a line, the columns still fit in wasm's 4 GB.
pub const MAX_LINES: LineNo = 200_000_000;
/// The size of a compressed log is only estimated, so lines this short are counted whatever the estimate.
const SHORT_LINE_BYTES: u64 = 4;
const MIN_SHORT_LINES: u64 = 30_000;
const COUNT_BYTES: u64 = 4 << 20;

impl Index {
    /// Counts the remaining lines, once, if those so far suggest that there are too many.
    pub(super) fn check_line_limit(&mut self) -> Result<(), ReadError> {
        let (source, mut lines, mut offset) = (&self.text.source, u64::from(self.columns.len()), self.columns.end());
        let projected = lines as f64 * source.expected_size() as f64 / offset.max(1) as f64;
        let is_suspect =
            projected > f64::from(MAX_LINES) || (lines > MIN_SHORT_LINES && offset < lines * SHORT_LINE_BYTES);
        if is_suspect && !std::mem::replace(&mut self.has_counted_lines, true) {
            let mut piece = Vec::new();
            while lines <= u64::from(MAX_LINES) && offset < source.expected_size() {
                source.read_range(offset..offset + COUNT_BYTES, &mut piece)?;
                lines += memchr::memchr_iter(self.profile.terminator, &piece).count() as u64;
                offset += COUNT_BYTES;
            }
        }
        if lines > u64::from(MAX_LINES) {
            return Err(ReadError(format!("It has over {} million lines. Split it up.", MAX_LINES / 1_000_000)));
        }
        Ok(())
    }
}
