use std::io::Write;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use expect_test::expect;
use logpleat_model::{
    BROWSER_LINK_LIMIT, CHAT_LINK_LIMIT, ExportForm, ExportRequest, LevelClass, Link, Masking, OpenParams, Origin,
    Packing, RowBody, RowKey, RowTarget, ShareFormat, ShareOutput, ShareScope, View,
};
use proptest::{prelude::*, sample::select};

use super::{
    Page, describe,
    logs::{self, line, lines},
    properties::{any_log, seeded},
    read,
};
use crate::{
    ShareError,
    share::{Unpacked, unpack},
};

pub const TEXT: ExportForm = ExportForm::Text(ShareScope::Folded, 4000);

pub fn request(share_format: ShareFormat, view: View) -> ExportRequest {
    request_form(ExportForm::Format(share_format), view)
}

pub fn request_form(form: ExportForm, view: View) -> ExportRequest {
    let link = Link { view, ..Link::new(Origin::File(read("x").fingerprint), "oven.log") };
    ExportRequest { link, form, masking: Masking::default(), base: "https://logs.example/".to_owned() }
}

pub fn share(log: impl AsRef<[u8]>, share_format: ShareFormat, view: View) -> ShareOutput {
    read(log).export(request(share_format, view)).unwrap()
}

pub fn parse_link(address: &str) -> (Link, String, Packing) {
    let link = Link::parse(address.split_once('#').unwrap().1).unwrap();
    let Origin::Carried { excerpt, data } = link.origin.clone() else { panic!("no log in {address}") };
    (link, data, Packing { excerpt, in_page: false })
}

pub fn receive(address: &str) -> Page {
    let (link, data, packing) = parse_link(address);
    Page {
        view: link.view,
        ..Page::open_as(data, &OpenParams { packing: Some(packing), parse_options: link.parse_options })
    }
}

fn text_in(address: &str) -> Vec<u8> {
    let (_, data, packing) = parse_link(address);
    unpack(data.as_bytes(), packing).unwrap().text
}

pub fn masked(log: &str, masking: Masking) -> String {
    read(log)
        .export(ExportRequest { masking, ..request(ShareFormat::Lines(ShareScope::Whole), View::default()) })
        .unwrap()
        .text
}

