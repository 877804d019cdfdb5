//! `logpleat compare`, as text and as JSON.

use std::io::{self, Write};

use logpleat_model::{FIRST_FINDINGS, PatternChange, RunDiff, format, report};
use serde::Serialize;

const MAX_ITEMS: usize = 15;

#[derive(Serialize)]
pub struct CompareReport {
    pub version: u32,
    #[serde(flatten)]
    pub diff: RunDiff,
    pub findings: Vec<report::Finding>,
}

impl CompareReport {
    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let RunDiff { new, gone, shifted, values, parting: divergence, remarks, .. } = &self.diff;
        if self.diff.differences() == 0 {
            writeln!(out, "{}", RunDiff::ALIKE)?;
        }
        let side = |(name, side): (&str, &Option<(u32, String)>)| match side {
            Some((line, text)) => format!("{name} line {line}: {text}"),
            None => format!("{name}: it has ended"),
        };
        let counted = |change: &PatternChange| {
            // A message whose level alone has changed is both new and gone, so the level tells the two apart.
            let is_twice = new.iter().chain(gone).filter(|other| other.example == change.example).count() > 1;
            let level = match change.level {
                Some(level) if is_twice => format!(", {}", level.name()),
                _ => String::new(),
            };
            format!("line {}, ×{}{}: {}", change.first, format::number(change.count), level, change.example)
        };
        let shift = |change: &PatternChange| format!("{}: {}", change.shift(), change.example);
        let sections = self.diff.changed_sections().map(|pair| format!("{}: {}", pair.title, pair.change_in_words()));
        let values = values.iter().map(|new| format!("line {}: {}, in: {}", new.first, new.change(), new.example));
        let lists: [(&str, Vec<String>); 8] = [
            (
                "What stands out",
                self.findings.iter().take(FIRST_FINDINGS).map(|finding| finding.text.clone()).collect(),
            ),
            (
                "Where the runs part",
                divergence.iter().flat_map(|lines| [("good", &lines.good), ("bad", &lines.bad)]).map(side).collect(),
            ),
            ("Sections", sections.collect()),
            ("New", new.iter().map(counted).collect()),
            ("New values", values.collect()),
            ("More or less often", shifted.iter().map(shift).collect()),
            ("Gone", gone.iter().map(counted).collect()),
            ("Left out", remarks.clone()),
        ];
        for (title, items) in lists.iter().filter(|list| !list.1.is_empty()) {
            writeln!(out, "{title}")?;
            items.iter().take(MAX_ITEMS).try_for_each(|item| writeln!(out, "  {}", format::printable(item)))?;
            if items.len() > MAX_ITEMS {
                writeln!(out, "  and {} more", format::number((items.len() - MAX_ITEMS) as u32))?;
            }
        }
        Ok(())
    }
}
