//! Tells a web page, such as a login form, from the log that was asked for.

/// How much of a response is looked at. A licence comment may come before the first tag.
pub const HEAD_BYTES: i32 = 64 << 10;

/// These begin a page whatever its stated type.
const DOCUMENT_TAGS: &str = "!doctype html|html";
/// These begin a page that is said to be HTML. A log may be wrapped in `pre`, so that is not among them.
const PAGE_TAGS: &str =
    "head|body|meta|title|link|script|style|form|div|center|h1|h2|h3|p|a|img|table|main|header|nav|section";

/// Some servers call every file HTML, so the stated type alone does not decide.
pub fn is_web_page(head: &[u8], is_said_to_be_html: bool) -> bool {
    // Without the bytes outside ASCII, a byte order mark is gone and UTF-16 reads as UTF-8 does.
    let text: String = head
        .iter()
        .filter(|byte| (1..0x80).contains(*byte))
        .map(|byte| char::from(byte.to_ascii_lowercase()))
        .collect();
    let mut rest = text.trim_start();
    while let Some((_, end)) = [("<!--", "-->"), ("<?", "?>")].into_iter().find(|(start, _)| rest.starts_with(start)) {
        let Some((_, after)) = rest.split_once(end) else { return is_said_to_be_html };
        rest = after.trim_start();
    }
    let is_first_tag = |tag: &str| {
        rest.strip_prefix('<')
            .and_then(|rest| rest.strip_prefix(tag))
            .is_some_and(|after| after.starts_with(['>', ' ', '\t', '\r', '\n']))
    };
    DOCUMENT_TAGS.split('|').any(is_first_tag) || (is_said_to_be_html && PAGE_TAGS.split('|').any(is_first_tag))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_html_at_the_start_makes_a_web_page() {
        for page in [
            "\n <!DOCTYPE HTML>",
            "\u{feff}<html lang=en>",
            "<!-- a --> <!-- b -->\n<html>",
            "<?xml version='1.0'?><!DOCTYPE html PUBLIC",
        ] {
            assert!(is_web_page(page.as_bytes(), false), "{page}");
        }
        assert!(is_web_page(b"<form action=login>", true) && !is_web_page(b"<form action=login>", false));
        for log in ["ERROR got <html> from upstream", "<?xml version='1.0'?><testsuite>", "<6>kernel: up"] {
            assert!(!is_web_page(log.as_bytes(), true), "{log}");
        }
    }
}
