use logpleat_model::{ExportForm, ExportRequest, Link, Masking, Origin, ShareFormat, ShareScope, View};

use super::{
    read,
    sharing::{masked, parse_link, request, share},
};
use crate::LogMasker;

#[test]
fn a_value_on_the_line_after_its_key_is_masked() {
    let log = "password: |\n  crumb\nenv:\n- name: DB_PASSWORD\n  value: \"two words\"\n- name: MODE\n  value: fan\n\
               \"token\":\n  \"rye4Life\",\nsecret:\n  secretName: oven-2\n";
    let expected = log.replace("crumb", "MASKED-1").replace("two words", "MASKED-2").replace("rye4Life", "MASKED-3");
    assert_eq!(masked(log, Masking::default()), expected);
}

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
    assert_eq!(read("token=rye4Life\n").export_as(request).unwrap().texts, ["by MASKED-1", "plain"]);
}

#[test]
fn a_value_that_one_log_gives_away_is_masked_in_the_other() {
    let (logs, mut masker) =
        ([read("bare rye4Life\n"), read("token=rye4Life\n")], LogMasker::new(&Masking::default()).unwrap());
    logs.iter().for_each(|log| masker.scan(log).unwrap());
    let texts = logs.map(|log| masker.mask(log).unwrap().lines().next().unwrap().unwrap().text);
    assert_eq!(texts, ["bare MASKED-1", "token=MASKED-1"]);
}
