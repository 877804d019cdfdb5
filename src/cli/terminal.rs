//! Colour, width and progress, for output that goes to a terminal. Other output is left as it is.

use std::time::{Duration, Instant};

use console::{Style, Term, truncate_str};
use indicatif::{ProgressBar, ProgressStyle};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

/// Shorter work shows no progress bar, which would only flicker.
const PROGRESS_DELAY: Duration = Duration::from_millis(400);
const ITEM_INDENT: &str = "   ";

/// The columns of the terminal, or `None` if standard output is no terminal.
pub fn width() -> Option<usize> {
    Some(Term::stdout()).filter(Term::is_term).map(|terminal| terminal.size().1.into())
}

pub fn heading(text: &str) -> String {
    Style::new().bold().apply_to(text).to_string()
}

/// Cuts a line at the edge of the terminal.
pub fn fit(line: &str) -> String {
    width().map_or(line.into(), |width| truncate_str(line, width, "…")).into_owned()
}

/// Lays Markdown out for the terminal, if standard output is one.
pub fn render(markdown: String) -> String {
    width().map_or(markdown.clone(), |width| layout(&markdown, width))
}

/// Sentences are wrapped, and lines of the log are cut.
fn layout(markdown: &str, width: usize) -> String {
    let (mut text, mut sentence, mut style) = (String::new(), String::new(), Style::new());
    let (mut number, mut marker, mut indent, mut is_in_block) = (0, None, "", false);
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::Item) => {
                number += 1;
                (marker, indent) = (Some(format!("{number}. ")), ITEM_INDENT);
            }
            Event::Start(Tag::Strong) => style = Style::new().bold(),
            Event::End(TagEnd::Strong) => style = Style::new(),
            Event::Start(Tag::CodeBlock(_)) => is_in_block = true,
            Event::Text(lines) if is_in_block => text.extend(
                lines.lines().map(|line| truncate_str(&format!("{indent}{line}"), width, "…").into_owned() + "\n"),
            ),
            Event::Text(words) => sentence += &style.apply_to(words).to_string(),
            Event::Code(quote) => sentence += &Style::new().cyan().apply_to(quote).to_string(),
            Event::SoftBreak => sentence.push(' '),
            Event::End(TagEnd::CodeBlock) => (text, is_in_block) = (text + "\n", false),
            Event::End(end @ (TagEnd::Paragraph | TagEnd::Item)) => {
                if !sentence.is_empty() {
                    let first = marker.take().unwrap_or(indent.to_owned());
                    let options = textwrap::Options::new(width).initial_indent(&first).subsequent_indent(indent);
                    text += &(textwrap::fill(&std::mem::take(&mut sentence), options) + "\n\n");
                }
                indent = if end == TagEnd::Item { "" } else { indent };
            }
            Event::End(TagEnd::List(_)) => number = 0,
            _ => {}
        }
    }
    text.trim_end().to_owned() + "\n"
}

/// A bar on standard error, if that is a terminal. It is cleared when it is dropped.
pub struct Progress {
    start: Instant,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn start() -> Self {
        Self { start: Instant::now(), bar: None }
    }

    pub fn show(&mut self, doing: &'static str, done: u64, total: u64) {
        if self.start.elapsed() >= PROGRESS_DELAY {
            let style = || ProgressStyle::with_template("{msg} {wide_bar} {percent}%").expect("a fixed template");
            let bar = self.bar.get_or_insert_with(|| ProgressBar::new(total).with_style(style()));
            bar.set_length(total);
            bar.set_message(doing);
            bar.set_position(done);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_wrap_and_log_lines_are_cut() {
        let markdown = "**What stands out**\n\n1. `make *all*` failed after a long time.\n\n   ```text\n   7  one very long line of the log\n   ```\n";
        let expected = "What stands out\n\n1. make *all* failed\n   after a long time.\n\n   7  one very long lin…\n";
        assert_eq!(console::strip_ansi_codes(&layout(markdown, 24)), expected);
    }
}
