//! A program written against release 0.1 of the model and engine crates. It must keep compiling and passing, so do
//! not update the names in it.

#![allow(deprecated)]

use std::{cell::Cell, cmp::Ordering, ops::Range, rc::Rc};

use logpleat_engine::{Bundle, Help, Helper, Log, OpenError, Output, ReadError, Rehearsal, Service, Source, Spool};
#[allow(unused_imports)]
use logpleat_model::{
    Axis, AxisKind, BROWSER_LINK_LIMIT, Bar, Bin, BundleReply, BundleRequest, BundleUpdate, CHAT_LINK_LIMIT, Chart,
    Clock, Colour, CompareReply, Comparison, Contrast, Criterion, DateOrder, Digest, Evidence, Excuse, Extent,
    FIRST_FINDINGS, FieldNode, FieldTest, Filter, Finding, FindingKind, Fingerprint, FoldDefault, FoldKind, FoldPart,
    FoldRow, Folds, Hits, LINK_LIMITS, Lane, Level, LevelClass, LevelCounts, LineDetail, LineNo, LineRow, Link,
    LinkError, MAX_MERGED_FILES, Mark, Masking, Member, MemberState, Millis, Moment, Needle, NeedleError, NewValue,
    Opening, Origin, Overview, Packing, Parting, Pattern, PatternChange, Place, PreviewLine, Product, Progress,
    Provenance, Query, Reading, Rehearsed, Remote, Reply, Request, Rhythm, Row, RowBody, RowKey, RowsRequest, Run,
    Secret, Section, SectionChange, SectionKind, SectionPair, SectionRun, Settings, Severity, ShareReply, ShareRequest,
    Shared, Slot, Slots, SortOn, Span, Status, Style, Term, Tick, TimeMode, Timeline, TimelineRequest, View, Window,
    offset_name, parse_offset, quantity,
    report::{Finding as _, Line as _, Pattern as _, Repeat as _, Section as _, Span as _, Summary as _, VERSION},
    standalone::{LINK_ID, SITE_LIST, VIEWER_ID, element, files, is_loader, page},
    with_ascii_classes,
    wording::{
        clock, comparison, count, date, duration, fold_size, fraction, gap, line_range, number, offset, printable,
        rhythm, same_day, size, time_range,
    },
    zone_name,
};

/// Compiles only if each type has all of the listed methods and constants.
macro_rules! assert_items {
    ($($type:ident: $($item:ident)+;)*) => { $($(let _ = $type::$item;)+)* };
}

#[test]
fn every_method_and_constant_exists() {
    assert_items! {
        Axis: linear weighted zoomed knots start end position time;
        AxisKind: is_time;
        Chart: extent;
        Clock: is_utc date is_precise;
        Colour: name;
        Comparison: accepts;
        Contrast: ALIKE changed_sections differences;
        DateOrder: ALL name;
        Excuse: name;
        FieldTest: accepts;
        Filter: is_empty show_only_like stop_only_like toggle_query toggle_hide_like;
        Finding: sentence line;
        Folds: all is_open set_open;
        Level: ALL name;
        LevelClass: ALL of name;
        LevelCounts: get errors warnings total records add_continuation demote add merge;
        Link: fragment parse;
        Mark: touches parse_stored stored;
        Member: digest may_be_log trouble rotation;
        Moment: parse place first_in;
        Needle: parse literal regex matcher engine_pattern;
        NewValue: change;
        PatternChange: shift;
        Product: extent;
        Progress: lines stopped_early;
        Query: parse for_field for_id for_text wanted_terms highlighter;
        Reading: KEYS get set;
        Remote: of host is_known;
        Row: is_open own_end new;
        RowKey: section fold line;
        Run: plain_text;
        Section: key has_failed lines contains has_body;
        SectionPair: change_in_words;
        SectionRun: describe;
        Settings: parse stored;
        Severity: name;
        Status: name;
        Style: PLAIN;
        Tick: bit;
        View: sieves is_filtered picks_lines criteria remove clear_filters;
        Window: row headers_of;

        Bundle: new handle step shortfall update;
        Helper: new take_roster begin step;
        Log: read read_as share reading overview progress summary find lines compare_with;
        Rehearsal: start step take_replies;
        Service: open compare handle step wants_helpers errand roster deliver end_errand take_replies;
    }
    // Generic methods have to be called.
    let _ = (Link::new(Origin::File(Fingerprint::default()), ""), Run::new("", Style::PLAIN));
    assert!(Query::parse("a").unwrap().accepts(&mut |_| true));
    [2, 1].sort_on(|&number| number);
}

#[test]
fn variants_can_be_imported_through_the_old_enum_names() {
    use logpleat_engine::{Help::*, Output::*};
    use logpleat_model::{Excuse::*, Extent::*, Place::*, Product::*, Tick::*};

    let _ = (Waiting, Idle, Retried, Whole, HitFrom(1), Pointer, Hit);
}

