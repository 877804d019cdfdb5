//! Tells from a log's first bytes where its lines end, before the log is decoded.

/// [`Framing::of`] looks at this many bytes at most.
pub const HEAD_BYTES: usize = 512;

/// A compression format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Compression {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
}

impl Compression {
    /// Recognises a format by its magic number.
    pub fn detect(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', b'&', b'S', b'Y', ..] => Some(Self::Bzip2),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// How line ends appear in a log's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// UTF-8 or a legacy encoding, in which the byte of a line feed is never part of another character.
    Bytes,
    Utf16Le,
    Utf16Be,
    /// Line ends show only after decompression, so no byte may be held back or changed.
    Compressed,
}

impl Framing {
    pub fn of(head: &[u8]) -> Self {
        // Without a byte order mark, UTF-16 shows in the NUL beside each ASCII character.
        let units = || head.chunks_exact(2).take(HEAD_BYTES / 2).filter(|unit| *unit != [0, 0]);
        let is_often_nul = |at: usize| units().filter(|unit| unit[at] == 0).count() * 3 > units().count().max(3);
        match head {
            _ if Compression::detect(head).is_some() => Self::Compressed,
            [0xff, 0xfe, ..] => Self::Utf16Le,
            [0xfe, 0xff, ..] => Self::Utf16Be,
            _ if is_often_nul(1) => Self::Utf16Le,
            _ if is_often_nul(0) => Self::Utf16Be,
            _ => Self::Bytes,
        }
    }

    /// A line feed, which is one code unit long. Decompressors skip one that lies between two streams.
    pub fn line_feed(self) -> &'static [u8] {
        match self {
            Self::Bytes | Self::Compressed => b"\n",
            Self::Utf16Le => b"\n\0",
            Self::Utf16Be => b"\0\n",
        }
    }

    pub fn byte_order_mark(self) -> &'static [u8] {
        match self {
            Self::Bytes => b"\xef\xbb\xbf",
            Self::Utf16Le => b"\xff\xfe",
            Self::Utf16Be => b"\xfe\xff",
            Self::Compressed => b"",
        }
    }

    /// Returns the length of the whole lines in `bytes`, if it has a line end. `bytes` must start at a code unit.
    pub fn lines_end(self, bytes: &[u8]) -> Option<usize> {
        match self {
            Self::Compressed => (!bytes.is_empty()).then_some(bytes.len()),
            Self::Bytes => bytes.iter().rposition(|&byte| byte == b'\n').map(|at| at + 1),
            _ => bytes.chunks_exact(2).rposition(|unit| unit == self.line_feed()).map(|at| 2 * at + 2),
        }
    }

    /// Counts the line ends that show in `bytes`, which must start at a code unit.
    pub fn count_lines(self, bytes: &[u8]) -> usize {
        match self {
            Self::Compressed => 0,
            Self::Bytes => bytes.iter().filter(|&&byte| byte == b'\n').count(),
            _ => bytes.chunks_exact(2).filter(|unit| *unit == self.line_feed()).count(),
        }
    }
}

/// The first bytes of a log that comes in parts.
#[derive(Clone, Default)]
pub struct Head(Vec<u8>);

impl Head {
    pub fn extend(&mut self, mut bytes: &[u8]) {
        // A truncation may have left a hole of NULs before the text.
        while let ([], [0, 0, rest @ ..]) = (&self.0[..], bytes) {
            bytes = rest;
        }
        self.0.extend(bytes.iter().take(HEAD_BYTES - self.0.len()));
    }

    pub fn framing(&self) -> Framing {
        Framing::of(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_feed_byte_inside_another_character_ends_no_line() {
        let units = || "oven\n上 hot".encode_utf16();
        for bytes in
            [units().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), units().flat_map(u16::to_be_bytes).collect()]
        {
            let framing = Framing::of(&bytes);
            assert_eq!((framing.lines_end(&bytes), framing.count_lines(&bytes)), (Some(10), 1), "{framing:?}");
        }
        assert_eq!(Framing::of(b"\x1f\x8b\n\0\0").lines_end(b"\x1f\x8b\n\0\0"), Some(5));
        assert_eq!(Framing::of(b"\0a\n"), Framing::Bytes);
    }
}
