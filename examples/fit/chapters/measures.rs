//! Measures an outline against its labels. docs/models.md defines the measures.

use std::{collections::BTreeMap, fmt};

use logpleat_model::{LineNo, Section};

use super::labels::{Chapter, ChapterCase, ChapterLabels, NEAR_LINES};

/// Nothing that starts by this line is measured.
const OPENING_LINES: LineNo = 10;

/// For each set and measure, the score of each log that it applies to.
#[derive(Default)]
pub struct Scores(BTreeMap<String, BTreeMap<&'static str, Vec<f64>>>);

fn is_near(line: LineNo, others: &[LineNo]) -> bool {
    others.iter().any(|other| other.abs_diff(line) <= NEAR_LINES)
}

fn share_near(lines: &[LineNo], others: &[LineNo]) -> f64 {
    lines.iter().filter(|&&line| is_near(line, others)).count() as f64 / lines.len() as f64
}

fn restarts_agree(found: &[LineNo], wanted: &[LineNo]) -> f64 {
    let [found, wanted] = [found, wanted].map(|lines| &lines[lines.partition_point(|&line| line <= OPENING_LINES)..]);
    if found.is_empty() || wanted.is_empty() {
        return f64::from(found == wanted);
    }
    let (precision, recall) = (share_near(found, wanted), share_near(wanted, found));
    2.0 * precision * recall / (precision + recall).max(f64::EPSILON)
}

/// Returns each measure with the number of things that it counts, and those of them that are missed.
fn outline_misses(labels: &ChapterLabels, sections: &[Section]) -> [(&'static str, usize, Vec<String>); 3] {
    let chapters: Vec<&Chapter> = labels.chapters.iter().filter(|chapter| chapter.line > OPENING_LINES).collect();
    let titles = |chapter: &Chapter| {
        let near = sections.iter().filter(|section| section.depth <= 2 && is_near(section.start, &[chapter.line]));
        near.map(|section| section.title.to_lowercase()).collect::<Vec<_>>()
    };
    let describe = |chapter: &&Chapter| format!("{} {} {:?}", chapter.line, chapter.kind, titles(chapter));
    let named: Vec<&Chapter> = chapters.iter().copied().filter(|chapter| !chapter.words.is_empty()).collect();
    let lacks_name = |chapter: &&&Chapter| {
        !titles(chapter).iter().any(|title| chapter.words.iter().any(|word| title.contains(word)))
    };
    let deepest = u8::from(labels.chapters.iter().filter(|chapter| chapter.kind == "run").count() <= 3);
    let cuts: Vec<&Section> =
        sections.iter().filter(|section| section.depth <= deepest && section.start > OPENING_LINES).collect();
    let fair: Vec<LineNo> =
        labels.chapters.iter().map(|chapter| chapter.line).chain(labels.other_cuts.clone()).collect();
    let wrong = cuts.iter().filter(|cut| !is_near(cut.start, &fair)).map(|cut| format!("{} {}", cut.start, cut.title));
    [
        (
            "chapters",
            chapters.len(),
            chapters.iter().filter(|chapter| titles(chapter).is_empty()).map(describe).collect(),
        ),
        ("named", named.len(), named.iter().filter(lacks_name).map(describe).collect()),
        ("cuts", cuts.len(), wrong.collect()),
    ]
}

impl Scores {
    /// Returns the misses in words.
    pub fn add(&mut self, case: &ChapterCase, run_starts: &[LineNo], sections: &[Section]) -> Vec<String> {
        let mut misses = Vec::new();
        if let Some(wanted) = &case.runs {
            let score = restarts_agree(run_starts, wanted);
            self.0.entry(case.set.clone()).or_default().entry("runs").or_default().push(score);
            let [found, wanted] = [run_starts, wanted].map(|lines| &lines[..lines.len().min(8)]);
            misses.extend((score < 1.0).then(|| format!("runs {score:.2}: {found:?}, wanted {wanted:?}")));
        }
        let set = if case.is_added { format!("{}, added labels", case.set) } else { case.set.clone() };
        let measured = case.labels.iter().flat_map(|labels| outline_misses(labels, sections));
        for (measure, count, missed) in measured.filter(|(_, count, _)| *count > 0) {
            let score = 1.0 - missed.len() as f64 / count as f64;
            self.0.entry(set.clone()).or_default().entry(measure).or_default().push(score);
            misses.extend(
                (score < 1.0).then(|| format!("{measure} {score:.2}: {}", missed[..missed.len().min(4)].join("; "))),
            );
        }
        misses
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mean = |(measure, scores): (&&str, &Vec<f64>)| {
            format!("{measure} {:.2} ({})", scores.iter().sum::<f64>() / scores.len() as f64, scores.len())
        };
        self.0.iter().try_for_each(|(set, measures)| {
            writeln!(out, "{set}: {}", measures.iter().map(mean).collect::<Vec<_>>().join(", "))
        })
    }
}
