//! Gives the text for the user's own clipboard. It is unmasked and whole, or else there is an error for the user.

use logpleat_model::{FieldAddress, LineNo};

use super::{Viewer, detail::value_nodes};
use crate::read::{
    index::{Index, LineReader, PARSE_LIMIT},
    record::{Joined, LineBuffer},
    text,
};

const MAX_COPIED_BYTES: usize = 50_000_000;
const TOO_LONG: &str = "That is over 50 MB, too much for the clipboard. Download the lines from Share.";
const STILL_FILTERING: &str = "Nothing was copied, because the filter is still being applied. Try again in a moment.";
const NO_SUCH_LINE: &str = "Nothing was copied, because the log no longer has that line. Open its details again.";
const NO_SUCH_VALUE: &str = "Nothing was copied, because the end of that value was not found. Copy the line instead.";

impl Viewer {
    /// Returns the text of the shown lines in a range, and their count.
    pub fn text(&self, index: &Index, start: LineNo, end: LineNo) -> Result<(String, u32), String> {
        let mut filters = self.view.filter_queries().filter_map(|(_, query)| self.searches.get(query));
        if filters.any(|search| search.hits.len() < end.min(index.columns.len())) {
            return Err(STILL_FILTERING.to_owned());
        }
        let (mut reader, mut text) = (index.reader(), String::new());
        for line in (start..=end.min(index.columns.len())).filter(|&line| self.shown.lines.contains(line)) {
            text += read_line(&mut reader, line)?.plain();
            text.push('\n');
            if text.len() > MAX_COPIED_BYTES {
                return Err(TOO_LONG.to_owned());
            }
        }
        Ok((text, self.shown.lines.count_in(start, end)))
    }
}

/// Returns a line with the lines that are joined to it, or one of its values.
pub fn whole_text(index: &Index, line: LineNo, field: Option<&FieldAddress>) -> Result<String, String> {
    if !(1..=index.columns.len()).contains(&line) {
        return Err(NO_SUCH_LINE.to_owned());
    }
    let whole = read_joined_line(&mut index.reader(), line)?;
    let Some(field) = field else { return Ok(whole.plain().to_owned()) };
    let record = index.profile.parser.parse(&whole);
    let node = value_nodes(&record).filter(|node| node.path == field.path).nth(field.occurrence as usize);
    node.map(|node| node.value).ok_or_else(|| NO_SUCH_VALUE.to_owned())
}

fn read_line<'a>(reader: &'a mut LineReader, line: LineNo) -> Result<LineBuffer<'a>, String> {
    match reader.head(line, MAX_COPIED_BYTES + 1).map_err(|error| error.0)? {
        bytes if bytes.len() > MAX_COPIED_BYTES => Err(TOO_LONG.to_owned()),
        bytes => Ok(LineBuffer::decode(bytes)),
    }
}

/// Like [`LineReader::line`], without its limit.
fn read_joined_line(reader: &mut LineReader, line: LineNo) -> Result<LineBuffer<'static>, String> {
    let Index { columns, profile, .. } = reader.index;
    let first = read_line(reader, line)?.into_owned();
    if !columns.is_joined(line + 1) || columns.is_joined(line) {
        return Ok(first);
    }
    let (start, end) = (columns.offset(line + 1), columns.offset(columns.last_joined(line) + 1));
    if end - columns.offset(line) <= PARSE_LIMIT as u64 {
        return reader.line(line).map(LineBuffer::into_owned).map_err(|error| error.0);
    }
    // The index stopped joining at the parse limit, so the line may have more pieces.
    let limit = start + MAX_COPIED_BYTES as u64;
    let bytes = reader.bytes(start..limit.min(columns.end())).map_err(|error| error.0)?;
    let pieces = text::split_lines(bytes, profile.terminator).map(|(_, piece)| piece);
    match profile.parser.join(&first, &profile.parser.parse(&first), pieces, usize::MAX) {
        Joined::Whole(whole, count) if columns.offset(line + count + 1) <= limit => Ok(LineBuffer::new(whole)),
        _ => Err("Nothing was copied, because the end of the line was not found. Select its rows instead.".to_owned()),
    }
}
