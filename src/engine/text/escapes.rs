//! Terminal escape sequences: removed from the text, and kept as styles.

use std::{borrow::Cow, ops::Range};

use logpleat_model::{Colour, Style};

const ESC: char = '\x1b';
/// What ESC turns into in XML reports and in text copied from them.
const LOST_ESC: char = '\u{fffd}';

/// The style in force from each offset of the stripped text on.
pub type Styles = Vec<(usize, Style)>;

/// Borrows when there is no sequence to remove.
pub fn strip(text: &str) -> Cow<'_, str> {
    walk(text, |_, _| {})
}

pub fn strip_keeping_styles(text: &str) -> (Cow<'_, str>, Styles) {
    let mut styles = Styles::new();
    let plain = walk(text, |offset, parameters| {
        let before = styles.last().map_or(Style::PLAIN, |last| last.1);
        styles.push((offset, restyle(before, parameters)));
    });
    (plain, styles)
}

/// Reports the parameters of each colour code, with its offset in the result.
fn walk(text: &str, mut on_colour: impl FnMut(usize, &str)) -> Cow<'_, str> {
    let mut plain = String::new();
    let mut copied = 0;
    // 0xEF is the first byte of U+FFFD.
    for at in memchr::memchr2_iter(ESC as u8, 0xef, text.as_bytes()) {
        let Some((length, colour)) = (at >= copied).then(|| sequence(&text[at..])).flatten() else { continue };
        plain.push_str(&text[copied..at]);
        if let Some(parameters) = colour {
            on_colour(plain.len(), &text[at..][parameters]);
        }
        copied = at + length;
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(plain + &text[copied..]) }
}

/// The length of the sequence that `text` starts with and, if it is a colour code, where its parameters are.
fn sequence(text: &str) -> Option<(usize, Option<Range<usize>>)> {
    let lead = text.chars().next().filter(|&lead| lead == ESC || lead == LOST_ESC)?;
    let start = lead.len_utf8() + 1;
    let body = text.as_bytes().get(start..).unwrap_or_default();
    match (lead, text.as_bytes().get(start - 1)) {
        (_, Some(b'[')) => {
            let end = start + body.iter().take_while(|byte| (b'0'..=b'?').contains(byte)).count();
            match text.as_bytes().get(end) {
                Some(b'm') => Some((end + 1, Some(start..end))),
                // U+FFFD may be real damage, so only the two commonest codes are believed after it.
                Some(b'K') => Some((end + 1, None)),
                Some(b'@'..=b'~') if lead == ESC => Some((end + 1, None)),
                _ => (lead == ESC).then_some((end, None)),
            }
        }
        (ESC, Some(b']' | b'_' | b'P')) => {
            let end = memchr::memchr2(0x07, ESC as u8, body);
            let terminator = |end: usize| if body[end..].starts_with(b"\x1b\\") { 2 } else { 1 };
            Some((start + end.map_or(0, |end| end + terminator(end)), None))
        }
        (ESC, Some(b'(' | b')')) if body.first().is_some_and(u8::is_ascii) => Some((start + 1, None)),
        (ESC, Some(b'7' | b'8' | b'=' | b'>' | b'M' | b'c')) => Some((start, None)),
        (ESC, _) => Some((1, None)),
        _ => None,
    }
}

fn restyle(style: Style, parameters: &str) -> Style {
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
                let chosen = if next() == 5 { palette(next()) } else { hue([next(), next(), next()]) };
                colour = if code == 38 { chosen } else { colour };
            }
            _ => {}
        }
    }
    Style::Text { colour, bold, underline }
}

/// Black and white become the page's own text colour.
fn palette(index: u8) -> Option<Colour> {
    use Colour::*;
    match index {
        0 | 7 | 15 => None,
        8 | 232.. => Some(Grey),
        1..=14 => Some([Red, Green, Yellow, Blue, Magenta, Cyan][usize::from(index % 8 - 1)]),
        _ => hue([(index - 16) / 36, (index - 16) / 6 % 6, (index - 16) % 6].map(|step| step * 51)),
    }
}

fn hue(channels: [u8; 3]) -> Option<Colour> {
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
            ("\x1bé", "é"),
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
