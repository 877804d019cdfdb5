use logpleat_model::{
    LevelClass, Overview, ParseOptions, Reply, Request, RowTarget, ShareFormat, ShareScope, View, report,
};
use proptest::prelude::*;

use super::{
    Page,
    logs::{self, line, lines},
    properties::{any_log, seeded},
    read,
    saved::compressions,
    sharing::{receive, request},
};
use crate::{LineStream, Service};

fn follow(first: &[u8]) -> Page {
    let mut page = Page { service: Service::default(), view: View::default(), hits: None, overview: None };
    page.service.open_live(1, Box::new(first.to_vec()), &ParseOptions::default());
    assert!(matches!(page.settle()[..], [Reply::Opened { .. }, ..]));
    page
}

fn last_overview(replies: Vec<Reply>) -> Option<Overview> {
    replies
        .into_iter()
        .rev()
        .find_map(|reply| if let Reply::Analysed(overview) = reply { Some(*overview) } else { None })
}

#[test]
fn new_lines_show_before_any_analysis_and_a_half_written_one_waits() {
    let mut page = follow(b"level=info msg=lit\nlevel=warn ms");
    page.view.filter.levels.insert(LevelClass::Warn);
    assert_eq!(page.rows().len(), 0);
    page.service.append(b"g=hot\nlevel=info msg=fine\nlevel=warn msg=smo");
    assert!(last_overview(page.settle()).is_none());
    assert_eq!(page.rows().iter().map(|row| row.key.line).collect::<Vec<_>>(), [2]);
    page.service.end_input();
    page.settle();
    assert_eq!(page.rows().iter().map(|row| row.key.line).collect::<Vec<_>>(), [2, 4]);
}

#[test]
fn a_step_that_is_still_running_is_a_problem_only_once_the_input_has_ended() {
    let mut page = follow(b"##[group]Run make\n##[endgroup]\n");
    page.service.append(b"baking\n");
    page.service.refresh_live();
    assert_eq!(last_overview(page.settle()).unwrap().findings, []);
    page.service.end_input();
    assert_eq!(last_overview(page.settle()).unwrap().findings.len(), 1);
}

#[test]
fn a_large_log_is_analysed_again_without_losing_its_records() {
    let steady = |range| lines(range, |n| line(n, "info", &format!("tray {n} {}", "is on its way ".repeat(60)), ""));
    let (first, more) = (
        steady(0..5000),
        line(5000, "error", "Oven burst", "") + "java.lang.Error: hot\n\tat shop.Oven.bake(Oven.java:9)\n",
    );
    let mut page = follow(first.as_bytes());
    for piece in more.split_inclusive('\n') {
        page.service.append(piece.as_bytes());
        page.settle();
    }
    page.service.refresh_live();
    let (live, whole) = (last_overview(page.settle()).unwrap(), read(first + &more).overview());
    assert!(!whole.errors.is_empty());
    assert_eq!((live.errors, live.patterns), (whole.errors, whole.patterns));
}

#[test]
fn an_export_masks_by_the_newest_lines_too() {
    let mut page = follow(b"bare rye4Life\n");
    page.share(request(ShareFormat::Summary, View::default()));
    page.service.append(b"token=rye4Life\n");
    assert_eq!(
        page.share(request(ShareFormat::Lines(ShareScope::Whole), View::default())).text,
        "bare MASKED-1\ntoken=MASKED-1\n"
    );
}

fn last_line(page: &mut Page) -> u32 {
    page.service.refresh_live();
    page.settle();
    page.window(RowTarget::Index(u32::MAX)).rows.last().unwrap().end
}

#[test]
fn a_compressed_log_shows_all_of_its_lines_while_it_is_followed() {
    let packed = |range| compressions(lines(range, |n| line(n, "info", &format!("tray {n}"), "")).as_bytes());
    for ((name, first), (_, more)) in packed(0..5010).into_iter().zip(packed(5010..5013)) {
        let mut page = follow(&first);
        assert_eq!(last_line(&mut page), 5010, "{name}");
        page.service.append(&more);
        assert_eq!(last_line(&mut page), 5013, "{name}");
    }
}

#[test]
fn utf_16_is_followed_by_whole_lines_wherever_its_bytes_are_cut() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        for mark in ["", "\u{feff}"] {
            let bytes: Vec<u8> = format!("{mark}oven lit\ntray in\n上 hot").encode_utf16().flat_map(unit).collect();
            let mut page = follow(&bytes[..21]);
            bytes[21..].iter().for_each(|&byte| page.service.append(&[byte]));
            assert_eq!(last_line(&mut page), 2);
        }
    }
}