#[test]
fn the_old_model_methods_give_the_same_results() {
    let mut reading = Reading::default();
    assert_eq!(reading.set("year", "soon"), Err("Give a year of four digits, such as 2024."));
    assert_eq!((reading.set("year", "2024"), reading.year), (Ok(()), Some(2024)));
    assert_eq!(Product::Link(Extent::Chat).extent(), Some(Extent::Chat));
    assert_eq!(Moment::parse("0:01").unwrap().place(0), Ordering::Less);
    let view = View { search: "a".to_owned(), is_filtering: true, ..View::default() };
    assert_eq!(view.sieves().collect::<Vec<_>>(), [(Criterion::Search, &view.search)]);
}

#[test]
fn the_old_log_methods_give_the_same_results() {
    let reading = Reading { year: Some(2024), ..Reading::default() };
    let opened: Result<Log, OpenError> = Log::read_as(Box::new(b"token=rye4Life\n".to_vec()), reading.clone());
    let log = opened.unwrap();
    assert_eq!(log.reading(), &reading);

    let share = |patterns: Vec<String>| -> Result<Shared, String> {
        log.share(ShareRequest {
            link: Link::new(Origin::File(log.fingerprint.clone()), "oven.log"),
            product: Product::Text(Extent::Whole),
            masking: Masking { patterns, ..Masking::default() },
            base: String::new(),
        })
    };
    assert_eq!(share(Vec::new()).unwrap().text, "token=MASKED-1\n");
    assert!(share(vec!["/(/".to_owned()]).unwrap_err().starts_with("The pattern “/(/” cannot be used."));
}

/// A source that implements only the old names of the optional methods.
#[derive(Clone)]
struct OldSource {
    bytes: Vec<u8>,
    is_at_hand: Rc<Cell<bool>>,
    was_set_aside: Rc<Cell<bool>>,
}

impl OldSource {
    fn new() -> Self {
        Self { bytes: b"one\ntwo\n".to_vec(), is_at_hand: Rc::new(Cell::new(true)), was_set_aside: Rc::default() }
    }

    fn boxed(&self) -> Box<dyn Source> {
        Box::new(self.clone())
    }
}

impl Source for OldSource {
    fn size(&self) -> u64 {
        self.bytes.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        self.bytes.read_at(offset, buffer)
    }

    fn read_range(&self, range: Range<u64>, buffer: &mut Vec<u8>) -> Result<(), ReadError> {
        self.bytes.read_range(range, buffer)
    }

    fn is_at_hand(&self, _range: Range<u64>, _until: u64) -> bool {
        self.is_at_hand.get()
    }

    fn expected_size(&self) -> u64 {
        self.size()
    }

    fn shortfall(&self) -> Option<String> {
        Some("The tape ran out.".to_owned())
    }

    fn set_aside(&self) {
        self.was_set_aside.set(true);
    }

    fn spool(&self) -> Result<Box<dyn Spool>, ReadError> {
        Err(ReadError("There is no room.".to_owned()))
    }
}

impl Spool for OldSource {
    fn append(&mut self, bytes: &[u8]) -> Result<(), ReadError> {
        Spool::append(&mut self.bytes, bytes)
    }
}

#[test]
fn a_scan_waits_until_an_old_source_has_the_bytes() {
    let source = OldSource::new();
    let mut helper = Helper::new(source.boxed(), &Reading::default()).unwrap();
    helper.begin(0..source.size());
    source.is_at_hand.set(false);
    assert!(matches!(helper.step(), Ok(Help::Waiting)));
    source.is_at_hand.set(true);
    assert!(matches!(helper.step(), Ok(Help::Part(_))));
    assert!(matches!(helper.step(), Ok(Help::Done)));
}

#[test]
fn an_old_sources_shortfall_becomes_a_warning() {
    let warnings = Log::read(OldSource::new().boxed()).unwrap().overview().warnings;
    assert!(warnings.iter().any(|warning| warning.contains("The tape ran out.")), "{warnings:?}");
}

#[test]
fn a_merge_sets_an_old_source_aside() {
    let source = OldSource::new();
    let mut bundle = Bundle::new(vec![("a".to_owned(), source.boxed()), ("b".to_owned(), source.boxed())]);
    bundle.handle(BundleRequest::Compose(vec![(0, 0), (1, 0)]));
    let outcome = loop {
        match bundle.step() {
            Output::Bytes(_) | Output::Worked => {}
            Output::Composed(outcome) => break outcome,
            Output::Idle => panic!("the merge never ended"),
        }
    };
    assert_eq!((outcome, source.was_set_aside.get()), (Ok(()), true));
}
