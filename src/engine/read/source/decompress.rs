//! Gives a reader for each compression format.

use std::io::{self, BufRead, BufReader, Read};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;
use logpleat_model::framing::Compression;
use lzma_rust2::{Action, Status, XzStream};
use ruzstd::decoding::{
    BlockDecodingStrategy, FrameDecoder,
    errors::{FrameDecoderError, ReadFrameHeaderError},
};

/// The xz decoder's memory limit, which is enough for `xz -9e`.
const MAX_XZ_MEMORY_KB: u32 = 256 << 10;

/// The longest window that `zstd --long` can use. A pipe declares it even for a small log.
const MAX_ZSTD_WINDOW: u64 = 1 << 31;
const ZSTD_STEP_BYTES: usize = 128 << 10;
/// The zstd decoder holds a whole window of output back. Reading stops when that would take more memory than this.
const MAX_ZSTD_HELD_BYTES: usize = 255 << 20;

/// The reader accepts concatenated streams, and returns every byte before the damage in a damaged file.
pub fn decompressor(compression: Compression, compressed: Box<dyn Read>) -> Box<dyn Read> {
    let compressed = BufReader::with_capacity(64 << 10, compressed);
    match compression {
        Compression::Gzip => Box::new(Members {
            decoder: Some(GzDecoder::new(compressed)),
            start: GzDecoder::new,
            end: GzDecoder::into_inner,
        }),
        Compression::Bzip2 => Box::new(Members {
            decoder: Some(BzDecoder::new(compressed)),
            start: BzDecoder::new,
            end: BzDecoder::into_inner,
        }),
        Compression::Xz => {
            Box::new(Members { decoder: Some(Xz::new(compressed)), start: Xz::new, end: |xz| xz.compressed })
        }
        Compression::Zstd => Box::new(Zstd { compressed, frame: FrameDecoder::new(), held_bytes: 0, error: None }),
    }
}

/// Skips the zeros or the line end that tapes, uploads and editors put after a stream. Returns whether more follows.
fn skip_padding(input: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = input.fill_buf()?;
        let padding = bytes.iter().take_while(|byte| b"\0\r\n \x1a".contains(byte)).count();
        if padding == 0 {
            return Ok(!bytes.is_empty());
        }
        input.consume(padding);
    }
}

/// Decodes one stream after another. The crates' own readers for that take padding for damage.
struct Members<R, D> {
    decoder: Option<D>,
    start: fn(R) -> D,
    end: fn(D) -> R,
}

impl<R: BufRead, D: Read> Read for Members<R, D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut decoder) = self.decoder.take() {
            let read = decoder.read(buffer)?;
            if read > 0 || buffer.is_empty() {
                self.decoder = Some(decoder);
                return Ok(read);
            }
            let mut input = (self.end)(decoder);
            self.decoder = skip_padding(&mut input)?.then(|| (self.start)(input));
        }
        Ok(0)
    }
}

/// Decodes one xz stream. A decoder for several would drop its last output if other data came after them.
struct Xz<R> {
    compressed: R,
    stream: XzStream,
    has_ended: bool,
}

impl<R> Xz<R> {
    fn new(compressed: R) -> Self {
        Self { compressed, stream: XzStream::new_mem_limit(false, MAX_XZ_MEMORY_KB), has_ended: false }
    }
}

impl<R: BufRead> Read for Xz<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.has_ended {
            let input = self.compressed.fill_buf()?;
            let is_last = input.is_empty();
            let mut result = self.stream.process(input, buffer, Action::Run)?;
            if is_last && result.bytes_produced == 0 && result.status != Status::StreamEnd {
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
    /// About how much has been decoded since the decoder last gave any output.
    held_bytes: usize,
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
            if self.frame.is_finished() && !skip_padding(&mut self.compressed)? {
                return Ok(0);
            }
            if self.held_bytes >= MAX_ZSTD_HELD_BYTES {
                self.error = Some(io::ErrorKind::OutOfMemory);
            } else if self.advance().is_err() {
                let is_cut = self.compressed.fill_buf()?.is_empty();
                self.error = Some(if is_cut { io::ErrorKind::UnexpectedEof } else { io::ErrorKind::InvalidData });
            }
            // The decoder holds a window's worth back until the frame ends, so it is given an empty last block.
            if self.error.is_some() && !self.frame.is_finished() {
                self.frame.decode_blocks(&[1, 0, 0, 0, 0, 0, 0][..], BlockDecodingStrategy::All).ok();
            }
        }
        self.held_bytes = 0;
        self.frame.read(buffer)
    }
}

impl<R: BufRead> Zstd<R> {
    fn advance(&mut self) -> Result<(), FrameDecoderError> {
        if !self.frame.is_finished() {
            self.held_bytes += ZSTD_STEP_BYTES;
            return self
                .frame
                .decode_blocks(&mut self.compressed, BlockDecodingStrategy::UptoBytes(ZSTD_STEP_BYTES))
                .map(drop);
        }
        // A decoder that is used again reserves its whole window at once, but a new one grows as it needs to.
        (self.frame, self.held_bytes) = (FrameDecoder::new(), 0);
        self.frame.set_max_window_size(MAX_ZSTD_WINDOW);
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