#[test]
fn a_log_without_a_line_feed_is_shown_and_its_first_line_is_not_split() {
    assert_eq!(last_line(&mut follow(br#"[{"msg":"lit"},{"msg":"hot"},{"msg":"out"}]"#)), 3);
    assert_eq!(last_line(&mut follow(b"lit\rhot\r")), 2);
    let mut page = follow(b"oven l");
    page.service.append(b"it\ntray in\n");
    page.settle();
    assert_eq!(page.rows().len(), 1);
    assert_eq!(last_line(&mut page), 2);
}

#[test]
fn a_log_that_broke_off_says_so_in_what_is_made_from_it_until_it_goes_on() {
    let warnings_of_link = |page: &mut Page| {
        let link = page.share(request(ShareFormat::Link(ShareScope::Whole), View::default())).text;
        let mut recipient = receive(&link);
        recipient.service.handle(Request::StopComparing);
        let Some(Reply::Overview(overview)) = recipient.settle().pop() else { panic!("no overview") };
        overview.warnings.concat()
    };
    let mut page = follow(b"oven lit\n");
    page.service.set_truncation_reason(Some("It broke off.".to_owned()));
    assert!(warnings_of_link(&mut page).contains("It broke off."));
    page.service.set_truncation_reason(None);
    assert_eq!(warnings_of_link(&mut page), "");
    page.service.set_truncation_reason(Some("It broke off.".to_owned()));
    page.service.end_input();
    assert!(last_overview(page.settle()).unwrap().warnings[0].contains("It broke off."));
}

#[test]
fn a_stream_gives_each_line_as_it_comes_and_keeps_a_found_record_whole() {
    let mut stream = LineStream::new(Box::new(Vec::new()), ParseOptions::default(), "level=error").unwrap();
    let mut give = |bytes: &str| {
        stream.append(bytes.as_bytes()).unwrap();
        let batches = std::iter::from_fn(|| stream.next_lines().unwrap());
        batches.flatten().map(|report::Line { line, record, pattern, .. }| (line, record, pattern)).collect::<Vec<_>>()
    };
    assert_eq!(
        give(&(lines(0..9, |n| logs::java(n, "info", "lit")) + &logs::java(9, "error", "tray 1 burnt"))),
        [(10, 10, Some(0))]
    );
    assert_eq!(give("\tat shop.Oven.bake(Oven.java:9)\n\tat"), [(11, 10, None)]);
    assert_eq!(
        give(&(" shop.Main.run(Main.java:2)\n".to_owned() + &logs::java(10, "error", "tray 2 burnt"))),
        [(12, 10, None), (13, 13, Some(0))]
    );
}

#[test]
fn a_stream_waits_for_the_end_of_its_first_line() {
    let mut stream = LineStream::new(Box::new(b"oven l".to_vec()), ParseOptions::default(), "").unwrap();
    assert!(stream.next_lines().unwrap().is_none());
    stream.append(b"it\n").unwrap();
    assert_eq!(stream.next_lines().unwrap().unwrap()[0].text, "oven lit");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]

    #[test]
    fn at_its_end_a_followed_log_equals_the_whole_file(
        rest in any_log(),
        pieces in prop::collection::vec((1..700_usize, any::<bool>()), 1..8),
        is_filtered: bool,
    ) {
        let mut page = follow(b"start\n");
        (page.view.search, page.view.is_filtering) = ("e".to_owned(), is_filtered);
        let mut unsent = &rest[..];
        for &(size, is_analysed) in pieces.iter().cycle() {
            let (piece, later) = unsent.split_at(size.max(rest.len() / 12).min(unsent.len()));
            page.service.append(piece);
            if is_analysed {
                page.service.refresh_live();
            }
            page.settle();
            page.window(RowTarget::Index(u32::MAX));
            unsent = later;
            if unsent.is_empty() {
                break;
            }
        }
        page.service.end_input();
        let bytes = [b"start\n", &rest[..]].concat();
        prop_assert_eq!(last_overview(page.settle()).unwrap(), read(&bytes).overview());
        let mut whole = Page { view: page.view.clone(), ..Page::open(&bytes) };
        // The first rows come before the search has marked its hits.
        whole.rows();
        prop_assert_eq!(page.rows(), whole.rows());
    }
}
