use proptest::{collection::btree_set, option, prelude::*, sample::select, test_runner::RngSeed};

use super::*;
use crate::{DateOrder, Filter, Folds};

fn any_key() -> impl Strategy<Value = RowKey> {
    (any::<u32>(), prop_oneof![0..20_u8, 254..=255_u8]).prop_map(|(line, rank)| RowKey { line, rank })
}

fn any_view() -> impl Strategy<Value = View> {
    let time =
        (-1_000_000..4_000_000_000_000_i64, 0..1_000_000_000_i64).prop_map(|(from, length)| (from, from + length));
    let filter = (
        btree_set(select(&LevelClass::ALL[..]), 0..3),
        any::<Option<u32>>(),
        btree_set(any::<u32>(), 0..3),
        option::of(time),
    )
        .prop_map(|(levels, only_like, hide_like, time)| Filter {
            only_new: false,
            levels,
            only_like,
            hide_like,
            time,
            lines: only_like.map(|line| (line / 3, line / 2)),
            section: only_like.map(RowKey::fold),
            queries: only_like.iter().map(|line| format!("a=\"{line},&\"")).collect(),
        });
    let folds = (select(&FOLD_DEFAULTS[..]), btree_set(any_key(), 0..4), btree_set(any_key(), 0..4))
        .prop_map(|((_, default), opened, closed)| Folds { default, opened, closed });
    let selection = option::of((1..900_u32, 0..3_u32).prop_map(|(start, more)| (start, start + more)));
    (filter, folds, any::<bool>(), any::<String>(), selection).prop_map(|(filter, folds, raw, search, selection)| {
        View {
            filter,
            folds,
            raw,
            is_filtering: !raw,
            context: search.len() as u8,
            expanded: selection.into_iter().collect(),
            highlights: vec![format!("{search}!"), "/a,b/".to_owned()],
            split: search.clone(),
            columns: vec!["a.b".to_owned()],
            marks: selection
                .iter()
                .map(|&(start, end)| Mark { start, end, note: search.clone(), is_cause: end % 2 == 0 })
                .collect(),
            dismissed: selection.iter().map(|_| format!("<*> {search}")).collect(),
            times: selection.map_or(crate::TimeMode::Local, |selection| crate::TimeMode::From(selection.0)),
            wrap: raw,
            search,
            selection,
        }
    })
}

fn any_parse_options() -> impl Strategy<Value = ParseOptions> {
    let text = || any::<String>().prop_map(|text| text.trim().to_owned());
    let times = (option::of(1970..3000_i16), option::of(-840..840_i16), option::of(select(&DateOrder::ALL[..])));
    (times, [text(), text(), text(), text(), text()]).prop_map(|((year, zone, dates), texts)| {
        let [encoding, time_key, level_key, message_key, layout] = texts;
        ParseOptions {
            encoding,
            year,
            zone,
            dates,
            time_key,
            level_key,
            message_key,
            layout,
            ..ParseOptions::default()
        }
    })
}

fn any_link() -> impl Strategy<Value = Link> {
    let fingerprint =
        || any::<(u64, u64)>().prop_map(|(size, hash)| Fingerprint { size, hash: format!("{hash:016x}") });
    let origin = prop_oneof![
        any::<(bool, u128)>().prop_map(|(excerpt, data)| Origin::Carried { excerpt, data: format!("_-{data:x}") }),
        fingerprint().prop_map(Origin::File),
        (any::<String>(), fingerprint()).prop_map(|(path, fingerprint)| Origin::Url {
            address: format!("https://logs.example/{path}"),
            fingerprint: Some(fingerprint)
        }),
    ];
    (origin, any::<String>(), any_view(), option::of(any_key()), 0..3_u32, any_parse_options()).prop_map(
        |(origin, name, view, at, masked, parse_options)| Link {
            origin,
            name,
            parse_options,
            view,
            at,
            masked,
            count: masked.checked_sub(3),
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_link_comes_back_whole_and_needs_no_escaping(link in any_link()) {
        let fragment = link.fragment();
        prop_assert!(fragment.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"&=,%+*-._".contains(&byte)));
        prop_assert_eq!(Link::parse(&fragment), Ok(link.clone()));
        prop_assert_eq!(Link::parse(&format!("later=1&{fragment}).")), Ok(link));
    }

    #[test]
    fn a_link_cut_anywhere_is_known_to_be_cut(link in any_link(), cut in any::<prop::sample::Index>()) {
        let fragment = link.fragment();
        prop_assert_eq!(Link::parse(&fragment[..cut.index(fragment.len())]), Err(LinkError::CutShort));
    }
}

#[test]
fn a_frozen_version_1_link_keeps_its_meaning() {
    let link = Link::parse(
        "v=1&size=1200&name=night+%26+day.log&at=40s1&sel=41-44&q=%2Fbur%5Bn%5Dt%2F&level=error,none&only=7&hide=8,9\
         &time=1709287200000,1709287260000&raw=1&folds=closed&open=40s1,50f&closed=3s0&fp=0123456789abcdef",
    );
    let filter = Filter {
        levels: [LevelClass::Error, LevelClass::None].into(),
        only_like: Some(7),
        hide_like: [8, 9].into(),
        time: Some((1_709_287_200_000, 1_709_287_260_000)),
        ..Filter::default()
    };
    let opened = [RowKey::section(40, 1), RowKey::fold(50)].into();
    let folds = Folds { default: FoldDefault::AllClosed, opened, closed: [RowKey::section(3, 0)].into() };
    let view =
        View { filter, folds, raw: true, search: "/bur[n]t/".to_owned(), selection: Some((41, 44)), ..View::default() };
    let origin = Origin::File(Fingerprint { size: 1200, hash: "0123456789abcdef".to_owned() });
    assert_eq!(link, Ok(Link { view, at: Some(RowKey::section(40, 1)), ..Link::new(origin, "night & day.log") }));
}

#[test]
fn an_address_may_be_typed_plainly_or_encoded() {
    let origin = Origin::Url { address: "https://ci.example/log?job=a%20b&id=7".to_owned(), fingerprint: None };
    for fragment in
        ["url=https://ci.example/log?job=a%20b&id=7", "url=https%3A%2F%2Fci.example%2Flog%3Fjob%3Da%2520b%26id%3D7"]
    {
        assert_eq!(Link::parse(fragment).unwrap().origin, origin);
    }
}

#[test]
fn damaged_and_newer_links_are_told_apart() {
    assert_eq!(Link::parse("v=2&anything"), Err(LinkError::Newer(2)));
    for damaged in ["chapter-2", "v=one", "v=1&at=x&url=a", "v=1&sel=9-3&url=a", "v=1&time=0,9223372036854775807&url=a"]
    {
        assert_eq!(Link::parse(damaged), Err(LinkError::Damaged), "{damaged}");
    }
}
