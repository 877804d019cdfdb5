use expect_test::expect;
use logpleat_model::{Criterion, LevelClass, Reply, Request, RowKey, RowTarget, ScrollMark, TimeMode, TimeSpec};
use proptest::{prelude::*, sample::select};

use super::{
    Page,
    logs::{self, java, line, lines},
    properties::{any_log, seeded},
    read,
};

fn found(log: &str, query: &str) -> Vec<u32> {
    read(log).find(query).unwrap().map(|line| line.unwrap().line).collect()
}

const WORDS: [&str; 4] = ["rye", "spelt", "burnt", "sold"];
const LEVELS: [&str; 3] = ["info", "warn", "error"];

/// A record as the reference implementation sees it.
#[derive(Clone, Debug)]
struct TestRecord {
    level: usize,
    words: Vec<&'static str>,
    took: Option<u32>,
    /// A word on an indented line under the record.
    continuation: Option<&'static str>,
}

/// A query with a naive evaluator, to check the engine against.
#[derive(Clone, Debug)]
enum ReferenceQuery {
    Word(&'static str),
    Phrase(&'static str, &'static str),
    Either(&'static str, &'static str),
    AtLeast(usize),
    SlowerThan(u32),
    Between(u32, u32),
    Not(Box<ReferenceQuery>),
    All(Vec<ReferenceQuery>),
    Any(Vec<ReferenceQuery>),
}

impl ReferenceQuery {
    fn to_query_text(&self) -> String {
        let group = |parts: &[Self], between: &str| {
            format!("({})", parts.iter().map(Self::to_query_text).collect::<Vec<_>>().join(between))
        };
        match self {
            Self::Word(word) => word.to_uppercase(),
            Self::Phrase(one, next) => format!("\"{one} {next}\""),
            Self::Either(one, other) => format!("/{one}|{other}/"),
            Self::AtLeast(level) => format!("level>={}", LEVELS[*level]),
            Self::SlowerThan(seconds) => format!("req.took>{seconds}s"),
            Self::Between(from, to) => format!("time=0:00:{from:02}..0:00:{to:02}"),
            Self::Not(inner) => format!("-({})", inner.to_query_text()),
            Self::All(parts) => group(parts, " "),
            Self::Any(parts) => group(parts, " OR "),
        }
    }

