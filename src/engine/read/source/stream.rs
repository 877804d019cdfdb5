//! Reads a file through a chain of decoders, and spools the output so that it can be read again at any offset.

use std::{
    cell::{Cell, RefCell},
    io::{self, BufReader, Read},
    ops::Range,
    rc::Rc,
};

use logpleat_model::format;

use super::{ReadError, Source, Spool};

const MAX_UNPACKED_BYTES: u64 = 4_000_000_000;
const MAX_LINE_BYTES: u64 = 250_000_000;
const READ_BYTES: usize = 256 << 10;
/// Output is spooled in parts of this size. The newest part stays in memory for the scan, so a small log is never
/// spooled.
const PART_BYTES: usize = 4 << 20;

/// State shared by the readers in a chain, because `io::Read` cannot carry it.
#[derive(Default)]
struct StreamStatus {
    read: Cell<u64>,
    read_error: RefCell<Option<ReadError>>,
    truncation_reason: RefCell<Option<String>>,
}

/// A file with the decoders that have been put on top of it.
pub struct Stream {
    file: Rc<dyn Source>,
    status: Rc<StreamStatus>,
    reader: Box<dyn Read>,
}

struct FileReader(Rc<dyn Source>, Rc<StreamStatus>);

impl Read for FileReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(file, status) = self;
        let length = (file.size() - status.read.get()).min(buffer.len() as u64);
        if let Err(error) = file.read_at(status.read.get(), &mut buffer[..length as usize]) {
            status.read_error.replace(Some(error));
            return Ok(0);
        }
        status.read.set(status.read.get() + length);
        Ok(length as usize)
    }
}

/// Turns a decoder's first error into the end of the stream, and records it as the truncation reason.
struct StopAtError(Option<Box<dyn Read>>, &'static str, Rc<StreamStatus>);

impl Read for StopAtError {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(reader) = &mut self.0 else { return Ok(0) };
        reader.read(buffer).or_else(|error| {
            let fault = match error.kind() {
                io::ErrorKind::UnexpectedEof => "cut short",
                io::ErrorKind::OutOfMemory => "packed with too long a window to unpack here in full",
                _ => "damaged",
            };
            self.2.truncation_reason.borrow_mut().get_or_insert(format!("The {} file is {fault}.", self.1));
            self.0 = None;
            Ok(0)
        })
    }
}

impl Stream {
    pub fn new(file: Rc<dyn Source>) -> Self {
        let status = Rc::<StreamStatus>::default();
        let reader = Box::new(BufReader::with_capacity(READ_BYTES, FileReader(file.clone(), status.clone())));
        Self { file, status, reader }
    }

    pub fn through(self, name: &'static str, decoder: impl FnOnce(Box<dyn Read>) -> Box<dyn Read>) -> Self {
        Self { reader: Box::new(StopAtError(Some(decoder(self.reader)), name, self.status.clone())), ..self }
    }

    /// Returns the next `length` bytes without consuming them.
    pub fn peek(&mut self, length: u64) -> Result<Vec<u8>, ReadError> {
        let mut head = Vec::new();
        self.read(length, &mut head)?;
        self.reader =
            Box::new(io::Cursor::new(head.clone()).chain(std::mem::replace(&mut self.reader, Box::new(io::empty()))));
        match self.status.truncation_reason.borrow().as_ref() {
            Some(reason) if head.is_empty() => {
                Err(ReadError(format!("{reason} None of it could be read. Download or compress it again.")))
            }
            _ => Ok(head),
        }
    }

    fn read(&mut self, length: u64, output: &mut Vec<u8>) -> Result<usize, ReadError> {
        let read = self.reader.by_ref().take(length).read_to_end(output).map_err(|error| ReadError(error.to_string()));
        self.status.read_error.borrow().clone().map_or(read, Err)
    }

    /// Turns the stream into the source of a log, and decodes at least `first_bytes` of it now.
    pub fn into_text(self, first_bytes: u64) -> Result<Rc<dyn Source>, ReadError> {
        self.into_source(first_bytes, MAX_LINE_BYTES)
    }

    /// Turns the stream into a source with no limit on line length, because an archive may hold binary files.
    pub fn into_bytes(self) -> Result<Rc<dyn Source>, ReadError> {
        self.into_source(0, u64::MAX)
    }

