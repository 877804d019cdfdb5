//! Lists the members of a zip. Each is unpacked only when it is read.

use std::{
    io::{self, Read},
    rc::Rc,
};

use oem_cp::{code_table::DECODING_TABLE_CP437, decode_string_complete_table};
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::content::{ArchiveEntry, MemberContent, read_to_end};
use crate::read::source::{Compression, ReadError, Slice, Source, Stream, decompressor};

struct ZipSourceReader(Rc<dyn Source>);

impl ReaderAt for ZipSourceReader {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let length = self.0.size().saturating_sub(offset).min(buffer.len() as u64) as usize;
        if length > 0 {
            self.0.read_at(offset, &mut buffer[..length]).map_err(io::Error::other)?;
        }
        Ok(length)
    }
}

#[derive(Clone)]
pub struct ZipMember {
    archive: Rc<ZipArchive<ZipSourceReader>>,
    wayfinder: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    checksum: u32,
}

/// Returns the entries that could be listed, and an error message if the directory is damaged. It stops at one more
/// than `max_entries`, so that the caller can tell that the limit was exceeded.
pub fn list(source: Rc<dyn Source>, max_entries: usize) -> (Vec<ArchiveEntry>, Option<String>) {
    let (mut buffer, size, mut listed) = (vec![0; RECOMMENDED_BUFFER_SIZE], source.size(), Vec::new());
    let Ok(archive) = ZipLocator::new().locate_in_reader(ZipSourceReader(source), &mut buffer, size).map(Rc::new)
    else {
        return (
            listed,
            Some("The zip is cut short or damaged: it has no list of its files. Download it again.".to_owned()),
        );
    };
    let mut entries = archive.entries(&mut buffer);
    while listed.len() <= max_entries {
        let entry = match entries.next_entry() {
            Ok(Some(entry)) if entry.is_dir() => continue,
            Ok(Some(entry)) => entry,
            Ok(None) => break,
            Err(_) => {
                return (
                    listed,
                    Some("The zip's list of files is damaged, so some are missing. Download it again.".to_owned()),
                );
            }
        };
        let zipped = ZipMember {
            archive: archive.clone(),
            wayfinder: entry.wayfinder(),
            method: entry.compression_method(),
            checksum: entry.crc32(),
        };
        let is_encrypted = entry.flags().is_encrypted();
        listed.push(ArchiveEntry {
            name: decode_name(entry.file_path().as_ref()).replace('\\', "/"),
            size: entry.uncompressed_size_hint(),
            content: if is_encrypted {
                Err("It is encrypted. Unpack it with its password, then open that.".to_owned())
            } else {
                Ok(MemberContent::Zipped(zipped))
            },
        });
    }
    (listed, None)
}

/// The zip specification has CP437 for a name that is not flagged as UTF-8, but most tools write UTF-8 with no flag.
fn decode_name(name: &[u8]) -> String {
    str::from_utf8(name).map_or_else(|_| decode_string_complete_table(name, &DECODING_TABLE_CP437), str::to_owned)
}

impl ZipMember {
    pub fn unpack(&self) -> Result<Slice, ReadError> {
        let source = self.archive.get_ref().0.clone();
        let range = self.archive.get_entry(self.wayfinder).map(|entry| entry.compressed_data_range()).ok();
        let damaged = || ReadError("Its place in the zip is damaged. Download the zip again.".to_owned());
        let (start, end) = range.filter(|&(start, end)| start <= end && end <= source.size()).ok_or_else(damaged)?;
        let decoder: fn(Box<dyn Read>) -> Box<dyn Read> = match self.method.as_u16() {
            0 => |packed| packed,
            8 => |packed| Box::new(flate2::read::DeflateDecoder::new(packed)),
            12 => |packed| decompressor(Compression::Bzip2, packed),
            93 => |packed| decompressor(Compression::Zstd, packed),
            95 => |packed| decompressor(Compression::Xz, packed),
            other => {
                return Err(ReadError(format!(
                    "It is packed by the zip's method {other}. Unpack it yourself, then open that."
                )));
            }
        };
        let stream = Stream::new(Rc::new(Slice::new(source, start..end, None)));
        let checked = |packed| {
            Box::new(CrcCheckedReader(flate2::CrcReader::new(decoder(packed)), self.checksum)) as Box<dyn Read>
        };
        let unpacked = read_to_end(stream.through("zipped", checked).into_bytes()?)?;
        match unpacked.truncation_reason() {
            Some(truncation_reason) if unpacked.size() == 0 => {
                Err(ReadError(format!("{truncation_reason} Download the zip again.")))
            }
            _ => Ok(unpacked),
        }
    }
}

/// A reader that fails at its end if the CRC is not the expected one.
struct CrcCheckedReader(flate2::CrcReader<Box<dyn Read>>, u32);

impl Read for CrcCheckedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !buffer.is_empty() && self.0.crc().sum() != self.1 => Err(io::ErrorKind::InvalidData.into()),
            read => Ok(read),
        }
    }
}
