//! Recognises compression formats by their magic numbers, and gives a reader for each.

use std::io::{self, BufRead, BufReader, Read};

use lzma_rust2::{Action, Status, XzStream};
use ruzstd::decoding::{
    BlockDecodingStrategy, FrameDecoder,
    errors::{FrameDecoderError, ReadFrameHeaderError},
};

/// The xz decoder's memory limit, which is enough for `xz -9e`.
const MAX_XZ_MEMORY_KB: u32 = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
}

impl Compression {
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
        ["gzip", "zstd", "xz", "bzip2"][self as usize]
    }

    /// The reader accepts concatenated streams, and returns every byte before the damage in a damaged file.
    pub fn reader(self, compressed: Box<dyn Read>) -> Box<dyn Read> {
        let compressed = BufReader::with_capacity(64 << 10, compressed);
        match self {
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(compressed)),
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(compressed)),
            Self::Xz => {
                Box::new(Xz { compressed, stream: XzStream::new_mem_limit(true, MAX_XZ_MEMORY_KB), has_ended: false })
            }
            Self::Zstd => Box::new(Zstd { compressed, frame: FrameDecoder::new(), error: None }),
        }
    }
}

struct Xz<R> {
    compressed: R,
    stream: XzStream,
    has_ended: bool,
}

impl<R: BufRead> Read for Xz<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.has_ended {
            let input = self.compressed.fill_buf()?;
            let is_last = input.is_empty();
            let mut result = self.stream.process(input, buffer, Action::Run)?;
            if is_last && result.bytes_produced == 0 {
                result = self.stream.process(input, buffer, Action::Finish)?;
            }
            self.compressed.consume(result.bytes_consumed);
            self.has_ended = result.status == Status::StreamEnd;
            if result.bytes_produced > 0 {
                return Ok(result.bytes_produced);
            }
            if result.bytes_consumed == 0 && !self.has_ended {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        Ok(0)
    }
}

struct Zstd<R> {
    compressed: R,
    frame: FrameDecoder,
    error: Option<io::ErrorKind>,
}

impl<R: BufRead> Read for Zstd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if let Some(error) = self.error {
                return Err(error.into());
            }
            let sums = self.frame.get_checksum_from_data().zip(self.frame.get_calculated_checksum());
            if sums.is_some_and(|(stated, found)| stated != found) {
                return Err(io::ErrorKind::InvalidData.into());
            }
            if self.frame.is_finished() && self.compressed.fill_buf()?.is_empty() {
                return Ok(0);
            }
            if self.advance().is_err() {
                let is_cut = self.compressed.fill_buf()?.is_empty();
                self.error = Some(if is_cut { io::ErrorKind::UnexpectedEof } else { io::ErrorKind::InvalidData });
                // The decoder holds a window's worth back until the frame ends, so it is given an empty last block.
                if !self.frame.is_finished() {
                    self.frame.decode_blocks(&[1, 0, 0, 0, 0, 0, 0][..], BlockDecodingStrategy::All).ok();
                }
            }
        }
        self.frame.read(buffer)
    }
}

impl<R: BufRead> Zstd<R> {
    fn advance(&mut self) -> Result<(), FrameDecoderError> {
        if !self.frame.is_finished() {
            return self.frame.decode_blocks(&mut self.compressed, BlockDecodingStrategy::UptoBlocks(1)).map(drop);
        }
        match self.frame.reset(&mut self.compressed) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                io::copy(&mut self.compressed.by_ref().take(length.into()), &mut io::sink())
                    .map(drop)
                    .map_err(|_| FrameDecoderError::FailedToSkipFrame)
            }
            started => started,
        }
    }
}
