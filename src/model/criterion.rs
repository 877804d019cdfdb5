//! Puts a view's filters into words.

use crate::{Criterion, LevelClass, LineNo, Overview, Pipeline, Query, StyledText, View, format};

impl View {
    /// Describes one filter. The text may quote the log.
    pub fn describe(&self, criterion: Criterion, overview: &Overview) -> String {
        let filter = &self.filter;
        let like = |line: LineNo| {
            let pattern = overview.patterns.iter().chain(&overview.rare_patterns).find(|pattern| pattern.first == line);
            pattern.map_or(format!("lines like {line}"), |pattern| StyledText::plain_text(&pattern.example))
        };
        let level = |&class: &LevelClass| if class == LevelClass::None { "no level" } else { class.name() };
        let section = || {
            overview
                .sections
                .iter()
                .find(|section| Some(section.key()) == filter.section)
                .map_or("one section", |section| &section.title)
        };
        let label = match criterion {
            Criterion::Levels => {
                Some(format!("Level: {}", filter.levels.iter().map(level).collect::<Vec<_>>().join(", ")))
            }
            Criterion::Time => filter.time.map(|(from, to)| format::time_range(from, to)),
            Criterion::OnlyLike => filter.only_like.map(|line| format!("Only: {}", like(line))),
            Criterion::Lines => filter.lines.map(|(start, end)| format!("Only {}", format::line_range(start, end))),
            Criterion::Section => Some(format!("Only: {}", section())),
            Criterion::OnlyNew => Some("Not in the good run".to_owned()),
            Criterion::HideLike(line) => Some(format!("Hide: {}", like(line))),
            Criterion::Query(at) => filter.queries.get(at).map(|query| {
                let (verb, bare) = query.strip_prefix('-').map_or(("Only", query.as_str()), |bare| ("Hide", bare));
                let group = overview.errors.iter().find(|group| group.query() == bare);
                group.map_or_else(|| Query::describe(query), |group| format!("{verb}: {}", group.title))
            }),
            Criterion::Search => Some(Pipeline::split(&self.search).0.to_owned()),
        };
        label.unwrap_or_default()
    }
}
