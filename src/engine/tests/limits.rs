//! Logs that pass a cap or a limit.

use std::io::Write;

use logpleat_model::{ShareFormat, View};

use super::{logs::lines, read, sharing::share, summary};
use crate::{Log, ReadError, Source};

#[test]
fn a_failure_after_more_passes_than_are_kept_is_found_and_named() {
    let cases = lines(0..101_000, |n| format!("<testcase name=\"a{n}\"/>\n"));
    let junit = format!(
        "<testsuite name=\"Oven\">\n{cases}<testcase name=\"bakes\">\n<failure message=\"burnt\"/>\n</testcase>\n</testsuite>\n"
    );
    let steps = lines(0..60_000, |n| format!("##[group]Run a{n}\n##[endgroup]\n"));
    let job =
        steps + "##[group]Run make\n##[endgroup]\nmake: *** No rule\n##[error]Process completed with exit code 2.\n";
    for (log, name) in [(junit, "“bakes”"), (job, "“Run make”")] {
        let first = summary(log).findings.into_iter().next().map(|finding| finding.text).unwrap_or_default();
        assert!(first.contains(name), "{name}: {first}");
    }
}

#[test]
fn more_failed_tests_than_the_outline_holds_are_all_counted() {
    let log = lines(0..60_000, |n| format!("--- FAIL: TestA{n} (0.00s)\n    a_test.go:7: got 1, want 2\n")) + "FAIL\n";
    let overview = read(log).overview();
    assert_eq!((overview.tally.map(|tally| tally.failed), overview.work.unwrap().partial), (Some(60_000), true));
    let first = overview.findings[0].sentence();
    assert!(first.starts_with("At least 400 tests failed"), "{first}");
}

#[test]
fn text_after_an_xz_stream_costs_no_line_and_the_summary_warns_of_it() {
    let mut writer = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    writer.write_all(lines(0..40_000, |n| format!("tray {n}\n")).as_bytes()).unwrap();
    let packed = writer.finish().unwrap();
    assert_eq!(read([&packed[..], b"\0\0\0\0", &packed].concat()).progress().lines(), 80_000);
    let followed = [&packed[..], b"upload finished\n"].concat();
    assert_eq!(read(&followed).progress().lines(), 40_000);
    assert!(share(followed, ShareFormat::Summary, View::default()).text.contains("**Warning:** `The xz file is"));
}

#[test]
fn too_many_lines_are_refused_before_they_are_indexed() {
    struct BlankLines;
    impl Source for BlankLines {
        fn size(&self) -> u64 {
            250_000_000
        }

        fn read_at(&self, _: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
            buffer.copy_from_slice(&b"\n".repeat(buffer.len()));
            Ok(())
        }
    }
    let mut log = Log::open(Box::new(BlankLines), &Default::default()).unwrap();
    assert!(log.step().is_err_and(|error| error.0.contains("over 200 million lines")));
}