    fn into_source(self, first_bytes: u64, max_line_bytes: u64) -> Result<Rc<dyn Source>, ReadError> {
        let mut spooled = SpooledStream {
            stream: self,
            spool: None,
            recent: Vec::new(),
            line_bytes: 0,
            max_line_bytes,
            has_ended: false,
        };
        spooled.fill_past(first_bytes)?;
        Ok(Rc::new(RefCell::new(spooled)))
    }
}

struct SpooledStream {
    stream: Stream,
    spool: Option<Box<dyn Spool>>,
    /// The output that follows the spooled bytes.
    recent: Vec<u8>,
    /// The approximate length of the current line.
    line_bytes: u64,
    max_line_bytes: u64,
    has_ended: bool,
}

impl SpooledStream {
    fn spooled_bytes(&self) -> u64 {
        self.spool.as_ref().map_or(0, |spool| spool.size())
    }

    fn size(&self) -> u64 {
        self.spooled_bytes() + self.recent.len() as u64
    }

    fn spool_first(&mut self, bytes: usize) -> Result<(), ReadError> {
        let spool = match &mut self.spool {
            Some(spool) => spool,
            none => none.insert(self.stream.file.spool()?),
        };
        spool.append(&self.recent[..bytes])?;
        self.recent.drain(..bytes);
        Ok(())
    }

    fn fill_past(&mut self, offset: u64) -> Result<(), ReadError> {
        while self.size() <= offset && !self.has_ended {
            if self.recent.len() >= 2 * PART_BYTES {
                self.spool_first(PART_BYTES)?;
            }
            let read = self.stream.read(READ_BYTES as u64, &mut self.recent)?;
            let has_line_end = memchr::memchr2(b'\n', b'\r', &self.recent[self.recent.len() - read..]).is_some();
            self.line_bytes = if has_line_end { 0 } else { self.line_bytes + read as u64 };
            let limits =
                [(self.size(), MAX_UNPACKED_BYTES, "It"), (self.line_bytes, self.max_line_bytes, "One of its lines")];
            let exceeded = limits.into_iter().find(|(size, limit, _)| size > limit);
            self.has_ended = read < READ_BYTES || exceeded.is_some();
            if let Some((_, limit, what)) = exceeded {
                self.stream
                    .status
                    .truncation_reason
                    .replace(Some(format!("{what} unpacks to over {}, the limit.", format::size(limit))));
            }
            if self.has_ended {
                // The decoders are dropped, because one may hold many megabytes.
                self.stream.reader = Box::new(io::empty());
            }
        }
        Ok(())
    }
}

impl Source for RefCell<SpooledStream> {
    fn size(&self) -> u64 {
        self.borrow().size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        let spooled = self.borrow();
        let (old, new) =
            buffer.split_at_mut(spooled.spooled_bytes().saturating_sub(offset).min(buffer.len() as u64) as usize);
        new.copy_from_slice(&spooled.recent[offset.saturating_sub(spooled.spooled_bytes()) as usize..][..new.len()]);
        match &spooled.spool {
            Some(spool) if !old.is_empty() => spool.read_at(offset, old),
            _ => Ok(()),
        }
    }

    /// Decodes past the end of `range`, so that a read ends at `size()` only at the real end of the file.
    fn read_range(&self, range: Range<u64>, buffer: &mut Vec<u8>) -> Result<(), ReadError> {
        self.borrow_mut().fill_past(range.end)?;
        buffer.resize(range.end.min(self.size()).saturating_sub(range.start) as usize, 0);
        self.read_at(range.start.min(self.size()), buffer)
    }

    fn expected_size(&self) -> u64 {
        let spooled = self.borrow();
        let share = spooled.stream.status.read.get() as f64 / spooled.stream.file.size() as f64;
        if spooled.has_ended {
            spooled.size()
        } else {
            ((spooled.size() as f64 / share) as u64).max(spooled.size() + 1)
        }
    }

    fn release_memory(&self) {
        let mut spooled = self.borrow_mut();
        let held = spooled.recent.len();
        if spooled.has_ended {
            if held > 0 {
                // If the spool is full, the bytes stay in memory.
                _ = spooled.spool_first(held);
            }
            spooled.recent.shrink_to_fit();
            spooled.stream.file.release_memory();
        }
    }

    fn spool(&self) -> Result<Box<dyn Spool>, ReadError> {
        self.borrow().stream.file.spool()
    }

    fn truncation_reason(&self) -> Option<String> {
        let Stream { status, file, .. } = &self.borrow().stream;
        status.truncation_reason.borrow().clone().or_else(|| file.truncation_reason())
    }
}
