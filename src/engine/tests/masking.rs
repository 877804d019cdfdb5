use logpleat_model::{ExportForm, ExportRequest, Link, Masking, Origin, ShareFormat, ShareScope, View};

use proptest::{prelude::*, sample::select};

use super::{
    logs,
    properties::{any_log, seeded},
    read,
    sharing::{TEXT, masked, parse_link, request, request_form, share},
};
use crate::{Log, LogMasker};

#[test]
fn other_spellings_and_parts_of_a_value_are_masked() {
    let log = "password='a/b c9'\nGET /?k=a%2Fb%20c9\nCookie: a=b; sid=7f3a9c1e5b2d4f60\nlost 7f3a9c1e5b2d4f60\n\
               Authorization: Basic YmFrZXI6cnllNExpZmU=\ntried rye4Life\n";
    let text = masked(log, Masking::default());
    assert_eq!(
        text.lines().skip(1).step_by(2).collect::<Vec<_>>(),
        ["GET /?k=MASKED-1", "lost MASKED-2", "tried MASKED-3"]
    );
}

#[test]
fn a_value_inside_or_across_an_escape_sequence_is_masked() {
    let log = "\x1b]8;;https://baker:rye4Life@shop.example/\x07shop\x1b]8;;\x07\ntoken=crumb9Crust\nwith crumb9\x1b[1mCrust\n";
    let text = masked(log, Masking::default());
    assert!(text.lines().count() == 3 && !text.contains("rye4Life") && !text.contains("crumb9"), "{text:?}");
}

#[test]
fn a_link_to_the_source_masks_what_the_log_does() {
    let mut request = request(ShareFormat::Pointer, View::default());
    request.link.origin = Origin::Url { address: "https://ci.example/a.log?k=rye4Life".to_owned(), fingerprint: None };
    let shared = read("token=rye4Life\n").export(request).unwrap();
    assert!(shared.breaks_address && shared.text.contains("k%3DMASKED-1"), "{}", shared.text);
}

#[test]
fn a_filter_stays_if_the_log_shows_its_word_anyway_and_a_dropped_one_is_reported() {
    let mut view = View::default();
    view.filter.queries = vec!["payment".to_owned(), "db-2024".to_owned()];
    let shared = share("password=payment-db-2024\nPayment failed\n", ShareFormat::Link(ShareScope::Whole), view);
    assert_eq!(parse_link(&shared.text).0.view.filter.queries, ["payment"]);
    assert_eq!(shared.notes, ["The query “db-2024” is left out, because it holds part of a masked value."]);
}

#[test]
fn other_texts_are_masked_as_the_log_is() {
    let form = ExportForm::Texts(vec!["by rye4Life".to_owned(), "plain".to_owned()]);
    let link = Link::new(Origin::File(Default::default()), "");
    let request = ExportRequest { link, form, masking: Masking::default(), base: String::new() };
    assert_eq!(read("token=rye4Life\n").export(request).unwrap().texts, ["by MASKED-1", "plain"]);
}

#[test]
fn a_value_that_one_log_gives_away_is_masked_in_the_other() {
    let (logs, mut masker) =
        ([read("bare rye4Life\n"), read("token=rye4Life\n")], LogMasker::new(&Masking::default()).unwrap());
    logs.iter().for_each(|log| masker.scan(log).unwrap());
    let texts = logs.map(|log| masker.mask(log).unwrap().lines().next().unwrap().unwrap().text);
    assert_eq!(texts, ["bare MASKED-1", "token=MASKED-1"]);
}

#[test]
fn a_late_password_is_masked_however_many_secrets_came_before() {
    let tokens = logs::lines(0..80_000, |n| format!("token=rye{:032x}\n", u128::from(n).pow(7)));
    let view = View { selection: Some((80_002, 80_002)), ..View::default() };
    let shared =
        share(tokens + "password=crumb9Crust\ntried crumb9Crust\n", ShareFormat::Lines(ShareScope::Selection), view);
    assert_eq!(shared.text, "tried MASKED-1\n");
}

