//! A log reads the same through whatever collected, exported or wrapped it.

use logpleat_model::{Level, Masking, report};

use super::{logs::lines, read, read_as, sharing::masked, summary};

const MESSAGES: [(&str, &str); 4] = [
    ("info", "lit the oven"),
    ("info", "loaded a tray"),
    ("warn", "the crust is pale"),
    ("error", "could not seal the door"),
];

/// Writes a line from its number, time, level and message.
type LineWriter = fn(u32, &str, &str, &str) -> String;

fn parsed(log: &str) -> Vec<report::Line> {
    read(log).lines().map(Result::unwrap).collect()
}

/// Writes the messages twice over, each with its number, a time, a level and the text.
fn log(write: impl Fn(u32, &str, &str, &str) -> String) -> String {
    lines(0..8, |n| {
        let (level, message) = MESSAGES[n as usize % 4];
        write(n, &format!("2024-03-01T10:00:{:02}Z", n * 7), level, message) + "\n"
    })
}

#[track_caller]
fn assert_reads_whole(log: &str) {
    for (n, line) in parsed(log).iter().enumerate() {
        let (level, message) = MESSAGES[n % 4];
        let has_time = line.time.as_ref().is_some_and(|time| time.contains(&format!("10:00:{:02}", n * 7)));
        assert_eq!(
            (has_time, line.level.map(Level::name), line.message.as_str()),
            (true, Some(level), message),
            "{}",
            line.text
        );
    }
}

