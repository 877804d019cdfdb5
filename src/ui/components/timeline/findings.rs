//! The lane that marks where the findings lie.

use leptos::prelude::*;
use logpleat_model::{FIRST_FINDINGS, Finding, Severity};

use super::TimelineMemo;
use crate::{components::text, dom::percent, state::Session};

#[component]
pub fn FindingLane(shown: TimelineMemo) -> impl IntoView {
    let session = Session::current();
    let findings = session.log.overview.get_untracked().filter(|overview| !overview.findings.is_empty())?;
    let marks = move || {
        let chart = &shown.read().chart;
        let mark = |(at, finding): (usize, &Finding)| {
            let (value, _) = chart.extent(finding.line(), finding.line(), finding.time.map(|time| (time, time)))?;
            let label = text::printable(&finding.headline);
            (chart.axis.start()..=chart.axis.end()).contains(&value).then(|| {
                view! {
                    <button class="diamond" class:problem={finding.severity == Severity::Problem} tabindex="-1" aria-label=label.clone() title=label style:left=percent(chart.axis.position(value)) on:click=move |_| session.show_finding(at)></button>
                }
            })
        };
        // The most important are drawn last, and so on top.
        findings.findings.iter().enumerate().take(FIRST_FINDINGS).rev().filter_map(mark).collect_view()
    };
    Some(
        view! { <div class="lane finding-lane"><span class="lane-name">"Findings"</span> <div class="diamonds">{marks}</div></div> },
    )
}
