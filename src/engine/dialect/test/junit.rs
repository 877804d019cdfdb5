//! JUnit XML: suites, their cases, and the output that each case captured.

use logpleat_model::{
    SectionKind::{Fixture, Task, Test},
    Status,
};

use crate::{
    dialect::{Dialect, Marker, SectionBuilder, seconds},
    record::xml_attribute,
};

pub const DIALECT: Dialect = Dialect {
    starts: &[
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
    also: Some(|text| {
        text.ends_with('>') && ["</system-out>", "</system-err>", "</testcase>"].iter().any(|end| text.ends_with(end))
    }),
    sections,
    samples: &[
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

fn sections(markers: &[Marker], tree: &mut SectionBuilder) {
    for &Marker { line, ref text } in markers {
        let text = text.trim();
        let attribute = |key: &str| xml_attribute(text, key).map(|value| value.text()).unwrap_or_default();
        if text.starts_with("<testsuite ") {
            tree.open(Task, &attribute("name"), line).stated = seconds(&attribute("time"));
            text.ends_with("/>").then(|| tree.close(Task, line));
        } else if text.starts_with("<testcase ") {
            tree.close(Test, line - 1);
            let (class, name) = (attribute("classname"), attribute("name"));
            let is_new = !class.is_empty()
                && !name.contains(&*class)
                && tree.innermost(Task).is_none_or(|suite| suite.title != class);
            let title = if is_new { format!("{class} › {name}") } else { name.into_owned() };
            tree.open(Test, &title, line).ended(Status::Passed, seconds(&attribute("time"))).titled_by_line =
                !text.contains("<failure") && !text.contains("<error");
        } else if text.starts_with("<system-")
            && tree.depth() > 0
            && !text.contains("</system-")
            && !text.ends_with("/>")
        {
            tree.open(Fixture, if text.starts_with("<system-out") { "Output" } else { "Error output" }, line)
                .keep_first_line();
        } else if groups!(text, r"^(</[\w-]+>|<\?xml.*\?>|<testsuites[^<]*)$").is_some_and(|[_]| true) {
            tree.hide(line);
        }
        if let Some(case) = tree.innermost(Test) {
            match groups!(text, r"<(failure|error|skipped)[ />]") {
                Some(["skipped"]) => case.status = Some(Status::Skipped),
                Some(_) => case.status = Some(Status::Failed),
                None => {}
            }
        }
        text.contains("</system-").then(|| tree.close(Fixture, line));
        (text.ends_with("</testcase>")
            || (text.starts_with("<testcase ") && text.ends_with("/>") && text.matches('<').count() == 1))
            .then(|| tree.close(Test, line));
        text.ends_with("</testsuite>").then(|| tree.close(Task, line).map(|suite| suite.is_quiet = true));
    }
}
