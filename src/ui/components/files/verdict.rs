//! What happened across a bundle's files. A click opens the file at the finding's line.

use leptos::prelude::*;
use logpleat_model::{BundleFinding, FileFinding, JobRuns, LineNo, Severity, bundle_verdict, format};

use super::runs::Runs;
use crate::{
    components::text,
    state::{OpenPurpose, Session},
};

const MAX_OTHER_FILES: usize = 3;

#[component]
pub fn Verdict() -> impl IntoView {
    let bundle = Session::current().bundle;
    let runs = Memo::new(move |_| JobRuns::of(&bundle.members.read()));
    let verdict = Memo::new(move |_| {
        let (mut verdict, runs) = (bundle_verdict(&bundle.members.read()), runs.get().unwrap_or_default());
        verdict.retain(|finding| finding.files.iter().any(|file| runs.members().all(|run| run != file.0)));
        verdict
    });
    let is_complete = Memo::new(move |_| {
        bundle.members.read().iter().all(|member| member.summary().is_some() || !member.may_be_log())
            && bundle.remaining.get() == 0
    });
    view! {
        <section class="verdict" aria-label="What stands out across the files" hidden=move || !bundle.query.read().is_empty()>
            <h3 class="heading">{move || if is_complete.get() { "What stands out" } else { "What stands out in the files read so far" }}</h3>
            {move || runs.get().map(|runs| view! { <Runs runs /> })}
            <For each=move || verdict.get() key=|finding| (finding.files[0].0, finding.lead().line, finding.files.len(), finding.came_first) let:finding>
                <Entry finding />
            </For>
            <p class="calm" hidden=move || !verdict.read().is_empty() || runs.read().is_some()>{move || if is_complete.get() { "Nothing stands out." } else { "Nothing yet." }}</p>
        </section>
    }
}

#[component]
fn Entry(finding: BundleFinding) -> impl IntoView {
    let session = Session::current();
    let place = move |(member, own): &(u32, FileFinding)| file_button(session, *member, Some(own.line), true);
    let (severity, sentence) = (finding.lead().severity, text::printable(&finding.lead().sentence));
    let more = finding.files.len().saturating_sub(1 + MAX_OTHER_FILES) as u32;
    view! {
        <div class="bundle-finding" class:serious={severity == Severity::Problem}>
            <p class="sentence" title=sentence.clone()>
                <span class="sign" role="img" aria-label=severity.name()>{if severity == Severity::Problem { "◆" } else { "◇" }}</span> {sentence.clone()}
            </p>
            <p class="places">
                {place(&finding.files[0])} <span>{finding.circumstances()}</span>
                {finding.files[1..].iter().take(MAX_OTHER_FILES).map(place).collect_view()}
                {(more > 0).then(|| format!("and {} more", format::number(more)))}
            </p>
        </div>
    }
}

/// A button that opens a member, at `line` if there is one.
pub fn file_button(session: Session, member: u32, line: Option<LineNo>, names_line: bool) -> impl IntoView + use<> {
    let path = session.bundle.members.read_untracked().get(member as usize).map(|member| text::printable(&member.path));
    let (path, purpose) = (path.unwrap_or_default(), line.map_or(OpenPurpose::Open, OpenPurpose::ShowLine));
    let label = last_parts(&path).to_owned()
        + &line.filter(|_| names_line).map(|line| format!(", line {line}")).unwrap_or_default();
    view! { <button class="text-button" title=path on:click=move |_| session.bundle_loader.open_members(&[member], purpose)>{label}</button> }
}

/// The file's name with up to two folders, because many logs of a bundle have one name.
fn last_parts(path: &str) -> &str {
    path.rmatch_indices('/').nth(2).map_or(path, |(slash, _)| &path[slash + 1..])
}
