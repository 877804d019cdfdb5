//! Synthetic logs for the tests.

use logpleat_model::format;

/// A logfmt line, this many seconds after midnight on 1 March 2024.
pub fn line(second: u32, level: &str, message: &str, fields: &str) -> String {
    let clock = format::clock(i64::from(second) * 1000);
    format!("time=2024-03-01T{clock}Z level={level} msg=\"{message}\" {fields}\n")
}

/// A line as a Java logger writes it, this many seconds after midnight on 1 March 2024.
pub fn java(second: u32, level: &str, message: &str) -> String {
    format!(
        "2024-03-01 {},000 {} [main] harbour.Office - {message}\n",
        format::clock(i64::from(second) * 1000),
        level.to_uppercase()
    )
}

/// A structured klog line from `port.go`.
pub fn klog(second: u32, site: u32, message: &str) -> String {
    format!("I0301 {}.000000 1 port.go:{site}] {message}\n", format::clock(i64::from(second) * 1000))
}

pub fn lines(seconds: std::ops::Range<u32>, each: impl Fn(u32) -> String) -> String {
    seconds.map(each).collect()
}

/// A start-up, a healthy loop of two lines every 10 s, one error, then a warning every 5 s to the end.
pub fn oven() -> String {
    let start = ["Lighting", "Reading recipes", "Weighing flour", "Greasing trays", "Opening the shop"];
    let round = |n: u32| {
        line(10 * n, "info", "Checking the crust", "") + &line(10 * n, "info", &format!("Crust is {n} mm"), "")
    };
    lines(0..5, |n| line(n, "info", start[n as usize], ""))
        + &lines(1..21, round)
        + &line(205, "error", "Gas valve closed", "valve=3")
        + &lines(0..30, |n| line(210 + 5 * n, "warn", "Oven is cold", ""))
}

pub const SPECS: &str = "\
[BeforeEach] Oven
STEP: heating
[It] bakes
STEP: loading
Mar  1 10:00:01.000: INFO: tray is in
Mar  1 10:00:03.000: INFO: tray is out
•
------------------------------
[It] cools
STEP: waiting
Mar  1 10:00:04.000: INFO: fan is on
Mar  1 10:00:09.000: FAIL: still hot
• Failure [5.0 seconds]
------------------------------
";
