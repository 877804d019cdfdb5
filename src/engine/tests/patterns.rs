//! Patterns and their slots.

use logpleat_model::{Query, Reply, Request};

use super::{
    Page,
    logs::{line, lines},
    read, summary,
};

fn templates(log: &str) -> Vec<String> {
    summary(log).patterns.iter().map(|pattern| format!("{}× {}", pattern.count, pattern.template)).collect()
}

#[test]
fn only_values_that_differ_are_blanked() {
    let log = lines(0..3, |n| format!("sent {n} loaves to 10.0.0.7 in {}ms\n", 5 * n));
    assert_eq!(templates(&log), ["3× sent <*> loaves to 10.0.0.7 in <*>"]);
}

#[test]
fn a_plain_word_is_learnt_to_be_a_value_from_enough_variants() {
    let log = |kinds: &[&str]| kinds.iter().map(|kind| format!("baked some {kind} today\n")).collect::<String>();
    assert_eq!(templates(&log(&["rye", "spelt", "wheat", "corn"])), ["4× baked some <*> today"]);
    assert_eq!(templates(&log(&["rye", "spelt"])).len(), 2);
}

#[test]
fn one_message_at_two_levels_is_two_patterns() {
    assert_eq!(templates(&(line(0, "info", "door", "") + &line(1, "error", "door", ""))), ["1× door", "1× door"]);
}

#[test]
fn a_field_that_never_changes_is_stated_once() {
    let log = read(lines(0..30, |n| line(n, "info", "sold", &format!("shop=corner till={}", n % 2))));
    assert_eq!(log.overview().common_fields, [("shop".to_owned(), "corner".to_owned())]);
}

#[test]
fn runs_of_values_may_differ_in_length() {
    let log = "moored at 10.0.0.1 (quay.north.example) on Fri Jun 17 with 46624 bytes (45.5 KB) aboard, empty:true\n\
               moored at 10.0.0.2 () on Sat Jul 2 with 9 bytes aboard, empty:false\n";
    assert_eq!(templates(log), ["2× moored at <*> on <*> <*> <*> with <*> aboard, empty:<*>"]);
}

#[test]
fn words_that_say_what_happened_keep_messages_apart() {
    for words in [["raised", "lowered", "locked", "freed", "dropped"], ["GET", "PUT", "POST", "DELETE", "PATCH"]] {
        assert_eq!(templates(&words.map(|word| format!("the crane {word} load 7 now\n")).concat()).len(), 5);
    }
}

#[test]
fn a_slot_gives_its_top_values_or_its_spread_and_filters_by_them() {
    let mut page = Page::open(lines(0..20, |n| {
        line(n, "info", &format!("answered {} in {}ms", [200, 200, 200, 409][n as usize % 4], n * 10), "till=1")
    }));
    page.service.handle(Request::Slots(Some(1)));
    let Some(Reply::Slots(_, found)) = page.settle().pop() else { panic!("no slots") };
    let [status, took] = &found.slots[..] else { panic!("{found:?}") };
    assert_eq!(status.top, [("200".to_owned(), 15), ("409".to_owned(), 5)]);
    assert_eq!(took.spread, Some(["0ms", "100ms", "190ms"].map(str::to_owned)));
    page.view.filter.only_like = Some(1);
    page.view.filter.queries.push(Query::for_field(&status.key, "409", true));
    assert_eq!(page.rows().iter().map(|row| row.key.line).collect::<Vec<_>>(), [4, 8, 12, 16, 20]);
}

#[test]
fn a_slot_may_hold_several_words() {
    let log = |form: &str, values: [&str; 4]| values.map(|value| form.replace("{}", value) + "\n").concat();
    let boats = ["Red Gull", "Dawn", "Lady Of The Sound", "North Star II"];
    assert_eq!(templates(&log("the berth of {} is free again", boats)), ["4× the berth of <*> is free again"]);
    let cargo = ["salt fish", "rope", "tea in small chests", "old oak beams"];
    assert_eq!(templates(&log("cannot weigh [{}] on the quay", cargo)), ["4× cannot weigh [<*>] on the quay"]);
    let reasons = ["connection refused", "permission denied", "no such file", "read timed out"];
    assert_eq!(templates(&log("the crane said \"{}\" and stood", reasons)).len(), 4);
}

#[test]
fn a_request_has_its_method_route_and_status() {
    let request = |n: u32| match n % 4 {
        0 => ("GET", format!("/loaves/{n}"), 200),
        1 => ("GET", format!("/loaves/{n}"), 404),
        2 => ("POST", "/orders".to_owned(), 200),
        _ => ("GET", format!("/{}", "x".repeat(n as usize)), 200),
    };
    let access = lines(0..20, |n| {
        let (method, path, status) = request(n);
        format!("192.0.2.7 - - [01/Mar/2024:10:00:{n:02} +0000] \"{method} {path} HTTP/1.1\" {status} 5\n")
    });
    assert_eq!(
        templates(&access),
        [
            "5× GET /loaves/{id} HTTP/1.1 200",
            "5× GET /loaves/{id} HTTP/1.1 404",
            "5× POST /orders HTTP/1.1 200",
            "5× GET <*> HTTP/1.1 200"
        ]
    );
    let json = lines(0..20, |n| {
        let (method, path, status) = request(n);
        format!(
            r#"{{"ts":{},"msg":"served","request":{{"uri":"{path}","method":"{method}"}},"status":{status}}}"#,
            1_700_000_000 + n
        ) + "\n"
    });
    assert_eq!(
        templates(&json),
        [
            "5× served GET /loaves/{id} 200",
            "5× served GET /loaves/{id} 404",
            "5× served POST /orders 200",
            "5× served GET <*> 200"
        ]
    );
}
