//! Removes terminal escape sequences from text, and keeps their colours as styles.
//!
//! This runs on every coloured line. It jumps from one sequence to the next, which on wasm is four times faster than a
//! byte-by-byte parser such as `anstyle-parse`.

use std::{borrow::Cow, ops::Range};

use logpleat_model::{Colour, Style};

use super::screen_line::{BACKSPACE, ScreenLine};

const ESC: char = '\x1b';
/// What ESC turns into in reports, pastes, syslog and quoted strings.
const SPELLINGS: [&str; 10] = ["\u{fffd}", "^[", "\\x1b", "\\033", "\\u001b", "\\e", "#033", "␛", "←", "ESC"];
/// Colour resets. When ESC was stripped from a line, one of these proves that its `[31m` and the like are codes.
const RESETS: [&str; 5] = ["[0m", "[00m", "[0;m", "[0;0m", "[39m"];

/// The style in force from each offset of the stripped text on.
pub type Styles = Vec<(usize, Style)>;

/// Finds the first byte that could belong to an escape sequence. Text with none has nothing to strip.
pub fn first_candidate(bytes: &[u8]) -> Option<usize> {
    let first = memchr::memchr3(ESC as u8, b'[', 0, bytes);
    memchr::memchr(BACKSPACE, &bytes[..first.unwrap_or(bytes.len())]).or(first)
}

/// Removes escape sequences. The result is borrowed if there are none.
pub fn strip(text: &str) -> Cow<'_, str> {
    strip_with(text, |_, _| {})
}

pub fn strip_keeping_styles(text: &str) -> (Cow<'_, str>, Styles) {
    let mut styles = Styles::new();
    let plain = strip_with(text, |offset, parameters| {
        let before = styles.last().map_or(Style::PLAIN, |last| last.1);
        styles.push((offset, apply_sgr(before, parameters)));
    });
    // The cursor may have gone back over the place where a style began.
    let mut end = plain.len();
    for (offset, _) in styles.iter_mut().rev() {
        end = super::boundary_before(&plain, end.min(*offset));
        *offset = end;
    }
    (plain, styles)
}

/// Removes escape sequences and NULs. Calls `on_colour` with each colour code's offset in the result and its
/// parameters.
fn strip_with(text: &str, mut on_colour: impl FnMut(usize, &str)) -> Cow<'_, str> {
    let (mut screen, mut copied, mut has_reset) = (ScreenLine::default(), 0, None);
    for at in memchr::memchr3_iter(ESC as u8, b'[', 0, text.as_bytes()) {
        let found = match text.as_bytes()[at] {
            _ if at < copied => None,
            0 => Some((at..at + 1, None)),
            b'[' => damaged_sequence(text, copied, at, &mut has_reset),
            _ => Some(sequence(text, at)),
        };
        let Some((range, colour)) = found else { continue };
        screen.write(&text[copied..range.start]);
        match colour {
            Some(parameters) => on_colour(screen.cursor(), &text[parameters]),
            None => screen.control(&text[range.clone()]),
        }
        copied = range.end;
    }
    if copied == 0 && memchr::memchr(BACKSPACE, text.as_bytes()).is_none() {
        return Cow::Borrowed(text);
    }
    screen.write(&text[copied..]);
    Cow::Owned(screen.finish())
}

/// The byte range of a sequence, and of its parameters if it is a colour code.
type EscapeSequence = (Range<usize>, Option<Range<usize>>);

fn sequence(text: &str, at: usize) -> EscapeSequence {
    let (bytes, start) = (text.as_bytes(), at + 2);
    let body = bytes.get(start..).unwrap_or_default();
    let end = match bytes.get(at + 1) {
        Some(b'[') => {
            let end = start + body.iter().take_while(|byte| (b'0'..=b'?').contains(byte)).count();
            match bytes.get(end) {
                Some(b'm') => return (at..end + 1, Some(start..end)),
                Some(b'@'..=b'~') => end + 1,
                _ => end,
            }
        }
        Some(b']' | b'_' | b'P') => {
            let terminator = |end: usize| if body[end..].starts_with(b"\x1b\\") { 2 } else { 1 };
            start + memchr::memchr2(0x07, ESC as u8, body).map_or(0, |end| end + terminator(end))
        }
        Some(b'(' | b')') if body.first().is_some_and(u8::is_ascii) => start + 1,
        Some(b'7' | b'8' | b'=' | b'>' | b'M' | b'c') => start,
        _ => at + 1,
    };
    (at..end, None)
}

