//! The recipient of an excerpt is shown what its sender saw.

use expect_test::expect;
use logpleat_model::{
    Destination, ExploreReply, ExportForm, LevelClass, LineNo, Mark, Row, RowBody, RowKey, RowTarget, ShareFormat,
    ShareScope, View, format,
};
use proptest::{prelude::*, sample::select};

use super::{
    Page, describe,
    logs::{self, line, lines},
    properties::{any_log, seeded},
    read,
    sharing::{parse_link, receive, request, request_form},
    stats::explore,
};

/// 6,000 orders that compress badly. Every hundredth is late.
fn orders() -> String {
    lines(0..6000, |n| {
        let (level, message) = if n % 100 == 7 { ("warn", "Order is late") } else { ("info", "Took an order") };
        line(n, level, message, &format!("pod=web-{} id={:x}", n % 3, u128::from(n + 999).pow(9)))
    })
}

fn link_for(log: &str, destination: Destination, view: View) -> String {
    read(log).export(request_form(ExportForm::FittedLink(destination), view)).unwrap().text
}

fn filtered(search: &str) -> View {
    View { search: search.to_owned(), is_filtering: true, ..View::default() }
}

fn table(page: &mut Page) -> String {
    let pipeline = page.view.pipeline().unwrap();
    let request = |scope| logpleat_model::ExploreRequest::Stats(scope, pipeline.clone());
    let ExploreReply::Stats(_, Some(mut table)) = explore(page, request) else { panic!("no table") };
    table.arrange(&pipeline);
    let rows = table.cells(&pipeline).into_iter().skip(1).map(|row| row.join(" "));
    rows.chain(table.notes).collect::<Vec<_>>().join(" / ")
}

#[test]
fn a_fitted_link_keeps_the_filter_has_every_match_and_uses_its_room() {
    let (log, view) = (orders(), View { marks: vec![Mark::new(3008, 3008)], ..filtered("late") });
    let address = link_for(&log, Destination::Jira, view.clone());
    let limit = Destination::Jira.link_limit();
    assert!((limit * 9 / 10..=limit).contains(&address.len()), "{}", address.len());
    let (mut sender, mut recipient) = (Page { view, ..Page::open(&log) }, receive(&address));
    let rows = |page: &mut Page| page.rows().iter().map(describe).collect::<Vec<_>>();
    assert_eq!((rows(&mut recipient), &recipient.view), (rows(&mut sender), &sender.view));
    assert_eq!(recipient.hits, sender.hits);
}

#[test]
fn matches_that_do_not_fit_are_counted_and_other_counts_are_lower_bounds() {
    let mut page = receive(&link_for(&orders(), Destination::Slack, filtered("web-1")));
    let window = page.window(RowTarget::Index(0));
    assert_eq!((window.shown_lines + window.absent_lines, window.may_lack_lines), (2000, false));
    assert!(window.absent_lines > 0 && page.hits.as_ref().unwrap().may_lack_hits);
    page.view.search = "late".to_owned();
    assert!(page.window(RowTarget::Index(0)).may_lack_lines);
}

#[test]
fn a_breakdown_is_the_whole_logs_or_is_refused() {
    let mut page = receive(&link_for(&orders(), Destination::Slack, filtered("| count by pod")));
    expect!["web-0 2,000 / web-1 2,000 / web-2 2,000"].assert_eq(&table(&mut page));
    page.view.search = "| count by level".to_owned();
    expect!["This excerpt may lack records that would count. Ask the sender for the whole log."]
        .assert_eq(&table(&mut page));

    let mut page = receive(&link_for(&orders(), Destination::Jira, filtered("late")));
    page.view.search = "late | count by pod".to_owned();
    expect!["web-0 20 / web-1 20 / web-2 20"].assert_eq(&table(&mut page));
}

#[test]
fn the_tally_of_work_is_the_whole_logs() {
    let task = |n: u32| {
        let outcome = if n == 300 { "fatal: [oven]: FAILED! => {\"msg\": \"no gas\"}" } else { "ok: [oven]" };
        format!("TASK [Bake {:x}] ****************\n{outcome}\n\n", u128::from(n + 999).pow(9))
    };
    let log = "PLAY [ovens] ****************\n\n".to_owned() + &lines(0..301, task);
    let excerpt = receive(&link_for(&log, Destination::Slack, View::default())).overview.unwrap();
    let work = read(&log).overview().work;
    assert!(
        excerpt.sections.len() < 300 && work.is_some_and(|work| (work.failed, work.passed) == (1, 300)),
        "{work:?}"
    );
    assert_eq!(excerpt.work, work);
}

