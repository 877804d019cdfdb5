//! Headings for a log that no tool's dialect matches: file headers, shell commands and banners.

use logpleat_model::{LineNo, SectionKind::Heading};

use crate::read::dialect::{CandidateTest, Dialect, DialectKind, Hint, MarkerLine, SectionBuilder};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Fallback,
    prefixes: &["==> ", "==", "--", "**", "##", "~~", "$ ", "+ ", "PS "],
    candidate_test: Some(CandidateTest { hints: &[Hint::Byte(b'@')], accepts: is_prompt }),
    build_sections,
    samples: &[
        (
            "==> a.log <==\nann@shop:~$ make rye\n1\n2\n3\nann@shop:~$ make buns\n1\n2\n3\n==> b.log <==\n1\n2",
            "1-9 a.log; >2-5 $ make rye; >6-9 $ make buns; 10-12 b.log",
        ),
        (
            "===== Mixing =====\n1\n2\n3\n4\n5\n6\n7\n8\n----------\nBaking\n----------\n1\n2\n3\n4\n5\n6\n7\n8",
            "1-9 Mixing; 10-20 Baking",
        ),
        ("-- round --\n1\n-- round --\n2\n-- round --\n3", ""),
    ],
};

/// For each rank, the fewest lines for each heading. Headings that come more often are only decoration.
const MIN_AVERAGE_LINES: [usize; 3] = [2, 3, 8];
/// A rank with more headings than this gives no sections.
const MAX_HEADINGS: usize = 300;

const BANNER: usize = 2;

fn is_prompt(text: &str) -> bool {
    let head = crate::read::text::head(text, 100);
    crate::read::text::cut(head, b'@').is_some() && ["$ ", "# ", "% "].iter().any(|sign| head.contains(sign))
}

/// Returns a heading's rank and title. The rank is 0 for a file header, 1 for a command and 2 for a banner.
fn heading(marker: &MarkerLine, builder: &SectionBuilder) -> Option<(usize, String)> {
    let text = marker.text;
    if let Some(names) =
        groups!(text, r"^(?:==> (.+) <==|[-=*#]{2,} (?:START|BEGIN|Begin|File:?) (?:logs for )?(.+?) [-=*#]{2,})$")
    {
        let names: [&str; 2] = names;
        return Some((0, names.concat()));
    }
    if let Some([command]) =
        groups!(text, r"^(?:\$|\+|PS [A-Z]:[^>]*>|(?:\(\S+\) )?\[?[\w.-]+@[\w.-]+[: ][^$#%]*[$#%]) ((?:[\w./]|~/).*)")
    {
        return Some((1, format!("$ {command}")));
    }
    if let Some([title]) =
        groups!(text, r"^[-=*#~]{2,} *([^-=*#~ ].*?) *[-=*#~]{2,}$").filter(|[title]| !title.starts_with("END "))
    {
        return Some((2, title.to_owned()));
    }
    let is_separator = |text: &str| text.len() >= 8 && text.bytes().all(|byte| byte == text.as_bytes()[0]);
    let title = is_separator(text)
        .then(|| builder.lines.text(marker.line + 1))
        .filter(|title| title.contains(char::is_alphabetic))?;
    (builder.lines.text(marker.line + 2) == text).then(|| (2, title.trim_matches(['#', '*', ' ']).to_owned()))
}

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    let headings: Vec<(LineNo, (usize, String))> = markers
        .iter()
        .take(20 * MAX_HEADINGS)
        .filter_map(|marker| Some((marker.line, heading(marker, builder)?)))
        .collect();
    let is_useful = [0, 1, 2].map(|rank| {
        let count = headings.iter().filter(|heading| heading.1.0 == rank).count();
        let titles = headings.iter().filter(|heading| heading.1.0 == rank).map(|heading| &heading.1.1);
        // The same banner again and again is a message.
        let is_varied = rank != BANNER || titles.collect::<foldhash::HashSet<_>>().len() * 3 >= count * 2;
        is_varied && (2..=MAX_HEADINGS).contains(&count) && count * MIN_AVERAGE_LINES[rank] <= builder.last as usize
    });
    for (line, (rank, title)) in headings.into_iter().filter(|heading| is_useful[heading.1.0]) {
        let depth = builder.depth_of(|open| open.rank < rank).map_or(0, |depth| depth + 1);
        let heading = builder.open_at(depth, Heading, &title, line);
        (heading.rank, heading.is_banner) = (rank, rank == BANNER);
    }
}
