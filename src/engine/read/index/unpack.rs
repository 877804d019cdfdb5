//! Turns a file into UTF-8 lines: decompresses it, decodes it, and splits input that is one huge line.

use std::rc::Rc;

use encoding_rs::{Encoding, UTF_8};

use super::profile::{OpenError, SAMPLE_BYTES, Sample, sample};
use crate::read::{
    record::batch,
    source::{Compression, ReadError, Source, Stream, decompressor},
    text::{content, encoding, reshape, tables},
};

const MAX_COMPRESSIONS: usize = 3;
const NO_DETECTOR: &str = "This file is not UTF-8, and the part of logpleat that detects other encodings could not be loaded. Check the connection, reload the page and try again.";

#[derive(Clone)]
pub struct DecodedText {
    pub source: Rc<dyn Source>,
    pub encoding: &'static str,
    /// The conversions that were applied, for the status bar.
    pub steps: Vec<&'static str>,
    /// No conversion was needed, so scan workers can read the file directly.
    pub is_unconverted: bool,
}

/// Removes any layers of compression. Returns the stream inside, the layers' names, and a sample of the stream.
pub fn decompress(file: Rc<dyn Source>) -> Result<(Stream, Vec<&'static str>, Sample), ReadError> {
    let (mut pieces, mut steps, mut stream) = (sample(&*file)?, Vec::new(), Stream::new(file));
    while steps.len() < MAX_COMPRESSIONS
        && let Some(compression) = Compression::detect(&pieces[0])
    {
        stream = stream.through(compression.name(), |packed| decompressor(compression, packed));
        pieces = vec![stream.peek(SAMPLE_BYTES)?];
        steps.push(compression.name());
    }
    Ok((stream, steps, pieces))
}

/// Returns the file's text and a [`sample`] of it. `label` overrides the encoding, unless it is empty.
pub fn unpack(file: Rc<dyn Source>, label: &str) -> Result<(DecodedText, Sample), OpenError> {
    let (mut stream, mut steps, pieces) = decompress(file.clone())?;
    let unknown = || ReadError(format!("There is no encoding called “{label}”. Try utf-8, utf-16le or windows-1252."));
    let encoding = match label {
        "" => encoding::detect(&pieces).ok_or_else(|| ReadError(NO_DETECTOR.to_owned()))?,
        label => Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(unknown)?,
    };
    let has_nul_run = pieces.iter().any(|piece| reshape::has_long_nul_run(piece));
    let mut head = pieces[0].clone();
    if encoding.is_ascii_compatible() {
        content::check(&head)?;
        if content::is_lfs_pointer(&head) {
            return Err(ReadError(content::LFS_POINTER.to_owned()).into());
        }
    }
    if encoding != UTF_8 {
        stream = stream.through("text", |bytes| tables::decoder(encoding, bytes));
    }
    if has_nul_run {
        stream = stream.through("text", |bytes| Box::new(reshape::WithoutNuls(bytes)));
        steps.push("NUL bytes skipped");
    }
    if encoding != UTF_8 || has_nul_run {
        head = stream.peek(SAMPLE_BYTES)?;
        content::check(&head).map_err(|fault| if has_nul_run { content::NotText::Binary } else { fault })?;
    }
    if batch::has_batches(&head) {
        stream = stream.through("text", |bytes| Box::new(batch::RecordLines::new(bytes)));
        steps.push("batches of JSON, numbered by record");
    } else if reshape::is_one_line_array(&head) {
        stream = stream.through("text", |bytes| Box::new(reshape::ElementLines::new(bytes)));
        steps.push("one JSON array, numbered by element");
    }
    if reshape::is_one_line_report(&head) {
        stream = stream.through("text", |bytes| Box::new(reshape::ReportLines::new(bytes)));
        steps.push("XML on one line, numbered by element");
    }
    let is_unconverted = steps.is_empty() && encoding == UTF_8;
    let source = if is_unconverted { file } else { stream.into_text(SAMPLE_BYTES)? };
    let pieces = if is_unconverted { pieces } else { sample(&*source)? };
    Ok((DecodedText { source, encoding: encoding.name(), steps, is_unconverted }, pieces))
}
