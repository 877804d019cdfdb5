//! Makes up logs with plain chapters. Real logs have too few of some kinds for a model to learn them.

use logpleat_engine::{Log, fitting::Event};
use logpleat_model::LineNo;

use super::labels::{Chapter, ChapterCase, ChapterLabels};
use crate::{announcements::written, random::Random};

const LOGS: u64 = 294;

const THINGS: [&str; 16] = [
    "oven", "till", "mixer", "ledger", "pantry", "cache", "roster", "scale", "van", "shelf", "index", "queue", "mill",
    "store", "timer", "menu",
];
const SET_UP: [&str; 8] = ["Loading", "Reading", "Using", "Opened", "Registered", "Checked", "Found", "Configured"];
const WORK: [&str; 8] = ["Weighed", "Sold", "Polled", "Sent", "Counted", "Moved", "Stored", "Answered"];
const STARTS: [&str; 7] = [
    "Starting bakery 2.4.1",
    "*** Starting Bakery 2.4 (64bit) ***",
    "Linux version 6.1.0 (gcc 12.2)",
    "bakery starting",
    "bakery version 3.0 (pid 41)",
    "Enabled bakery",
    "Reading the settings file",
];
const RENEWALS: [[&str; 2]; 4] = [
    ["Worker # exited", "Starting worker with pid #"],
    ["Received SIGHUP, reloading", "Reading the recipes"],
    ["Stopping the child", "Child started, pid #"],
    ["Connection closed, stopping the reader", "Connected to the pantry, version 2.1"],
];
const TROUBLES: [&str; 4] = ["is unreachable", "failed: connection refused", "timed out, retrying", "is dead"];
const SERIES: [(&str, &str); 14] = [
    ("Epoch #", ""),
    ("Epoch: #", ""),
    ("Training round #/9", ""),
    ("Entering phase @", "Phase complete: @"),
    ("Upgrading @", ""),
    ("Upgrading @", "Upgrade of @ done"),
    ("Starting stage \"@\"", "Finished stage \"@\""),
    ("==> Building @", ""),
    ("==== Batch Start ====", "==== Batch Stop ===="),
    ("Task start: @", "Task ended: @"),
    ("Iteration # of 9", ""),
    ("Starting backup of @", "Backup of @ completed"),
    ("Running: @ (# of 9)", ""),
    ("--- Trial # ---", ""),
];
const PASSES: [&str; 4] =
    ["Starting job #", "Starting download https://example.org/1.#.0", "Begin the count", "Got order #"];

/// How each line begins.
#[derive(Clone, Copy, PartialEq)]
enum Header {
    Time,
    TimeAndProcess,
    Uptime,
    None,
}

struct Writer {
    random: Random,
    header: Header,
    text: String,
    lines: LineNo,
    millis: u64,
    process: u64,
    chapters: Vec<Chapter>,
}

impl Writer {
    fn below(&mut self, limit: u64) -> u64 {
        self.random.below(limit)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }

    fn messages(&mut self, verbs: &[&str], count: u64) -> Vec<String> {
        (0..count).map(|_| format!("{} the {} {}", self.pick(verbs), self.pick(&THINGS), self.pick(&THINGS))).collect()
    }

    fn say(&mut self, level: &str, message: &str, gap: u64) {
        self.millis += gap + self.below(gap / 4 + 1);
        let (seconds, millis) = (self.millis / 1000, self.millis % 1000);
        let time = format!(
            "2024-03-{:02}T{:02}:{:02}:{:02}.{millis:03}Z",
            1 + seconds / 86_400,
            seconds / 3600 % 24,
            seconds / 60 % 60,
            seconds % 60
        );
        self.text += &match self.header {
            Header::Time => format!("{time} {level} {message}\n"),
            Header::TimeAndProcess => format!("time={time} level={level} pid={} msg={message:?}\n", self.process),
            Header::Uptime => format!("[{seconds:5}.{millis:03}000] {message}\n"),
            Header::None => format!("{message}\n"),
        };
        self.lines += 1;
    }

    fn begin(&mut self, kind: &str) {
        self.chapters.push(Chapter { line: self.lines + 1, kind: kind.to_owned(), words: Vec::new() });
    }

