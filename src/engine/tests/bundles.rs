use std::io::Write;

use expect_test::{Expect, expect};
use logpleat_model::{BundleFinding, BundleRequest, Member, MemberState, Millis, bundle_verdict};
use proptest::prelude::*;

use super::{
    check_records,
    properties::{any_log, seeded},
    read,
};
use crate::{Bundle, BundleOutput, Source};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, content) in files {
        let (mut entry, config) = archive.new_file(*name).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(content).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

fn bundle(files: &[(&str, &[u8])]) -> Bundle {
    Bundle::new(
        files.iter().map(|(name, bytes)| (name.to_string(), Box::new(bytes.to_vec()) as Box<dyn Source>)).collect(),
    )
}

/// Steps the bundle until it is idle, and returns the members that changed.
fn settle(bundle: &mut Bundle) -> Vec<Member> {
    while !matches!(bundle.step(), BundleOutput::Idle) {}
    bundle.update().changed.into_iter().map(|(_, member)| member).collect()
}

fn check_listing(files: &[(&str, &[u8])], expected: Expect) {
    let describe = |member: &Member| match &member.state {
        MemberState::Log(summary) => {
            format!(
                "{}: {} lines {}",
                member.path,
                summary.counts.total(),
                summary.truncation_reason.clone().unwrap_or_default()
            )
        }
        state => format!("{}: {state:?}", member.path),
    };
    expected.assert_eq(
        &settle(&mut bundle(files))
            .iter()
            .map(|member| describe(member).trim_end().to_owned() + "\n")
            .collect::<String>(),
    );
}

fn compose(bundle: &mut Bundle, picks: &[(u32, Millis)]) -> Result<Vec<u8>, String> {
    bundle.handle(BundleRequest::Compose(picks.to_vec()));
    let mut text = Vec::new();
    loop {
        match bundle.step() {
            BundleOutput::Bytes(bytes) => text.extend(bytes),
            BundleOutput::Composed(outcome) => return outcome.map(|()| text),
            _ => panic!("composing comes first"),
        }
    }
}

#[test]
fn nested_archives_open_and_other_files_are_skipped() {
    let (long, binary) = (format!("{}/oven.log", "deep".repeat(30)), (0..=255).collect::<Vec<u8>>());
    let inner = gzip(&tar(&[(&long, b"lit\nhot\n"), ("old.log.gz", &gzip(b"cold\n"))]));
    check_listing(
        &[("all", &zip(&[("a/inner.bin", &inner), ("core", &binary), ("none", b"")]))],
        expect![[r#"
        all: Archive
        all/a/inner.bin: Archive
        all/core: Skipped("binary")
        all/none: Skipped("empty")
        all/a/inner.bin/deepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeepdeep/oven.log: 2 lines
        all/a/inner.bin/old.log.gz: 1 lines
    "#]],
    );
}

#[test]
fn a_zips_names_may_be_in_cp437_and_macos_metadata_is_left_out() {
    let mut archive = zip(&[("cafX.log", b"lit\n"), ("__MACOSX/._cafX.log", b"\0\x05\x16\x07")]);
    for at in memchr::memmem::find_iter(&archive.clone(), b"cafX") {
        archive[at + 3] = 0x82;
    }
    let paths: Vec<String> =
        settle(&mut bundle(&[("a.zip", &archive)])).into_iter().map(|member| member.path).collect();
    assert_eq!(paths, ["a.zip", "a.zip/café.log"]);
}

#[test]
fn a_faulty_member_is_named_with_its_cause_and_the_rest_opens() {
    let mut damaged = zip(&[("secret.log", b"locked\n"), ("flipped.log", b"rye loaf\n"), ("fine.log", b"fine\n")]);
    let position = |bytes: &[u8], part: &[u8]| memchr::memmem::find(bytes, part).unwrap();
    let (listed, text) = (position(&damaged, b"PK\x01\x02"), position(&damaged, b"rye"));
    (damaged[listed + 8], damaged[text]) = (damaged[listed + 8] | 1, b'd');
    let deep = (0..5).fold(b"far down\n".to_vec(), |inner, _| tar(&[("in", &inner)]));
    let cut = tar(&[("whole.log", b"whole\n"), ("half.log", "half\n".repeat(400).as_bytes())]);
    check_listing(
        &[("a.zip", &damaged), ("b.zip", &damaged[..60]), ("deep", &deep), ("cut.tar", &cut[..2036])],
        expect![[r#"
            a.zip: Archive
            b.zip: Faulty("The zip is cut short or damaged: it has no list of its files. Download it again.")
            deep: Archive
            cut.tar: Faulty("The tar file is cut short. Any files after those listed are missing. Download it again.")
            cut.tar/whole.log: 1 lines
            cut.tar/half.log: 100 lines The tar file ends in the middle of it.
            a.zip/secret.log: Faulty("It is encrypted. Unpack it with its password, then open that.")
            a.zip/flipped.log: 1 lines The zipped file is damaged.
            a.zip/fine.log: 1 lines
            deep/in: Archive
            deep/in/in: Archive
            deep/in/in/in: Archive
            deep/in/in/in/in: Faulty("It is an archive inside 4 others, which is too deep. Unpack it, then open that.")
        "#]],
    );
}

#[test]
fn a_search_counts_in_each_file_and_waits_while_paused() {
    let mut bundle =
        bundle(&[("a", b"level=warn msg=rye\nlevel=info msg=rye\n"), ("b", &gzip(b"level=error msg=spelt\n"))]);
    settle(&mut bundle);
    bundle.handle(BundleRequest::Search("level>=warn rye".to_owned()));
    bundle.handle(BundleRequest::Pause(true));
    assert_eq!((settle(&mut bundle), bundle.update().left), (Vec::new(), 2));
    bundle.handle(BundleRequest::Pause(false));
    assert_eq!(settle(&mut bundle).iter().map(|member| member.hits).collect::<Vec<_>>(), [Some(1), Some(0)]);
}

#[test]
fn a_merge_orders_whole_records_across_formats_zones_and_offsets() {
    let json = b"{\"time\":\"2024-03-01T11:00:00+02:00\",\"level\":\"info\",\"msg\":\"first\"}\n{\"time\":\"2024-03-01T11:00:03+02:00\",\"level\":\"warn\",\"msg\":\"fourth\"}\n";
    let java = b"2024-03-01 04:00:01.000 -0500 ERROR shop.Till - second\njava.lang.Error: stuck\n\tat shop.Till.open(Till.java:9)\n";
    let klog = b"I0301 10:00:01.500000 1 a.go:1] third\nI0301 10:00:04.000000 1 a.go:1] fifth\n";
    let mut bundle = bundle(&[("shop/a.json", json), ("shop/b|].log", java), ("shop/c/k.log", klog)]);
    let merged = compose(&mut bundle, &[(0, 0), (1, 0), (2, -3_600_000)]).unwrap();
    // Links contain merged lines, so the form is frozen.
    assert_eq!(String::from_utf8_lossy(&merged), include_str!("../../../tests/frozen/merge-v1.log"));
    let log = read(merged);
    check_records(
        &log,
        expect![[r#"
        1: 2024-03-01T09:00:00.000Z | info | first | log_file=a.json log_line=1
        2: 2024-03-01T09:00:01.000Z | error | second | log_file=b__.log log_line=1 logger=shop.Till
        5: 2024-03-01T09:00:01.500Z | info | third | log_file=c/k.log log_line=1
        6: 2024-03-01T09:00:03.000Z | warn | fourth | log_file=a.json log_line=2
        7: 2024-03-01T09:00:04.000Z | info | fifth | log_file=c/k.log log_line=2
    "#]],
    );
    assert_eq!(
        log.summary().spans.chunk_by(|one, next| one.lane == next.lane).map(|lane| &*lane[0].lane).collect::<Vec<_>>(),
        ["a.json", "b__.log", "c/k.log"]
    );
}

#[test]
fn a_merge_claims_no_year_or_zone_that_its_files_lack() {
    let mut bundle = bundle(&[
        ("a", b"I0301 10:00:01.000000 1 a.go:1] up\n"),
        ("b", b"10:00:00 INFO early\n"),
        ("c", b"\0\x01\x02\x03\x04"),
    ]);
    let log = read(compose(&mut bundle, &[(0, 0), (1, 0)]).unwrap());
    assert_eq!(
        log.lines().map(|line| line.unwrap().time.unwrap()).collect::<Vec<_>>(),
        ["--03-01T10:00:00.000", "--03-01T10:00:01.000"]
    );
    assert!(compose(&mut bundle, &[(0, 0), (2, 0)]).unwrap_err().starts_with("“c”: It holds binary data"));
}

#[test]
fn undated_logs_merge_in_order_across_new_year_and_midnight() {
    for [older, newer] in [
        ["Dec 31 23:00:00 shop oven[7]: first\n", "Jan  1 01:00:00 shop oven[7]: second\n"],
        ["23:59:00 INFO first\n", "00:01:00 INFO second\n"],
    ] {
        let mut bundle = bundle(&[("a", older.as_bytes()), ("b", newer.as_bytes())]);
        for picks in [[(0, 0), (1, 0)], [(1, 0), (0, 0)]] {
            let merged = String::from_utf8(compose(&mut bundle, &picks).unwrap()).unwrap();
            assert!(merged.ends_with("second\n"), "{merged}");
        }
    }
}

#[test]
fn a_wrong_checksum_after_a_tars_last_file_is_reported() {
    let mut packed = gzip(&tar(&[("oven.log", b"lit\n")]));
    let checksum = packed.len() - 8;
    packed[checksum] ^= 1;
    check_listing(
        &[("all", &packed)],
        expect![[r#"
        all: Faulty("The gzip file is damaged. Its files may not be as they were written. Download it again.")
        all/oven.log: 1 lines
    "#]],
    );
}

#[test]
fn the_files_after_a_sparse_one_are_listed() {
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::GNUSparse);
    header.set_path("lastlog").unwrap();
    header.set_size(512);
    header.as_gnu_mut().unwrap().set_is_extended(true);
    header.set_cksum();
    let mut builder = tar::Builder::new([header.as_bytes(), &[0; 1024][..]].concat());
    builder.append_pax_extensions([("GNU.sparse.major", &b"1"[..]), ("GNU.sparse.name", b"faillog")]).unwrap();
    let archive = [builder.get_ref().clone(), tar(&[("GNUSparseFile.0/faillog", b"1\n0\n"), ("oven.log", b"lit\n")])];
    check_listing(
        &[("all", &archive.concat())],
        expect![[r#"
        all: Archive
        all/lastlog: Faulty("It is a sparse file. Unpack it yourself, then open that.")
        all/faillog: Faulty("It is a sparse file. Unpack it yourself, then open that.")
        all/oven.log: 1 lines
    "#]],
    );
}

#[test]
fn a_log_from_a_truncated_file_gives_the_reason() {
    let (cut, packed) = (tar(&[("half.log", "half\n".repeat(400).as_bytes())]), gzip("tray\n".repeat(400).as_bytes()));
    let mut bundle = bundle(&[("cut.tar", &cut[..1012]), ("a.gz", &packed[..packed.len() - 4]), ("b", b"whole\n")]);
    settle(&mut bundle);
    let mut reason =
        |picks: &[(u32, Millis)]| compose(&mut bundle, picks).map(|_| bundle.truncation_reason().map(str::to_owned));
    assert_eq!(reason(&[(3, 0)]), Ok(Some("The tar file ends in the middle of it.".to_owned())));
    assert_eq!(reason(&[(1, 0), (2, 0)]), Ok(Some("“a.gz”: The gzip file is cut short.".to_owned())));
    assert_eq!(reason(&[(2, 0)]), Ok(None));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_merge_has_each_line_of_each_file_once(one in any_log(), other in any_log()) {
        let counts = [&one, &other].map(|log| read(log).summary().lines);
        let merged = read(compose(&mut bundle(&[("0", &one), ("1", &other)]), &[(0, 0), (1, 0)]).unwrap());
        let position = |text: &str| text.split('|').nth(1).unwrap().to_owned();
        let mut found: Vec<String> = merged.lines().map(|line| position(&line.unwrap().text)).collect();
        let mut expected: Vec<String> = (0..2).flat_map(|file| (1..=counts[file]).map(move |line| format!("{file}:{line}"))).collect();
        [&mut found, &mut expected].into_iter().for_each(|positions| positions.sort());
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn a_damaged_archive_is_listed_or_named(is_zip: bool, damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..9)) {
        let files: [(&str, &[u8]); 2] = [("a.log", b"one\n"), ("b/c.log.gz", &gzip(b"two\n"))];
        let mut archive = if is_zip { zip(&files) } else { tar(&files)[..2100].to_vec() };
        damage.into_iter().for_each(|(at, byte)| *at.get_mut(&mut archive) = byte);
        let members = settle(&mut bundle(&[("all", &archive)]));
        prop_assert!(!members.is_empty() && members.iter().all(|member| member.state != MemberState::Unread));
    }
}

fn crashing(second: u32, zone: &str, message: &str) -> Vec<u8> {
    format!("2024-03-01T10:00:00{zone} INFO up\n2024-03-01T10:00:{second:02}{zone} FATAL {message}\n").into_bytes()
}

#[test]
fn the_verdict_joins_one_failure_across_files_and_leaves_manifests_out() {
    let members = settle(&mut bundle(&[
        ("web-1.log", &crashing(9, "Z", "cannot reach 10.0.0.1: connection refused")),
        ("web-2.log", &crashing(7, "Z", "cannot reach 10.0.0.2: connection refused")),
        ("db.log", &crashing(5, "Z", "no space left on device")),
        ("pod.yaml", b"kind: Pod\nstatus:\n  message: |\n    panic: out of memory\n    make: *** [all] Error 2\n"),
    ]));
    let describe =
        |finding: &BundleFinding| format!("{}: {}", members[finding.files[0].0 as usize].path, finding.circumstances());
    let mut verdict: Vec<String> = bundle_verdict(&members).iter().map(describe).collect();
    verdict.sort();
    let expected = [
        "db.log: 1 Mar 2024 10:00:05 UTC · the earliest of these problems",
        "web-2.log: 1 Mar 2024 10:00:07 UTC · later in 1 other file",
    ];
    assert_eq!(verdict, expected);
    assert!(members[3].is_configuration() && !members[0].is_configuration());
}

#[test]
fn the_verdict_claims_no_order_between_clocks_with_and_without_a_zone() {
    let files: [(&str, &[u8]); 3] = [
        ("a", &crashing(9, "Z", "oven burst")),
        ("b", &crashing(7, "", "oven burst")),
        ("c", &crashing(5, "Z", "no space left")),
    ];
    let verdict = bundle_verdict(&settle(&mut bundle(&files)));
    assert!(
        verdict.len() == 2
            && verdict.iter().all(|finding| !finding.came_first && !finding.circumstances().contains("later"))
    );
}

#[test]
fn one_error_does_not_colour_a_files_bar() {
    let log = |errors: u32| {
        (0..30).map(|n| super::logs::line(n, if n < errors { "error" } else { "info" }, "tray", "")).collect::<String>()
    };
    let merged =
        compose(&mut bundle(&[("a", log(1).as_bytes()), ("b", log(20).as_bytes())]), &[(0, 0), (1, 0)]).unwrap();
    let merged = read(merged);
    let tones: Vec<bool> = merged.analysis().unwrap().spans.iter().take(2).map(|span| span.tone.is_some()).collect();
    assert_eq!(tones, [false, true]);
}

#[test]
fn dates_that_a_file_only_quotes_are_not_its_duration() {
    let log = format!("2021-01-01 10:00:00 built\n{}2024-03-01 10:00:00 checked\n", "mixing the dough\n".repeat(100));
    let members = settle(&mut bundle(&[("build.log", log.as_bytes()), ("db.log", &crashing(5, "Z", "no space"))]));
    let has_times = |member: &Member| matches!(&member.state, MemberState::Log(summary) if summary.times.is_some());
    assert_eq!(members.iter().map(has_times).collect::<Vec<_>>(), [false, true]);
}
