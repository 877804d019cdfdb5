//! Breakdowns, charts and facets.

use std::collections::{BTreeMap, BTreeSet};

use expect_test::expect;
use logpleat_model::{
    DifferenceKind, ExploreReply, ExploreRequest, ExploreScope, Facets, Pipeline, Reply, Request, StatsTable,
};
use proptest::prelude::*;

use super::{
    Page,
    logs::{java, line, lines},
    properties::seeded,
    read,
};

fn stats(log: &str, text: &str) -> (StatsTable, Pipeline) {
    let (query, pipeline) = Pipeline::split(text);
    let pipeline = pipeline.unwrap();
    (read(log).stats(query, &pipeline).unwrap(), pipeline)
}

fn table(log: &str, text: &str) -> String {
    let (table, pipeline) = stats(log, text);
    table.cells(&pipeline).iter().map(|row| row.join(" | ") + "\n").chain(table.notes.clone()).collect()
}

/// Requests of three pods. Most of `web-2`'s fail.
fn shop() -> String {
    lines(0..300, |n| {
        let fails = n % 3 == 2 && n % 5 > 0;
        let (level, message, status) = if fails { ("error", "Oven is off", 503) } else { ("info", "Sold a loaf", 200) };
        line(n, level, message, &format!("pod=web-{} user=u{} status={status} took={}ms", n % 3, n % 7, n * 10))
    })
}

pub fn explore(page: &mut Page, request: impl FnOnce(Box<ExploreScope>) -> ExploreRequest) -> ExploreReply {
    page.rows();
    page.service.handle(Request::Explore(request(Box::new(ExploreScope {
        ticket: 1,
        view: page.view.clone(),
        axis: Some(read(shop()).linear_axis()),
    }))));
    let Some(Reply::Explore(reply)) = page.settle().pop() else { panic!("no answer") };
    reply
}

fn facets(page: &mut Page) -> Facets {
    let ExploreReply::Facets(_, facets) = explore(page, ExploreRequest::Facets) else { panic!("no facets") };
    *facets
}

