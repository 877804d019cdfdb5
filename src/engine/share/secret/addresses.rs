//! Finds e-mail and IP addresses, which are masked on request.

use super::{SecretKind, SecretMatch};

pub fn find_emails(line: &[u8], found: &mut Vec<SecretMatch>) {
    let is_unit = |text: &[u8]| text.ends_with(b".service") || text.starts_with(b"git@");
    found.extend(
        bytes_regex!(r"\b[\w.+-]+@(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,}\b")
            .find_iter(line)
            .filter(|email| !is_unit(email.as_bytes()))
            .map(|email| (email.range(), SecretKind::Email)),
    );
}

/// Appends the IP addresses in `line` to `found`. Loopback and unspecified addresses identify nobody, and are skipped.
pub fn find_ip_addresses(line: &[u8], found: &mut Vec<SecretMatch>) {
    let mut at = 0;
    while let Some(candidate) = bytes_regex!(r"\b\d{1,3}(?:\.\d+){3,}|\b\w{1,4}(?::\w{0,4}){2,}\w").find_at(line, at) {
        let text = String::from_utf8_lossy(candidate.as_bytes());
        let address = if text.contains(char::is_numeric) { text.parse::<std::net::IpAddr>().ok() } else { None };
        let is_whole = !line.get(candidate.end()).is_some_and(u8::is_ascii_alphanumeric);
        if address.is_some_and(|address| is_whole && !address.is_loopback() && !address.is_unspecified()) {
            found.push((candidate.range(), SecretKind::IpAddress));
        }
        // An IPv4 address may begin in the last group of what looked like IPv6.
        let ends_in_dot = line.get(candidate.end()) == Some(&b'.');
        at = match text.rfind(':') {
            Some(colon) if ends_in_dot => candidate.start() + colon + 1,
            _ => candidate.end(),
        };
    }
}
