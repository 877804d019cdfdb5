//! Classifies a line by the part that it could play in a stack trace, from its message alone.

use strum::VariantArray;

use super::{Record, pairs::is_number};
use crate::read::text::cut;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, VariantArray)]
pub enum LineKind {
    #[default]
    Plain,
    Indented,
    /// A stack frame: a function, or a file and line.
    Frame,
    /// A frame that Python prints, with the line of code under it and the exception last.
    PythonFrame,
    /// A Go function, if a frame comes next.
    Call,
    /// A line that announces frames, such as `Traceback (most recent call last):`.
    Opener,
    /// `Caused by: …`
    Cause,
    /// `ValueError: …`
    Exception,
    /// The first line of a crash, which never continues another record.
    Crash,
    /// A line whose header marks it as part of the previous record.
    Continuation,
}

const OPENERS: [&str; 9] = [
    "[stacktrace]",
    "Stack trace:",
    "Traceback (most recent call last)",
    "stack backtrace:",
    "Stack backtrace:",
    "During handling of the above exception",
    "The above exception was the direct cause",
    "[signal SIG",
    "note: run with `RUST_BACKTRACE",
];

/// How runtimes start the first line of a crash.
const CRASH_STARTS: [&str; 5] =
    ["panic: ", "fatal error: ", "Exception in thread ", "Unhandled exception", "Unhandled Exception"];

/// A program prints these past its logger, so they have no header and yet belong to no earlier record.
const LAST_WORDS: [&str; 2] = ["failed to start ", "Failed to start "];

impl LineKind {
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();

    pub fn is_frame(self) -> bool {
        matches!(self, Self::Frame | Self::PythonFrame)
    }

    pub fn of(record: &Record) -> Self {
        let message = record.message.raw;
        // rsyslog spells a tab out.
        let mut text = message.trim_ascii();
        while let Some(rest) = text.strip_prefix("#011") {
            text = rest;
        }
        let is_indented = message.starts_with([' ', '\t']);
        let starts = |starts: &[&str]| {
            starts.iter().any(|start| text.as_bytes().first() == start.as_bytes().first() && text.starts_with(start))
        };
        let (first, rest) = cut(text, b' ').unwrap_or((text, ""));
        match first {
            _ if record.is_continuation => Self::Continuation,
            "at" if is_location(rest) => Self::Frame,
            "File" if rest.starts_with('"') && rest.contains("\", line ") => Self::PythonFrame,
            "..." if rest.ends_with(" more") || rest.ends_with(" omitted") => Self::Frame,
            "---" if rest.starts_with("End of ") => Self::Frame,
            "Caused" | "Suppressed:" | "--->" | "[cause]:" if first != "Caused" || rest.starts_with("by:") => {
                Self::Cause
            }
            "goroutine" if text.ends_with("]:") => Self::Opener,
            "created" if rest.starts_with("by ") && !record.has_header() => Self::Call,
            "thread" if rest.starts_with('\'') && rest.contains(" panicked at ") => Self::Crash,
            _ if first.starts_with('#') && is_php_frame(first, rest) => Self::Frame,
            _ if starts(&OPENERS) => Self::Opener,
            _ if first.len() < 5 && !is_indented => Self::Plain,
            _ if !is_indented && (starts_crash(text) || starts(&LAST_WORDS)) => Self::Crash,
            _ if is_go_frame(first, rest, message) || (is_indented && is_rust_frame(first, rest)) => Self::Frame,
            _ if is_ruby_frame(text) || is_php_frame(first, rest) => Self::Frame,
            _ if is_exception(first, rest) => Self::Exception,
            _ if first.bytes().any(|byte| byte == b'.' || byte == b'(')
                && (text.ends_with(')') && first.contains('(') || rest.is_empty())
                && !is_indented =>
            {
                Self::Call
            }
            _ if is_indented => Self::Indented,
            _ => Self::Plain,
        }
    }
}

/// Whether a line, without its indentation, is the first that a runtime prints when the program crashes.
pub fn starts_crash(text: &str) -> bool {
    CRASH_STARTS.iter().any(|start| text.as_bytes().first() == start.as_bytes().first() && text.starts_with(start))
        || is_ruby_crash(text)
}

/// `oven.rb:7:in 'bake': too hot (RangeError)`
fn is_ruby_crash(text: &str) -> bool {
    text.ends_with(')') && contains!(text, ":in ") && is_match!(text, r"^\S+:\d+:in [`'][^']*': .* \([A-Z][\w:]+\)$")
}

/// Whether `text` is a code location, as follows `at` in Java, Node, .NET and Rust.
fn is_location(text: &str) -> bool {
    let ends_in_position = text
        .trim_end_matches([')', ' ', '{'])
        .rsplit_once(':')
        .is_some_and(|(file, number)| is_number(number) && file.contains(['.', '/']));
    let first = text.split(' ').next().unwrap_or_default();
    ends_in_position
        || (first.contains('.') && text.contains('(') && text.contains(')'))
        || text.ends_with("<anonymous>)")
}

/// Go indents a frame with a tab. A bare `file.go:12` after a few spaces is a test runner's output.
fn is_go_frame(first: &str, rest: &str, message: &str) -> bool {
    (rest.starts_with("+0x") || (rest.is_empty() && (message.contains(['\t', '#']) || message.starts_with("        "))))
        && first.rsplit_once(':').is_some_and(|(file, line)| {
            is_number(line) && (file.ends_with(".go") || file.ends_with(".s") || file == "<autogenerated>")
        })
}

/// `from oven.rb:7:in 'bake'`. The first line of a trace goes on with the exception, and is no frame.
fn is_ruby_frame(text: &str) -> bool {
    text.ends_with('\'') && contains!(text, ":in ") && is_match!(text, r"^(?:from |# )?\S+:\d+:in [`'][^']*'$")
}

/// `#0 /shop/oven.php(7): bake()`, and the `thrown in` line that ends such a trace.
fn is_php_frame(first: &str, rest: &str) -> bool {
    let is_numbered = first.strip_prefix('#').is_some_and(is_number);
    (is_numbered && (rest == "{main}" || rest.starts_with("[internal function]") || rest.contains(".php(")))
        || (first == "thrown" && rest.starts_with("in "))
}

fn is_rust_frame(first: &str, rest: &str) -> bool {
    let rest = rest.trim_ascii_start();
    first.strip_suffix(':').is_some_and(is_number)
        && (rest.contains("::") || rest.starts_with("0x") || !rest.contains(' '))
}

fn is_exception(first: &str, rest: &str) -> bool {
    let Some(name) = first.strip_suffix(':').or((rest.is_empty() || rest.starts_with(['[', '('])).then_some(first))
    else {
        return false;
    };
    let class = &name[name.bytes().rposition(|byte| byte == b'.' || byte == b'$').map_or(0, |at| at + 1)..];
    let is_known = ["Error", "Exception", "Throwable", "Interrupt"].iter().any(|ending| class.ends_with(ending));
    let is_qualified = class.len() < name.len() && first.ends_with(':');
    (is_known || is_qualified)
        && class.starts_with(char::is_uppercase)
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._$".contains(&byte))
}
