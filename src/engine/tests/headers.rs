//! Headers, structured logs and tables that no single line explains, so the whole log is given.

use logpleat_model::{Level, Level::*};

use super::{logs::lines, read, read_as};
use crate::Log;

const MESSAGES: [&str; 6] =
    ["lit the oven", "weighed 2 loaves", "door is ajar", "tray fell off", "no ERROR since then", "swept up"];
const LEVELS: [Level; 6] = [Info, Debug, Warn, Error, Info, Info];

fn records(log: &Log) -> Vec<(Option<Level>, String)> {
    let lines = log.lines().map(Result::unwrap);
    lines.filter(|line| line.time.is_some() || line.level.is_some()).map(|line| (line.level, line.message)).collect()
}

fn expected() -> Vec<(Option<Level>, String)> {
    LEVELS.into_iter().zip(MESSAGES).map(|(level, message)| (Some(level), message.to_owned())).collect()
}

/// Six records. `{s}` is the second, `{l}` one of the four `names` from debug to error, and `{m}` the message.
fn log(template: &str, names: &str) -> String {
    let names: Vec<&str> = names.split(' ').collect();
    lines(0..6, |n| {
        let name = names[LEVELS[n as usize] as usize - Debug as usize];
        template.replace("{s}", &format!("0{n}")).replace("{l}", name).replace("{m}", MESSAGES[n as usize]) + "\n"
    })
}

const UPPER: &str = "DEBUG INFO WARN ERROR";
const LOWER: &str = "debug info warning error";
const CAPITALISED: &str = "Debug Information Warning Error";
const LETTERS: &str = "D I W E";

#[test]
fn a_level_is_found_whatever_surrounds_it() {
    for (template, names) in [
        ("[2024-03-01 10:00:{s}] bakery.{l}: {m}", UPPER),
        ("[10:00:{s}] [Oven thread/{l}]: {m}", UPPER),
        ("[2024.03.01-10.00.{s}:120][  7]LogOven: {l}: {m}", "Verbose Display Warning Error"),
        ("[    4.1{s}] ({l}) {m}", "II II WW EE"),
        ("2024-03-01 10:00:{s}.000001 {l} | oven: {m}", LETTERS),
        ("2024.03.01 10:00:{s}.000001 [ 71 ] {} <{l}> Oven: {m}", CAPITALISED),
        ("2024-03-01T10:00:{s}.5Z 71 T-a1b2 {l}: {m}", UPPER),
        ("2024-03-01 10:00:{s} {l} {m}", LOWER),
        ("2024-03-01T10:00:{s}.5Z\t7c1d-42\t{l}\t{m}", UPPER),
        ("2024-03-01\u{a0}10:00:{s}\u{a0}{l}\u{a0}{m}", UPPER),
        ("{l}/Oven: {m}", LETTERS),
        ("03-01 10:00:{s}.120 {l}/Oven(  71): {m}", LETTERS),
        ("[ 03-01 10:00:{s}.120    71:   72 {l}/Oven ]\n{m}\n", LETTERS),
    ] {
        let found = records(&read(log(template, names)));
        type LevelAndMessage = (Option<Level>, String);
        let agrees = |(found, wanted): (&LevelAndMessage, LevelAndMessage)| {
            // Some loggers have no name for debug.
            (found.0 == wanted.0 || (found.0 <= Some(Info) && wanted.0 == Some(Debug))) && found.1.ends_with(&wanted.1)
        };
        assert!(found.len() == 6 && found.iter().zip(expected()).all(agrees), "{template}: {found:?}");
    }
}

#[test]
fn bare_trace_lines_do_not_outvote_a_header() {
    let frames = lines(0..40, |n| format!("/srv/oven/step{n}.rb:4:in `bake'\n"));
    assert_eq!(records(&read(log("2024-03-01T10:00:{s}.5Z 71 T-a1b2 {l}: {m}", UPPER) + &frames)), expected());
}

#[test]
fn a_level_word_in_a_message_is_no_level() {
    let log = read(lines(0..6, |n| format!("2024-03-01 10:00:0{n} {}\n", MESSAGES[n as usize])));
    assert!(records(&log).iter().all(|record| record.0.is_none()));
}

