//! The verdict on several runs of one job. A click opens a run, or compares it with one that passed.

use leptos::prelude::*;
use logpleat_model::{JobRuns, LineNo, Status, format};

use super::verdict::file_button;
use crate::{
    components::{icon::status_badge, text},
    state::Session,
};

const FIRST_TESTS: usize = 6;

#[component]
pub fn Runs(runs: JobRuns) -> impl IntoView {
    let (session, shows_all) = (Session::current(), RwSignal::new(false));
    let first_finding = |member: u32| {
        session.bundle.members.read_untracked().get(member as usize)?.summary()?.findings.first().cloned()
    };
    let files = |places: Vec<(u32, Option<LineNo>)>| {
        places.into_iter().map(|(member, line)| file_button(session, member, line, false)).collect_view()
    };
    let good = runs.passed.last().copied();
    let group = |status: Status, label: &'static str, members: &[u32]| {
        let (first, has_failed) = (*members.first()?, status == Status::Failed);
        let reason = first_finding(first).filter(|_| has_failed).map(|finding| text::printable(&finding.sentence));
        let compare = good.filter(|_| has_failed).map(|good| {
            view! { <button class="pill" on:click=move |_| session.bundle_loader.compare(good, first)>"Compare with a run that passed"</button> }
        });
        Some(view! {
            <div class="bundle-finding">
                <p class="places"><strong>{status_badge(status)} {label}</strong> {files(members.iter().map(|&member| (member, None)).collect())} {compare}</p>
                {reason.map(|reason| view! { <p class="sentence reason" title=reason.clone()>{reason.clone()}</p> })}
            </div>
        })
    };
    let failed =
        runs.failed.iter().map(|members| group(Status::Failed, JobRuns::label(members.len()), members)).collect_view();
    let others = (group(Status::Passed, "Passed", &runs.passed), group(Status::Skipped, "No outcome", &runs.unknown));
    let (headline, more) = (runs.headline(), runs.tests.len().saturating_sub(FIRST_TESTS) as u32);
    let tests = move || {
        let test = |(title, places): &(String, Vec<(u32, LineNo)>)| {
            let files =
                places.iter().map(|&(member, line)| file_button(session, member, Some(line), false)).collect_view();
            view! { <p class="places failed-test"><code>{text::printable(title)}</code> <b>{runs.how_often(places.len())}</b> {files}</p> }
        };
        runs.tests.iter().take(if shows_all.get() { usize::MAX } else { FIRST_TESTS }).map(test).collect_view()
    };
    view! {
        <div class="runs">
            <h3>{headline}</h3>
            {failed} {others} {tests}
            <button class="text-button" hidden=move || more == 0 || shows_all.get() on:click=move |_| shows_all.set(true)>{format::count(more, "more test")}</button>
        </div>
    }
}
