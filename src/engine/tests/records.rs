use expect_test::expect;
use logpleat_model::{LevelClass, RowKey, RowTarget};

use super::{Page, check_records, read};

pub const JAVA: &str = "\
2024-03-01 10:00:00.000 ERROR 7 --- [main] shop.Oven : Bake failed

java.lang.IllegalStateException: no heat
\tat shop.Oven.bake(Oven.java:12)
\tat shop.Main.main(Main.java:5) ~[shop.jar:1.0]
Caused by: java.io.IOException: valve stuck
\tat shop.Gas.open(Gas.java:7)
\t... 2 common frames omitted

2024-03-01 10:00:01.000  INFO 7 --- [main] shop.Oven : Recipe:
two parts rye
one part water
";

pub const PYTHON: &str = "\
ERROR:shop:Bake failed
Traceback (most recent call last):
  File \"oven.py\", line 3, in bake
    heat()
    ~~~~^^
KeyError: 'gas'

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File \"oven.py\", line 5, in bake
    give_up()
socket.timeout: no answer
INFO:shop:Closing
";

pub const GO: &str = "\
2024/03/01 10:00:00 opening
panic: no heat
[signal SIGSEGV: segmentation violation]

goroutine 1 [running]:
runtime.gopanic({0x1, 0x2})
\t/go/src/runtime/panic.go:7 +0x1d
main.(*Oven).Bake(0xc000010000)
\t/shop/oven.go:12 +0x25

goroutine 7 [chan receive]:
main.wait()
\t/shop/till.go:3 +0x9
created by main.main in goroutine 1
\t/shop/main.go:9 +0x4
exit status 2
";

