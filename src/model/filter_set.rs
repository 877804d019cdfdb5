//! A named set of filters, highlights, columns, split and dismissals, which applies to any log.

use serde::{Deserialize, Serialize};

use crate::{
    ErrorGroup, LevelClass, LineNo, Overview, Pipeline, Query, View, link::MAX_VALUES_PER_KEY, query::is_log_specific,
    template,
};

/// The parts of a view that name no line. The page stores these, and the command reads them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[expect(missing_docs, reason = "the fields are those of `View`")]
pub struct FilterSet {
    pub name: String,
    pub filters: Vec<String>,
    pub levels: Vec<String>,
    pub highlights: Vec<String>,
    pub columns: Vec<String>,
    pub split: String,
    pub dismissed: Vec<String>,
}

/// The members that say what a JSON file of sets is.
#[derive(Serialize, Deserialize)]
pub struct SetFileHeader {
    logpleat: String,
    version: u32,
}

impl SetFileHeader {
    /// What to say of a file that has no such header.
    pub const MISSING: &str = "That is not a file of sets. Choose one that “Export” made.";
    const KIND: &str = "filter sets";
    const VERSION: u32 = 1;

    /// Returns the header that this release writes.
    pub fn current() -> Self {
        Self { logpleat: Self::KIND.to_owned(), version: Self::VERSION }
    }

    /// The error is a message for the user.
    pub fn check(&self) -> Result<(), &'static str> {
        match self.version {
            _ if self.logpleat != Self::KIND => Err(Self::MISSING),
            ..=Self::VERSION => Ok(()),
            _ => Err("A newer logpleat made that file. Open it in an up-to-date copy."),
        }
    }
}

impl FilterSet {
    /// Takes what applies to any log. A filter on a pattern or on a group of errors becomes a query for its template.
    pub fn of(name: String, view: &View, overview: &Overview) -> Self {
        let like = |line: &LineNo, is_wanted: bool| {
            let mut patterns = overview.patterns.iter().chain(&overview.rare_patterns);
            let pattern = patterns.find(|pattern| pattern.first == *line)?;
            Some(Query::for_template(Query::PATTERN_KEY, &template::of(&pattern.example), is_wanted))
        };
        let general = |query: &str| {
            let is_group = |group: &&ErrorGroup| group.query() == query.trim_start_matches('-');
            match overview.errors.iter().find(is_group) {
                Some(group) => Some(Query::for_template(Query::CAUSE_KEY, &group.template, !query.starts_with('-'))),
                None => (!is_log_specific(query)).then(|| query.to_owned()),
            }
        };
        let queries = view
            .filter_queries()
            .filter_map(|(_, query)| general(if *query == view.search { Pipeline::split(query).0 } else { query }));
        let only = view.filter.only_like.iter().filter_map(|line| like(line, true));
        Self {
            name,
            filters: queries
                .chain(only)
                .chain(view.filter.hide_like.iter().filter_map(|line| like(line, false)))
                .collect(),
            levels: view.filter.levels.iter().map(|class| class.name().to_owned()).collect(),
            highlights: view.highlights.clone(),
            columns: view.columns.iter().filter(|key| !is_log_specific(key)).cloned().collect(),
            split: view.split.clone(),
            dismissed: view.dismissed.clone(),
        }
    }

    /// All that the set holds, for a list.
    pub fn contents(&self) -> Vec<String> {
        let labelled =
            |label: &str, items: &[String]| items.iter().map(|item| format!("{label}{item}")).collect::<Vec<_>>();
        [
            labelled("level ", &self.levels),
            self.filters.iter().map(|query| Query::describe(query)).collect(),
            labelled("highlight ", &self.highlights),
            labelled("column ", &self.columns),
            Vec::from_iter((!self.split.is_empty()).then(|| format!("split at {}", self.split))),
            labelled("dismiss ", &self.dismissed),
        ]
        .concat()
    }

    /// Replaces the view's filters, highlights, columns and split, and adds to its dismissals.
    pub fn apply(&self, view: &mut View) {
        let first = |items: &[String]| items.iter().take(MAX_VALUES_PER_KEY).cloned().collect();
        view.clear_filters();
        view.split.clone_from(&self.split);
        view.filter.levels =
            LevelClass::ALL.into_iter().filter(|class| self.levels.iter().any(|name| name == class.name())).collect();
        (view.filter.queries, view.highlights, view.columns) =
            (first(&self.filters), first(&self.highlights), first(&self.columns));
        self.dismissed.iter().for_each(|template| view.dismiss(template));
    }
}
