//! Writes lines as Markdown for a bug comment. All log text goes inside a fence or a code span that the text cannot
//! close.

use logpleat_model::{LineNo, format};

pub use logpleat_model::format::{code_span, fenced};

use crate::read::text::{self, escapes};

pub struct MarkdownWriter {
    body: String,
    number_width: usize,
}

impl MarkdownWriter {
    pub fn new(last_line: LineNo) -> Self {
        Self { body: String::new(), number_width: last_line.to_string().len() }
    }

    pub fn line(&mut self, line: LineNo, bytes: &[u8]) {
        let text = format::printable(&escapes::strip(&text::decode(bytes)).replace('\t', "    "));
        self.body += format!("{line:>0$}  {text}", self.number_width).trim_end();
        self.body.push('\n');
    }

    pub fn gap(&mut self, lines: u32, note: &str) {
        self.body += &format!("{:>1$}  [{2}]\n", "…", self.number_width, format::printable(&format::gap(lines, note)));
    }

    /// Returns the Markdown. `caption` is not escaped, so it must hold no log text.
    pub fn finish(self, name: &str, caption: &str) -> String {
        format!("{}: {caption}\n\n{}", code_span(name), fenced(&self.body))
    }
}
