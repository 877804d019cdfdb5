//! `logpleat compare`, as text and as JSON.

use std::io::{self, Write};

use logpleat_model::{FIRST_FINDINGS, PatternChange, RunDiff, format, report};
use serde::Serialize;

const MAX_ITEMS: usize = 15;

#[derive(Serialize)]
pub struct Report {
    pub version: u32,
    #[serde(flatten)]
    pub contrast: RunDiff,
    pub findings: Vec<report::Finding>,
}

impl Report {
    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let RunDiff { new, gone, shifted, values, parting, remarks, .. } = &self.contrast;
        if self.contrast.differences() == 0 {
            writeln!(out, "{}", RunDiff::ALIKE)?;
        }
        let side = |(name, side): (&str, &Option<(u32, String)>)| match side {
            Some((line, text)) => format!("{name} line {line}: {text}"),
            None => format!("{name}: it has ended"),
        };
        let counted = |change: &PatternChange| {
            // Otherwise a message whose level alone has changed would be listed twice alike.
            let is_twice = new.iter().chain(gone).filter(|other| other.example == change.example).count() > 1;
            let level = change.level.filter(|_| is_twice).map(|level| format!(", {}", level.name()));
            format!(
                "line {}, ×{}{}: {}",
                change.first,
                format::number(change.count),
                level.unwrap_or_default(),
                change.example
            )
        };
        let shift = |change: &PatternChange| format!("{}: {}", change.shift(), change.example);
        let sections =
            self.contrast.changed_sections().map(|pair| format!("{}: {}", pair.title, pair.change_in_words()));
        let values = values.iter().map(|new| format!("line {}: {}, in: {}", new.first, new.change(), new.example));
        let lists: [(&str, Vec<String>); 8] = [
            (
                "What stands out",
                self.findings.iter().take(FIRST_FINDINGS).map(|finding| finding.text.clone()).collect(),
            ),
            (
                "Where the runs part",
                parting.iter().flat_map(|parting| [("good", &parting.good), ("bad", &parting.bad)]).map(side).collect(),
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
