use logpleat_model::{FoldDefault, Folds, LevelClass, RowBody, RowKey, RowTarget};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::{
    Page, logs, read,
    records::{GO, JAVA, JOINED, PYTHON},
};
use crate::Log;

pub fn seeded() -> ProptestConfig {
    ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() }
}

/// Generates a log from slices of the synthetic logs, shuffled, repeated and damaged.
pub fn any_log() -> impl Strategy<Value = Vec<u8>> {
    let extra = "{\n\"a\": [\n1\n]\n}\n\n\r\n\x1b[31mré\x1b[0m\n> quoted\nI0102 03:04:05.6 1 a.go:1] \"up\" phase=\"A\"\n\
                 {\"ts\":1700000000,\"msg\":\"\\u00e9\",\"phase\":\"B\"}\n";
    let pool: Vec<String> =
        [&logs::oven(), logs::SPECS, JAVA, PYTHON, GO, JOINED, "23:59:59 INFO late\n03/04/2024 10:00:00 a\n", extra]
            .concat()
            .split_inclusive('\n')
            .map(str::to_owned)
            .collect();
    let slice = (0..pool.len(), 1..12_usize, 1..4_usize)
        .prop_map(move |(start, length, rounds)| pool[start..pool.len().min(start + length)].concat().repeat(rounds));
    let damage = prop::collection::vec((any::<prop::sample::Index>(), select(&b"\n\r\x1b\"\\{= \xff\xc3"[..])), 0..6);
    (prop::collection::vec(slice, 1..14), damage).prop_map(|(slices, damage)| {
        let mut bytes = slices.concat().into_bytes();
        damage.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        bytes
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn chunk_size_changes_nothing(bytes in any_log(), chunk_bytes in 1..400_usize) {
        let (whole, chunked) = (read(&bytes), Log::open(Box::new(bytes), &Default::default()).and_then(|log| log.finish(chunk_bytes)).unwrap());
        prop_assert_eq!(whole.summary(), chunked.summary());
        prop_assert_eq!(whole.overview(), chunked.overview());
        prop_assert!(whole.lines().eq(chunked.lines()));
    }

    #[test]
    fn each_line_is_in_exactly_one_record_and_only_its_first_has_a_pattern(bytes in any_log()) {
        let log = read(bytes);
        let (mut record, mut with_pattern) = (0, 0);
        for line in log.lines().map(Result::unwrap) {
            prop_assert!(line.record == line.line || (line.record == record && line.pattern.is_none()));
            (record, with_pattern) = (line.record, with_pattern + u32::from(line.pattern.is_some()));
        }
        prop_assert_eq!(log.summary().patterns.iter().map(|pattern| pattern.count).sum::<u32>(), with_pattern);
    }

    #[test]
    fn any_bytes_are_read_whole_or_refused(bytes in prop::collection::vec(prop_oneof![9 => 32..=255_u8, 1 => any::<u8>()], 0..300)) {
        if let Ok(log) = Log::read(Box::new(bytes.clone())) {
            prop_assert_eq!(log.progress().bytes_read, log.progress().bytes_total);
            prop_assert_eq!(log.lines().filter(Result::is_ok).count() as u32, log.summary().lines);
            prop_assert!(!Page::open(bytes).rows().is_empty());
        }
    }

    #[test]
    fn with_everything_open_each_line_has_one_row_in_order(bytes in any_log()) {
        let mut page = Page::open(&bytes);
        page.view.folds = Folds::all(FoldDefault::AllOpen);
        let lines = page.rows().into_iter().filter(|row| match &row.body {
            RowBody::Line(_) => true,
            RowBody::Section { section, .. } => section.titled_by_line,
            RowBody::Fold(_) | RowBody::Pattern(_) | RowBody::Gap { .. } => false,
        });
        let lines = lines.flat_map(|row| row.key.line..=if matches!(row.body, RowBody::Line(_)) { row.end } else { row.key.line });
        prop_assert!(lines.eq(1..=read(&bytes).summary().lines));
    }

    #[test]
    fn any_shown_line_can_be_revealed(bytes in any_log(), pick in any::<prop::sample::Index>(), level in prop::option::of(select(&LevelClass::ALL[..]))) {
        let mut page = Page::open(&bytes);
        page.view.folds = Folds::all(FoldDefault::AllClosed);
        page.view.filter.levels.extend(level);
        let line = pick.index(read(&bytes).summary().lines as usize) as u32 + 1;
        let window = page.window(RowTarget::Reveal(RowKey::line(line)));
        prop_assert_eq!(window.row(window.target).map(|row| row.key.line), window.arrived);
        prop_assert!(level.is_some() || window.row(window.target).is_some_and(|row| (row.key.line..=row.end).contains(&line)));
    }
}