pub const JOINED: &str = "\
2024-03-01T10:00:00Z stdout P {\"level\":\"warn\",\"msg\":\"in thr
2024-03-01T10:00:00Z stdout P ee pa
2024-03-01T10:00:00Z stdout F rts\"}
{\"log\":\"E0301 10:00:01.0 1 a.go:1] in t\",\"stream\":\"stderr\",\"time\":\"2024-03-01T10:00:01Z\"}
{\"log\":\"wo\\n\",\"stream\":\"stderr\",\"time\":\"2024-03-01T10:00:01Z\"}
{\"level\":\"info\",\"time\":\"2024-03-01T10:00:02Z\",\"msg\":\"hard-wr
apped\",\"tray\":2}
I0301 10:00:03.0 1 a.go:2] \"Recipe\" text=<
\ttwo parts \"rye\"
\tone part water
 > serves=4
{\"level\":\"info\",\"time\":\"2024-03-01T10:00:04Z\",\"msg\":\"cut sh
{\"level\":\"info\",\"time\":\"2024-03-01T10:00:05Z\",\"msg\":\"next\"}
";

#[test]
fn a_java_trace_folds_to_its_exception_and_root_cause() {
    Page::open(JAVA).check(expect![[r#"
        1 Bake failed
        + 2-8 [stack trace, 7 lines]
        3 java.lang.IllegalStateException: no heat
        4 	at shop.Oven.bake(Oven.java:12)
        6 Caused by: java.io.IOException: valve stuck [root cause]
        7 	at shop.Gas.open(Gas.java:7)
        9
        10 Recipe:
        11 two parts rye
        12 one part water
    "#]]);
}

#[test]
fn a_record_filters_and_counts_as_one() {
    let mut page = Page::open(JAVA);
    page.view.filter.levels.insert(LevelClass::Error);
    assert_eq!(page.window(RowTarget::Index(0)).shown_lines, 8);
    let counts = read(JAVA).progress().counts;
    assert_eq!((counts.errors(), counts.get(LevelClass::None), counts.total()), (1, 1, 12));
}

#[test]
fn a_python_traceback_folds_to_its_last_exception() {
    Page::open(PYTHON).check(expect![[r#"
        1 Bake failed
        + 2-13 [stack trace, 12 lines]
        3   File "oven.py", line 3, in bake
        6 KeyError: 'gas'
        11   File "oven.py", line 5, in bake
        13 socket.timeout: no answer [root cause]
        14 Closing
    "#]]);
}

#[test]
fn so_does_one_with_the_header_on_every_line() {
    let prefixed =
        PYTHON.lines().take(13).map(|line| format!("2024-03-01 10:00:00.120 7 ERROR shop.oven.gas {line}\n"));
    Page::open(prefixed.collect::<String>() + "2024-03-01 10:00:00.121 7 ERROR shop.oven.gas Another\n").check(
        expect![[r#"
            1 ERROR:shop:Bake failed
            + 2-13 [stack trace, 12 lines]
            3   File "oven.py", line 3, in bake
            6 KeyError: 'gas'
            11   File "oven.py", line 5, in bake
            13 socket.timeout: no answer [root cause]
            14 Another
        "#]],
    );
}

#[test]
fn an_exception_that_is_raised_from_another_is_in_its_record() {
    let raised_from = PYTHON.replace(
        "\nDuring handling of the above exception, another exception occurred:",
        "No gas is left.\n\nThe above exception was the direct cause of the following exception:",
    );
    let log = read(raised_from);
    assert_eq!(Vec::from_iter(log.index.records(1..=15)), [1, 15]);
}

#[test]
fn a_go_panic_is_a_record_of_its_own_and_shows_the_programs_first_frame() {
    Page::open(GO).check(expect![[r#"
        1 opening
        2 panic: no heat [1 library frame]
        + 3-15 [stack trace, 13 lines]
        3 [signal SIGSEGV: segmentation violation]
        8 main.(*Oven).Bake(0xc000010000)
        16 exit status 2
    "#]]);
}

#[test]
fn node_rust_and_dotnet_traces_fold_inside_a_wrapper() {
    let log = "\
TypeError: tray is not a function
    at node:internal/main:7:1
    at bake (/shop/oven.js:3:9)
    at async Promise.all (/shop/main.js:1:1)
thread 'main' panicked at src/oven.rs:2:5:
no heat
stack backtrace:
   0: core::panicking::panic_fmt
             at /rustc/library/core/src/panicking.rs:7:14
   1: shop::bake
fail: Shop.Oven[0]
      System.InvalidOperationException: No heat
       ---> System.IO.IOException: Valve stuck
         at Shop.Gas.Open() in /shop/Gas.cs:line 7
         --- End of inner exception stack trace ---
at noon the shop closes";
    Page::open(log.lines().map(|line| format!("2024-03-01T10:00:00Z {line}\n")).collect::<String>()).check(expect![[
        r#"
            1 TypeError: tray is not a function [1 library frame]
            + 2-4 [stack trace, 3 lines]
            3     at bake (/shop/oven.js:3:9)
            4     at async Promise.all (/shop/main.js:1:1)
            5 thread 'main' panicked at src/oven.rs:2:5:
            + 6-10 [stack trace, 5 lines]
            6 no heat [2 library frames]
            10    1: shop::bake
            11 Shop.Oven
            + 12-15 [stack trace, 4 lines]
            12       System.InvalidOperationException: No heat
            13        ---> System.IO.IOException: Valve stuck [root cause]
            14          at Shop.Gas.Open() in /shop/Gas.cs:line 7
            16 at noon the shop closes
        "#
    ]]);
}

#[test]
fn another_services_line_and_a_frequent_bare_line_continue_nothing() {
    let services = read("oven-1 | ERROR burnt\ntill-1 |   indented\n");
    assert_eq!(services.lines().map(|line| line.unwrap().record).collect::<Vec<_>>(), [1, 2]);
    let printed = read("2024-03-01 10:00:00 INFO tick\ntrays left\n".repeat(6) + "2024-03-01 10:00:00 INFO tick\n");
    assert!(printed.lines().all(|line| line.unwrap().pattern.is_some()));
}

#[test]
fn postgres_details_go_with_their_error() {
    let log = read(
        "2024-03-01 10:00:00 UTC [7] ERROR:  no rye\n2024-03-01 10:00:00 UTC [7] STATEMENT:  SELECT 1\n\tFROM bins\n",
    );
    assert_eq!(log.lines().map(|line| line.unwrap().record).collect::<Vec<_>>(), [1, 1, 1]);
}

#[test]
fn a_line_in_pieces_is_read_whole() {
    check_records(
        &read(JOINED),
        expect![[r#"
        1: 2024-03-01T10:00:00Z | warn | in three parts | stream=stdout
        4: 2024-03-01T10:00:01Z | error | in two | stream=stderr
        6: 2024-03-01T10:00:02Z | info | hard-wrapped | tray=2
        8: 2024-03-01T10:00:03.0Z | info | Recipe | serves=4 text=two parts \"rye\"\none part water
        12: 2024-03-01T10:00:04Z | info | cut sh |
        13: 2024-03-01T10:00:05Z | info | next |
    "#]],
    );
}

#[test]
fn it_has_one_row_that_a_search_and_a_link_to_any_piece_find() {
    let mut page = Page::open(JOINED);
    assert_eq!(
        page.rows().iter().map(|row| (row.key.line, row.end)).collect::<Vec<_>>(),
        [(1, 3), (4, 5), (6, 7), (8, 11), (12, 12), (13, 13)]
    );
    assert_eq!(page.window(RowTarget::Reveal(RowKey::line(10))).arrived, Some(8));
    page.view.search = "three parts".to_owned();
    assert_eq!(page.window(RowTarget::HitFrom(2)).arrived, Some(1));
}
