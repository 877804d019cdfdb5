//! One log, saved in the many ways that people do.

use std::io::Write;

use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use logpleat_model::report::Summary;

use super::{logs, read, read_as, records, summary};
use crate::Log;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn compressions(bytes: &[u8]) -> [(&'static str, Vec<u8>); 4] {
    let mut xz = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    xz.write_all(bytes).and(bzip2.write_all(bytes)).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest);
    [("gzip", gzip(bytes)), ("zstd", zstd), ("xz", xz.finish().unwrap()), ("bzip2", bzip2.finish().unwrap())]
}

/// The analysis, with the lines above it taken off.
fn analysis(summary: Summary, shift: u32) -> String {
    let sections = summary.sections.iter().filter(|section| !section.title.starts_with("Other text "));
    let sections: Vec<_> =
        sections.map(|section| (&section.title, section.end - shift, section.status, section.errors)).collect();
    let spans: Vec<_> =
        summary.spans.iter().map(|span| (&span.label, span.end - shift, span.seconds, span.open)).collect();
    let patterns = summary.patterns.iter().filter(|pattern| pattern.first > shift);
    let patterns: Vec<_> = patterns.map(|pattern| (&pattern.template, pattern.count, pattern.first - shift)).collect();
    let repeats: Vec<_> =
        summary.repeats.iter().map(|run| (run.start - shift, run.rounds, run.period_seconds)).collect();
    format!("{:?}", (sections, spans, patterns, repeats))
}

#[test]
fn the_analysis_does_not_depend_on_how_a_log_was_saved() {
    for log in
        [&logs::oven().replace("Gas", "Gás"), logs::SPECS, records::JAVA, records::PYTHON, records::GO, records::JOINED]
    {
        let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
        let (with_bom, (first, second)) = (format!("\u{feff}{log}"), log.as_bytes().split_at(log.len() / 2));
        let mut variants = vec![
            ("CRLF", log.replace('\n', "\r\n").into_bytes(), 0),
            ("CR", log.replace('\n', "\r").into_bytes(), 0),
            ("BOM", with_bom.clone().into_bytes(), 0),
            ("UTF-16LE", utf16(log, u16::to_le_bytes), 0),
            ("UTF-16BE", utf16(log, u16::to_be_bytes), 0),
            ("UTF-16BE with BOM", utf16(&with_bom, u16::to_be_bytes), 0),
            ("UTF-16LE with BOM, gzipped twice", gzip(&gzip(&utf16(&with_bom, u16::to_le_bytes))), 0),
            ("Windows-1252", WINDOWS_1252.encode(log).0.into_owned(), 0),
            ("after rotation", [&vec![0; 1_200_000], log.as_bytes()].concat(), 0),
            ("quoted", log.lines().map(|line| format!("> {line}\n")).collect::<String>().into_bytes(), 0),
            ("titled and fenced", format!("Last night's run\n\n```text\n{log}```\n").into_bytes(), 3),
            ("after blank rows", format!("\n\n{log}\n\n").into_bytes(), 2),
        ];
        let halves = compressions(first).into_iter().zip(compressions(second));
        variants.extend(halves.map(|((name, first), (_, second))| (name, [first, second].concat(), 0)));
        for (name, bytes, shift) in variants {
            assert_eq!(analysis(summary(bytes), shift), analysis(summary(log), 0), "{name}: {log:.40}");
        }
    }
}

#[test]
fn legacy_encodings_are_told_apart_and_can_be_overridden() {
    for (text, encoding) in [
        ("Печь остыла, хлеб не готов. Попробуйте ещё раз позже.", WINDOWS_1251),
        ("オーブンの温度が低すぎます。もう一度お試しください。", SHIFT_JIS),
        ("café", WINDOWS_1252),
    ] {
        let log = read(encoding.encode(text).0);
        assert_eq!(
            (log.lines().next().unwrap().unwrap().text.as_str(), log.overview().remarks),
            (text, vec![encoding.name().to_owned()])
        );
    }
    assert_eq!(read_as(b"caf\xe9", &[("encoding", "windows-1251")]).lines().next().unwrap().unwrap().text, "cafй");
}

#[test]
fn a_stray_byte_does_not_change_the_encoding_of_a_large_log() {
    let filler = logs::lines(0..60_000, |n| format!("tray {n} is in the oven\n"));
    // The accented line is at the start, where it is sampled, or between two sampled pieces.
    for at in [0, 5000] {
        let (before, after) = filler.split_at(filler.match_indices("tray").nth(at).unwrap().0);
        let log = read([before.as_bytes(), "café\n".as_bytes(), after.as_bytes(), b"stray \xe9 byte\n"].concat());
        assert_eq!(log.lines().nth(at).unwrap().unwrap().text, "café");
        assert_eq!(log.overview().remarks, ["invalid UTF-8 in 1 line, shown as �"]);
    }
}

#[test]
fn a_truncated_file_shows_what_could_be_read_and_says_so() {
    let text = logs::lines(0..30_000, |n| format!("tray {n}\n"));
    for (name, packed) in compressions(text.as_bytes()) {
        let log = read(&packed[..packed.len() * 3 / 4]);
        assert_eq!(log.overview().warnings, [format!("The {name} file is cut short. What could be read is shown.")]);
        let shown: Vec<String> = log.lines().map(|line| line.unwrap().text).collect();
        assert!(shown.len() > 9000 && text.starts_with(&shown.join("\n")), "{name}: {}", shown.len());
        let refusal = Log::read(Box::new(packed[..10].to_vec())).err().unwrap().to_string();
        assert!(refusal.contains("None of it could be read"), "{name}: {refusal}");
    }
}

#[test]
fn a_large_compressed_log_is_spooled_and_read_back_exactly() {
    let text = logs::lines(0..1400, |n| format!("{n} {}\n", "x".repeat(10_000)));
    let log = read(gzip(text.as_bytes()));
    assert!(log.lines().map(|line| line.unwrap().text).eq(text.lines()));
}

#[test]
fn what_is_not_text_inside_is_refused_as_that() {
    for (bytes, cause) in
        [(gzip(&(0..=255).collect::<Vec<u8>>()), "binary"), (gzip(b""), "empty"), (vec![0; 9000], "binary")]
    {
        assert!(Log::read(Box::new(bytes)).err().unwrap().to_string().contains(cause));
    }
}

#[test]
fn zeros_after_compressed_data_are_not_damage() {
    for (name, packed) in compressions(b"lit\nbaked\n") {
        let log = read([packed, vec![0; 512]].concat());
        assert_eq!((log.summary().lines, log.overview().warnings), (2, vec![]), "{name}");
    }
}

#[test]
fn a_zstd_frame_may_declare_a_long_window() {
    // The header declares a window of 2 GB, as `zstd --long=31` does for a pipe. One raw block follows.
    let frame = [b"\x28\xb5\x2f\xfd\x00\xa8\x21\x00\x00".as_slice(), b"lit\n"].concat();
    assert_eq!(read(frame).lines().next().unwrap().unwrap().text, "lit");
}

#[test]
fn a_git_lfs_pointer_is_named() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:0a1b\nsize 9000\n";
    assert!(crate::Log::read(Box::new(pointer.to_vec())).err().unwrap().to_string().contains("Git LFS pointer"));
}
