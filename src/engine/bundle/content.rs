//! Locates a member's bytes, and detects whether they are a file or another archive.

use std::{ops::Range, rc::Rc};

use super::zip::ZipMember;
use crate::read::{
    index::decompress,
    source::{ReadError, Slice, Source},
    text::content::{self, NotText},
};

#[derive(Clone)]
pub enum MemberContent {
    /// A range of a source, and the reason if it is truncated.
    Stored(Rc<dyn Source>, Range<u64>, Option<String>),
    Zipped(ZipMember),
}

pub enum OpenedMember {
    /// A file that is not a zip or a tar. It may still be compressed.
    File(Slice),
    Zip(Rc<dyn Source>),
    /// A tar. If it is compressed, the source grows as it is read.
    Tar(Rc<dyn Source>),
}

impl MemberContent {
    pub fn file(&self) -> Result<Slice, ReadError> {
        match self {
            Self::Stored(source, range, truncation_reason) => {
                Ok(Slice::new(source.clone(), range.clone(), truncation_reason.clone()))
            }
            Self::Zipped(zipped) => zipped.unpack(),
        }
    }

    pub fn open(&self) -> Result<OpenedMember, ReadError> {
        let file: Rc<dyn Source> = Rc::new(self.file()?);
        let (stream, steps, sample) = decompress(file.clone())?;
        let inside = || if steps.is_empty() { Ok(file.clone()) } else { stream.into_bytes() };
        Ok(match content::check(&sample[0]) {
            Err(NotText::Archive("zip")) => OpenedMember::Zip(Rc::new(read_to_end(inside()?)?)),
            Err(NotText::Archive("tar")) => OpenedMember::Tar(inside()?),
            _ => OpenedMember::File(Slice::new(file.clone(), 0..file.size(), file.truncation_reason())),
        })
    }
}

/// Reads a growing source to its end, so that its size is final.
pub fn read_to_end(source: Rc<dyn Source>) -> Result<Slice, ReadError> {
    source.read_range(u64::MAX - 1..u64::MAX - 1, &mut Vec::new())?;
    Ok(Slice::new(source.clone(), 0..source.size(), source.truncation_reason()))
}

/// One file of an archive. An error in `content` says why the file cannot be read.
pub struct ArchiveEntry {
    pub name: String,
    pub size: u64,
    pub content: Result<MemberContent, String>,
}