#[test]
fn a_masked_number_leaves_json_valid() {
    let text = masked("{\"pin_password\":4711,\"b\":\"{\\\"password\\\":4712}\"}\n", Masking::default());
    assert_eq!(text, "{\"pin_password\":\"MASKED-1\",\"b\":\"{\\\"password\\\":\\\"MASKED-2\\\"}\"}\n");
}

#[test]
fn a_cancelled_read_says_so_in_every_export() {
    let text = logs::lines(0..400, |n| logs::java(n, "info", "Baking")) + "password=rye4Life\n";
    let mut log = Log::open(Box::new(text.into_bytes()), &Default::default()).unwrap();
    log.step_by(4000).unwrap();
    log.stop_reading();
    let log = log.finish(4000).unwrap();
    let export = |format| log.export(request(format, View::default())).unwrap().text;
    for format in [ShareFormat::Summary, ShareFormat::Lines(ShareScope::Whole)] {
        assert!(export(format).contains("Reading stopped after"), "{format:?}");
    }
    assert!(log.export(request_form(TEXT, View::default())).unwrap().text.contains("Reading stopped after"));
    assert!(export(ShareFormat::Summary).contains("Nothing stands out in the part that was read."));
    for scope in [ShareScope::Whole, ShareScope::Folded] {
        let passed_on = super::sharing::receive(&export(ShareFormat::Link(scope)))
            .share(request(ShareFormat::Summary, View::default()))
            .text;
        assert!(passed_on.contains("Reading stopped after") && !passed_on.contains("whole log's"), "{passed_on}");
    }
}

/// Ways to write a secret at the end of a line. Each `§` is one of its own.
const FORMS: [&str; 9] = [
    " password=§",
    " password=§&§;§",
    " passphrase='§ § §'",
    r#" {"apiKeys":["§","§"]}"#,
    " at postgres://baker:§/§@db:5432/shop",
    " Authorization: Oven 1§",
    " ms_per_token=10 secret=error password=§",
    " token=§ and again ¶",
    " ::add-mask::§",
];

/// The counts and times that a summary starts with, and each finding without its quotes.
fn story(log: &Log) -> String {
    let finding = |finding: &logpleat_model::Finding| {
        let own_words: String = finding.sentence().split(['“', '”']).step_by(2).collect();
        let lines: Vec<u32> = finding.evidence.iter().map(|evidence| evidence.line).collect();
        format!("{:?} {:?} {own_words} {lines:?} {:?}\n", finding.kind, finding.severity, finding.time)
    };
    let total = log.index.columns.total();
    format!("{:?} {:?}\n", total.counts, total.times) + &log.overview().findings.iter().map(finding).collect::<String>()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn masking_leaves_the_story_and_no_piece_of_a_secret(
        bytes in any_log(),
        planted in prop::collection::vec((any::<prop::sample::Index>(), select(&FORMS[..]), "[qxzjQXZJ]{36}"), 1..12),
    ) {
        let mut lines: Vec<String> = String::from_utf8_lossy(&bytes).split('\n').map(str::to_owned).collect();
        let mut is_planted = vec![false; lines.len()];
        for (at, form, letters) in &planted {
            let secrets = [&letters[..12], &letters[12..24], &letters[24..]];
            let text = secrets.iter().fold(form.replace('¶', secrets[0]), |text, secret| text.replacen('§', secret, 1));
            if !std::mem::replace(at.get_mut(&mut is_planted), true) {
                at.get_mut(&mut lines).push_str(&text);
            }
        }
        let log = read(lines.join("\n"));
        let texts = [ShareFormat::Summary, ShareFormat::Lines(ShareScope::Whole)].map(|format| log.export(request(format, View::default())).unwrap().text);
        let original = story(&log);
        let copy = LogMasker::new(&Masking::default()).unwrap().mask(log).unwrap();
        prop_assert_eq!(story(&copy), original);
        let all = format!("{texts:?} {:?} {:?}", copy.summary(), copy.overview());
        let piece = all.split(|letter| !"qxzjQXZJ".contains(letter)).find(|run| run.len() > 3);
        prop_assert!(piece.is_none(), "{piece:?} in {texts:?}");
    }
}
