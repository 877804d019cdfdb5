//! One line of a terminal, on which the cursor can move back and text can be overwritten.

pub const BACKSPACE: u8 = 8;
/// A first word of this length that starts with a digit is a time, which was put there after the line was printed.
const STAMP_BYTES: usize = 20;

#[derive(Default)]
pub struct ScreenLine {
    /// The text before the cursor.
    before: String,
    /// The characters from the cursor on, the last first.
    after: Vec<char>,
    /// The cursor cannot move back past this offset. It is found at the first move.
    start: Option<usize>,
}

impl ScreenLine {
    pub fn cursor(&self) -> usize {
        self.before.len()
    }

    pub fn write(&mut self, text: &str) {
        if self.after.is_empty() && self.start.is_none() && memchr::memchr(BACKSPACE, text.as_bytes()).is_none() {
            return self.before.push_str(text);
        }
        for character in text.chars() {
            match character {
                '\x08' => self.move_back(1),
                '\r' => self.start_again(),
                _ => {
                    self.after.pop();
                    self.before.push(character);
                }
            }
        }
    }

    /// Carries out an escape sequence that moves back or erases. Others have no effect on the text.
    pub fn control(&mut self, sequence: &str) {
        let Some(body) = sequence.strip_prefix("\x1b[") else { return };
        let count = || body[..body.len() - 1].parse().unwrap_or(1);
        match body.as_bytes().last() {
            Some(b'D') if count() > self.before.len() => self.start_again(),
            Some(b'D') => self.move_back(count()),
            Some(b'G') if count() <= 1 => self.start_again(),
            Some(b'K') => self.after.clear(),
            _ => {}
        }
    }

    /// The parser picks the last state of a line that has carriage returns, because it knows where the wrappers end.
    fn start_again(&mut self) {
        self.before.extend(self.after.drain(..).rev());
        self.before.extend((!self.before.is_empty()).then_some('\r'));
        self.start = Some(self.before.len());
    }

    fn move_back(&mut self, count: usize) {
        let before = &self.before;
        let start = *self.start.get_or_insert_with(|| {
            let stamp = before.find(' ').filter(|&end| end >= STAMP_BYTES && before.starts_with(char::is_numeric));
            before.rfind('\r').or(stamp).map_or(0, |at| at + 1)
        });
        for _ in 0..count {
            if self.before.len() <= start {
                break;
            }
            self.after.extend(self.before.pop());
        }
    }

    pub fn finish(mut self) -> String {
        self.before.extend(self.after.into_iter().rev());
        self.before
    }
}
