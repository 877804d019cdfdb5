//! Headings for a log that no tool's dialect matches: file headers, and the prompts of a terminal session.

use logpleat_model::{LineNo, SectionKind::Heading};

use crate::read::dialect::{CandidateTest, Dialect, DialectKind, Hint, MarkerLine, SectionBuilder};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Fallback,
    prefixes: &["==", "--", "**", "##", "$ ", "PS "],
    candidate_test: Some(CandidateTest { hints: &[Hint::Byte(b'@')], accepts: is_prompt }),
    build_sections,
    samples: &[
        (
            "==> a.log <==\nann@shop:~$ make rye\n1\n2\n3\nann@shop:~$ make buns\n1\n2\n3\n==> b.log <==\n1\n2",
            "1-9 a.log; >2-5 $ make rye; >6-9 $ make buns; 10-12 b.log",
        ),
        ("$ make rye\n1\n2\n$ make buns\n1\n2", "1-3 $ make rye; 4-6 $ make buns"),
        ("baking\n1\n2\n$ make rye\n1\n2\n$ make buns\n1\n2", ""),
    ],
};

/// For each rank, the fewest lines for each heading. Headings that come more often are only decoration.
const MIN_AVERAGE_LINES: [usize; 2] = [2, 3];
/// A rank with more headings than this gives no sections.
const MAX_HEADINGS: usize = 300;
/// Tools echo commands after a bare `$` too, so it is a prompt only in a log that has one by this line.
const FIRST_PROMPT_LINE: LineNo = 3;

fn is_prompt(text: &str) -> bool {
    let head = crate::read::text::head(text, 100);
    crate::read::text::cut(head, b'@').is_some() && ["$ ", "# ", "% "].iter().any(|sign| head.contains(sign))
}

/// Returns a heading's rank and title. The rank is 0 for a file header, and 1 for a command.
fn heading(text: &str) -> Option<(usize, String)> {
    let file =
        groups!(text, r"^(?:==> (.+) <==|[-=*#]{2,} (?:START|BEGIN|Begin|File:?) (?:logs for )?(.+?) [-=*#]{2,})$");
    let command =
        || groups!(text, r"^(?:\$|PS [A-Z]:[^>]*>|(?:\(\S+\) )?\[?[\w.-]+@[\w.-]+[: ][^$#%]*[$#%]) ((?:[\w./]|~/).*)");
    file.map(|names: [&str; 2]| (0, names.concat())).or_else(|| command().map(|[command]| (1, format!("$ {command}"))))
}

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    let is_session = markers.iter().any(|marker| marker.line <= FIRST_PROMPT_LINE && marker.text.starts_with("$ "));
    let markers = markers.iter().take(20 * MAX_HEADINGS).filter(|marker| is_session || !marker.text.starts_with("$ "));
    let headings: Vec<(LineNo, (usize, String))> =
        markers.filter_map(|marker| Some((marker.line, heading(marker.text)?))).collect();
    let is_useful = [0, 1].map(|rank| {
        let count = headings.iter().filter(|heading| heading.1.0 == rank).count();
        (2..=MAX_HEADINGS).contains(&count) && count * MIN_AVERAGE_LINES[rank] <= builder.last as usize
    });
    for (line, (rank, title)) in headings.into_iter().filter(|heading| is_useful[heading.1.0]) {
        let depth = builder.depth_of(|open| open.rank < rank).map_or(0, |depth| depth + 1);
        builder.open_at(depth, Heading, &title, line).rank = rank;
    }
}
