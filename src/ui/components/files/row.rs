//! One folder or log of a bundle.

use leptos::prelude::*;
use logpleat_model::{FileSummary, Member, MemberState, Millis, format};

use super::offset::Offset;
use super::tree::{Narrowing, Node};
use crate::{
    components::{icon::Icon, text},
    state::{Purpose, Session},
};

/// What the columns say of some members together.
#[derive(Default, PartialEq)]
struct Facts {
    size: u64,
    errors: u32,
    hits: u32,
    times: String,
    /// With its class.
    note: (&'static str, String),
    /// Those that may be logs.
    logs: Vec<u32>,
}

impl Facts {
    fn of(node: &Node, all: &[Member], offset: Millis) -> Self {
        let members = || node.members.iter().map(|&at| &all[at as usize]);
        let digests = || members().filter_map(Member::digest);
        let times =
            digests().filter_map(|digest| digest.times).reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
        let clock =
            digests().find(|digest| digest.times.is_some()).map(|digest| digest.clock).filter(|_| !node.is_folder);
        let times = times.zip(clock).map(|((from, to), clock)| {
            format!(
                "{}{} · {}{}",
                clock.date(from + offset, true),
                format::clock(from + offset),
                format::duration(to - from),
                if clock.is_utc() { "" } else { " · no zone" }
            )
        });
        let worst = members()
            .max_by_key(|member| (member.digest().is_some_and(|digest| digest.shortfall.is_some()), member.trouble()));
        let note = match worst.map(|member| &member.state) {
            _ if node.is_folder => ("aside", format::count(node.members.len() as u32, "file")),
            Some(MemberState::Log(FileSummary { shortfall: Some(shortfall), .. })) => {
                ("problem", format!("{shortfall} What could be read opens."))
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
            errors: digests().map(|digest| digest.counts.errors()).sum(),
            hits: members().filter_map(|member| member.hits).sum(),
            times: times.unwrap_or_default(),
            note,
            logs: node.members.iter().copied().filter(|&at| all[at as usize].may_be_log()).collect(),
        }
    }
}

#[component]
pub fn Row(node: Node, narrowing: RwSignal<Narrowing>) -> impl IntoView {
    let session = Session::current();
    let (bundle, label, is_folder, parts) =
        (session.bundle, text::visible(&node.label), node.is_folder, node.members.len());
    let (path, depth) = (StoredValue::new(node.path.clone()), node.depth.min(12));
    // The row outlives its bundle by a moment.
    let facts = Memo::new(move |_| {
        bundle.members.with(|all| {
            if node.members.iter().all(|&at| (at as usize) < all.len()) {
                Facts::of(&node, all, bundle.offset(node.members[0]).unwrap_or(0))
            } else {
                Facts::default()
            }
        })
    });
    let is_skipped = move || facts.read().logs.is_empty();
    let is_chosen = move || !is_skipped() && facts.read().logs.iter().all(|at| bundle.chosen.read().contains(at));
    let choose = move |is_on: bool| {
        let mut chosen = bundle.chosen.write();
        facts
            .read_untracked()
            .logs
            .iter()
            .for_each(|at| _ = if is_on { chosen.insert(*at) } else { chosen.remove(at) });
    };
    let is_open = move || is_folder.then(|| (!narrowing.read().closed.contains(&*path.read_value())).to_string());
    let activate = move |_| match is_folder {
        true => narrowing.update(|narrowing| {
            _ = narrowing.closed.remove(&*path.read_value()) || narrowing.closed.insert(path.get_value())
        }),
        false => session.open_members(&facts.with_untracked(|facts| facts.logs.clone()), Purpose::Open),
    };
    let figure = |count: u32| (count > 0).then(|| format::number(count));
    let (choice, shift) = (format!("Choose {label}"), format!("Clock offset of {label}"));
    view! {
        <tr class:folder=is_folder class:skipped=is_skipped>
            <th scope="row" title=text::visible(&path.read_value())>
                <div style=("--depth", depth.to_string())>
                    <input type="checkbox" aria-label=choice disabled=is_skipped prop:checked=is_chosen on:change:target=move |event| choose(event.target().checked()) />
                    <button disabled=move || is_skipped() && !is_folder aria-expanded=is_open on:click=activate>{is_folder.then(|| Icon::Chevron.view())} <bdi>{label}</bdi></button>
                    {(!is_folder && parts > 1).then(|| view! { <span class="aside">{format!("{parts} rotated parts")}</span> })}
                </div>
            </th>
            <td class="figure size">{move || format::size(facts.read().size)}</td>
            <td class="figure errors">{move || figure(facts.read().errors)}</td>
            <td class="figure" hidden=move || bundle.query.read().is_empty()>{move || figure(facts.read().hits)}</td>
            <td class="when">{move || facts.read().times.clone()}</td>
            <td class="figure" hidden=move || bundle.chosen.read().is_empty()>
                <Show when=move || is_chosen() && !is_folder><Offset label=shift.clone() members=facts.read_untracked().logs.clone() /></Show>
            </td>
            <td class=move || facts.read().note.0 title=move || text::visible(&facts.read().note.1)>{move || text::visible(&facts.read().note.1)}</td>
        </tr>
    }
}
