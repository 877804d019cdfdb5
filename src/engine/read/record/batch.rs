//! Splits JSON that holds many records in one object into a line for each record, as in OTLP and the answers of log
//! services. Each record gets the other members of the objects around it. Other lines pass through unchanged.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Read},
    rc::Rc,
};

use super::{
    format::json::{member, members},
    keys::{KeyRole, role},
    pairs::bracketed,
};
use crate::read::text::{self, reshape::JsonNesting};

/// A longer batch is left as it is, because it would have to be held in memory.
const MAX_BATCH_BYTES: u64 = 64 << 20;
/// Longer shared members are written only with their first record, so that the output stays in proportion to the input.
const MAX_REPEATED_BYTES: usize = 4 << 10;
const MAX_DEPTH: usize = 5;

/// The elements of an array, if they are all objects. The last may be cut short.
fn objects(array: &str) -> Option<Vec<&str>> {
    let (mut rest, mut found) = (array.strip_prefix('[')?.trim_ascii_start(), Vec::new());
    while !rest.is_empty() && !rest.starts_with(']') {
        let (object, after) = bracketed(rest).filter(|_| rest.starts_with('{'))?;
        found.push(object.raw);
        rest = after.trim_start_matches([' ', ',', '\t', '\r', '\n']);
    }
    Some(found)
}

/// Whether a key of the object, or of one at most `depth` levels inside it, has one of these roles.
fn has_key(object: &str, roles: &[KeyRole], depth: usize) -> bool {
    let mut found = false;
    members(object, |key, value, is_nested| {
        found = found
            || (role(key).is_some_and(|role| roles.contains(&role)) && !(is_nested && value.raw.starts_with('[')))
            || (depth > 0 && is_nested && has_key(value.raw, roles, depth - 1));
    });
    found
}

/// An object with a time, a level or a message of its own is a record, whatever lists it has.
fn is_record(object: &str) -> bool {
    has_key(object, &[KeyRole::Time, KeyRole::Level, KeyRole::Message, KeyRole::Envelope], 0)
}

/// The objects in a member's value that are records or lead to some.
fn children(value: &str, depth: usize) -> Option<Vec<&str>> {
    let is_entry = |object: &&str| has_key(object, &[KeyRole::Time], 1) || member(object, "body").is_some();
    let leads_on = |object: &&str| depth < MAX_DEPTH && is_batch(object, depth + 1);
    match objects(value) {
        Some(list) => list.iter().any(|object| is_entry(object) || leads_on(object)).then_some(list),
        None => (value.starts_with('{') && leads_on(&value)).then(|| vec![value]),
    }
}

fn is_batch(object: &str, depth: usize) -> bool {
    let mut has_children = false;
    if !is_record(object) {
        members(object, |_, value, is_nested| {
            has_children = has_children || is_nested && children(value.raw, depth).is_some()
        });
    }
    has_children
}

/// Whether the log that starts with `head` is made of batches. One that is printed over many lines keeps those lines,
/// unless it is OTLP, whose records need the members around them.
pub fn has_batches(head: &[u8]) -> bool {
    let head = text::decode(head);
    let head = head.trim_start_matches('\u{feff}').trim_ascii();
    let (first, rest) = head.split_once('\n').unwrap_or((head, ""));
    // In a log of many objects, a list of timed things with no text is a part of its object.
    let has_texts =
        || rest.is_empty() || is_match!(first, r#"\[ ?\{.*"(?i:message|msg|body|log|_raw|textPayload)" ?:"#);
    is_match!(head, r#"^\{\s*"resource(?:Logs|_logs)"\s*:"#)
        || (first.starts_with('{') && is_batch(first, 0) && has_texts())
}

/// The members that an object gives to the records inside it.
struct SharedMembers {
    text: Rc<[u8]>,
    is_written: bool,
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
        let mut rest = text.trim_start_matches('\u{feff}').trim_ascii();
        if !rest.starts_with('{') || !is_batch(rest, 0) {
            return self.parts.extend((!batch.is_empty()).then(|| batch.into()));
        }
        // A writer may put no line end between two batches.
        while let Some((object, after)) =
            bracketed(rest).filter(|(object, _)| members(object.raw, |_, _, _| {}).is_some())
        {
            self.add(object.raw, &mut Vec::new());
            rest = after.trim_start_matches([' ', ',', '\t', '\r', '\n']);
        }
        self.parts.extend((!rest.is_empty()).then(|| format!("{rest}\n").as_bytes().into()));
    }

    /// Adds a line for each record in `object`, or for the object itself if it has none.
    fn add(&mut self, object: &str, shared: &mut Vec<SharedMembers>) {
        let (mut inner, mut own, depth) = (Vec::new(), String::new(), shared.len());
        let is_json = !is_record(object)
            && members(object, |key, value, is_nested| match is_nested.then(|| children(value.raw, depth)).flatten() {
                Some(objects) => inner.extend(objects),
                None => own += &shared_member(object, key, value.raw),
            })
            .is_some();
        if !is_json || inner.is_empty() {
            return self.add_record(&on_one_line(object), shared);
        }
        shared.push(SharedMembers { text: own.as_bytes().into(), is_written: false });
        inner.into_iter().for_each(|object| self.add(object, shared));
        shared.pop();
    }

    fn add_record(&mut self, record: &str, shared: &mut [SharedMembers]) {
        // The last record of a file that was cut short is kept as far as it goes.
        let open = record.strip_suffix('}').filter(|_| members(record, |_, _, _| {}).flatten().is_some());
        self.parts.push_back(open.unwrap_or(record).as_bytes().into());
        for members in shared.iter_mut().rev().filter(|members| open.is_some() && !members.text.is_empty()) {
            if !std::mem::replace(&mut members.is_written, true) || members.text.len() <= MAX_REPEATED_BYTES {
                self.parts.push_back(members.text.clone());
            }
        }
        self.parts.push_back(if open.is_some() { b"}\n"[..].into() } else { b"\n"[..].into() });
    }
}

/// Writes a member of `object` as JSON, after a comma. `value` is a part of `object`, without any quotes.
fn shared_member(object: &str, key: &str, value: &str) -> String {
    let is_string = object[..value.as_ptr().addr() - object.as_ptr().addr()].ends_with('"');
    let written = if is_string { format!("\"{value}\"") } else { on_one_line(value) };
    // An OTLP scope is known by its name.
    match member(value, "name").filter(|_| key == "scope" && !is_string) {
        Some(name) if written.matches(':').count() == 1 => format!(r#","scope":"{}""#, name.raw),
        Some(name) => format!(r#","scope":"{}","scope_details":{written}"#, name.raw),
        None => format!(r#","{key}":{written}"#),
    }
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