#[test]
fn a_breakdown_keeps_units_and_says_what_it_left_out() {
    let log = shop() + &line(300, "info", "Closed", "took=never");
    expect![[r#"
        pod | level | count | share | distinct(user) | p95(took) | sum(took)
        web-0 | info | 100 | 33.2% | 7 | 2.82 s | 2 min 29 s
        web-1 | info | 100 | 33.2% | 7 | 2.83 s | 2 min 30 s
        web-2 | error | 80 | 26.6% | 7 | 2.84 s | 2 min 1 s
        web-2 | info | 20 | 6.64% | 7 | 2.75 s | 29.5 s
        (none) | info | 1 | 0.332% | 0 |  | 
        “took” is no number in 1 record, first on line 301. Its measures leave those out."#]]
    .assert_eq(&table(&log, "| count, share, distinct(user), p95(took), sum(took) by pod, level | top 5"));
    assert_eq!(table(&log, "nothing | count, max(took)"), "count | max(took)\n0 | \n");
    assert_eq!(table(&log, "| count by pdo"), "pdo | count\n(none) | 301\nNo matching record has “pdo”.");
}

#[test]
fn a_number_in_plain_text_is_charted_and_a_spike_has_its_line() {
    let log =
        lines(0..900, |n| java(n, "info", &format!("Step {n} done, loss: {}", if n == 432 { 9.5 } else { 2e-2 })));
    let (table, _) = stats(&log, "| chart loss");
    let spikes: Vec<_> = table
        .rows
        .iter()
        .filter(|row| row.values[0] > Some(1.0))
        .map(|row| (row.bin, row.line, row.values[0]))
        .collect();
    assert_eq!((table.rows.len(), &spikes[..]), (StatsTable::CHART_BINS, &[(86, 433, Some(9.5))][..]));
}

#[test]
fn the_top_groups_are_right_however_many_there_are() {
    let sale = |user: u32, took: u32| format!("level=info msg=Sold user=u{user} took={took}\n");
    let log = lines(0..10_050, |n| sale(n, n % 100)) + &lines(0..500, |n| sale(99_999, n));
    assert_eq!(table(&log, "| top 2 user"), "user | count | share\nu99999 | 500 | 4.74%\nu0 | 1 | 0.00948%\n");
    assert_eq!(table(&log, "| p50(took) by user | top 1"), "user | p50(took)\nu99999 | 249\n");
    assert_eq!(table(&log, "| count by user | sort user desc | top 1"), "user | count\nu99999 | 500\n");
    let (all, _) = stats(&log, "| count, mean(took) by user");
    let last = all.rows.last().unwrap();
    assert_eq!((all.rows.len(), last.label(0), &last.values[..]), (10_001, "(other)", &[Some(51.0), None][..]));
    assert_eq!(
        (all.records, &all.notes[..]),
        (10_550, &["Only 10,000 of the 10,051 groups are listed.".to_owned()][..])
    );
}

#[test]
fn the_series_that_spikes_keeps_its_name() {
    let log = lines(0..600, |n| {
        line(n, "info", "Sold", &format!("pod=web-{} took={}", n % 60, if n == 419 { 900 } else { 5 }))
    });
    let (table, _) = stats(&log, "| chart took by pod | sort pod");
    let spike = table.rows.iter().find(|row| row.values[0] == Some(900.0)).unwrap();
    assert_eq!((spike.label(0), spike.line, table.groups), ("web-59", 420, 60));
}

#[test]
fn numbers_on_lines_with_no_time_are_charted_by_line() {
    let step = |n: u32| match n {
        70 => "iter 70: loss nan, lr 3.00e-04, tokens 70,000\n".to_owned(),
        _ => format!("iter {n}: loss {:.3}, lr 3.00e-04, tokens {n},000\n", 9.0 / f64::from(n)),
    };
    let log = lines(0..40, |n| java(n, "info", "Loading a shard")) + &lines(1..91, step);
    let greatest = |table: &StatsTable| table.rows.iter().filter_map(|row| row.values[0]).reduce(f64::max);
    let (loss, _) = stats(&log, "| chart loss");
    assert_eq!((greatest(&loss), loss.own_axis.as_ref().map(|axis| axis.end())), (Some(9.0), Some(131)));
    assert_eq!(loss.notes, ["“loss” is no number in 1 record, first on line 110. Its measures leave those out."]);
    assert_eq!(greatest(&stats(&log, "| chart lr").0), Some(3e-4));
    assert_eq!(greatest(&stats(&log, "| chart tokens").0), Some(90_000.0));
    let (part, pipeline) = stats(&lines(1..60, step), "| chart $3");
    assert_eq!((greatest(&part), pipeline.measures[0].title(&part.subject)), (Some(59_000.0), "Highest tokens".into()));
}

#[test]
fn what_is_different_may_be_a_word_that_varies_in_plain_messages() {
    let mut page = Page::open(lines(0..900, |n| match n % 9 {
        7 if n > 100 => java(n, "error", "No answer from oven-7.shop"),
        oven => java(n, "info", &format!("Sent tray {n} to oven-{oven}.shop")),
    }));
    page.view.filter.levels.insert(logpleat_model::LevelClass::Error);
    let found = facets(&mut page).differences;
    let word = found.iter().find(|it| it.kind == DifferenceKind::Word).unwrap();
    assert_eq!((&word.value[..], word.inside, (word.outside * 100.0).round()), ("oven-7.shop", 1.0, 1.0));
}

#[test]
fn the_histogram_counts_server_errors_that_have_no_level() {
    let request = |n: u32| {
        let status = if (3000..3040).contains(&n) { 503 } else { 200 };
        format!("10.0.0.1 - - [01/Mar/2024:10:{:02}:00 +0000] \"GET /rye HTTP/1.1\" {status} 12\n", n / 3000)
    };
    let bins = read(lines(0..9000, request)).overview().timeline.unwrap().chart.bins;
    assert_eq!(bins.iter().map(|bin| bin.server_errors).filter(|&count| count > 0).collect::<Vec<_>>(), [40]);
}

#[test]
fn facets_follow_the_filter_and_name_what_is_different() {
    let mut page = Page::open(shop());
    page.view.filter.queries.push("status>=500".to_owned());
    let found = facets(&mut page);
    let differences: Vec<_> =
        found.differences.iter().map(|it| (it.value.as_str(), it.inside, (it.outside * 100.0).round())).collect();
    assert_eq!(differences, [("Oven is off", 1.0, 0.0), ("web-2", 1.0, 9.0)]);
    assert_eq!((found.patterns.len(), found.errors[0].1.count, found.fields.lines), (1, 80, 80));
    assert_eq!(found.bins.iter().map(|bin| bin.counts.total()).sum::<u32>(), 80);
    // A pattern that is chosen does not empty the list that it was chosen from.
    page.view.filter = logpleat_model::Filter { only_like: Some(1), ..Default::default() };
    assert_eq!(facets(&mut page).patterns.iter().map(|(_, found)| found.count).collect::<Vec<_>>(), [220, 80]);
}

#[test]
fn a_search_with_a_pipeline_filters_the_rows_unless_the_log_has_that_text() {
    let mut page = Page::open("name | count\nname\n".to_owned() + &shop());
    let mut ask = |search: &str| {
        page.view.search = search.to_owned();
        let pipeline = page.view.pipeline().unwrap();
        let ExploreReply::Stats(_, table) = explore(&mut page, |scope| ExploreRequest::Stats(scope, pipeline)) else {
            panic!("no table")
        };
        (table.map(|table| table.records), page.window(logpleat_model::RowTarget::Index(0)).shown_lines)
    };
    assert_eq!([ask("pod=web-1 | count"), ask("name | count")], [(Some(100), 100), (None, 1)]);
}

const VALUES: [&str; 10] =
    ["7", "12.5", "null", r#""p1""#, r#""p 2""#, r#""""#, r#""a\"b""#, r#""pod=p3""#, r#"{"pod":"p4"}"#, "[1,2]"];

proptest! {
    #![proptest_config(seeded())]

    /// The first line of a shape is parsed, and the others mostly are not. A line on its own is always parsed.
    #[test]
    fn a_value_does_not_depend_on_the_lines_around_it(is_json: bool, records in prop::collection::vec((0..3_usize, 0..VALUES.len(), 0..VALUES.len()), 1..14)) {
        let write = |&(message, pod, note): &(usize, usize, usize)| {
            let (message, pod, note) = (["Sold", "Sold pod=p9", "caller: rye"][message], VALUES[pod], VALUES[note]);
            match is_json {
                true => format!(r#"{{"level":"info","caller":"till.go:{}","msg":"{message}","note":{note},"pod":{pod}}}"#, pod.len() % 2),
                false => format!(r#"level=info caller=till.go:{} msg="{message}" note={note} pod={pod}"#, pod.len() % 2),
            }
        };
        let counts = |log: &str| stats(log, "| count by pod, caller").0.rows.into_iter().map(|row| (row.keys, row.values[0].unwrap()));
        let mut expected = BTreeMap::new();
        records.iter().flat_map(|record| counts(&write(record))).for_each(|(keys, count)| *expected.entry(keys).or_default() += count);
        prop_assert_eq!(counts(&records.iter().map(|record| write(record) + "\n").collect::<String>()).collect::<BTreeMap<_, _>>(), expected);
    }

    #[test]
    fn a_breakdown_agrees_with_a_naive_computation(records in prop::collection::vec((prop::option::of(0..4_u8), 0..3_u8, prop::option::of(-50..900_i32)), 1..120), least in -60..500_i32) {
        let write = |(pod, user, took): &(Option<u8>, u8, Option<i32>)| {
            let (pod, took) = (pod.map(|pod| format!(r#","pod":"p{pod}""#)), took.map(|took| format!(r#","took":{took}"#)));
            format!(r#"{{"level":"info","msg":"Sold"{},"req":{{"user":"u{user}"{}}}}}"#, pod.unwrap_or_default(), took.unwrap_or_default()) + "\n"
        };
        let query = format!("-req.took<{least} | count, share, distinct(req.user), sum(req.took), mean(req.took), min(req.took), max(req.took), p50(req.took), p95(req.took) by pod");
        let (table, _) = stats(&records.iter().map(write).collect::<String>(), &query);
        let kept: Vec<_> = records.iter().filter(|record| record.2.is_none_or(|took| took >= least)).collect();
        let mut expected = BTreeMap::new();
        for pod in kept.iter().map(|record| record.0) {
            let own = || kept.iter().filter(|record| record.0 == pod);
            let mut took: Vec<f64> = own().filter_map(|record| record.2).map(f64::from).collect();
            took.sort_by(f64::total_cmp);
            let (count, sum) = (own().count() as f64, took.first().map(|_| took.iter().sum::<f64>()));
            let percentile = |percent: usize| took.iter().copied().find(|value| took.iter().filter(|other| *other <= value).count() * 100 >= took.len() * percent);
            let users = own().map(|record| record.1).collect::<BTreeSet<_>>().len() as f64;
            let values = vec![Some(count), Some(count / kept.len() as f64), Some(users), sum, sum.map(|sum| sum / took.len() as f64), took.first().copied(), took.last().copied(), percentile(50), percentile(95)];
            expected.insert(pod.map(|pod| format!("p{pod}")), values);
        }
        prop_assert!(table.rows.is_sorted_by(|one, next| one.values[0] >= next.values[0]));
        prop_assert_eq!(table.rows.into_iter().map(|row| (row.keys[0].clone(), row.values)).collect::<BTreeMap<_, _>>(), expected);
    }
}