/// Recognises a sequence whose ESC was spelled out or lost. Only colour and erase-line codes are accepted, because
/// others are too easily confused with text.
fn damaged_sequence(text: &str, from: usize, bracket: usize, has_reset: &mut Option<bool>) -> Option<EscapeSequence> {
    let (bytes, before) = (text.as_bytes(), &text[from..bracket]);
    let end = bracket
        + 1
        + bytes[bracket + 1..].iter().take(40).take_while(|byte| byte.is_ascii_digit() || **byte == b';').count();
    let is_colour = *bytes.get(end).filter(|last| b"mK".contains(last))? == b'm';
    let is_spelled = |spelling: &&&str| {
        before
            .len()
            .checked_sub(spelling.len())
            .and_then(|at| before.get(at..))
            .is_some_and(|tail| tail.eq_ignore_ascii_case(spelling))
    };
    let start = match SPELLINGS.iter().find(is_spelled) {
        Some(spelling) if spelling.starts_with('\\') => {
            from + before[..before.len() - spelling.len()].trim_end_matches('\\').len()
        }
        Some(spelling) => bracket - spelling.len(),
        None => {
            let mut has_reset = || {
                *has_reset.get_or_insert_with(|| {
                    RESETS.iter().any(|reset| {
                        text.match_indices(reset).any(|(at, _)| {
                            !is_unit(&text[at + reset.len()..]) && (at > 0 || !text[reset.len()..].starts_with(']'))
                        })
                    })
                })
            };
            let is_code = if is_colour {
                end > bracket + 1 && has_reset()
            } else {
                &text[bracket..end] == "[0" && !text[end..].starts_with("K]")
            };
            (is_code && !is_unit(&text[end + 1..])).then_some(bracket)?
        }
    };
    Some((start..end + 1, is_colour.then_some(bracket + 1..end)))
}

/// Whether `after` shows that the supposed code is the start of a duration: `[5ms]`, `[5m5s elapsed]`.
fn is_unit(after: &str) -> bool {
    let rest = after.trim_start_matches(|character: char| character.is_ascii_digit() || character == '.');
    rest.strip_prefix('s').is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

fn apply_sgr(style: Style, parameters: &str) -> Style {
    let Style::Text { mut colour, mut bold, mut underline } = style else { return style };
    let mut codes = parameters.split([';', ':']).map(|code| code.parse::<u8>().unwrap_or(0));
    while let Some(code) = codes.next() {
        match code {
            0 => (colour, bold, underline) = (None, false, false),
            1 | 22 => bold = code == 1,
            2 => colour = colour.or(Some(Colour::Grey)),
            4 | 24 => underline = code == 4,
            30..=37 => colour = palette(code - 30),
            90..=97 => colour = palette(code - 82),
            39 => colour = None,
            38 | 48 => {
                let mut next = || codes.next().unwrap_or(0);
                let chosen = if next() == 5 { palette(next()) } else { nearest_colour([next(), next(), next()]) };
                colour = if code == 38 { chosen } else { colour };
            }
            _ => {}
        }
    }
    Style::Text { colour, bold, underline }
}

/// Maps an index of the 256-colour palette. Black and white give `None`, the page's own text colour.
fn palette(index: u8) -> Option<Colour> {
    use Colour::*;
    match index {
        0 | 7 | 15 => None,
        8 | 232.. => Some(Grey),
        1..=14 => Some([Red, Green, Yellow, Blue, Magenta, Cyan][usize::from(index % 8 - 1)]),
        _ => nearest_colour([(index - 16) / 36, (index - 16) / 6 % 6, (index - 16) % 6].map(|step| step * 51)),
    }
}

fn nearest_colour(channels: [u8; 3]) -> Option<Colour> {
    let (least, most) = (channels.into_iter().min()?, channels.into_iter().max()?);
    if most - least < 40 {
        return (60..200).contains(&most).then_some(Colour::Grey);
    }
    let [red, green, blue] = channels.map(|channel| u8::from(channel > least.midpoint(most)));
    palette(red + 2 * green + 4 * blue)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sequences_go_and_damage_stays() {
        for (text, plain) in [
            ("\x1b[1;31mno\x1b[0m good\x1b[K", "no good"),
            ("\u{fffd}[1mSTEP\u{fffd}[0m: go", "STEP: go"),
            ("\x1b]8;;http://x\x07link\x1b]8;;\x1b\\", "link"),
            ("caf\u{fffd} [1] \u{fffd}[note]", "caf\u{fffd} [1] \u{fffd}[note]"),
            ("cut \x1b[3", "cut "),
            (r"^[[1ma\033[31mb\\u001B[0mc#033[Kd", "abcd"),
            ("[32msuccess[0m in [5m5s] or [7ms] [0Kdone", "success in [5m5s] or [7ms] done"),
            ("rate[5m] took [0ms] of [0K]", "rate[5m] took [0ms] of [0K]"),
            ("\0\0\0after rotation", "after rotation"),
            ("\x1bé", "é"),
            ("rising  10%\x08\x08\x08\x08 55%\x08\x08\x08\x08100%", "rising 100%"),
            ("rising 10%\x1b[3D5", "rising 50%"),
            ("rising très\x1b[4D\x1b[Kok", "rising ok"),
            ("N\x08NO _\x08w", "NO w"),
            ("one\x08\x08\x08\rtwo", "one\rtwo"),
            ("-\x1b[1G\x1b[0Kdone", "-\rdone"),
            ("2024-03-01T10:00:00Z \x08\x08\x08 50%", "2024-03-01T10:00:00Z  50%"),
        ] {
            assert_eq!(strip(text), plain);
        }
    }

    #[test]
    fn every_colour_depth_gives_a_hue() {
        let red = |bold| Style::Text { colour: Some(Colour::Red), bold, underline: false };
        let (plain, styles) = strip_keeping_styles("a\x1b[1;91mb\x1b[22;38;5;196mc\x1b[38;2;200;20;20;48;5;1md\x1b[me");
        assert_eq!(plain, "abcde");
        assert_eq!(styles, [(1, red(true)), (2, red(false)), (3, red(false)), (4, Style::PLAIN)]);
    }
}
