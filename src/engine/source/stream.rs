//! A file read through decoders, and the source that keeps what comes out so that it can be read again.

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
/// The newest of it stays in memory, where the scan reads it. A small log is never spooled.
const PART_BYTES: usize = 4 << 20;

#[derive(Default)]
struct StreamStatus {
    read: Cell<u64>,
    read_error: RefCell<Option<ReadError>>,
    shortfall: RefCell<Option<String>>,
}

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

/// Ends at a decoder's first error, and notes it.
struct UpToDamage(Option<Box<dyn Read>>, &'static str, Rc<StreamStatus>);

impl Read for UpToDamage {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(reader) = &mut self.0 else { return Ok(0) };
        reader.read(buffer).or_else(|error| {
            let fault = if error.kind() == io::ErrorKind::UnexpectedEof { "cut short" } else { "damaged" };
            self.2.shortfall.borrow_mut().get_or_insert(format!("The {} file is {fault}.", self.1));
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
        Self { reader: Box::new(UpToDamage(Some(decoder(self.reader)), name, self.status.clone())), ..self }
    }

    /// The next bytes, which stay to be read.
    pub fn peek(&mut self, length: u64) -> Result<Vec<u8>, ReadError> {
        let mut head = Vec::new();
        self.read(length, &mut head)?;
        self.reader =
            Box::new(io::Cursor::new(head.clone()).chain(std::mem::replace(&mut self.reader, Box::new(io::empty()))));
        match self.status.shortfall.borrow().as_ref().filter(|_| head.is_empty()) {
            Some(shortfall) => {
                Err(ReadError(format!("{shortfall} None of it could be read. Download or compress it again.")))
            }
            None => Ok(head),
        }
    }

    fn read(&mut self, length: u64, onto: &mut Vec<u8>) -> Result<usize, ReadError> {
        let read = self.reader.by_ref().take(length).read_to_end(onto).map_err(|error| ReadError(error.to_string()));
        self.status.read_error.borrow().clone().map_or(read, Err)
    }

    /// For a log. It is read at least as far as `first_bytes`.
    pub fn into_text(self, first_bytes: u64) -> Result<Rc<dyn Source>, ReadError> {
        self.keep(first_bytes, MAX_LINE_BYTES)
    }

    /// For what may be an archive, in which a file of zeros is no overlong line.
    pub fn into_bytes(self) -> Result<Rc<dyn Source>, ReadError> {
        self.keep(0, u64::MAX)
    }

    fn keep(self, first_bytes: u64, most_line_bytes: u64) -> Result<Rc<dyn Source>, ReadError> {
        let mut kept =
            Kept { stream: self, spool: None, recent: Vec::new(), line_bytes: 0, most_line_bytes, has_ended: false };
        kept.fill_past(first_bytes)?;
        Ok(Rc::new(RefCell::new(kept)))
    }
}

struct Kept {
    stream: Stream,
    spool: Option<Box<dyn Spool>>,
    /// What follows the spool.
    recent: Vec<u8>,
    /// About how long the last line is so far.
    line_bytes: u64,
    most_line_bytes: u64,
    has_ended: bool,
}

impl Kept {
    fn spooled(&self) -> u64 {
        self.spool.as_ref().map_or(0, |spool| spool.size())
    }

    fn size(&self) -> u64 {
        self.spooled() + self.recent.len() as u64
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
                [(self.size(), MAX_UNPACKED_BYTES, "It"), (self.line_bytes, self.most_line_bytes, "One of its lines")];
            let passed = limits.into_iter().find(|(size, limit, _)| size > limit);
            self.has_ended = read < READ_BYTES || passed.is_some();
            if let Some((_, limit, what)) = passed {
                self.stream
                    .status
                    .shortfall
                    .replace(Some(format!("{what} unpacks to over {}, the limit.", format::size(limit))));
            }
            if self.has_ended {
                // A decoder may hold many megabytes.
                self.stream.reader = Box::new(io::empty());
            }
        }
        Ok(())
    }
}

impl Source for RefCell<Kept> {
    fn size(&self) -> u64 {
        self.borrow().size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        let kept = self.borrow();
        let (old, new) = buffer.split_at_mut(kept.spooled().saturating_sub(offset).min(buffer.len() as u64) as usize);
        new.copy_from_slice(&kept.recent[offset.saturating_sub(kept.spooled()) as usize..][..new.len()]);
        kept.spool.as_ref().filter(|_| !old.is_empty()).map_or(Ok(()), |spool| spool.read_at(offset, old))
    }

    /// It stays ahead of every read, so that only the last one ends at its size.
    fn read_range(&self, range: Range<u64>, buffer: &mut Vec<u8>) -> Result<(), ReadError> {
        self.borrow_mut().fill_past(range.end)?;
        buffer.resize(range.end.min(self.size()).saturating_sub(range.start) as usize, 0);
        self.read_at(range.start.min(self.size()), buffer)
    }

    fn expected_size(&self) -> u64 {
        let kept = self.borrow();
        let share = kept.stream.status.read.get() as f64 / kept.stream.file.size() as f64;
        if kept.has_ended { kept.size() } else { ((kept.size() as f64 / share) as u64).max(kept.size() + 1) }
    }

    fn release_memory(&self) {
        let mut kept = self.borrow_mut();
        let held = kept.recent.len();
        if kept.has_ended {
            // If there is no room for it there, it stays here.
            _ = (held > 0).then(|| kept.spool_first(held));
            kept.recent.shrink_to_fit();
            kept.stream.file.release_memory();
        }
    }

    fn spool(&self) -> Result<Box<dyn Spool>, ReadError> {
        self.borrow().stream.file.spool()
    }

    fn truncation_reason(&self) -> Option<String> {
        let Stream { status, file, .. } = &self.borrow().stream;
        status.shortfall.borrow().clone().or_else(|| file.truncation_reason())
    }
}
