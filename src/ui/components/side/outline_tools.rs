//! The controls above the outline: the run's verdict, and filters for a long list.

use std::{cmp::Reverse, sync::Arc};

use leptos::prelude::*;
use logpleat_model::{Overview, Section, SectionKind, SortOn, Status, WorkTally, format};

use crate::{components::icon::status_badge, state::OutlineFilter};

/// A shorter outline is quicker to read than to search.
const MIN_SECTIONS_TO_SEARCH: usize = 9;

impl OutlineFilter {
    pub fn is_active(&self) -> bool {
        !self.search.trim().is_empty() || self.only_failures || self.slowest_first
    }

    /// Returns the matching sections as a flat list, or `None` if no filter is active.
    pub fn apply(&self, sections: &[Section]) -> Option<Vec<usize>> {
        let search = self.is_active().then(|| self.search.trim().to_lowercase())?;
        let is_wanted = |section: &Section| {
            let is_sortable = !self.slowest_first || (section.duration.is_some() && section.kind != SectionKind::Batch);
            !section.resumes
                && is_sortable
                && (!self.only_failures || section.status == Some(Status::Failed))
                && section.title.to_lowercase().contains(&search)
        };
        let mut found: Vec<usize> = (0..sections.len()).filter(|&id| is_wanted(&sections[id])).collect();
        if self.slowest_first {
            found.sort_on(|&id| Reverse(sections[id].duration));
        }
        Some(found)
    }
}

#[component]
pub fn OutlineTools(overview: Arc<Overview>, outline_filter: RwSignal<OutlineFilter>) -> impl IntoView {
    let sections = &overview.sections;
    let toggle = move |label: &'static str, is_useful: bool, flag: fn(&mut OutlineFilter) -> &mut bool| {
        let is_on = move || flag(&mut outline_filter.get()).to_string();
        is_useful.then(|| view! { <button class="pill" aria-pressed=is_on on:click=move |_| *flag(&mut outline_filter.write()) ^= true>{label}</button> })
    };
    let controls = (sections.len() >= MIN_SECTIONS_TO_SEARCH).then(|| {
        view! {
            <div class="side-tools">
                <input type="text" aria-label="Search the outline" placeholder="Find a section" prop:value=move || outline_filter.read().search.clone() on:input:target=move |event| outline_filter.write().search = event.target().value() />
                {toggle("Failures", sections.iter().any(|section| section.status == Some(Status::Failed)), |outline_filter| &mut outline_filter.only_failures)}
                {toggle("Slowest", sections.iter().any(|section| section.duration.is_some()), |outline_filter| &mut outline_filter.slowest_first)}
            </div>
        }
    });
    (verdict(&overview), controls)
}

/// For example, `2 tests failed · 40 passed`.
fn verdict(overview: &Overview) -> impl IntoView + use<> {
    let WorkTally { kind, failed, passed, exempt, partial } = overview.work?;
    let noun = match kind {
        SectionKind::Test => "test",
        SectionKind::Task => "task",
        _ => "step",
    };
    let (status, headline) = match failed {
        // Work that passed says nothing of what came after it.
        0 if !overview.has_passed => return None,
        0 => (Status::Passed, "Nothing failed".to_owned()),
        _ if partial => (Status::Failed, format!("At least {} failed", format::count(failed, noun))),
        _ => (Status::Failed, format!("{} failed", format::count(failed, noun))),
    };
    let passed = (passed > 0 && !partial).then(|| {
        format!(" · {} passed", if failed > 0 { format::number(passed) } else { format::count(passed, noun) })
    });
    let exempt = (exempt > 0).then(|| format!(" · {exempt} retried or ignored"));
    Some(view! { <p class="verdict">{status_badge(status)} <strong>{headline}</strong> {passed} {exempt}</p> })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_data::section;

    #[test]
    fn filters_combine_and_sorting_needs_a_duration() {
        let test = |title, status, duration| Section { status: Some(status), duration, ..section(title, 1, 1, 0) };
        let sections = [
            test("Bakes rye", Status::Failed, Some(5)),
            test("Bakes oat", Status::Passed, Some(9)),
            test("Cools", Status::Failed, None),
        ];
        let apply = |search: &str, only_failures, slowest_first| {
            OutlineFilter { search: search.to_owned(), only_failures, slowest_first }.apply(&sections)
        };
        assert_eq!(apply(" ", false, false), None);
        assert_eq!(apply("", true, false), Some(vec![0, 2]));
        assert_eq!(apply("bakes", true, false), Some(vec![0]));
        assert_eq!(apply("", false, true), Some(vec![1, 0]));
    }
}