    fn matches(&self, record: &TestRecord, second: u32) -> bool {
        let has = |word: &&str| record.words.contains(word) || record.continuation == Some(word);
        match self {
            Self::Word(word) => has(word),
            Self::Phrase(one, next) => record.words.windows(2).any(|pair| pair == [*one, *next]),
            Self::Either(one, other) => has(one) || has(other),
            Self::AtLeast(level) => record.level >= *level,
            Self::SlowerThan(seconds) => record.took.is_some_and(|took| took > seconds * 1000),
            Self::Between(from, to) => (*from..=*to).contains(&second),
            Self::Not(inner) => !inner.matches(record, second),
            Self::All(parts) => parts.iter().all(|part| part.matches(record, second)),
            Self::Any(parts) => parts.iter().any(|part| part.matches(record, second)),
        }
    }
}

fn any_query() -> impl Strategy<Value = ReferenceQuery> {
    let word = || select(&WORDS[..]);
    let term = prop_oneof![
        word().prop_map(ReferenceQuery::Word),
        (word(), word()).prop_map(|(one, next)| ReferenceQuery::Phrase(one, next)),
        (word(), word()).prop_map(|(one, other)| ReferenceQuery::Either(one, other)),
        (0..3_usize).prop_map(ReferenceQuery::AtLeast),
        (0..4_u32).prop_map(ReferenceQuery::SlowerThan),
        (0..40_u32, 0..20_u32).prop_map(|(from, length)| ReferenceQuery::Between(from, from + length)),
    ];
    term.prop_recursive(3, 12, 3, |inner| {
        let parts = || prop::collection::vec(inner.clone(), 2..4);
        prop_oneof![
            inner.clone().prop_map(|inner| ReferenceQuery::Not(Box::new(inner))),
            parts().prop_map(ReferenceQuery::All),
            parts().prop_map(ReferenceQuery::Any)
        ]
    })
}

fn any_records() -> impl Strategy<Value = Vec<TestRecord>> {
    let record = (
        0..3_usize,
        prop::collection::vec(select(&WORDS[..]), 1..4),
        prop::option::of(0..4000_u32),
        prop::option::weighted(0.2, select(&WORDS[..])),
    );
    prop::collection::vec(
        record.prop_map(|(level, words, took, continuation)| TestRecord { level, words, took, continuation }),
        5..50,
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn results_equal_a_naive_reference(records in any_records(), query in any_query()) {
        let (mut log, mut wanted) = (String::new(), Vec::new());
        for (second, record) in (0..).zip(&records) {
            let took = record.took.map(|took| format!(r#","req":{{"took":"{took}ms"}}"#)).unwrap_or_default();
            let first = log.lines().count() as u32 + 1;
            log += &format!(r#"{{"time":"2024-03-01T00:00:{second:02}Z","level":"{}","msg":"{}"{took}}}"#, LEVELS[record.level], record.words.join(" "));
            log += &record.continuation.map_or("\n".to_owned(), |word| format!("\n    and {word}\n"));
            if query.matches(record, second) { wanted.extend(first..=log.lines().count() as u32); }
        }
        prop_assert_eq!(found(&log, &query.to_query_text()), wanted, "{}", query.to_query_text());
    }

    #[test]
    fn words_pasted_from_a_line_find_it(bytes in any_log(), pick in any::<[prop::sample::Index; 3]>()) {
        let log = read(bytes);
        let lines: Vec<_> = log.lines().map(Result::unwrap).filter(|line| line.pattern.is_some() && !line.text.trim().is_empty()).collect();
        prop_assume!(!lines.is_empty());
        let line = pick[0].get(&lines);
        let words: Vec<&str> = line.text.split(' ').collect();
        let from = pick[1].index(words.len());
        let pasted = words[from..=from + pick[2].index(words.len() - from)].join(" ");
        // A line that was joined from pieces is searched as the whole that it shows.
        prop_assume!(!line.text.contains(" P ") && !line.text.contains("\"log\""));
        prop_assert!(log.find(&pasted).unwrap().any(|found| found.unwrap().line == line.line), "{pasted:?}");
    }
}

#[test]
fn text_that_looks_like_a_query_still_finds_its_line() {
    let log = "cc -Wall -o oven (a OR b) in /srv/c++/ with \"size\": 1, x>=y\nanother line\n";
    for pasted in ["cc -Wall", "(a OR b) in", "/srv/c++/", "\"size\": 1,", "x>=y", "oven (a"] {
        assert!(found(log, pasted).contains(&1), "{pasted}");
    }
}

#[test]
fn keys_are_found_in_dumps_and_in_plain_text() {
    let log = java(0, "info", "Got &port.Ship{Name:\"Ada\", Hull:port.Hull{Metres:40}}")
        + &java(1, "info", "Lift took 3.5s, status: 503");
    assert_eq!(
        ["Hull.Metres>30", "name=ada", "took>2s status>=500", "took>4s"].map(|query| found(&log, query)),
        [vec![1], vec![1], vec![2], vec![]]
    );
}

#[test]
fn filtering_shows_context_that_expands() {
    let mut page = Page::open(lines(0..30, |n| {
        format!("{}\n", if n == 9 || n == 24 { "burnt".to_owned() } else { "ok ".repeat(n as usize + 1) })
    }));
    (page.view.search, page.view.is_filtering, page.view.context, page.view.raw) = ("burnt".to_owned(), true, 1, true);
    let shown = |page: &mut Page| page.rows().iter().map(|row| (row.key.line, row.hidden_above)).collect::<Vec<_>>();
    assert_eq!(shown(&mut page), [(9, 8), (10, 0), (11, 0), (24, 12), (25, 0), (26, 0)]);
    page.view.expanded.insert((22, 24));
    assert_eq!(shown(&mut page)[3..5], [(22, 10), (23, 0)]);
}

#[test]
fn an_empty_result_names_the_filter_to_blame() {
    let mut page = Page::open(logs::oven());
    let mut strictest_filter = |level: LevelClass, queries: [&str; 2]| {
        (page.view.filter.levels, page.view.filter.queries) = ([level].into(), queries.map(str::to_owned).into());
        page.window(RowTarget::Index(0)).strictest_filter
    };
    assert_eq!(strictest_filter(LevelClass::Warn, ["oven", "sourdough"]), Some(Criterion::Query(1)));
    assert_eq!(strictest_filter(LevelClass::Error, ["oven", "cold"]), Some(Criterion::Levels));
    assert_eq!(strictest_filter(LevelClass::Warn, ["oven", "cold"]), None);
}

#[test]
fn errors_and_times_are_jump_targets_and_errors_get_scroll_marks() {
    let mut page = Page::open(logs::oven());
    let targets = [
        RowTarget::ErrorFrom(1),
        RowTarget::ErrorFrom(47),
        RowTarget::ErrorBefore(70),
        RowTarget::Time(TimeSpec::parse("0:01").unwrap()),
    ];
    assert_eq!(targets.map(|target| page.window(target).arrived), [Some(46), None, Some(46), Some(16)]);
    let window = page.window(RowTarget::Key(RowKey::line(46)));
    assert_eq!(window.ticks.iter().position(|bits| bits & ScrollMark::Error.bit() != 0), Some(window.target as usize));
}

#[test]
fn rows_carry_their_zone_the_time_before_and_their_columns() {
    let mut page = Page::open("2024-03-01T10:00:00+05:30 INFO a size=1\n2024-03-01T10:00:02+05:30 INFO b\n");
    (page.view.times, page.view.columns) = (TimeMode::Written, vec!["size".to_owned()]);
    let cells = |row: &logpleat_model::Row| {
        if let logpleat_model::RowBody::Line(line) = &row.body { line.cells.concat() } else { String::new() }
    };
    assert_eq!(
        page.rows().iter().map(|row| (row.zone, cells(row))).collect::<Vec<_>>(),
        [(330, "1".to_owned()), (330, String::new())]
    );
    page.view.times = TimeMode::FromPrevious;
    assert_eq!(
        page.rows().iter().map(|row| Some(row.times?.0 - row.previous_time?)).collect::<Vec<_>>(),
        [None, Some(2000)]
    );
}

#[test]
fn a_lines_details_lay_out_what_is_nested() {
    let mut page = Page::open(line(
        0,
        "info",
        "Sold order-4711 as {Kind:rye Sizes:[1 2]}",
        r#"till="{\"id\":\"t-9\",\"cash\":{\"eur\":5}}""#,
    ));
    page.service.handle(Request::Detail(1));
    let Some(Reply::Detail(detail)) = page.settle().pop() else { panic!("no details") };
    let describe = |node: &logpleat_model::FieldNode| {
        format!(
            "{}{} {}\n",
            "  ".repeat(node.depth.into()),
            node.key,
            if node.has_children { "…" } else { &node.value }
        )
    };
    expect![[r#"
        till …
          id t-9
          cash …
            eur 5
        message …
          Kind rye
          Sizes …
            0 1
            1 2
    "#]]
    .assert_eq(&detail.fields.iter().map(describe).collect::<String>());
    assert_eq!(detail.ids, ["order-4711"]);
}

#[test]
fn a_line_is_a_match_only_if_it_has_all_the_words() {
    let trace = "\tat pool.Connection.open(Connection.java:4)\n\tat pool.Connection.get(Connection.java:9)\n";
    let log = java(1, "error", "Connection refused") + trace + &java(2, "error", "Login refused") + trace;
    let mut page = Page::open(log);
    for (query, hits) in
        [("connection refused", 2), ("connection AND refused", 2), ("login OR open", 3), ("connection", 5)]
    {
        page.view.search = query.to_owned();
        page.rows();
        assert_eq!(page.hits.as_ref().unwrap().lines, hits, "{query}");
    }
}

#[test]
fn ids_and_words_are_found_whole() {
    let log = "job-7 began\njob-7-retry began\nended job-7.\nпечь горит\nиспечь хлеб\n";
    assert_eq!(found(log, &logpleat_model::Query::for_id("job-7")), [1, 3]);
    assert_eq!(found(log, r"/\bпечь\b/"), [4]);
}

#[test]
fn a_time_outside_the_log_is_said_to_be() {
    let mut page = Page::open(lines(70..200, |n| line(n, "info", "Baking", "")));
    let is_outside = |time| page.window(RowTarget::Time(TimeSpec::parse(time).unwrap())).is_time_outside;
    assert_eq!(["00:00", "00:01", "00:02:30", "00:04"].map(is_outside), [true, false, false, true]);
}

#[test]
fn hiding_a_pattern_drops_the_filter_on_its_value() {
    let mut page = Page::open(logs::oven());
    page.view.filter.show_only_like(7);
    page.view.filter.toggle_query("$1=3".to_owned());
    page.view.filter.toggle_hide_like(7);
    assert_eq!(page.window(RowTarget::Index(0)).shown_lines, 56);
}
