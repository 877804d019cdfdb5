//! Splits JSON that holds many records in one object into a line for each record: OTLP's batches, and the `events` of
//! CloudWatch when they are on one line. Other lines pass through unchanged.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Read},
    rc::Rc,
};

use super::format::json::{elements, member, members};
use crate::read::text::{self, reshape::JsonNesting};

/// A longer batch is left as it is, because it would have to be held in memory.
const MAX_BATCH_BYTES: u64 = 64 << 20;
/// A longer resource is written only with its first record, so that the output stays in proportion to the input.
const MAX_REPEATED_BYTES: usize = 4 << 10;

fn is_otlp(text: &str) -> bool {
    is_match!(text, r#"^\x{feff}?\s*\{\s*"resource(?:Logs|_logs)"\s*:"#)
}

fn is_one_line_events(text: &str) -> bool {
    is_match!(text, r#"^\x{feff}?\{[^\[\n]*"(?:events|logEvents)": ?\[\{[^\n]*"timestamp""#)
}

/// Whether the log that starts with `head` is made of batches.
pub fn has_batches(head: &[u8]) -> bool {
    let head = text::decode(&head[..head.len().min(4096)]);
    is_otlp(&head) || is_one_line_events(&head)
}

pub struct RecordLines {
    input: BufReader<Box<dyn Read>>,
    /// The output that is not read yet. Records share the text of their resource.
    parts: VecDeque<Rc<[u8]>>,
    read_of_first: usize,
}

impl RecordLines {
    pub fn new(input: Box<dyn Read>) -> Self {
        Self { input: BufReader::new(input), parts: VecDeque::new(), read_of_first: 0 }
    }

    /// Reads one line, or all lines of a batch that is printed over several.
    fn read_batch(&mut self) -> io::Result<Vec<u8>> {
        let (mut batch, mut nesting, mut input) =
            (Vec::new(), JsonNesting::default(), self.input.by_ref().take(MAX_BATCH_BYTES));
        input.read_until(b'\n', &mut batch)?;
        let is_spread = batch.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&batch).trim_ascii() == b"{";
        let mut checked = 0;
        while is_spread && !batch[checked..].iter().fold(false, |_, &byte| nesting.add(byte)) {
            checked = batch.len();
            if input.read_until(b'\n', &mut batch)? == 0 {
                break;
            }
        }
        Ok(batch)
    }

    fn split(&mut self, batch: &[u8]) {
        let text = text::decode(batch);
        let object = text.trim_start_matches('\u{feff}').trim_ascii();
        if is_otlp(object) {
            self.split_otlp(object);
        } else if is_one_line_events(text::head(object, 4096)) {
            let mut shared = Vec::new();
            members(object, |key, value, is_nested| {
                if !is_nested && ["logGroup", "logStream"].contains(&key) {
                    shared.push(format!(r#","{key}":"{}""#, value.raw));
                }
            });
            self.add_records(children(object, ["events", "logEvents"]), shared.concat());
        }
        if self.parts.is_empty() && !batch.is_empty() {
            self.parts.push_back(batch.into());
        }
    }

    fn split_otlp(&mut self, batch: &str) {
        for resource in children(batch, ["resourceLogs", "resource_logs"]) {
            for scope in children(resource, ["scopeLogs", "scope_logs"]) {
                let name = member(scope, "scope").and_then(|scope| member(scope.raw, "name"));
                let name = name.map(|name| format!(r#","scope":"{}""#, name.raw));
                let attributes =
                    member(resource, "resource").map(|value| format!(r#","resource":{}"#, on_one_line(value.raw)));
                self.add_records(
                    children(scope, ["logRecords", "log_records"]),
                    name.into_iter().chain(attributes).collect(),
                );
            }
        }
    }

    /// Adds a line for each record, with the members in `shared` at its end.
    fn add_records<'a>(&mut self, records: impl Iterator<Item = &'a str>, shared: String) {
        let (whole, short): (Rc<[u8]>, Rc<[u8]>) = (format!("{shared}}}\n").as_bytes().into(), b"}\n"[..].into());
        for (number, record) in records.enumerate() {
            let record = on_one_line(record);
            match record.strip_suffix('}') {
                Some(open) if open != "{" => {
                    let end = if number == 0 || shared.len() <= MAX_REPEATED_BYTES { &whole } else { &short };
                    self.parts.extend([open.as_bytes().into(), end.clone()]);
                }
                // The last record of a file that was cut short is kept as far as it goes.
                _ => self.parts.push_back(format!("{record}\n").as_bytes().into()),
            }
        }
    }
}

/// The objects in the array under one of `names`.
fn children<'a>(object: &'a str, names: [&str; 2]) -> impl Iterator<Item = &'a str> {
    elements(names.iter().find_map(|name| member(object, name)).map_or("", |array| array.raw))
}

/// JSON has line ends only between its tokens, so they can be removed with the indentation.
fn on_one_line(json: &str) -> String {
    json.lines().map(str::trim_ascii).collect()
}

impl Read for RecordLines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.parts.is_empty() {
            let batch = self.read_batch()?;
            self.split(&batch);
        }
        let Some(part) = self.parts.front() else { return Ok(0) };
        let read = (&part[self.read_of_first..]).read(buffer)?;
        self.read_of_first += read;
        if self.read_of_first == part.len() {
            self.parts.pop_front();
            self.read_of_first = 0;
        }
        Ok(read)
    }
}
