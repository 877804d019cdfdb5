//! Pipes that stay open, and pipes that close early.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
};

use super::EXAMPLE;

#[test]
fn lines_prints_while_the_pipe_is_open_and_ends_when_its_reader_does() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_logpleat"));
    command.args(["lines", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (number, level) in [(1, "info"), (2, "error")] {
        writeln!(input, "time=2024-03-01T10:00:0{number}Z level={level} msg=baking").unwrap();
        let line: serde_json::Value = serde_json::from_str(&output.next().unwrap().unwrap()).unwrap();
        assert_eq!((line["line"].as_u64(), line["level"].as_str()), (Some(number), Some(level)));
    }
    drop(output);
    // The command may have seen its reader go already.
    _ = writeln!(input, "one more");
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_closed_standard_error_changes_no_exit_code() {
    for (arguments, code) in
        [(&["link", "--chat", "--base", "https://logs.example/", EXAMPLE][..], 0), (&["lines", "absent"], 1)]
    {
        let (_, closed) = std::io::pipe().unwrap();
        let output = Command::new(env!("CARGO_BIN_EXE_logpleat")).args(arguments).stderr(closed).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{arguments:?}");
    }
}