    fn repeat(&mut self, level: &str, messages: &[String], count: u64, gap: u64) {
        for at in 0..count {
            let number = self.below(500);
            self.say(level, &format!("{} {number}", messages[at as usize % messages.len()]), gap);
        }
    }

    fn announcement(&mut self, event: Event) -> String {
        self.pick(&written(Some(event))).to_owned()
    }

    /// Mixes in messages that only sound like announcements.
    fn with_near_misses(&mut self, messages: Vec<String>) -> Vec<String> {
        let near_misses = written(None);
        let mix = |message| if self.below(6) == 0 { self.pick(&near_misses).to_owned() } else { message };
        messages.into_iter().map(mix).collect()
    }

    /// A part of the program ends and begins again, which starts no run.
    fn renew(&mut self, messages: [&str; 2], gap: u64) {
        for message in messages.into_iter().filter(|message| !message.is_empty()) {
            let message = message.replace('#', &self.below(9000).to_string());
            self.say("INFO", &message, gap);
        }
    }

    /// A program that is started several times. It serves and is stopped, or fails at once.
    fn server(&mut self) {
        let [start, ready, stop, stopped] =
            [Event::Start, Event::Ready, Event::Stop, Event::Stopped].map(|event| self.announcement(event));
        let start = if self.below(2) == 0 { start } else { self.pick(&STARTS).to_owned() };
        let (set_up, gap, downtime) =
            (self.pick(&[1, 2, 5, 12, 30, 90, 250]), self.pick(&[300, 5000]), self.pick(&[2000, 40_000, 9_000_000]));
        let (set_up, work, failing) = (self.messages(&SET_UP, set_up), self.messages(&WORK, 2), self.below(4));
        let (lead_in, level, tail) =
            (self.pick(&[0, 0, 1, 3, 7]), self.pick(&["INFO", "INFO", "WARN"]), self.pick(&[0, 2, 6, 20]));
        let (lead_in, tail) = (self.messages(&SET_UP, lead_in), self.messages(&["Closed", "Stopped", "Flushed"], tail));
        let first_work = self.pick(&[0, 0, 5, 30]);
        let first_work = self.messages(&WORK, first_work);
        let [set_up, first_work] = [set_up, first_work].map(|messages| self.with_near_misses(messages));
        let (renewals, renewal) = (self.pick(&[0, 0, 0, 1, 3]), self.pick(&RENEWALS));
        let stop = |writer: &mut Self| {
            writer.begin("shutdown");
            [&stop].into_iter().chain(&tail).chain([&stopped]).for_each(|message| writer.say("INFO", message, 100));
        };
        // A log may begin in the middle of a run.
        let earlier = self.pick(&[0, 0, 60]);
        self.repeat("INFO", &work, earlier, gap);
        if earlier > 0 && failing > 1 {
            stop(self);
        }
        for run in 0..self.pick(&[1, 1, 2, 2, 3, 5, 12, 30]) {
            self.begin("run");
            self.process += 1 + self.below(90);
            self.millis = if self.header == Header::Uptime { 0 } else { self.millis + downtime };
            lead_in.iter().for_each(|message| self.say(level, message, 5));
            self.say("INFO", &start, 0);
            set_up.iter().for_each(|message| self.say("INFO", message, 60));
            if renewals > 0 {
                self.renew(["", renewal[1]], 60);
            }
            if failing == 0 && run > 0 {
                self.say("ERROR", "Cannot bind port 8080", 200);
                tail.iter().for_each(|message| self.say("INFO", message, 5));
                continue;
            }
            self.begin("running");
            self.say("INFO", &ready, 300);
            first_work.iter().for_each(|message| self.say("INFO", message, 100));
            let count = self.pick(&[3, 8, 20, 150]);
            self.repeat("INFO", &work, count, gap);
            for _ in 0..renewals {
                self.renew(renewal, gap);
                self.repeat("INFO", &work, count.max(20), gap);
            }
            if failing > 1 {
                stop(self);
            }
        }
    }

