//! Finds the lines of a private key. A logger may put its header before each, and other lines may come between them.

use super::{
    SecretKind,
    line::{Line, Placed},
    vocabulary::looks_generated,
};

pub const BEGIN: &str = r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY";
/// Every line of a key's body, except the last, is at least this long.
const FULL_LINE_BYTES: usize = 40;
/// A key that has no end is given up after this many other lines in a row.
const MAX_OTHER_LINES: u32 = 50;

#[derive(Default)]
pub struct PemReader {
    /// Inside a key, how many other lines may still come.
    patience: u32,
    /// Where in its line the body's last part began.
    column: Option<usize>,
}

impl PemReader {
    pub fn is_idle(&self) -> bool {
        self.patience == 0
    }

    pub fn read(&mut self, line: &Line, placed: &mut Vec<Placed>) {
        let plain = line.plain.as_bytes();
        let armour = bytes_regex!(r"-----(BEGIN|END) [A-Z0-9 ]*PRIVATE KEY").captures_iter(plain).last();
        if !self.is_idle() {
            self.patience -= 1;
            self.read_body(line, armour.as_ref().map_or(plain.len(), |armour| armour.get_match().start()), placed);
        }
        if let Some(armour) = armour {
            *self = Self { patience: if &armour[1] == b"BEGIN" { MAX_OTHER_LINES } else { 0 }, column: None };
        }
    }

    fn read_body(&mut self, line: &Line, end: usize, placed: &mut Vec<Placed>) {
        let plain = &line.plain.as_bytes()[..end];
        let is_body = |run: &regex::bytes::Match| {
            let is_last_word = !plain[run.end()..].starts_with(b" ") || plain[run.end()..].trim_ascii().is_empty();
            let is_aligned = self.column == Some(run.start()) && is_last_word && !plain[run.end()..].starts_with(b":");
            let is_padded = run.as_bytes().ends_with(b"=") && is_last_word && plain.get(run.end()) != Some(&b'"');
            let is_rest = self.column.is_some() && run.len().is_multiple_of(4);
            (run.len() >= FULL_LINE_BYTES && !run.as_bytes().iter().all(u8::is_ascii_hexdigit))
                || (is_rest && (is_aligned || is_padded || looks_generated(run.as_bytes()) && is_last_word))
        };
        let runs = bytes_regex!("[A-Za-z0-9+/]+={0,2}").find_iter(plain);
        if let Some(run) = runs.filter(is_body).max_by_key(regex::bytes::Match::len) {
            placed.push(Placed {
                continues: self.column.is_some(),
                ..line.place(run.as_bytes(), SecretKind::PrivateKey)
            });
            (self.patience, self.column) = (MAX_OTHER_LINES, Some(run.start()));
        }
    }
}
