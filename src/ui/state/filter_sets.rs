//! Named sets of filters, highlights and columns. They are stored, exported and imported as the same JSON.

use js_sys::JSON;
use leptos::prelude::*;
use logpleat_model::{LevelClass, LineNo, Overview, Pipeline, Query, Style, View};
use serde::{Deserialize, Serialize};

use super::BrowserStorage;

const ITEM: &str = "sets";
const KIND: &str = "filter sets";
const VERSION: u32 = 1;
/// A link holds no more of each list.
const MAX_ENTRIES: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FilterSet {
    pub name: String,
    pub filters: Vec<String>,
    pub levels: Vec<String>,
    pub highlights: Vec<String>,
    pub columns: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct FilterSetFile {
    logpleat: String,
    version: u32,
    sets: Vec<FilterSet>,
}

impl FilterSet {
    /// Takes what applies to any log. A filter on a pattern becomes a query for the pattern's words.
    pub fn of(name: String, view: &View, overview: &Overview) -> Self {
        let words_of = |line: &LineNo| {
            let pattern =
                overview.patterns.iter().chain(&overview.rare_patterns).find(|pattern| pattern.first == *line)?;
            let fixed = pattern
                .example
                .iter()
                .filter(|run| run.style != Style::Variable)
                .map(|run| run.text.trim().trim_end_matches('…'));
            let phrases: Vec<String> =
                fixed.filter(|text| text.contains(char::is_alphabetic)).map(Query::for_text).collect();
            (!phrases.is_empty()).then(|| format!("({})", phrases.join(" ")))
        };
        let is_general = |query: &&String| !query.trim_start_matches('-').starts_with('$');
        let queries = view
            .filter_queries()
            .map(|(_, query)| query)
            .filter(is_general)
            .map(|query| if *query == view.search { Pipeline::split(query).0 } else { query }.to_owned());
        let hidden = view.filter.hide_like.iter().filter_map(words_of).map(|words| format!("-{words}"));
        Self {
            name,
            filters: queries.chain(view.filter.only_like.iter().filter_map(words_of)).chain(hidden).collect(),
            levels: view.filter.levels.iter().map(|class| class.name().to_owned()).collect(),
            highlights: view.highlights.clone(),
            columns: view.columns.iter().filter(is_general).cloned().collect(),
        }
    }

    /// All that the set holds, for a list.
    pub fn contents(&self) -> Vec<String> {
        let labelled =
            |label: &str, items: &[String]| items.iter().map(|item| format!("{label}{item}")).collect::<Vec<_>>();
        [
            labelled("level ", &self.levels),
            labelled("", &self.filters),
            labelled("highlight ", &self.highlights),
            labelled("column ", &self.columns),
        ]
        .concat()
    }

    /// Replaces the view's filters, highlights and columns.
    pub fn apply(&self, view: &mut View) {
        let first = |items: &[String]| items.iter().take(MAX_ENTRIES).cloned().collect();
        view.clear_filters();
        view.filter.levels =
            LevelClass::ALL.into_iter().filter(|class| self.levels.iter().any(|name| name == class.name())).collect();
        (view.filter.queries, view.highlights, view.columns) =
            (first(&self.filters), first(&self.highlights), first(&self.columns));
    }
}

/// The error is a message for the user.
fn parse(text: &str) -> Result<Vec<FilterSet>, &'static str> {
    let file = JSON::parse(text.trim_start_matches('\u{feff}')).ok().and_then(logpleat_wire::from_js::<FilterSetFile>);
    match file.filter(|file| file.logpleat == KIND) {
        None => Err("That is not a file of filter sets. Choose one that “Export” made."),
        Some(file) if file.version > VERSION => {
            Err("A newer logpleat made that file. Reload while online, and try again.")
        }
        Some(file) => Ok(file.sets),
    }
}

#[derive(Clone, Copy)]
pub struct FilterSets {
    storage: BrowserStorage,
    pub all: RwSignal<Vec<FilterSet>>,
}

impl FilterSets {
    pub fn load(storage: BrowserStorage) -> Self {
        Self { storage, all: RwSignal::new(parse(&storage.read(ITEM)).unwrap_or_default()) }
    }

    pub fn json(self) -> String {
        let file = FilterSetFile { logpleat: KIND.to_owned(), version: VERSION, sets: self.all.get_untracked() };
        JSON::stringify_with_replacer_and_space(&logpleat_wire::to_js(&file), &wasm_bindgen::JsValue::NULL, &2.into())
            .map(String::from)
            .unwrap_or_default()
    }

    /// Replaces any set of the same name.
    pub fn save(self, set: FilterSet) -> Result<(), &'static str> {
        self.edit(|all| {
            all.retain(|known| known.name != set.name);
            all.push(set);
        })
    }

    pub fn remove(self, name: &str) -> Result<(), &'static str> {
        self.edit(|all| all.retain(|known| known.name != name))
    }

    pub fn import(self, text: &str) -> Result<(), &'static str> {
        let sets = parse(text)?;
        self.edit(|all| {
            all.retain(|known| sets.iter().all(|set| set.name != known.name));
            all.extend(sets);
        })
    }

    fn edit(self, edit: impl FnOnce(&mut Vec<FilterSet>)) -> Result<(), &'static str> {
        // Another tab may have changed the stored sets.
        let mut all = parse(&self.storage.read(ITEM)).unwrap_or(self.all.get_untracked());
        edit(&mut all);
        self.all.set(all);
        let is_saved = self.storage.write(ITEM, Some(self.json()));
        if is_saved { Ok(()) } else { Err("This browser is not storing anything. Export the sets to keep them.") }
    }
}