    /// A job whose steps are one message with a new name or number each time.
    fn series(&mut self, (opener, closer): (&str, &str)) {
        let (set_up, gap, size) = (self.pick(&[2, 12]), self.pick(&[50, 3000]), self.pick(&[4, 20, 300, 1200]));
        let (set_up, work) = (self.messages(&SET_UP, set_up), self.messages(&WORK, 2));
        set_up.iter().for_each(|message| self.say("INFO", message, 60));
        if gap > 1000 && !opener.contains('#') {
            self.begin("running");
            self.say("INFO", "Ready to take orders", 300);
        }
        for (number, name) in (1..=3 + self.below(6)).zip(THINGS) {
            let fill = |form: &str| form.replace('#', &number.to_string()).replace('@', name);
            self.begin("step");
            self.say("INFO", &fill(opener), gap);
            let (own, count) = (self.messages(&WORK, 3), size + self.below(size / 2));
            self.repeat("INFO", if opener.contains('@') { &own } else { &work }, count, gap / 20);
            if !closer.is_empty() {
                self.say("INFO", &fill(closer), gap);
            }
        }
    }

    /// Steady work that gives way to trouble, and may come back.
    fn storm(&mut self) {
        let (set_up, kinds, gap) = (self.pick(&[0, 5, 20]), self.pick(&[1, 2, 4]), self.pick(&[1000, 8000]));
        let (set_up, work, level) =
            (self.messages(&SET_UP, set_up), self.messages(&WORK, kinds), self.pick(&["WARN", "ERROR"]));
        let (trouble, lengths) = (format!("The {} {}", self.pick(&THINGS), self.pick(&TROUBLES)), [30, 80, 300]);
        set_up.iter().for_each(|message| self.say("INFO", message, 60));
        if !set_up.is_empty() {
            self.begin("running");
        }
        let (before, during, between) = (self.pick(&lengths), self.pick(&lengths), self.pick(&[0, 1, 10]));
        self.repeat("INFO", &work, before, gap);
        self.messages(&SET_UP, between).iter().for_each(|message| self.say("INFO", message, 60));
        self.begin("episode");
        (0..during).for_each(|_| self.say(level, &trouble, gap));
        if self.below(3) == 0 {
            self.begin("episode");
            self.repeat("INFO", &work, before, gap);
        }
    }

    /// One process that does the same thing again and again, and so has no chapters.
    fn passes(&mut self) {
        let (opener, size, gap, level) =
            (self.pick(&PASSES), self.pick(&[3, 7, 20]), self.pick(&[500, 60_000]), self.pick(&["INFO", "ERROR"]));
        let (set_up, work) = (self.messages(&SET_UP, 2), self.messages(&WORK, size));
        set_up.iter().for_each(|message| self.say("INFO", message, 60));
        for number in 0..5 + self.below(25) {
            self.say("INFO", &opener.replace('#', &number.to_string()), gap);
            self.repeat("INFO", &work, size, 40);
            let last = self.messages(&WORK, 1);
            self.repeat(level, &last, 1, 40);
        }
    }
}

pub fn cases() -> impl Iterator<Item = ChapterCase> {
    (0..LOGS).map(|seed| {
        let (text, chapters) = Default::default();
        let mut writer = Writer {
            random: Random(seed * 7919),
            header: Header::Time,
            text,
            lines: 0,
            millis: 0,
            process: 100,
            chapters,
        };
        writer.header = writer.pick(&[
            Header::Time,
            Header::Time,
            Header::Time,
            Header::TimeAndProcess,
            Header::Uptime,
            Header::None,
            Header::None,
        ]);
        match seed % 7 {
            0..3 => writer.server(),
            3 | 4 => writer.series(SERIES[(seed / 7 * 2 + seed % 7) as usize % SERIES.len()]),
            5 => writer.storm(),
            _ => writer.passes(),
        }
        ChapterCase {
            file: format!("made-up {seed}"),
            set: "made-up".to_owned(),
            project: format!("~{seed}"),
            log: Log::read(Box::new(writer.text.into_bytes())).expect("the log is text"),
            runs: None,
            labels: Some(ChapterLabels { chapters: writer.chapters, other_cuts: Vec::new() }),
            is_added: false,
        }
    })
}
