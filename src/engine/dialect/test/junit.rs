//! JUnit XML: suites, their cases, and the output that each case captured.

use logpleat_model::{
    SectionKind::{Fixture, Task, Test},
    Status,
};

use crate::{
    dialect::{Dialect, MarkerLine, SectionBuilder, seconds},
    record::xml_attribute,
};

pub const DIALECT: Dialect = Dialect {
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
    is_candidate: Some(|text| {
        text.ends_with('>') && ["</system-out>", "</system-err>", "</testcase>"].iter().any(|end| text.ends_with(end))
    }),
    build_sections,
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

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    for &MarkerLine { line, ref text } in markers {
        let text = text.trim();
        let attribute = |key: &str| xml_attribute(text, key).map(|value| value.text()).unwrap_or_default();
        if text.starts_with("<testsuite ") {
            builder.open(Task, &attribute("name"), line).stated_duration = seconds(&attribute("time"));
            if text.ends_with("/>") {
                builder.close(Task, line);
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
            builder.close(Test, line);
        }
        if text.ends_with("</testsuite>")
            && let Some(suite) = builder.close(Task, line)
        {
            suite.ended_cleanly = true;
        }
    }
}
