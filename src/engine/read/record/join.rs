//! Joins a record that was broken over several lines into one line, which is then parsed like any other.

use super::{FormatId, LineBuffer, Record, RecordParser, pairs::word, wrapper};
use crate::read::text::reshape::JsonNesting;

const MAX_LINES: u32 = 2000;
/// This many lines of another stream may stand between the parts of a record.
const MAX_SKIPPED_LINES: u32 = 100;

/// Why a line is unfinished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenConstruct {
    /// A container runtime cut a long line into parts.
    Partial,
    /// An object was wrapped at some width, or printed with a line for each member.
    Json,
    /// klog's `key=<`, which indented lines and then ` >` follow.
    KlogValue,
    /// A table's cell has a line break in it.
    Cell,
    /// The line is only a header, and the next line is its message.
    NextLine,
    /// The record goes on to the line that has this text.
    Until(&'static str),
    /// The line fills the width at which a terminal broke the log's lines.
    Wrapped,
    /// The next line may say that it is the rest of this one, as GitLab's do.
    Appended,
}

pub enum Joined {
    /// The joined text, and how many of the lines that follow at once it took.
    Whole(String, u32),
    No,
    /// The lines ran out before the record ended. If the log ends there too, the record may be whole all the same.
    Undecided(Option<(String, u32)>),
}

impl Joined {
    /// The joined text and the count of lines, given that no more lines follow.
    pub fn at_end(self) -> Option<(String, u32)> {
        match self {
            Self::Whole(whole, count) => Some((whole, count)),
            Self::Undecided(so_far) => so_far,
            Self::No => None,
        }
    }
}

/// The result of adding one following line.
enum JoinStep {
    More,
    Done,
    /// The line is between two parts of the record.
    OtherStream,
    Unrelated,
}

impl RecordParser {
    /// Joins `following` lines to the unfinished line `first`, whose parse is `record`, up to `limit` bytes.
    pub fn join<'a>(
        &self,
        first: &LineBuffer,
        record: &Record,
        following: impl Iterator<Item = &'a [u8]>,
        limit: usize,
    ) -> Joined {
        let (Some(open), plain) = (record.open, first.plain()) else { return Joined::No };
        if matches!(open, OpenConstruct::Wrapped | OpenConstruct::Appended) {
            return self.join_broken(first, open, following, limit);
        }
        let mut joiner = Joiner { parts: Vec::new(), nesting: JsonNesting::default(), quotes: 1, closing: "" };
        match (open, record.body.as_bytes().as_ptr_range().end == plain.as_bytes().as_ptr_range().end) {
            (OpenConstruct::Partial, _) => joiner.start_partial(plain),
            (OpenConstruct::Cell, _) | (_, true) => joiner.parts.push(plain.to_owned()),
            // Inside an envelope, the next line's text cannot simply be added on.
            _ => return Joined::No,
        }
        if open == OpenConstruct::Json && joiner.nesting.add_all(record.body) {
            return Joined::No;
        }
        let (mut size, mut skipped, mut adjacent) = (plain.len(), 0, None);
        for (count, bytes) in (1..).zip(following) {
            size += bytes.len();
            if bytes.len() > limit || count > MAX_LINES || (size > limit && open != OpenConstruct::Partial) {
                return Joined::No;
            }
            let line = LineBuffer::decode(bytes);
            match joiner.add(open, self.unquote(line.plain()), &self.parse(&line), record) {
                JoinStep::OtherStream if skipped < MAX_SKIPPED_LINES && size <= limit => {
                    (skipped, adjacent) = (skipped + 1, adjacent.or(Some(count - 1)));
                }
                JoinStep::Unrelated | JoinStep::OtherStream => return Joined::No,
                JoinStep::More if size <= limit => {}
                JoinStep::More | JoinStep::Done => {
                    return self.check(joiner.finish(open), open, adjacent.unwrap_or(count));
                }
            }
        }
        Joined::Undecided(None)
    }

    /// Joins lines that were broken at any place, even inside a colour code. The first that does not fit ends the record.
    fn join_broken<'a>(
        &self,
        first: &LineBuffer,
        open: OpenConstruct,
        following: impl Iterator<Item = &'a [u8]>,
        limit: usize,
    ) -> Joined {
        let (mut whole, mut count) = (first.written.to_string(), 0);
        let so_far = |whole: String, count: u32| (count > 0).then_some((whole, count));
        let ended =
            |whole, count| so_far(whole, count).map_or(Joined::No, |(whole, count)| Joined::Whole(whole, count));
        for bytes in following {
            if whole.len() + bytes.len() > limit || count == MAX_LINES {
                return ended(whole, count);
            }
            let line = LineBuffer::decode(bytes);
            let part = match open {
                OpenConstruct::Appended => wrapper::appended_text(&first.written, &line.written),
                _ => Some(&*line.written).filter(|_| !self.starts_anew(first, &line)),
            };
            let Some(part) = part else { return ended(whole, count) };
            // The runner breaks a line after the carriage return that ends a marker, which was then read as a line end.
            whole.extend(
                (open == OpenConstruct::Appended && is_match!(&whole, r"section_(?:start|end):\S+$")).then_some('\r'),
            );
            whole += part;
            count += 1;
            if self.wrap_width.is_some_and(|width| open == OpenConstruct::Wrapped && !width.is_filled_by(&line)) {
                return ended(whole, count);
            }
        }
        Joined::Undecided(so_far(whole, count))
    }

    /// Whether `line` begins by itself, so that `first` filled the width by chance.
    fn starts_anew(&self, first: &LineBuffer, line: &LineBuffer) -> bool {
        let (start, record) = (word(line.plain()).0, self.parse(line));
        line.plain().is_empty()
            || (record.time.is_some() && (record.level.is_some() || self.parse(first).time.is_some()))
            || (start.len() > 3 && start == word(first.plain()).0)
    }

    /// Rejects a joined JSON object that is not a log record, so that its lines stay apart.
    fn check(&self, whole: String, open: OpenConstruct, count: u32) -> Joined {
        let is_record = |record: Record| {
            let parts = [record.time.is_some(), record.level.is_some(), !record.message.raw.is_empty()];
            let is_json = record.format == FormatId::Json || record.wrappers != Default::default();
            is_json && parts.iter().filter(|&&has| has).count() >= 2
        };
        if open != OpenConstruct::Json || is_record(self.parse(&LineBuffer::new(&whole))) {
            Joined::Whole(whole, count)
        } else {
            Joined::No
        }
    }
}

