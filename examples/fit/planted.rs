//! Makes up logs with one planted fault each, among noise. Real logs have too few of some kinds to learn from.

use logpleat_model::LineNo;

const ROUNDS: u32 = 12;
const NOISE: [&str; 5] = [
    "level=error msg=\"Cannot read the optional theme, using the default\"",
    "level=warn msg=\"The tare setting is deprecated\"",
    "level=error msg=\"Could not send usage figures\"",
    "level=warn msg=\"Update conflict, retrying\"",
    "level=error msg=\"The client closed the connection\"",
];

/// Each fault with the number of rounds in which it is what went wrong. In the others it is only worth a look.
type Fault = (fn(&mut Writer), u32);
const FAULTS: [Fault; 12] = [
    (|log| log.states("Cooling", 60), ROUNDS),
    (|log| log.states("Failed", 1), ROUNDS),
    (Writer::state_changed_twice, ROUNDS),
    (Writer::done_twice, ROUNDS / 2),
    (|log| log.changed(40), ROUNDS),
    (|log| log.changed(0), ROUNDS / 4),
    (Writer::replaced, ROUNDS),
    (Writer::server_errors, ROUNDS),
    (Writer::error_then_server_errors, ROUNDS),
    (Writer::slow, 2),
    (Writer::silence, 1),
    (|log| log.repeat(40, NOISE[1]), 0),
];

#[derive(Default)]
struct Writer {
    round: u32,
    text: String,
    lines: LineNo,
    seconds: u32,
    cause: Vec<(LineNo, LineNo)>,
}

impl Writer {
    fn write(&mut self, gap: u32, fields: &str) {
        (self.seconds, self.lines) = (self.seconds + gap, self.lines + 1);
        let (hours, minutes, seconds) = (self.seconds / 3600, self.seconds / 60 % 60, self.seconds % 60);
        self.text += &format!("time=2024-03-01T{hours:02}:{minutes:02}:{seconds:02}Z {fields}\n");
    }

    fn say(&mut self, gap: u32, message: &str) {
        self.write(gap, &format!("level=info msg={message:?}"));
    }

    /// Labels the next line as a cause.
    fn blame(&mut self) {
        self.cause.push((self.lines + 1, self.lines + 1));
    }

    fn repeat(&mut self, count: u32, fields: &str) {
        (0..count).for_each(|_| self.write(5, fields));
    }

    fn states(&mut self, last: &str, repeats: u32) {
        for (state, count) in [("Mixing", 2), ("Proving", 2), ("Baking", 2), (last, repeats)] {
            if state == last {
                self.blame();
            }
            self.repeat(count, &format!("level=info msg=Working name=order-4 phase={state}"));
        }
    }

    fn state_changed_twice(&mut self) {
        for order in [1, 2, 3, 4, 4, 5, 6] {
            if order == 4 {
                self.blame();
            }
            self.say(2, &format!("order-{order} changed state from Open to Paid"));
        }
    }

    fn done_twice(&mut self) {
        for order in (1..20).chain([7]) {
            if order == 7 {
                self.blame();
            }
            self.say(3, &format!("Charged order o-{order}"));
        }
    }

    /// A document changes, and so many warnings then take the place of the usual work.
    fn changed(&mut self, warnings: u32) {
        self.repeat(50, "level=info msg=\"Checking the crust\"");
        for heat in [200, 20] {
            self.say(0, "The oven is set to:");
            self.cause.push((self.lines + 3, self.lines + 3));
            let body =
                format!("\"name\": \"big\",\n \"heat\": {heat},\n \"fan\": true,\n \"trays\": 4,\n \"lamp\": false");
            (self.text, self.lines) = (format!("{}{{\n {body}\n}}\n", self.text), self.lines + 7);
        }
        self.blame();
        self.repeat(
            warnings,
            ["level=warn msg=\"The oven is cold\"", "level=warn msg=\"No burner answers\""][self.round as usize % 2],
        );
    }

    fn replaced(&mut self) {
        self.repeat(50, "level=info msg=\"Checking the crust\"");
        self.blame();
        let warning = ["The oven is cold", "The lamp is dim", "Waiting for gas"][self.round as usize % 3];
        self.repeat(20 + 5 * self.round, &format!("level=warn msg={warning:?}"));
    }

    fn server_errors(&mut self) {
        for request in 0..30 + 20 * self.round {
            let fails = request % (3 + self.round) == 1;
            if fails {
                self.blame();
            }
            self.say(1, if fails { "GET /rye 503" } else { "GET /rye 200" });
        }
    }

    fn error_then_server_errors(&mut self) {
        self.repeat(30, "level=info msg=\"GET /rye 200\"");
        self.blame();
        self.write(1, "level=error msg=\"Cannot reach the pantry: connection refused\"");
        self.repeat(5 + 3 * self.round, "level=info msg=\"GET /rye 503\"");
    }

    fn slow(&mut self) {
        for tray in 0..12 {
            if tray == 5 {
                self.blame();
            }
            self.say(9, &format!("Baking tray t-{tray}"));
            self.say(if tray == 5 { 90 } else { 2 }, &format!("Tray t-{tray} baked"));
        }
    }

    fn silence(&mut self) {
        self.repeat(40, "level=info msg=\"Wiped a shelf\"");
        self.blame();
        self.write(900, "level=info msg=\"Wiped a shelf\"");
        self.repeat(40, "level=info msg=\"Wiped a shelf\"");
    }
}

/// Each log with its cause lines, which a healthy one lacks.
pub fn logs() -> impl Iterator<Item = (String, Vec<(LineNo, LineNo)>)> {
    let write = |round: u32, (plant, rounds): Fault| {
        let mut log = Writer { round, ..Writer::default() };
        for (at, noise) in (0..).zip(NOISE).filter(|(at, _)| !(round + at).is_multiple_of(3)) {
            log.repeat([1, 4, 12][(round / 3 + at) as usize % 3], noise);
            log.say(1, "Opened the till");
        }
        plant(&mut log);
        log.cause.retain(|_| round * rounds % ROUNDS < rounds);
        (log.text, log.cause)
    };
    (0..ROUNDS).flat_map(move |round| FAULTS.map(|fault| write(round, fault)))
}
