//! One row of the Files dialog: a folder or a log.

use leptos::prelude::*;
use logpleat_model::{FileSummary, Member, MemberState, Millis, format};

use super::offset::OffsetInput;
use super::tree::FileNode;
use crate::{
    components::{icon::Icon, text},
    state::{ListFilter, OpenPurpose, Session},
};

/// The values of a row's columns, summed over its members.
#[derive(Default, PartialEq)]
struct RowSummary {
    size: u64,
    errors: u32,
    hits: u32,
    times: String,
    /// The CSS class and the text of the last column.
    note: (&'static str, String),
    /// The members that may be logs.
    logs: Vec<u32>,
}

impl RowSummary {
    fn of(node: &FileNode, all: &[Member], offset: Millis) -> Self {
        let members = || node.members.iter().map(|&at| &all[at as usize]);
        let summaries = || members().filter_map(Member::summary);
        let times =
            summaries().filter_map(|file| file.times).reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
        let clock =
            if node.is_folder { None } else { summaries().find(|file| file.times.is_some()).map(|file| file.clock) };
        let times = times.zip(clock).map(|((from, to), clock)| {
            format!(
                "{}{} · {}{}",
                clock.date(from + offset, true),
                format::clock(from + offset),
                format::duration(to - from),
                if clock.is_utc() { "" } else { " · no zone" }
            )
        });
        let worst = members().max_by_key(|member| {
            (member.summary().is_some_and(|file| file.truncation_reason.is_some()), member.trouble())
        });
        let note = match worst.map(|member| &member.state) {
            _ if node.is_folder => ("aside", format::count(node.members.len() as u32, "file")),
            Some(MemberState::Log(FileSummary { truncation_reason: Some(reason), .. })) => {
                ("problem", format!("{reason} What could be read opens."))
            }
            Some(MemberState::Log(FileSummary { finding: Some((severity, sentence)), .. })) => {
                (if *severity == logpleat_model::Severity::Problem { "problem" } else { "" }, sentence.clone())
            }
            Some(MemberState::Skipped(what)) => ("aside", format!("Skipped: {what}")),
            Some(MemberState::Faulty(cause)) => ("problem", cause.clone()),
            Some(MemberState::Unread) => ("aside", "…".to_owned()),
            _ => ("aside", String::new()),
        };
        Self {
            size: members().map(|member| member.size).fold(0, u64::saturating_add),
            errors: summaries().map(|file| file.counts.errors()).sum(),
            hits: members().filter_map(|member| member.hits).sum(),
            times: times.unwrap_or_default(),
            note,
            logs: node.members.iter().copied().filter(|&at| all[at as usize].may_be_log()).collect(),
        }
    }
}

#[component]
pub fn FileRow(node: FileNode, list_filter: RwSignal<ListFilter>) -> impl IntoView {
    let session = Session::current();
    let (bundle, label, is_folder, parts) =
        (session.bundle, text::printable(&node.label), node.is_folder, node.members.len());
    let (path, depth) = (StoredValue::new(node.path.clone()), node.depth.min(12));
    // The row can outlive its bundle by a moment, so its indices may be out of range.
    let summary = Memo::new(move |_| {
        bundle.members.with(|all| {
            if node.members.iter().all(|&at| (at as usize) < all.len()) {
                RowSummary::of(&node, all, bundle.offset(node.members[0]).unwrap_or(0))
            } else {
                RowSummary::default()
            }
        })
    });
    let is_skipped = move || summary.read().logs.is_empty();
    let is_selected = move || !is_skipped() && summary.read().logs.iter().all(|at| bundle.selected.read().contains(at));
    let select = move |is_on: bool| {
        let mut selected = bundle.selected.write();
        for at in &summary.read_untracked().logs {
            if is_on {
                selected.insert(*at);
            } else {
                selected.remove(at);
            }
        }
    };
    let is_open = move || is_folder.then(|| (!list_filter.read().closed.contains(&*path.read_value())).to_string());
    let activate = move |_| match is_folder {
        true => list_filter.update(|list_filter| {
            if !list_filter.closed.remove(&*path.read_value()) {
                list_filter.closed.insert(path.get_value());
            }
        }),
        false => session
            .bundle_loader
            .open_members(&summary.with_untracked(|summary| summary.logs.clone()), OpenPurpose::Open),
    };
    let take_apart =
        move |_| list_filter.update(|filter| filter.taken_apart = &filter.taken_apart ^ &[path.get_value()].into());
    let count_cell = |count: u32| (count > 0).then(|| format::number(count));
    let (choice, shift) = (format!("Choose {label}"), format!("Clock offset of {label}"));
    view! {
        <tr class:folder=is_folder class:skipped=is_skipped>
            <th scope="row" title=text::printable(&path.read_value())>
                <div style=("--depth", depth.to_string())>
                    <input type="checkbox" aria-label=choice disabled=is_skipped prop:checked=is_selected on:change:target=move |event| select(event.target().checked()) />
                    <button disabled=move || is_skipped() && !is_folder aria-expanded=is_open on:click=activate>{is_folder.then(|| Icon::Chevron.view())} <bdi>{label}</bdi></button>
                    {(!is_folder && parts > 1).then(|| view! { <button class="text-button parts" aria-expanded=move || list_filter.read().taken_apart.contains(&*path.read_value()).to_string() on:click=take_apart>{format!("{parts} rotated parts")}</button> })}
                </div>
            </th>
            <td class="figure size">{move || format::size(summary.read().size)}</td>
            <td class="figure errors">{move || count_cell(summary.read().errors)}</td>
            <td class="figure" hidden=move || bundle.query.read().is_empty()>{move || count_cell(summary.read().hits)}</td>
            <td class="when">{move || summary.read().times.clone()}</td>
            <td class="figure" hidden=move || bundle.selected.read().is_empty()>
                <Show when=move || is_selected() && !is_folder><OffsetInput label=shift.clone() members=summary.read_untracked().logs.clone() /></Show>
            </td>
            <td class=move || summary.read().note.0 title=move || text::printable(&summary.read().note.1)>{move || text::printable(&summary.read().note.1)}</td>
        </tr>
    }
}
