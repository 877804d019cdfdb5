use logpleat_model::{OpenParams, Reply, Request, RowTarget};

use super::{Page, describe, logs, read};
use crate::{ReadError, Service, Source};

fn large_log() -> Vec<u8> {
    format!("{}\n", "crumb ".repeat(170)).repeat(9000).into_bytes()
}

fn last_progress(replies: &[Reply]) -> Option<&logpleat_model::Progress> {
    replies.iter().rev().find_map(|reply| if let Reply::Progress(progress) = reply { Some(progress) } else { None })
}

#[test]
fn a_refused_log_leaves_the_open_one_in_place() {
    let mut page = Page::open("still here");
    for (bytes, cause) in [(Vec::new(), "empty"), ((0..=255).collect(), "binary")] {
        page.service.open(2, Box::new(bytes), &OpenParams::default());
        assert!(matches!(&page.settle()[..], [Reply::Refused { log: 2, reason }] if reason.contains(cause)));
        assert_eq!(describe(&page.rows()[0]), "1 still here");
    }
}

#[test]
fn invalid_utf8_is_shown_and_remarked_on() {
    let log = read(["naïve café déjà vu\n".as_bytes(), b"cut \xe2\x82 short\n"].concat());
    assert_eq!(log.lines().last().unwrap().unwrap().text, "cut \u{fffd} short");
    assert_eq!(log.overview().remarks, ["invalid UTF-8 in 1 line, shown as �"]);
}

#[test]
fn a_line_of_ten_megabytes_is_clipped_but_searched_whole() {
    let filler = "x".repeat(5_000_000);
    let mut page = Page::open(format!("before\nhead {filler} needle {filler} tail\nafter\n"));
    let rows: Vec<String> = page.rows().iter().map(describe).collect();
    assert!(rows[1].starts_with("2 head x") && rows[1].contains("… 10 MB …") && rows[1].ends_with("x tail"));
    assert_eq!(rows[2], "3 after");
    page.view.search = "needle".to_owned();
    assert!(describe(&page.window(RowTarget::HitFrom(1)).rows[1]).contains(" needle "));
}

#[test]
fn cancel_keeps_and_analyses_what_was_read() {
    let mut service = Service::default();
    service.open(1, Box::new(large_log()), &OpenParams::default());
    service.step();
    service.handle(Request::Cancel);
    while service.step() {}
    let replies = service.take_replies();
    assert!(last_progress(&replies).is_some_and(|progress| progress.stopped_early() && progress.lines() > 0));
    assert!(matches!(replies.last(), Some(Reply::Analysed(_))));
}

/// Fails in the middle, where sniffing does not look.
struct Scratched(Vec<u8>);

impl Source for Scratched {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        if (offset..offset + buffer.len() as u64).contains(&(self.size() / 2)) {
            return Err(ReadError("The disk is scratched.".to_owned()));
        }
        self.0.read_at(offset, buffer)
    }
}

#[test]
fn a_read_that_fails_midway_says_so_and_keeps_the_lines_before() {
    let mut page = Page::open(logs::SPECS);
    page.service.open(2, Box::new(Scratched(large_log())), &OpenParams::default());
    let replies = page.settle();
    assert!(replies.contains(&Reply::ReadFailed("The disk is scratched.".to_owned())));
    assert!(last_progress(&replies).is_some_and(|progress| progress.stopped_early() && progress.lines() > 1000));
}
