//! Refuses a file that is empty, binary or an archive.

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotText {
    #[error("It is empty. Check that the log was saved or downloaded in full.")]
    Empty,
    #[error("It is a {0} archive. Unpack it, then open a log from inside.")]
    Archive(&'static str),
    #[error(
        "It holds binary data, not text. Choose a text log, or export this one as text with the tool that wrote it."
    )]
    Binary,
}

pub const LFS_POINTER: &str =
    "It is a Git LFS pointer, not the log itself. Run `git lfs pull`, or use the Download button on the file's page.";

const HEAD_BYTES: usize = 8192;
const ARCHIVES: [(usize, &[u8], &str); 3] =
    [(0, b"PK\x03\x04", "zip"), (0, b"7z\xbc\xaf\x27\x1c", "7z"), (257, b"ustar", "tar")];

impl NotText {
    pub fn is_bundle(self) -> bool {
        matches!(self, Self::Archive("zip" | "tar"))
    }
}

/// Checks the first bytes of a file, and says why it cannot be shown as text.
pub fn check(bytes: &[u8]) -> Result<(), NotText> {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    if head.is_empty() {
        return Err(NotText::Empty);
    }
    let has_magic = |at: usize, magic: &[u8]| head.get(at..).is_some_and(|rest| rest.starts_with(magic));
    let controls = count_controls(head);
    match ARCHIVES.iter().find(|(at, magic, _)| has_magic(*at, magic)) {
        // The tar magic is a plain word, so it counts only beside control bytes.
        Some((at, _, name)) if *at == 0 || controls > 0 => return Err(NotText::Archive(name)),
        _ => {}
    }
    // One random byte in ten is a control byte.
    if controls > 2 && controls * 25 > head.len() { Err(NotText::Binary) } else { Ok(()) }
}

/// Whether a file is the stub that Git LFS commits in place of a large file.
pub fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.len() < 1024 && bytes.starts_with(b"version https://git-lfs.github.com/spec/")
}

/// Counts control bytes that terminals do not use. A run of NULs, which log rotation leaves behind, counts once.
fn count_controls(bytes: &[u8]) -> usize {
    let is_odd = |byte: u8| byte < 0x20 && !matches!(byte, 0x07..=0x0d | 0x1b);
    bytes.chunk_by(|&one, &next| one == 0 && next == 0).filter(|run| is_odd(run[0])).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_non_text_is_named() {
        let every_byte: Vec<u8> = (0..=255).collect();
        assert_eq!(check(b""), Err(NotText::Empty));
        assert_eq!(check(b"PK\x03\x04"), Err(NotText::Archive("zip")));
        assert_eq!(check(&every_byte), Err(NotText::Binary));
    }

    #[test]
    fn damaged_text_is_still_text() {
        assert_eq!(check(b"caf\xe9 \x1b[1mopen\x1b[0m\n"), Ok(()));
        assert_eq!(check(&[&[0; 500][..], b"after rotation\n"].concat()), Ok(()));
        assert_eq!(check(format!("{:257}ustar", "").as_bytes()), Ok(()));
    }
}