struct Joiner<'a> {
    parts: Vec<String>,
    nesting: JsonNesting,
    quotes: usize,
    /// What followed the first part's content in its envelope.
    closing: &'a str,
}

/// Splits Docker's `{"log":"CONTENT",…}` into the text before the content, the content, and the text after it. Any
/// other line is all content.
fn split_docker_line(line: &str) -> (&str, &str, &str) {
    let after_merge = line.strip_prefix("[file ").and_then(|rest| rest.split_once("] ")).map_or(line, |parts| parts.1);
    let is_object = after_merge.trim_start_matches(|quote| " \t>|#;:/".contains(quote)).starts_with('{');
    let start = if is_object { line.find("\"log\":\"").map(|key| key + 6) } else { None };
    match start.and_then(|start| Some((start + 1, super::pairs::quoted(&line[start..])?.0.raw))) {
        Some((start, content)) => (&line[..start], content, &line[start + content.len()..]),
        None => ("", line, ""),
    }
}

/// What a line of a container runtime adds to the record that it is a part of, as written.
pub fn partial_content(line: &str) -> &str {
    match split_docker_line(line) {
        ("", _, _) => line.split_once(" std").and_then(|(_, rest)| rest.splitn(3, ' ').nth(2)).unwrap_or_default(),
        (_, content, _) => content,
    }
}

impl<'a> Joiner<'a> {
    fn start_partial(&mut self, first: &'a str) {
        self.closing = split_docker_line(first).2;
        self.parts.push(first[..first.len() - self.closing.len()].to_owned());
    }

    fn add(&mut self, open: OpenConstruct, line: &str, record: &Record, first: &Record) -> JoinStep {
        let stream = |record: &Record| {
            record.fields.iter().rfind(|field| field.key == "stream").map(|field| field.value.raw.to_owned())
        };
        let (part, is_done) = match open {
            OpenConstruct::Partial if stream(record).is_none() => return JoinStep::Unrelated,
            OpenConstruct::Partial if (stream(record), record.file) != (stream(first), first.file) => {
                return JoinStep::OtherStream;
            }
            OpenConstruct::Wrapped | OpenConstruct::Appended => return JoinStep::Unrelated,
            OpenConstruct::Until(_) if record.format == first.format => return JoinStep::Unrelated,
            OpenConstruct::Until(end) => (format!("\n{line}"), line.contains(end)),
            OpenConstruct::Partial => (partial_content(line).to_owned(), record.open != Some(OpenConstruct::Partial)),
            OpenConstruct::Json if record.has_header() && record.time.is_some() && record.level.is_some() => {
                return JoinStep::Unrelated;
            }
            OpenConstruct::Json => {
                let text = if first.wrappers == Default::default() { line } else { record.body };
                (text.to_owned(), self.nesting.add_all(text))
            }
            OpenConstruct::KlogValue => match (
                record.body.strip_prefix(['\t']).or(record.body.strip_prefix("        ")),
                record.body.strip_prefix(" >"),
            ) {
                (Some(value), _) => (format!("{}\\n", value.replace('\\', "\\\\").replace('"', "\\\"")), false),
                (_, Some(more)) => (format!("\"{more}"), !more.ends_with("=<")),
                _ => return JoinStep::Unrelated,
            },
            OpenConstruct::NextLine if line.trim_ascii().is_empty() || record.open == Some(open) => {
                return JoinStep::Unrelated;
            }
            OpenConstruct::NextLine => (format!(" {line}"), true),
            OpenConstruct::Cell => {
                self.quotes += line.matches('"').count();
                (format!("\n{line}"), self.quotes.is_multiple_of(2))
            }
        };
        self.parts.push(part);
        if is_done { JoinStep::Done } else { JoinStep::More }
    }

    fn finish(mut self, open: OpenConstruct) -> String {
        // The tool that wrapped the lines may have put a space after each.
        let is_padded = open == OpenConstruct::Json && self.parts.iter().all(|part| part.ends_with(' '));
        for part in &mut self.parts {
            if is_padded || (open == OpenConstruct::KlogValue && part.ends_with("=<")) {
                part.pop();
                part.extend((!is_padded).then_some('"'));
            }
        }
        let whole = self.parts.concat() + self.closing;
        if open == OpenConstruct::KlogValue { whole.replace("\\n\"", "\"") } else { whole }
    }
}
