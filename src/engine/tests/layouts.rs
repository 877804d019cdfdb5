use expect_test::expect;
use logpleat_model::ParseOptions;

use super::{check_records, logs::lines, read, read_as};
use crate::Log;

const MESSAGES: [&str; 5] = ["lit the oven", "weighed 2 loaves", "opened: the till", "swept up", "closed"];

fn five_lines(line: impl Fn(u32, &str) -> String) -> String {
    lines(0..5, |n| line(n, MESSAGES[n as usize]) + "\n")
}

#[test]
fn a_header_that_no_format_knows_is_inferred_by_column() {
    let log =
        five_lines(|n, message| format!("rack-{n} 170928720{n} SHOP {} {message}", ["INFO", "FATAL"][n as usize % 2]));
    check_records(
        &read(log),
        expect![[r#"
            1: 2024-03-01T10:00:00Z | info | lit the oven | category=SHOP name=rack-0
            2: 2024-03-01T10:00:01Z | fatal | weighed 2 loaves | category=SHOP name=rack-1
            3: 2024-03-01T10:00:02Z | info | opened: the till | category=SHOP name=rack-2
            4: 2024-03-01T10:00:03Z | fatal | swept up | category=SHOP name=rack-3
            5: 2024-03-01T10:00:04Z | info | closed | category=SHOP name=rack-4
        "#]],
    );
}

#[test]
fn names_after_a_time_are_inferred_by_column() {
    let barred = five_lines(|n, message| format!("20240301-10:00:0{n}:250|Oven{n}|71|{message}"));
    let dashed = five_lines(|n, message| format!("[03.21 10:00:0{n}] till {n} - {message}"));
    for log in [barred, dashed] {
        assert!(read(log).lines().map(|line| line.unwrap().message).eq(MESSAGES));
    }
}

#[test]
fn a_time_at_the_end_of_prose_is_not_a_header() {
    let log = read(five_lines(|n, _| format!("baked at 2024-03-01 10:00:0{n}")));
    assert!(log.lines().map(Result::unwrap).all(|line| line.message == line.text && line.fields.is_empty()));
}

#[test]
fn a_table_is_read_by_its_column_names() {
    let csv = "Export\n\nDate,Service,Status,Content\n2024-03-01T10:00:00Z,oven,error,\"said \"\"no\"\",\nand stopped\"\n\
               2024-03-01T10:00:01Z,till,,\"{\"\"level\"\":\"\"warn\"\",\"\"msg\"\":\"\"short\"\"}\"\n";
    check_records(
        &read(csv),
        expect![[r#"
        1:  |  | Export |
        3:  |  | Date,Service,Status,Content |
        4: 2024-03-01T10:00:00Z | error | said "no",⏎and stopped | Service=oven
        6: 2024-03-01T10:00:01Z | warn | short | Service=till
    "#]],
    );
    check_records(
        &read("timestamp\tmessage\n1709287200000\tWARN low, on flour\n"),
        expect![[r#"
        1:  |  | timestamp	message |
        2: 2024-03-01T10:00:00.000Z | warn | low, on flour |
    "#]],
    );
}

#[test]
fn an_array_is_read_however_it_is_laid_out() {
    let (one, two) =
        (r#"{"ts":1709287200,"level":"warn","msg":"a, }b"}"#, r#"{"ts":1709287201,"level":"info","msg":"c"}"#);
    let spread =
        |object: &str| object.replace("{\"", "  {\n    \"").replace(",\"", ",\n    \"").replace("\"}", "\"\n  }");
    for array in
        [format!("[{one},{two}]"), format!("[\n{one},\n{two}\n]"), format!("[\n{},\n{}\n]", spread(one), spread(two))]
    {
        let log = read(&array);
        let records = log.lines().map(Result::unwrap).filter(|line| line.level.is_some());
        assert_eq!(records.map(|line| line.message).collect::<Vec<_>>(), ["a, }b", "c"], "{array}");
    }
}

#[test]
fn service_prefixes_without_numbers_are_inferred_from_the_whole_log() {
    let log = read(five_lines(|n, message| format!("{} | {message}", ["oven", "till"][n as usize % 2])));
    assert!(log.lines().map(|line| line.unwrap().message).eq(MESSAGES));
}

#[test]
fn the_user_may_choose_keys_or_give_a_layout() {
    let json =
        r#"{"time":"2020-01-01T00:00:00Z","msg":"wrong","meta":{"born":1709287200},"mood":"warn","note":"right"}"#;
    check_records(
        &read_as(json, &[("time-key", "meta.born"), ("level-key", "mood"), ("message-key", "note")]),
        expect![[r#"
            1: 2024-03-01T10:00:00Z | warn | right | meta={\"born\":1709287200} msg=wrong time=2020-01-01T00:00:00Z
        "#]],
    );
    let layout = r"^(?<till>\d)~(?<level>\w)~(?<time>[^~]+)~";
    check_records(
        &read_as("4~E~2024-03-01 10:00:00~short of change\nother", &[("layout", layout)]),
        expect![[r#"
        1: 2024-03-01T10:00:00 | error | short of change | till=4
    "#]],
    );
}

#[test]
fn a_bad_override_is_refused_with_advice() {
    for (key, value, advice) in [
        ("layout", "(", "not a valid"),
        ("layout", ".*", "no named group"),
        ("encoding", "morse", "no encoding called"),
    ] {
        let mut options = ParseOptions::default();
        options.try_set(key, value).unwrap();
        let error = Log::read_with_options(Box::new(b"text".to_vec()), options).err().unwrap().to_string();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn the_prefixes_of_tasks_that_take_turns_become_a_field() {
    let log = "Running 2 tasks\nweb:bake: mixing\nweb:bake: \napi:bake: mixing\napi:bake: warning: sticky\n\
               web:bake: proving\nweb:bake:   for 2 h\napi:bake: proving\napi:bake:\n";
    check_records(
        &read(log),
        expect![[r#"
        1:  |  | Running 2 tasks |
        2:  |  | mixing | task=web:bake
        4:  |  | mixing | task=api:bake
        5:  |  | warning: sticky | task=api:bake
        6:  |  | proving | task=web:bake
        7:  |  |   for 2 h | task=web:bake
        8:  |  | proving | task=api:bake
    "#]],
    );
}

#[test]
fn a_word_that_starts_many_messages_is_no_task() {
    let logs = [
        "Progress:   5%\nProgress:  50%\nProgress:  90%\nProgress: 100%\n".to_owned(),
        "Name: rye\nNotes:\nName: spelt\nNotes: dark\n".repeat(4),
        "[Pipeline] sh\n".to_owned() + &"[rye] mixing\n[rye]   slowly\n".repeat(3),
    ];
    for log in logs {
        assert!(read(&log).lines().all(|line| line.unwrap().fields.is_empty()), "{log}");
    }
}

#[test]
fn a_time_is_a_stamp_only_before_a_blank_line_an_indented_one_or_a_second_header() {
    let is_stamped = |last: &str| {
        let log = format!("10:00:00 mixing\n10:00:01 proving\n10:00:02 baking\n{last}\n");
        read(log).index.profile.parser.stamps.is_some()
    };
    let stamped = ["10:00:03 ", "10:00:03   slowly", r#"10:00:03 {"time":"2024-03-01T10:00:03Z","msg":"hot"}"#];
    assert_eq!(stamped.map(is_stamped), [true; 3]);
    assert_eq!(
        ["10:00:03 cooling", "  slowly", "10:00:03  WARN hot", "10:00:03 warn | hot"].map(is_stamped),
        [false; 4]
    );
}
