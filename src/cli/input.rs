//! Files and standard input as sources.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
};

use logpleat_engine::{ReadError, Source, Spool};

struct FileSource {
    file: File,
    size: u64,
}

impl Source for FileSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        let mut file = &self.file;
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(buffer)).map_err(to_read_error)
    }

    fn spool(&self) -> Result<Box<dyn Spool>, ReadError> {
        Ok(Box::new(Self { file: tempfile::tempfile().map_err(to_read_error)?, size: 0 }))
    }
}

impl Spool for FileSource {
    fn append(&mut self, bytes: &[u8]) -> Result<(), ReadError> {
        self.file.seek(SeekFrom::End(0)).and_then(|_| self.file.write_all(bytes)).map_err(to_read_error)?;
        self.size += bytes.len() as u64;
        Ok(())
    }
}

pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

pub fn open(path: &Path) -> Result<Box<dyn Source>, ReadError> {
    let file =
        if path == Path::new("-") { spool(io::stdin().lock()) } else { open_file(path) }.map_err(to_read_error)?;
    let size = file.metadata().map_err(to_read_error)?.len();
    Ok(Box::new(FileSource { file, size }))
}

fn open_file(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    // Pipes cannot be read twice, and files under /proc claim to be empty.
    if metadata.is_file() && metadata.len() > 0 { Ok(file) } else { spool(file) }
}

/// Copies a stream to an unnamed temporary file, because the engine reads text again on demand.
fn spool(mut stream: impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut stream, &mut file)?;
    Ok(file)
}

fn to_read_error(error: io::Error) -> ReadError {
    ReadError(match error.kind() {
        io::ErrorKind::NotFound => "There is no such file. Check the path.".to_owned(),
        io::ErrorKind::IsADirectory => "It is a folder. Name a log file inside it.".to_owned(),
        io::ErrorKind::PermissionDenied => "Permission was denied. Check who may read it.".to_owned(),
        io::ErrorKind::UnexpectedEof => "It got shorter while it was being read. Try a copy of it.".to_owned(),
        _ => format!("The system said: {error}."),
    })
}