#[test]
fn the_folded_view_keeps_line_numbers_and_says_what_it_left_out() {
    receive(&share(logs::oven(), ShareFormat::Link(ShareScope::Folded), View::default()).text).check(expect![[r#"
        1 Lighting
        2 Reading recipes
        3 Weighing flour
        4 Greasing trays
        5 Opening the shop
        6 Checking the crust
        7 Crust is 1 mm
        … 8-44 part of a fold (19 like line 6 every 10 s, 18 like line 7 every 10 s)
        45 Crust is 20 mm
        - 46-76 # Oven is cold
          46 Gas valve closed
          47 Oven is cold
          … 48-75 part of a fold (28 like line 47 every 5 s)
          76 Oven is cold
    "#]]);
}

#[test]
fn a_closed_test_keeps_its_title_and_status_in_an_excerpt() {
    let log = logs::SPECS.replace("STEP: loading\n", "STEP: loading\none\ntwo\n");
    receive(&share(log, ShareFormat::Link(ShareScope::Folded), View::default()).text).check(expect![[r#"
        + 1-10 # bakes (passed)
        - 11-16 # cools (failed)
          - 11-14 # [It] cools
            - 12-14 # STEP: waiting
              13 fan is on
              14 still hot
          15 • Failure [5.0 seconds]
          16 ------------------------------
    "#]]);
}

#[test]
fn a_selection_far_into_a_log_keeps_its_numbers_and_can_be_searched_and_shared_on() {
    let log = lines(1..20_001, |n| format!("tray {n}\n"));
    let view = View { selection: Some((15_000, 15_001)), ..View::default() };
    let address = share(log, ShareFormat::Link(ShareScope::Selection), view).text;
    let mut page = receive(&address);
    page.check(expect![[r#"
        … 1-14999
        15000 tray 15000
        15001 tray 15001
        … 15002-20000
    "#]]);
    page.view.search = "15001".to_owned();
    assert_eq!(page.window(RowTarget::HitFrom(1)).arrived, Some(15_001));
    assert_eq!(
        receive(&page.share(request(ShareFormat::Link(ShareScope::Whole), View::default())).text).rows().len(),
        4
    );
}

#[test]
fn a_chat_link_fits_and_keeps_the_current_line_and_the_rare_error() {
    let noise = |n: u32| {
        line(
            n,
            "info",
            &format!(
                "{} {:x}",
                ["mix", "rest"][n.count_ones() as usize % 2].repeat(n as usize % 23),
                u128::from(n).pow(9)
            ),
            "",
        )
    };
    let log = lines(0..900, noise) + &line(900, "error", &format!("Burnt {} badly", "very ".repeat(400)), "");
    let mut request = request(ShareFormat::Link(ShareScope::Chat), View { raw: true, ..View::default() });
    request.link.at = Some(RowKey::line(300));
    let address = read(log).export(request).unwrap().text;
    assert!((3800..4000).contains(&address.len()), "{}", address.len());
    let rows: Vec<String> = receive(&address).rows().iter().map(describe).collect();
    assert!(rows.iter().any(|row| row.starts_with("300 ")));
    assert!(
        rows.last().is_some_and(|row| row.starts_with("901 ") && row.contains("left out") && row.contains("badly"))
    );
}

#[test]
fn a_value_has_the_same_placeholder_everywhere() {
    let log = "bare rye4Life first\r\n\x1b[36mpassword\x1b[0m=rye4Life\nsplit rye\x1b[1m4Life\n\x1b[1mbold\x1b[0m\n\
               {\"token\":\"a\\u0026b-c\"} then a&b-c\nMASKED-2 was here before\nwith pwd_pass=rye is not in dryer\n";
    expect![[r#"
        "bare MASKED-3 first\r\npassword=MASKED-3\nsplit MASKED-3\n\u{1b}[1mbold\u{1b}[0m\n{\"token\":\"MASKED-4\"} then MASKED-4\nMASKED-2 was here before\nwith pwd_pass=MASKED-5 is not in dryer\n"
    "#]].assert_debug_eq(&masked(log, Masking::default()));
}

#[test]
fn a_private_key_is_masked_line_by_line_even_in_an_excerpt_without_its_header() {
    let (body, marker) = ("QUJD".repeat(16), "RSA PRIVATE KEY-----");
    let log =
        format!("db | -----BEGIN {marker}\ndb | {body}\ndb | x{body}\ndb | Zm8=\ndb | -----END {marker}\ndb | ready\n");
    let shared =
        share(log, ShareFormat::Lines(ShareScope::Selection), View { selection: Some((3, 6)), ..View::default() });
    assert_eq!(shared.text, format!("db | MASKED-1\ndb | MASKED-1\ndb | -----END {marker}\ndb | ready\n"));
}

#[test]
fn addresses_and_patterns_are_masked_on_request_and_a_value_can_be_kept() {
    let log = "a@shop.example on 10.0.0.7 in Acme-7 secret=public";
    assert_eq!(masked(log, Masking::default()), "a@shop.example on 10.0.0.7 in Acme-7 secret=MASKED-1");
    let masking = Masking {
        emails: true,
        ip_addresses: true,
        patterns: vec![r"/acme-\d/".into()],
        kept: ["public".into()].into(),
        values: Vec::new(),
    };
    assert_eq!(masked(log, masking), "MASKED-EMAIL-1 on MASKED-IP-2 in MASKED-3 secret=public");
}

#[test]
fn a_password_in_a_url_is_no_email_address() {
    let masking = Masking { emails: true, ..Masking::default() };
    let log = "dial postgres://baker:rye4Life@db.shop.example/trays for ann@shop.example";
    assert_eq!(masked(log, masking), "dial postgres://baker:MASKED-1@db.shop.example/trays for MASKED-EMAIL-2");
}

#[test]
fn a_secret_is_in_no_share_format() {
    let log = "[It] logs in with rye.4Life\npassword=rye.4Life\n";
    for search in ["rye.4Life", "with RYE.4LIFE", "rye.4", r"/rye\.4Life/"] {
        let formats = [ShareFormat::Pointer, ShareFormat::Link(ShareScope::Whole), ShareFormat::Link(ShareScope::Chat)];
        for form in formats.map(ExportForm::Format).into_iter().chain([TEXT]) {
            let mut request = request_form(form.clone(), View { search: search.to_owned(), ..View::default() });
            request.link.name = "rye.4Life.log".to_owned();
            let shared = read(log).export(request).unwrap();
            let inside =
                if let ExportForm::Format(ShareFormat::Link(_)) = form { text_in(&shared.text) } else { Vec::new() };
            let all = (shared.text + &shared.name + &String::from_utf8(inside).unwrap()).to_lowercase();
            assert!(!all.contains("rye.4") && !all.contains("4life"), "{search}: {all}");
        }
    }
}

#[test]
fn each_failure_to_share_has_its_own_error() {
    let log = read("one\n\n");
    let masking = Masking { patterns: vec!["/(/".to_owned()], ..Masking::default() };
    let error = log.export(ExportRequest { masking, ..request(ShareFormat::Summary, View::default()) }).unwrap_err();
    assert!(matches!(&error, ShareError::InvalidPattern { pattern, .. } if pattern == "/(/"), "{error}");

    let blank_line = View { selection: Some((2, 2)), ..View::default() };
    let error = log.export(request(ShareFormat::Lines(ShareScope::Selection), blank_line)).unwrap_err();
    assert!(matches!(error, ShareError::NoText), "{error}");

    let base = "x".repeat(BROWSER_LINK_LIMIT);
    let error = log
        .export(ExportRequest { base, ..request(ShareFormat::Link(ShareScope::Whole), View::default()) })
        .unwrap_err();
    assert!(matches!(error, ShareError::LinkTooLong), "{error}");

    let long_search = View { search: "x".repeat(CHAT_LINK_LIMIT), ..View::default() };
    let error = log.export(request(ShareFormat::Link(ShareScope::Chat), long_search)).unwrap_err();
    assert!(matches!(error, ShareError::NoLineFits), "{error}");
}

pub fn packed(text: &[u8]) -> String {
    let mut writer = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    writer.write_all(text).unwrap();
    URL_SAFE_NO_PAD.encode(writer.finish().unwrap())
}

#[test]
fn damaged_data_and_a_false_table_are_refused() {
    let good = packed(b"+1\n-5\n\none\n");
    assert!(unpack(good.as_bytes(), Packing { excerpt: true, in_page: false }).is_ok());
    let flipped = format!("{}A{}", &good[..40], &good[41..]);
    let tables = ["+2\n\none\n", "+1\n\none\ntwo\n", "-4000000000\n+1\n\none\n", "?1\n\none\n", "one\n"];
    for data in tables.map(|text| packed(text.as_bytes())).into_iter().chain([flipped, "not base64!".to_owned()]) {
        let error = unpack(data.as_bytes(), Packing { excerpt: true, in_page: false }).unwrap_err().to_string();
        assert!(error.contains("damaged"), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]

    #[test]
    fn a_whole_log_arrives_byte_for_byte(bytes in any_log()) {
        let shared = super::read_as(&bytes, &[("encoding", "utf-8")]).export(request(ShareFormat::Link(ShareScope::Whole), View::default()));
        prop_assert_eq!(text_in(&shared.unwrap().text), bytes);
    }

    #[test]
    fn an_excerpt_accounts_for_every_line_under_its_own_number(
        bytes in any_log(),
        scope in select(&[ShareScope::Filtered, ShareScope::Folded, ShareScope::Chat][..]),
        level in prop::option::of(select(&LevelClass::ALL[..])),
    ) {
        let mut view = View::default();
        view.filter.levels.extend(level);
        let Ok(shared) = read(&bytes).export(request(ShareFormat::Link(scope), view)) else { return Ok(()) };
        let (mut sender, mut recipient) = (Page::open(&bytes), receive(&shared.text));
        recipient.view.clear_filters();
        (sender.view.raw, recipient.view.raw) = (true, true);
        let (originals, mut next) = (sender.rows(), 1);
        for row in recipient.rows() {
            prop_assert_eq!(row.key.line, next);
            if let RowBody::Line(_) = row.body {
                prop_assert_eq!(describe(&row), describe(&originals[next as usize - 1]));
            }
            next = row.end + 1;
        }
        prop_assert_eq!(next as usize, originals.len() + 1);
    }
}

/// Returns a line in which the masker recognises `secret`. Each `kind` uses a different rule.
fn secret_line(kind: usize, secret: &str) -> String {
    let words = secret.as_bytes().chunks(6).map(|word| str::from_utf8(word).unwrap()).collect::<Vec<_>>().join(" ");
    match kind {
        0 => format!("Cookie: theme=dark; lang=en; sessionid={secret}"),
        1 => format!("passphrase='{words}'"),
        2 => format!("at postgres://baker:{secret}@db.example/shop/orders/today/rye"),
        3 => format!("Authorization: Bearer {secret}"),
        _ => format!("with gh{}_{secret}", 'p'),
    }
}

/// Puts `text` where titles, quotes, templates and labels are taken from.
fn log_around(position: usize, text: &str) -> String {
    match position {
        0 => lines(0..30, |n| logs::java(n * 100, if n % 9 == 0 { "error" } else { "info" }, text)),
        1 => {
            format!("##[group]Run {text}\n##[endgroup]\nerror: {text}\n##[error]Process completed with exit code 1.\n")
        }
        2 => format!("--- FAIL: TestOven (0.00s)\n    oven_test.go:9: {text}\nFAIL\tshop\t1s\n"),
        3 => format!("===== {text} =====\nmixing\n===== Oven =====\npanic: {text}\n"),
        _ => lines(0..24, |n| {
            logs::java(n * 10, "info", &format!("{} tray t-{} {text}", ["Started", "Finished"][n as usize % 2], n / 2))
        }),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, ..seeded() })]

    #[test]
    fn no_piece_of_a_secret_is_in_any_share_format(secret in "([QXZ][2-9][JKV][2-9][QXZ][JKV]){6}", kind in 0..5_usize, position in 0..5_usize, lead in 0..230_usize, is_compared: bool) {
        let text = format!("cannot bake {}{}", "a rye ".repeat(lead * lead / 290), secret_line(kind, &secret));
        let mut log = read(log_around(position, &text));
        if is_compared {
            log.compare_with(read(log_around(position, "all is well"))).unwrap();
        }
        let mut view = View::default();
        view.marks.push(logpleat_model::Mark { start: 1, end: 1, note: text, is_cause: true });
        let formats = [ShareFormat::Summary, ShareFormat::Lines(ShareScope::Whole), ShareFormat::Link(ShareScope::Folded), ShareFormat::Link(ShareScope::Chat)];
        for form in formats.map(ExportForm::Format).into_iter().chain([TEXT]) {
            let shared = log.export(request_form(form.clone(), view.clone())).unwrap();
            prop_assert!(!shared.secrets.is_empty(), "{form:?} lists no secret");
            let out = match form {
                ExportForm::Format(ShareFormat::Link(_)) => {
                    let (link, data, packing) = parse_link(&shared.text);
                    let Unpacked { text, gaps, digest } = unpack(data.as_bytes(), packing).unwrap();
                    format!("{} {gaps:?} {digest:?} {:?}", String::from_utf8(text).unwrap(), link.view)
                }
                _ => shared.text,
            };
            let piece = (0..secret.len() - 3).map(|at| &secret[at..at + 4]).find(|piece| out.contains(piece));
            prop_assert!(piece.is_none(), "{form:?} has {piece:?}: {out}");
        }
    }
}
