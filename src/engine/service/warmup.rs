//! Runs synthetic logs through the engine while it is idle. A browser compiles wasm when it is first called, and
//! optimises it only after it has run for a while. Without a warm-up, both would happen while the user waits.

use logpleat_model::{OpenParams, Reply, Request, RowTarget, RowsRequest, View, WarmupData};

use super::Service;
use crate::read::dialect;

/// The size of the synthetic service log, which has two or three lines for each tray of a bakery.
const TRAYS: u32 = 2500;
/// How many times the synthetic service log is read.
const ROUNDS: u32 = 12;

fn service_log() -> String {
    let lines_of_tray = |number: u32| {
        let (minute, second, tray) = (number / 60, number % 60, number % 7);
        let [time, phase] = [
            format!("10:{minute:02}:{second:02}.{number:06}"),
            ["Mixing", "Baking"][(2 * number / TRAYS) as usize].to_owned(),
        ];
        format!(
            "I0301 {time} 1 oven.go:{tray}] \"Starting a tray\" name=\"tray-{number}\" phase=\"{phase}\"\n\
             {{\"level\":\"warn\",\"ts\":{}.5,\"caller\":\"oven.go:9\",\"msg\":\"Finished a tray\",\"name\":\"tray-{number}\"}}\n{}",
            1_709_287_200 + number,
            match tray {
                0 => format!("2024-03-01T{time}Z ERROR tray {number} burnt after 3 tries\n"),
                1 | 3 => format!("2024-03-01T{time}Z rack {number} is \x1b[32mfull\x1b[0m\n"),
                _ => String::new(),
            }
        )
    };
    (0..TRAYS).map(lines_of_tray).collect()
}

fn build_log() -> String {
    dialect::samples().flat_map(|(log, _)| [log, "\n"]).collect()
}

/// Exercises the engine on synthetic logs, so that a browser has compiled it before the first real log.
#[derive(Default)]
pub struct Warmup {
    service: Service,
    round: u32,
    data: WarmupData,
    replies: Vec<Reply>,
}

impl Warmup {
    /// Creates a warm-up. The work happens in calls to [`Warmup::step`].
    pub fn start() -> Self {
        let mut warmup = Self::default();
        warmup.service.open(0, Box::new(build_log().into_bytes()), &OpenParams::default());
        warmup
    }

    /// Does the next piece of work, and returns whether there is more.
    pub fn step(&mut self) -> bool {
        let worked = self.service.step();
        self.service.take_replies().into_iter().for_each(|reply| self.record_reply(reply));
        if !worked {
            // The page warms up too, by drawing each of the two logs once.
            self.replies.extend((self.round < 2).then(|| Reply::WarmedUp(Box::new(std::mem::take(&mut self.data)))));
            self.round += 1;
            self.service.open(self.round, Box::new(service_log().into_bytes()), &OpenParams::default());
        }
        self.round <= ROUNDS
    }

    /// Returns any new [`Reply::WarmedUp`] messages, which the page uses for its own warm-up.
    pub fn take_replies(&mut self) -> Vec<Reply> {
        std::mem::take(&mut self.replies)
    }

    fn record_reply(&mut self, reply: Reply) {
        match reply {
            Reply::Progress(progress) => self.data.progress = progress,
            Reply::Rows { window, .. } => self.data.window = window,
            Reply::Analysed(overview) => {
                self.data.overview = *overview;
                let view = View { search: "tray".to_owned(), ..View::default() };
                let request = RowsRequest { ticket: 0, view, target: RowTarget::Index(0), rows_per_side: 50 };
                self.service.handle(Request::Rows(Box::new(request)));
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn warmup_ends_and_gives_the_page_rows_sections_and_findings() {
        let mut warmup = Warmup::start();
        while warmup.step() {}
        let is_full = |reply: &Reply| {
            matches!(reply, Reply::WarmedUp(log)
                if log.window.rows.len() > 1 && !log.overview.sections.is_empty() && !log.overview.findings.is_empty())
        };
        assert_eq!(warmup.take_replies().iter().map(is_full).collect::<Vec<_>>(), [true, true]);
    }
}