#[test]
fn a_comment_has_a_small_log_whole_and_opens_at_its_evidence() {
    let mut request = request_form(ExportForm::Comment(Destination::GitHub, usize::MAX), View::default());
    request.link.at = Some(RowKey::line(2));
    let comment = read(logs::oven()).export(request).unwrap();
    assert!(!comment.is_excerpt && parse_link(comment.text.trim_end()).0.at.is_none(), "{}", comment.text);
}

#[test]
fn evidence_is_quoted_with_its_fields() {
    let log = lines(0..30, |n| line(n, "info", "Sold", "")) + &line(30, "fatal", "[STOP]", "oven=2 phase=Lighting");
    let summary = read(log).export(request(ShareFormat::Summary, View::default())).unwrap().text;
    assert!(summary.contains("31  [STOP] oven=2 phase=Lighting\n"), "{summary}");
}

fn any_view() -> impl Strategy<Value = View> {
    let queries = select(&["", "", "e", "/[0-4]$/"][..]);
    let filters = (prop::option::of(select(&LevelClass::ALL[..])), prop::option::weighted(0.2, 1..9_u32), queries);
    (filters, any::<bool>(), 0..2_u8, 1..40_u32).prop_map(|((level, like, query), is_filtering, context, line)| {
        let mut view = View { search: query.to_owned(), is_filtering, context, ..View::default() };
        view.filter.levels.extend(level.filter(|_| line % 2 == 0));
        view.filter.only_like = like;
        view.filter.queries.extend(["$error=*", "$1=*", "-e"].get(line as usize % 9).map(|query| query.to_string()));
        view.folds.set_open(RowKey::fold(line), true);
        view.selection = Some((line, line + 5));
        view
    })
}

/// A row's place and figures. The wording of a fold comes from the patterns of the lines at hand.
fn facts(row: &Row) -> Option<String> {
    match &row.body {
        RowBody::Line(_) => Some(format!("line {}", row.key.line)),
        RowBody::Section { .. } => Some(describe(row).trim_start().to_owned()),
        RowBody::Fold(fold) => Some(format!("{}-{} {}", row.key.line, row.end, format::number(fold.counts.total()))),
        RowBody::Pattern(_) | RowBody::Gap { .. } => None,
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 160, ..seeded() })]

    #[test]
    fn what_the_recipient_is_shown_agrees_with_the_senders_page(
        bytes in prop_oneof![any_log(), Just(logs::oven().into_bytes()), Just(logs::SPECS.repeat(9).into_bytes())],
        view in any_view(),
        scope in select(&[ShareScope::Filtered, ShareScope::Folded, ShareScope::Selection, ShareScope::Chat][..]),
        room in 900..3990_usize,
    ) {
        let mut sender = Page { view: view.clone(), ..Page::open(&bytes) };
        let sent = sender.window(RowTarget::Index(0));
        let mut request = request(ShareFormat::Link(scope), view);
        request.base += &"x".repeat(3990 - room);
        let Ok(shared) = read(&bytes).export(request) else { return Ok(()) };
        let mut recipient = receive(&shared.text);
        prop_assert_eq!(&recipient.view, &sender.view);
        let got = recipient.window(RowTarget::Index(0));
        prop_assert_eq!((got.shown_lines + got.absent_lines, got.may_lack_lines), (sent.shown_lines, false));
        prop_assert_eq!(recipient.overview.as_ref().unwrap().work, sender.overview.as_ref().unwrap().work);
        if let Some((got, sent)) = recipient.hits.as_ref().zip(sender.hits.as_ref()) {
            prop_assert!(got.lines == sent.lines || (got.may_lack_hits && got.lines < sent.lines), "{got:?} {sent:?}");
        }
        // A fold that the excerpt has only a part of shows those lines, and counts nothing.
        let is_folded = |line: LineNo| {
            sent.rows.iter().any(|row| matches!(row.body, RowBody::Fold(_)) && (row.key.line..=row.end).contains(&line))
        };
        let senders: Vec<String> = sent.rows.iter().filter_map(facts).collect();
        for row in got.rows.iter().filter(|row| matches!(row.body, RowBody::Fold(_)) || !is_folded(row.key.line)) {
            prop_assert!(facts(row).is_none_or(|facts| senders.contains(&facts)), "{:?} is not in {senders:?}\n{}", facts(row), String::from_utf8_lossy(&bytes));
        }
    }
}
