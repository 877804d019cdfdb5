//! What happened across a bundle's files. A click opens the file at the finding's line.

use leptos::prelude::*;
use logpleat_model::{BundleFinding, FileFinding, Severity, bundle_verdict, format};

use crate::{components::text, state::Session};

const MAX_OTHER_FILES: usize = 3;

#[component]
pub fn Verdict() -> impl IntoView {
    let bundle = Session::current().bundle;
    let verdict = Memo::new(move |_| bundle_verdict(&bundle.members.read()));
    let is_complete = Memo::new(move |_| {
        bundle.members.read().iter().all(|member| member.summary().is_some() || !member.may_be_log())
            && bundle.remaining.get() == 0
    });
    view! {
        <section class="verdict" aria-label="What stands out across the files" hidden=move || !bundle.query.read().is_empty()>
            <h3 class="heading">{move || if is_complete.get() { "What stands out" } else { "What stands out in the files read so far" }}</h3>
            <For each=move || verdict.get() key=|finding| (finding.files[0].0, finding.lead().line, finding.files.len(), finding.came_first) let:finding>
                <Entry finding />
            </For>
            <p class="calm" hidden=move || !verdict.read().is_empty()>{move || if is_complete.get() { "Nothing stands out." } else { "Nothing yet." }}</p>
        </section>
    }
}

#[component]
fn Entry(finding: BundleFinding) -> impl IntoView {
    let session = Session::current();
    let place = move |(member, own): &(u32, FileFinding)| {
        let (member, line) = (*member, own.line);
        let path = session
            .bundle
            .members
            .read_untracked()
            .get(member as usize)
            .map(|member| text::printable(&member.path))
            .unwrap_or_default();
        view! { <button class="text-button" title=path.clone() on:click=move |_| session.bundle_loader.open_at(member, line)>{format!("{}, line {line}", last_parts(&path))}</button> }
    };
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

/// The file's name with up to two folders, because many logs of a bundle have one name.
fn last_parts(path: &str) -> &str {
    path.rmatch_indices('/').nth(2).map_or(path, |(slash, _)| &path[slash + 1..])
}
