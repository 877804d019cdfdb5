//! A Go program's dump of all its goroutines, a paragraph each.

use logpleat_model::{
    LineNo,
    SectionKind::{Group, Heading},
};

use crate::read::dialect::{Dialect, DialectKind, MarkerLine, SectionBuilder};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &["goroutine "],
    candidate_test: None,
    build_sections,
    samples: &[(
        "panic: no heat\n\ngoroutine 1 [running]:\nmain.bake()\n\t/a.go:1 +0x1\n\n\
             goroutine 2 [select, 9 minutes]:\nruntime.gopark()\n\t/p.go:1 +0x1\nmain.wait(0x1)\n\t/a.go:2 +0x1\n\
             \ngoroutine 3 [sleep]:\nmain.nap()\n\t/a.go:3 +0x1\nexit status 2",
        "3-15 3 goroutines; >3-6 goroutine 1 [running] main.bake; >7-12 goroutine 2 [select, 9 minutes] \
             main.wait; >13-15 goroutine 3 [sleep] main.nap",
    )],
};

/// A dump with fewer goroutines gets no sections, and folds like any other stack trace.
const MIN_GOROUTINES: usize = 3;
const MAX_TITLE_SEARCH_LINES: LineNo = 12;

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    let end_of = |builder: &SectionBuilder, index: usize| {
        builder.paragraph_end(markers[index].line, markers.get(index + 1).map(|next| next.line))
    };
    let stacks: Vec<(LineNo, LineNo, &str)> = (0..markers.len())
        .filter(|&index| markers[index].text.ends_with("]:"))
        .map(|index| (markers[index].line, end_of(builder, index), markers[index].text.trim_matches([' ', ':'])))
        .collect();
    for dump in stacks.chunk_by(|one, next| next.0 <= one.1 + 2).filter(|dump| dump.len() >= MIN_GOROUTINES) {
        // Whatever follows the last stack has no blank line before it.
        let (last_start, last_end, _) = dump[dump.len() - 1];
        let end = (last_start..=last_end)
            .step_by(2)
            .skip(1)
            .take_while(|&line| builder.lines.text(line).contains(".go:") || builder.lines.text(line).contains(".s:"))
            .last();
        let end = end.unwrap_or(last_start);
        builder.add(Heading, &format!("{} goroutines", dump.len()), dump[0].0, end).keep_first_line();
        for (index, &(start, _, header)) in dump.iter().enumerate() {
            let end = dump.get(index + 1).map_or(end, |next| next.0 - 1);
            let calls =
                (start + 1..=end.min(start + MAX_TITLE_SEARCH_LINES)).step_by(2).map(|line| builder.lines.text(line));
            let program_call = calls.into_iter().find(|call| {
                !["runtime.", "sync.", "internal/", "testing.", "panic("].iter().any(|known| call.starts_with(known))
            });
            let call = program_call.as_deref().map_or("", |call| call.rsplit_once('(').map_or(call, |(name, _)| name));
            builder.add(
                if index == 0 { Heading } else { Group },
                &format!("{header} {}", call.rsplit('/').next().unwrap_or(call)),
                start,
                end,
            );
        }
    }
}
