use logpleat_model::{
    Destination, ExportForm, ExportRequest, LevelClass, Link, Mark, OpenParams, Origin, Overview, Packing, ShareFormat,
    ShareScope, View,
};
use proptest::{prelude::*, sample::select};

use super::{
    Page,
    logs::{self, line, lines},
    properties::{any_log, seeded},
    read,
    sharing::{packed, parse_link, receive, request, share},
};
use crate::{Log, ShareError};

fn open(address: &str) -> Log {
    let (link, data, packing) = parse_link(address);
    let params = OpenParams { packing: Some(packing), parse_options: link.parse_options };
    Log::open(Box::new(data.into_bytes()), &params).and_then(|log| log.finish(1 << 20)).unwrap()
}

fn sentences(overview: &Overview) -> Vec<String> {
    overview.findings.iter().map(|finding| finding.sentence()).collect()
}

fn export(log: &Log, form: ExportForm, view: View) -> Result<String, ShareError> {
    Ok(log.export(ExportRequest { form, ..request(ShareFormat::Summary, view) })?.text)
}

/// A log that compresses badly, with an error in its middle.
fn noisy_log() -> String {
    let noise =
        |n: u32| line(n, "info", &format!("{} {:x}", "mix ".repeat(n as usize % 23), u128::from(n + 999).pow(9)), "");
    lines(0..3000, noise) + &line(3000, "fatal", "Oven caught fire", "") + &lines(3001..4000, noise)
}

#[test]
fn a_filtered_excerpt_has_the_findings_and_the_marks() {
    let mut view = View { marks: vec![Mark::new(2, 3)], ..View::default() };
    view.filter.levels.insert(LevelClass::Error);
    let (whole, excerpt) =
        (read(logs::oven()), open(&share(logs::oven(), ShareFormat::Link(ShareScope::Filtered), view).text));
    let (overview, facts) = (excerpt.overview(), excerpt.overview().whole_log.unwrap());
    assert!(!overview.findings.is_empty() && overview.findings == whole.overview().findings);
    assert!(!excerpt.index.columns.is_absent(3) && excerpt.index.columns.is_absent(4));
    assert_eq!(facts.counts, whole.progress().counts);
    assert!(overview.patterns.is_empty() && overview.errors.is_empty() && overview.timeline.is_none());
}

#[test]
fn a_summary_and_a_view_only_link_from_an_excerpt_are_about_the_file() {
    let mut page = receive(&share(logs::oven(), ShareFormat::Link(ShareScope::Folded), View::default()).text);
    let summary = page.share(request(ShareFormat::Summary, View::default())).text;
    let original = share(logs::oven(), ShareFormat::Summary, View::default()).text;
    assert_eq!(summary.lines().next(), original.lines().next());
    assert!(summary.contains("made from an excerpt") && !summary.contains("Repeats"), "{summary}");

    let address = share(logs::oven(), ShareFormat::Link(ShareScope::Folded), View::default()).text;
    let mut pointer = request(ShareFormat::Pointer, View::default());
    pointer.link.origin = Origin::File(open(&address).fingerprint);
    let link = Link::parse(page.share(pointer).text.split_once('#').unwrap().1).unwrap();
    assert_eq!(link.origin, Origin::File(read(logs::oven()).fingerprint));
}

#[test]
fn a_shared_comparison_keeps_what_was_new() {
    let mut log = read(logs::oven() + "time=2024-03-01T11:00:00Z level=warn msg=\"Door is ajar\"\n");
    log.compare_with(read(logs::oven())).unwrap();
    for scope in [ShareScope::Whole, ShareScope::Chat] {
        let overview = open(&log.export(request(ShareFormat::Link(scope), View::default())).unwrap().text).overview();
        assert_eq!(sentences(&overview), sentences(&log.overview()));
        assert_eq!(overview.whole_log.unwrap().new_lines.unwrap()[0].0.text, "Door is ajar");
    }
}

