//! A made-up log to run through while there is nothing else to do. A browser compiles wasm as it is first called, and
//! compiles it well only once it has run for a while, which would otherwise happen while a reader waits.

use logpleat_model::{Opening, Place, Reply, Request, RowsRequest, View};

use super::Service;

const ROUNDS: u32 = 2500;

fn log() -> String {
    let round = |number: u32| {
        let (minute, second, tray) = (number / 60, number % 60, number % 7);
        let [time, phase] = [
            format!("10:{minute:02}:{second:02}.{number:06}"),
            ["Mixing", "Baking"][(2 * number / ROUNDS) as usize].to_owned(),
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
    (0..ROUNDS).map(round).collect()
}

pub struct Rehearsal(Service);

impl Rehearsal {
    pub fn start() -> Self {
        let mut service = Service::default();
        service.open(0, Box::new(log().into_bytes()), &Opening::default());
        Self(service)
    }

    /// Says whether there is more to do.
    pub fn step(&mut self) -> bool {
        let worked = self.0.step();
        if self.0.take_replies().iter().any(|reply| matches!(reply, Reply::Analysed(_))) {
            let view = View { search: "tray".to_owned(), ..View::default() };
            self.0.handle(Request::Rows(Box::new(RowsRequest { ticket: 0, view, place: Place::Index(0), reach: 50 })));
        }
        worked
    }
}
