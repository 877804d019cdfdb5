//! JUnit XML: suites, their cases, and the output that each case captured.

use logpleat_model::{
    LineNo,
    SectionKind::{Fixture, Task, Test},
    Status,
};

use crate::read::{
    dialect::{CandidateTest, Dialect, DialectKind, Hint, MAX_MARKER_BYTES, MarkerLine, SectionBuilder, seconds},
    record::xml_attribute,
};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &[
        "<test",
        "</test",
        "<failure",
        "<error",
        "<skipped",
        "<system-",
        "</system-",
        "</failure",
        "</error",
        "<?xml",
        "<flaky",
    ],
    candidate_test: Some(CandidateTest {
        hints: &[Hint::Last(">"), Hint::Pair(b"]]"), Hint::First("<")],
        accepts: |text| {
            (text.ends_with('>')
                && ["</system-out>", "</system-err>", "</testcase>", "</failure>", "</error>"]
                    .iter()
                    .any(|end| text.ends_with(end)))
                || contains!(text, "]]>")
                || text.starts_with("<![CDATA[")
        },
    }),
    build_sections,
    samples: &[
        (
            "<testsuite name='Oven'>\n<testcase\n  name='prints'>\n<system-out><![CDATA[wrote\n<testcase name=\"x\"><failure/></testcase>\n]]></system-out>\n</testcase>\n<testcase classname='Oven'\n  name='cools'/>\n</testsuite>",
            "1-10 Oven (passed); >2-7 prints (passed); >>4-6 Output; >8-9 cools (passed)",
        ),
        (
            "<?xml version=\"1.0\"?>\n<testsuite name=\"Oven\" time=\"3.5\">\n\
             <testcase classname=\"shop.Oven\" name=\"bakes &lt;rye&gt;\" time=\"2\">\n\
             <failure message=\"burnt\">at oven.py:3</failure>\n<system-out>lit&#xA;hot</system-out>\n\
             </testcase>\n<testcase name=\"cools\" time=\"0.5\"/>\n\
             <testcase name=\"glazes\"><skipped/></testcase>\n</testsuite>",
            "2-9 Oven (failed, 3500 ms); >3-6 shop.Oven › bakes <rye> (failed, 2000 ms); >7-7 cools (passed, 500 \
             ms); >8-8 glazes (skipped)",
        ),
        (
            "<?xml version=\"1.0\"?><testsuites><testsuite name=\"Till\"><testcase name=\"adds\"/><testcase name=\"rounds\"><error message=\"off by one\"/></testcase></testsuite></testsuites>",
            "3-8 Till (failed); >4-4 adds (passed); >5-7 rounds (failed)",
        ),
    ],
};

/// A tag's attributes may be wrapped over this many lines.
const MAX_TAG_LINES: LineNo = 20;

/// Returns a line's text outside CDATA, with the rest of a tag that it leaves open, and the last line of that.
fn markup(text: &str, line: LineNo, is_in_cdata: &mut bool, builder: &SectionBuilder) -> (String, LineNo) {
    // A marker holds only the start of a long line, so the end of its CDATA may be missing.
    let is_cut = text.len() >= MAX_MARKER_BYTES - 4;
    let (mut markup, mut rest) = (String::new(), text);
    loop {
        let (part, after) = rest
            .split_once(if *is_in_cdata { "]]>" } else { "<![CDATA[" })
            .map_or((rest, None), |(part, after)| (part, Some(after)));
        markup += if *is_in_cdata { "" } else { part };
        let Some(after) = after else { break };
        (rest, *is_in_cdata) = (after, !*is_in_cdata);
    }
    *is_in_cdata &= !is_cut;
    let mut last_line = line;
    while !is_cut
        && markup.trim_start().starts_with("<test")
        && !markup.contains('>')
        && last_line < builder.last.min(line + MAX_TAG_LINES)
    {
        last_line += 1;
        markup = markup + " " + &builder.lines.text(last_line);
    }
    (markup, last_line)
}

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    let mut is_in_cdata = false;
    for &MarkerLine { line, text } in markers {
        let (markup, last_line) = markup(text, line, &mut is_in_cdata, builder);
        let text = markup.trim();
        let attribute = |key: &str| xml_attribute(text, key).map(|value| value.text()).unwrap_or_default();
        if text.starts_with("<testsuite ") {
            builder.open(Task, &attribute("name"), line).stated_duration = seconds(&attribute("time"));
            if text.ends_with("/>") {
                builder.close(Task, last_line);
            }
        } else if text.starts_with("<testcase ") {
            builder.close(Test, line - 1);
            let (class, name) = (attribute("classname"), attribute("name"));
            let shows_class = !class.is_empty()
                && !name.contains(&*class)
                && builder.innermost(Task).is_none_or(|suite| suite.title != class);
            let title = if shows_class { format!("{class} › {name}") } else { name.into_owned() };
            builder.open(Test, &title, line).set_result(Status::Passed, seconds(&attribute("time"))).titled_by_line =
                !text.contains("<failure") && !text.contains("<error");
        } else if text.starts_with("<system-")
            && builder.depth() > 0
            && !text.contains("</system-")
            && !text.ends_with("/>")
        {
            builder
                .open(Fixture, if text.starts_with("<system-out") { "Output" } else { "Error output" }, line)
                .keep_first_line();
        } else if is_match!(text, r"^(</[\w-]+>|<\?xml.*\?>|<testsuites[^<]*)$") {
            builder.hide(line);
        }
        if let Some(case) = builder.innermost(Test) {
            match groups!(text, r"<(failure|error|skipped)[ />]") {
                Some(["skipped"]) => case.status = Some(Status::Skipped),
                Some(_) => case.status = Some(Status::Failed),
                None => {}
            }
        }
        if text.contains("</system-") {
            builder.close(Fixture, line);
        }
        let is_empty_case = text.starts_with("<testcase ") && text.ends_with("/>") && text.matches('<').count() == 1;
        if text.ends_with("</testcase>") || is_empty_case {
            builder.close(Test, last_line);
        }
        if text.ends_with("</testsuite>")
            && let Some(suite) = builder.close(Task, line)
        {
            suite.ended_cleanly = true;
        }
    }
}
