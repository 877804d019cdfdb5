//! Docker BuildKit's plain progress: every line starts with its step's number, and steps take turns.

use logpleat_model::{SectionKind::Task, Status};

use crate::read::dialect::{CandidateTest, Dialect, DialectKind, Hint, MarkerLine, SectionBuilder, duration};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &[],
    candidate_test: Some(CandidateTest {
        hints: &[Hint::First("#")],
        accepts: |text| matches!(text.as_bytes(), [b'#', b'0'..=b'9', ..]),
    }),
    build_sections,
    samples: &[
        (
            "#1 [base 1/2] FROM flour\n#1 CACHED\n\n#2 [test 2/2] RUN pytest\n\
             #2 0.100 === test session starts ===\n#2 ...\n\n#3 [docs 1/1] RUN make\n#3 CANCELED\n\n\
             #2 [test 2/2] RUN pytest\n#2 1.500 === FAILURES ===\n#2 1.500 ___ test_rye ___\n#2 1.500 E  burnt\n\
             #2 1.600 === 1 failed in 1.5s ===\n#2 ERROR: exit code: 1\n\n#4 exporting\n#4 DONE 1.2s",
            "1-3 [base 1/2] FROM flour (passed); 4-7 [test 2/2] RUN pytest (failed); >5-7 pytest: 1 failed \
             (failed, 1500 ms); 8-10 [docs 1/1] RUN make (skipped); 11-17 [test 2/2] RUN pytest (failed, \
             resumed); >12-14 FAILURES (failed); >>13-14 test_rye (failed); 18-19 exporting (passed, 1200 ms)",
        ),
        ("#0 0x7f in bake () at oven.c:3\n#1 0x7e in main () at shop.c:9", ""),
    ],
};

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    if !markers.iter().any(|marker| is_match!(&marker.text, r"^#\d+ (DONE \d|CACHED$|ERROR)")) {
        return;
    }
    for &MarkerLine { line, text } in markers {
        let Some([number, rest]) = groups!(text, r"^#(\d+) (.*)") else { continue };
        if number == "0" {
            builder.close_to(0, line - 1);
            builder.forget_all();
            continue;
        }
        let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
        let title = builder.first_segment(number).map_or(rest.to_owned(), |step| step.title.clone());
        if let Some(segment) = builder.switch(0, Task, number, &title, line) {
            segment.titled_by_line = segment.title.get(..60) == rest.get(..60) && rest.len() >= title.len();
        }
        let status = match word {
            "DONE" | "CACHED" => Some(Status::Passed),
            "ERROR:" | "ERROR" => Some(Status::Failed),
            "CANCELED" => Some(Status::Skipped),
            "..." => None,
            _ => continue,
        };
        let segment = builder.close_to(0, line + u32::from(line < builder.last && builder.lines.is_blank(line + 1)));
        if let Some(segment) = segment
            && status == Some(Status::Failed)
        {
            segment.failure_line = Some(line);
        }
        match status {
            Some(status) => {
                if let Some(step) = builder.first_segment(number) {
                    step.set_result(status, duration(after));
                }
            }
            None => builder.hide(line),
        }
    }
}