#[test]
fn the_scale_of_numeric_levels_is_inferred_from_the_keys() {
    for (template, numbers) in [
        (r#"{"level":{l},"ts":17092872{s},"msg":"{m}"}"#, "-1 0 1 2"),
        (r#"{"level":{l},"time":17092872{s},"message":"{m}"}"#, "0 1 2 3"),
        (r#"{"level":{l},"time":17092872{s},"msg":"{m}"}"#, "20 30 40 50"),
        (r#"{"reqId":"a","level":{l},"time":17092872{s},"message":"{m}"}"#, "0 1 2 3"),
        (r#"{"Timestamp":17092872{s},"LogLevel":{l},"Category":"Oven","Message":"{m}"}"#, "1 2 3 4"),
        (r#"{"facility":"oven","level":{l},"timestamp":17092872{s},"message":"{m}"}"#, "7 6 4 3"),
    ] {
        assert_eq!(records(&read(log(template, numbers))), expected(), "{template}");
    }
}

#[test]
fn an_unknown_scale_gives_no_level_until_the_user_names_it() {
    let text = log(r#"{"when":"2024-03-01T10:00:{s}Z","lvl":{l},"msg":"{m}"}"#, "1 2 3 4");
    let unsure = read(&text);
    assert!(records(&unsure).iter().all(|record| record.0.is_none()));
    assert!(unsure.overview().warnings[0].contains("Read as"));
    assert_eq!(records(&read_as(&text, &[("level-scale", "dotnet")])), expected());
}

#[test]
fn each_record_of_a_batch_is_a_line() {
    let otlp =
        log(r#"{"timeUnixNano":"17092872{s}000000000","severityText":"{l}","body":{"stringValue":"{m}"}}"#, UPPER);
    let otlp = otlp.trim_end().replace('\n', ",");
    let batch = format!(r#"{{"resourceLogs":[{{"resource":{{}},"scopeLogs":[{{"logRecords":[{otlp}]}}]}}]}}"#);
    assert_eq!(records(&read(batch)), expected());

    let event = "  {\n    \"timestamp\": 17092872{s}000,\n    \"message\": \"[{l}] {m}\\n\"\n  },";
    let events = log(event, UPPER);
    for events in [events.replace(['\n'], "").replace("  ", ""), format!("\n{events}")] {
        assert_eq!(
            records(&read(format!("{{\"events\": [{}]}}", events.trim_end().trim_end_matches(',')))),
            expected()
        );
    }
}

#[test]
fn a_table_is_read_however_it_was_exported() {
    for (heading, row, names) in [
        ("Date,Time,Level,Message\n", "2024-03-01,10:00:{s},{l},{m},", UPPER),
        ("time | level | message\n", "2024-03-01 10:00:{s} | {l} | {m}", LOWER),
        (
            "Level,Date and Time,Source,Event ID,Task Category\n",
            "{l},3/13/2024 10:00:{s} AM,Oven,7,None,{m}",
            CAPITALISED,
        ),
        ("Time;Level;Message\n", "45352,4167{s};{l};{m}", UPPER),
        ("timestamp,message\n", "17092872{s}000,\"2024-03-01T10:00:{s}Z\t7c1d-42\t{l}\t{m}\"", UPPER),
    ] {
        assert_eq!(records(&read(heading.to_owned() + &log(row, names))), expected(), "{heading}");
    }
}

#[test]
fn a_comma_in_a_cell_does_not_split_it_again() {
    let log = read("timestamp,message\n1709287200000,\"2024-03-01T10:00:00Z ERROR no \"\"rye, dark\"\"\"\n");
    assert_eq!(records(&log), [(Some(Error), "no \"rye, dark\"".to_owned())]);
}

#[test]
fn an_empty_message_stays_empty() {
    let log = read(r#"{"time":"2024-03-01T10:00:00Z","level":"info","msg":"","room":"the back one"}"#);
    assert_eq!(records(&log), [(Some(Info), String::new())]);
    assert!(!log.summary().patterns[0].template.contains("back one"));
}

fn times(log: &str) -> Vec<String> {
    read(log).lines().map(|line| line.unwrap().time.unwrap_or_default()).collect()
}

#[test]
fn months_are_read_in_other_languages() {
    let log = "févr. 02 10:00:00 shop oven[7]: a\nMär 02 10:00:00 shop oven[7]: b\nabr 02 10:00:00 shop oven[7]: c";
    assert_eq!(times(log), ["--02-02T10:00:00", "--03-02T10:00:00", "--04-02T10:00:00"]);
}

#[test]
fn an_ipv6_host_is_not_a_year() {
    assert_eq!(times("Mar 01 10:00:00 2001:db8::7 oven[7]: lit"), ["--03-01T10:00:00"]);
}

#[test]
fn an_announced_start_is_a_time_only_where_no_header_has_one() {
    let start = "Session started at Fri Mar  1 10:00:00 2024\n";
    assert_eq!(times(&format!("{start}lit")), ["2024-03-01T10:00:00", ""]);
    assert_eq!(times(&format!("{start}2024-03-02 11:00:00 lit")), ["", "2024-03-02T11:00:00"]);
}

#[test]
fn every_access_log_gives_the_same_fields() {
    for text in [
        r#"10.0.0.1 - - [01/Mar/2024:10:00:00 +0000] "GET /trays/41?x=1 HTTP/1.1" 503 12 "-" "curl" 0.250"#,
        "2024-03-01 10:00:00 INFO GET /trays/41 503 250 ms - 12",
        r#"{"ts":1709287200,"msg":"done","request":{"method":"GET","uri":"/trays/41"},"status":503,"size":12,"duration":"250ms"}"#,
        "#Fields: date time s-port cs-method cs-uri-stem sc-status sc-bytes time-taken\n2024-03-01 10:00:00 443 GET /trays/41 503 12 250",
    ] {
        let log = read(text);
        let query = "method=GET route=/trays/{id} status=503 bytes=12 took>200ms took<300ms";
        let found: Vec<_> = log.find(query).unwrap().map(Result::unwrap).collect();
        assert_eq!(found.len(), 1, "{text}");
        assert_eq!(found[0].fields["route"], "/trays/{id}");
    }
}
