//! Findings and their evidence in a summary and in a link.

use expect_test::expect;
use logpleat_model::{ExportForm, ExportRequest, Link, Mark, Origin, ShareFormat, ShareScope};

use super::{
    findings::info,
    logs::{line, lines},
    read,
};

fn request(format: ShareFormat) -> ExportRequest {
    let mut link = Link::new(Origin::File(Default::default()), "oven.log");
    link.view.marks.push(Mark { note: "hunter2222 is ``` old".to_owned(), ..Mark::new(1, 2) });
    ExportRequest {
        link,
        form: ExportForm::Format(format),
        masking: Default::default(),
        base: "https://logs.example/".to_owned(),
    }
}

#[test]
fn the_summary_is_markdown_with_secrets_masked_even_where_they_were_cut() {
    let long = format!("{}/hunter2222/{}", "x".repeat(64), "y".repeat(60));
    let log = info(0, "Unlocking with password=hunter2222")
        + &info(1, "Open")
        + &line(2, "error", &format!("{long} `fell` <b>"), "");
    let text = read(log).export(request(ShareFormat::Summary)).unwrap().text;
    assert!(!text.contains("hunt"));
    expect![[r#"
        `oven.log`: 3 lines · 2 s (00:00:00 to 00:00:02 UTC) · 1 error

        **What stands out**

        1. `` xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx/MASKED-1/yyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyy `fell` <b> ``: at 00:00:02 · the log ends there.

           ```text
           3  xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx/MASKED-1/yyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyy `fell` <b>
           ```

        **Marks**

        ````text
        lines 1 to 2: MASKED-1 is ``` old
            time=2024-03-01T00:00:00Z level=info msg="Unlocking with password=MASKED-1" 
        ````

        Read as `logfmt 3`
    "#]].assert_eq(&text);
}

#[test]
fn a_link_that_fits_in_chat_keeps_the_evidence() {
    let noise = |seconds: std::ops::Range<u32>| {
        lines(seconds, |n| {
            info(
                n,
                &format!(
                    "{:x} {}",
                    xxhash_rust::xxh3::xxh3_64(&n.to_le_bytes()),
                    ["a", "b b", "c c c"][n.count_ones() as usize % 3].repeat(n as usize % 23)
                ),
            )
        })
    };
    let log = noise(0..900) + &line(900, "info", "Container oven-2 ended: OOMKilled", "") + &noise(901..1800);
    let shared = read(log).export(request(ShareFormat::Link(ShareScope::Chat))).unwrap();
    let Origin::Carried { data, .. } = Link::parse(shared.text.split_once('#').unwrap().1).unwrap().origin else {
        panic!("no log in it")
    };
    let crate::share::Unpacked { text: lines, .. } =
        crate::share::unpack(data.as_bytes(), logpleat_model::Packing { excerpt: true, in_page: false }).unwrap();
    assert!(shared.lines < 900 && String::from_utf8(lines).unwrap().contains("OOMKilled"));
}