#[test]
fn a_comment_fits_its_limit_and_its_link_has_the_cause_and_the_mark() {
    let (log, marks) = (read(noisy_log()), vec![Mark { note: "why so early".to_owned(), ..Mark::new(40, 40) }]);
    for (destination, limit) in [(Destination::GitHub, 2000), (Destination::Jira, 30_000), (Destination::Slack, 3990)] {
        let comment =
            export(&log, ExportForm::Comment(destination, limit), View { marks: marks.clone(), ..View::default() })
                .unwrap();
        let (text, address) = comment.split_at(comment.find("https://").unwrap());
        let address = address.trim_end_matches([']', ')', '\n']);
        assert!(text.len() + address.len() * destination.link_copies() <= limit, "{destination:?}");
        assert!(text.contains("3001  Oven caught fire") && text.contains("line 40: why so early"), "{text}");
        let excerpt = open(address);
        assert_eq!(sentences(&excerpt.overview())[0], sentences(&log.overview())[0]);
        assert!(!excerpt.index.columns.is_absent(40));
    }
    let error = export(&log, ExportForm::Comment(Destination::GitHub, 200), View::default()).unwrap_err();
    assert!(matches!(error, ShareError::CommentTooShort { max_chars: 200 }), "{error}");
}

#[test]
fn a_fitted_link_has_the_whole_log_only_if_that_fits() {
    let link = |log: String| export(&read(log), ExportForm::FittedLink(Destination::Slack), View::default()).unwrap();
    assert!(link(logs::oven()).contains("&log="));
    let long = link(noisy_log()[..100_000].to_owned());
    assert!(long.contains("&excerpt=") && long.len() <= Destination::Slack.link_limit());
}

#[test]
fn a_false_digest_cannot_break_the_page_or_add_markup() {
    let digest = r#"{"v":1,"records":[4294967295,4294967295,0,0,0],"new":[[0,1],[99,1]],
        "findings":[{"kind":"crash","severity":"problem","headline":"[x](y)","detail":"","lines":[0,3,1]},
        {"kind":"crash","severity":"problem","headline":"gone","detail":"","lines":[2]}],
        "sections":[{"title":"a","kind":"Test","lines":[0,1]},{"title":"b","kind":"Test","lines":[1,2],"millis":-5},
        {"title":"c","kind":"Test","lines":[2,3]},{"title":"d","kind":"Test","lines":[3,99]}]}"#;
    let data = packed(format!("+1 {}\n-2\n\none\n", digest.replace('\n', "")).as_bytes());
    let params = OpenParams { packing: Some(Packing { excerpt: true, in_page: false }), ..OpenParams::default() };
    let mut page = Page::open_as(data, &params);
    assert!(!page.rows().is_empty());
    let summary = page.share(request(ShareFormat::Summary, View::default())).text;
    assert!(summary.contains("1. `[x](y).`") && !summary.contains("gone"), "{summary}");
    assert!(summary.contains("1  b  (2 lines)\n```"), "{summary}");
}

#[test]
fn an_empty_line_is_not_quoted_as_evidence() {
    let digest =
        r#"{"v":1,"findings":[{"kind":"crash","severity":"problem","headline":"x","detail":"","lines":[1,2,3]}]}"#;
    let data = packed(format!("+3 {digest}\n\none\n\nthree\n").as_bytes());
    let params = OpenParams { packing: Some(Packing { excerpt: true, in_page: false }), ..OpenParams::default() };
    let summary = Page::open_as(data, &params).share(request(ShareFormat::Summary, View::default())).text;
    assert!(summary.contains("   1  one\n   3  three\n"), "{summary}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]

    #[test]
    fn an_excerpts_findings_and_sections_are_the_whole_logs(
        bytes in any_log(),
        scope in select(&[ShareScope::Filtered, ShareScope::Folded][..]),
        level in prop::option::of(select(&LevelClass::ALL[..])),
    ) {
        let (whole, mut view) = (read(&bytes), View::default());
        view.filter.levels.extend(level);
        let Ok(shared) = whole.export(request(ShareFormat::Link(scope), view)) else { return Ok(()) };
        let (whole, excerpt) = (whole.overview(), open(&shared.text).overview());
        prop_assert_eq!(sentences(&excerpt), sentences(&whole));
        let facts = |overview: &Overview| -> Vec<_> {
            overview.sections.iter().map(|it| (it.title.clone(), it.key(), it.end, it.status, it.duration, it.counts.errors())).collect()
        };
        for section in facts(&excerpt).iter().filter(|_| shared.is_excerpt) {
            prop_assert!(facts(&whole).contains(section), "{section:?}");
        }
    }
}
