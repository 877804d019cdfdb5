//! Files and standard input as the engine's sources.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use logpleat_engine::{ReadError, Source, Spool};

/// A file's bytes, up to the size that it had when it was opened. A clone reads the same bytes.
#[derive(Clone)]
pub struct FileSource {
    place: FilePlace,
    size: u64,
}

#[derive(Clone)]
enum FilePlace {
    Open(Arc<Mutex<File>>),
    /// The file is opened for each read, because a folder may have more files than a process may keep open.
    Path(PathBuf),
}

impl FileSource {
    /// An unnamed temporary file.
    pub fn temporary() -> Result<Self, ReadError> {
        Ok(Self { place: FilePlace::Open(Arc::new(tempfile::tempfile().map_err(describe_error)?.into())), size: 0 })
    }

    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        if is_stdin(path) {
            return Self::copy_of(io::stdin().lock());
        }
        let file = File::open(path).map_err(describe_error)?;
        let metadata = file.metadata().map_err(describe_error)?;
        // Pipes cannot be read twice, and files under /proc claim to be empty.
        if metadata.is_file() && metadata.len() > 0 {
            Ok(Self { place: FilePlace::Open(Arc::new(file.into())), size: metadata.len() })
        } else {
            Self::copy_of(file)
        }
    }

    /// Like `open`, but a regular file is not kept open.
    pub fn open_later(path: &Path) -> Result<Self, ReadError> {
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_file() && !is_stdin(path) => {
                Ok(Self { place: FilePlace::Path(path.to_owned()), size: metadata.len() })
            }
            _ => Self::open(path),
        }
    }

    /// The engine reads text again on demand, so a stream is copied to a temporary file.
    fn copy_of(mut stream: impl Read) -> Result<Self, ReadError> {
        let copy = Self::temporary()?;
        Ok(Self { size: copy.with_file(|file| io::copy(&mut stream, file))?, ..copy })
    }

    fn with_file<T>(&self, work: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T, ReadError> {
        match &self.place {
            FilePlace::Open(file) => work(&mut file.lock().unwrap_or_else(PoisonError::into_inner)),
            FilePlace::Path(path) => File::open(path).and_then(|mut file| work(&mut file)),
        }
        .map_err(describe_error)
    }
}

impl Source for FileSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        self.with_file(|file| file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(buffer)))
    }

    fn spool(&self) -> Result<Box<dyn Spool>, ReadError> {
        Ok(Box::new(Self::temporary()?))
    }
}

impl Spool for FileSource {
    fn append(&mut self, bytes: &[u8]) -> Result<(), ReadError> {
        self.with_file(|file| file.seek(SeekFrom::End(0)).and_then(|_| file.write_all(bytes)))?;
        self.size += bytes.len() as u64;
        Ok(())
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call a path.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
}

pub fn describe_error(error: io::Error) -> ReadError {
    ReadError(match error.kind() {
        io::ErrorKind::NotFound => "There is no such file. Check the path.".to_owned(),
        io::ErrorKind::IsADirectory => "It is a folder. Name a log file inside it.".to_owned(),
        io::ErrorKind::PermissionDenied => "Permission was denied. Check who may read it.".to_owned(),
        io::ErrorKind::UnexpectedEof => "It got shorter while it was being read. Try a copy of it.".to_owned(),
        _ => format!("The system said: {error}."),
    })
}