#[test]
fn any_record_is_read_behind_any_prefix() {
    let records: [fn(&str, &str, &str) -> String; 4] = [
        |time, level, message| format!(r#"{{"ts":"{time}","level":"{level}","msg":"{message}"}}"#),
        |time, level, message| format!(r#"time={time} level={level} msg="{message}""#),
        |time, level, message| format!("{}0301 {}.0 1 a.go:1] {message}", level[..1].to_uppercase(), &time[11..19]),
        |time, level, message| format!("{} {} {} {message}", &time[..10], &time[11..19], level.to_uppercase()),
    ];
    let prefixes: [fn(u32, &str) -> String; 8] = [
        |n, _| format!("oven-7f9c-x{} app ", n % 3),
        |n, _| format!("shop oven-{} app ", n % 2),
        |n, _| format!("shop_oven.1.k3x@node-{}    | ", n % 2),
        |n, _| format!("[oven-{}] ", n % 2),
        |n, _| format!("node-{}: ", n % 2),
        |_, time| format!("{time} ecs/oven/ab12 "),
        |n, time| format!("{}\t{time}\t", 1_709_287_200_000_u64 + u64::from(n) * 7000),
        |_, time| format!("{} {} oven[web] - ", &time[..10], &time[11..19]),
    ];
    for prefix in prefixes {
        for record in &records[..3] {
            assert_reads_whole(&log(|n, time, level, message| prefix(n, time) + &record(time, level, message)));
        }
        assert_reads_whole(&log(|n, time, level, message| {
            prefix(n, time) + &records[n as usize % 4](time, level, message)
        }));
    }
}

#[test]
fn a_json_record_is_read_behind_a_prefix_with_no_steady_columns() {
    for prefix in ["logs/oven.log:41:", "     7\t", "app[e28] ams [info]", "   [APP/WEB/0] OUT "] {
        assert_reads_whole(&log(|_, time, level, message| {
            format!(r#"{prefix}{{"ts":"{time}","level":"{level}","msg":"{message}"}}"#)
        }));
    }
    let quoting = log(|_, _, level, message| format!(r#"The answer was {{"level":"{level}","msg":"{message}"}}"#));
    assert!(parsed(&quoting).iter().all(|line| line.message == line.text));
}

#[test]
fn a_prefix_gives_fields_and_comes_off_a_trace_but_not_off_a_sentence() {
    let records =
        log(|n, time, level, message| format!("oven-7f9c-x{} app {time} {} {message}", n / 4, level.to_uppercase()));
    let trace = "oven-7f9c-x1 app java.lang.Error: ajar\noven-7f9c-x1 app \tat shop.Oven.seal(Oven.java:9)\n";
    let lines = parsed(&(records + trace + "unable to follow more pods\n"));
    assert_eq!([&lines[0].fields["source"], &lines[0].fields["source2"]], ["oven-7f9c-x0", "app"]);
    assert_eq!((lines[9].record, lines[10].message.as_str()), (8, "unable to follow more pods"));
}

#[test]
fn a_collectors_own_lines_are_no_sections() {
    let records =
        log(|n, time, level, message| format!(r#"oven-{} app time={time} level={level} msg="{message}""#, n % 2));
    assert!(summary("+ oven-0 › app\n+ oven-1 › app\n".to_owned() + &records).sections.is_empty());
}

#[test]
fn the_members_of_an_export_are_found_at_any_depth() {
    let exports: [LineWriter; 5] = [
        |n, time, level, message| {
            format!(r#"{{"id":{n},"hit":{{"doc":{{"@timestamp":"{time}","severity":"{level}","msg":"{message}"}}}}}}"#)
        },
        |_, time, level, message| {
            format!(r#"{{"row":{{"payload":"level={level} msg=\"{message}\"","host":"a","seen":"{time}"}}}}"#)
        },
        |_, time, level, message| {
            format!(r#"{{"doc":{{"message":["{message}"],"log.level":["{level}"],"@timestamp":["{time}"]}}}}"#)
        },
        |_, time, level, message| {
            format!(r#"{{"tags":["{level}","oven"],"a":1,"b":2,"sent":"{time}","shownMessage":"{message}"}}"#)
        },
        |n, time, level, message| {
            format!(
                r#"{{"user":{{"joined":"20{}-01-05T00:00:00Z"}},"meta":{{"seen":"{time}"}},"level":"{level}","msg":"{message}"}}"#,
                10 + n * 5 % 7
            )
        },
    ];
    exports.into_iter().for_each(|export| assert_reads_whole(&log(export)));
}

#[test]
fn splitting_a_batch_drops_no_member_and_no_record() {
    let records =
        log(|_, time, level, message| format!(r#"{{"time":"{time}","message":"{} {message}"}}"#, level.to_uppercase()));
    let records: Vec<&str> = records.lines().collect();
    let batch = |records: &[&str]| {
        format!(r#"{{"owner":"shop","page":{{"items":[{}],"tags":["a"]}},"next":null}}"#, records.join(","))
    };
    let log = batch(&records[..4]) + &batch(&records[4..]);
    assert_reads_whole(&log);
    let lines = parsed(&log);
    assert_eq!(lines.len(), 8);
    assert!(lines.iter().all(|line| ["owner", "tags", "next"].iter().all(|key| line.fields.contains_key(*key))));

    let own = r#"{"time":"2024-03-01T10:00:00Z","level":"error","msg":"undelivered","events":[{"timestamp":1709280000,"msg":"a"}]}"#;
    assert_eq!(parsed(own)[0].message, "undelivered");
    let mixed = r#"{"items":[{"time":"2024-03-01T10:00:00Z","message":"a"},"stray"]}"#;
    assert_eq!(parsed(mixed)[0].text, mixed);
}

#[test]
fn one_or_two_lines_read_as_eight_do() {
    let layouts: [LineWriter; 3] = [
        |_, time, level, message| format!("[{}] [main/{}]: {message}", &time[11..19], level.to_uppercase()),
        |_, time, _, message| format!("L 03/01/2024 - {}: {message}", &time[11..19]),
        |_, time, level, message| format!("[{time}] shop.{}: {message}", level.to_uppercase()),
    ];
    let parts =
        |log: &str| parsed(log).into_iter().map(|line| (line.time, line.level, line.message)).collect::<Vec<_>>();
    for (whole, count) in layouts.into_iter().flat_map(|layout| [(log(layout), 1), (log(layout), 2)]) {
        assert_eq!(parts(&whole.split_inclusive('\n').take(count).collect::<String>()), parts(&whole)[..count]);
    }
    let sentence = "The oven has been off since 2024-03-01 10:00:00 with an ERROR light";
    assert_eq!(parsed(sentence)[0].message, sentence);
}

fn wrapped(text: &str, width: usize) -> String {
    text.lines()
        .flat_map(|line| line.as_bytes().chunks(width))
        .map(|part| String::from_utf8_lossy(part) + "\n")
        .collect()
}

#[test]
fn wrapped_lines_are_one_line_and_keep_their_numbers() {
    let routine = lines(0..30, |n| {
        format!("{} preheating the chamber before kneading sourdough batch {n}\n", "-".repeat(n as usize + 1))
    });
    let log = wrapped(
        &(routine
            + "the baker has just seen ModuleNotFoundError: no rye\nconnecting with the password=rye4LifeAndMore now\n"),
        40,
    );
    let hits: Vec<_> = read(&log).find("ModuleNotFoundError").unwrap().map(|line| line.unwrap().line).collect();
    let count = log.lines().count() as u32;
    assert_eq!((hits, summary(&log).lines), (vec![count - 3, count - 2], count));
    let shared = masked(&log, Masking::default());
    assert!(!shared.contains("rye4") && !shared.contains("More"), "{shared}");
}

#[test]
fn lines_that_only_fill_one_width_stay_apart() {
    let cut_off = lines(0..30, |n| {
        format!("{:.40}\n", format!("tray{n} {} is preheating before kneading sourdough", "x".repeat(n as usize)))
    });
    assert!(parsed(&cut_off).iter().all(|line| line.message == line.text));
}

#[test]
fn the_parts_of_a_record_are_joined_past_another_stream_and_after_a_plus() {
    let cri = "2024-03-01T10:00:00Z stdout P {\"level\":\"error\",\"msg\":\"the do\n\
               2024-03-01T10:00:00Z stderr F a draught\n\
               2024-03-01T10:00:00Z stdout F or is ajar\"}\n";
    assert_eq!([&parsed(cri)[0].message, &parsed(cri)[1].message], ["the door is ajar", "a draught"]);
    assert_eq!(read(cri).find("\"door is\"").unwrap().next().unwrap().unwrap().line, 1);

    let gitlab = "2024-03-01T10:00:00.000000Z 01O lit with token=rye4\n2024-03-01T10:00:00.100000Z 01O+LifeAndMore\n";
    assert_eq!(parsed(gitlab)[0].message, "lit with token=rye4LifeAndMore");
    assert!(!masked(gitlab, Masking::default()).contains("More"));
}

#[test]
fn a_duration_has_its_formats_unit_or_the_query_says_that_it_has_none() {
    let request =
        |more: &str| format!(r#"{{"level":"info","msg":"served","method":"GET","uri":"/rye","duration":2.5{more}}}"#);
    let (known, unknown) = (read(request(r#","resp_headers":{}"#)), read(request("")));
    for query in ["took>1s", "duration>1s"] {
        assert_eq!((known.find(query).unwrap().count(), known.unit_note(query)), (1, None));
        assert!(unknown.unit_note(query).is_some_and(|note| note.contains("no unit")));
    }
    assert_eq!((unknown.find("duration>1").unwrap().count(), unknown.unit_note("duration>1")), (1, None));
}

#[test]
fn an_option_says_how_many_lines_it_matches() {
    let log =
        log(|_, time, level, message| format!(r#"{{"ts":"{time}","mood":"{level}","msg":"{message}"}}"#)) + "the end\n";
    let summary =
        read_as(&log, &[("level-key", "mood"), ("message-key", "note"), ("layout", "^(?<time>never)")]).summary();
    assert!(
        summary.remarks.contains(&"key of the level matches 8 of the 9 lines tried".to_owned()),
        "{:?}",
        summary.remarks
    );
    assert_eq!(summary.warnings.iter().filter(|warning| warning.contains("matches none of the 9 lines")).count(), 3);
}
