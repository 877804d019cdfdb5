//! Failed tests, tasks and steps, with the lines that say why.

use logpleat_model::{Excuse, FindingKind, LineNo, Section, SectionKind, SortOn, wording};

use super::{
    MAX_EVIDENCE, Proposal, Scene,
    clues::{Clue, Clues, TELLING, Weighed},
    first_distinct,
    scene::{facts, quote},
};
use crate::{index::ShapeId, text::sense};

/// Failures past this many are counted with the rest of their step, but not read.
const MAX_EXAMINED: usize = 400;
const MAX_STEPS: usize = 3;
/// The step that failed ranks after this many of the failures inside it.
const FAILURES_BEFORE_STEP: u32 = 4;
/// A section this short only announces a failure that another explains.
const BRIEF_LINES: u32 = 2;
const MAX_MARKED: usize = 2;
const SHORT_STEP_LINES: u32 = 60;
const CLOSING_LINES: u32 = 30;

/// One thing that failed, in all the sections that tell of it.
struct Failure<'a> {
    named: &'a Section,
    /// The section with most to say, by its index.
    fullest: usize,
    announcements: Vec<LineNo>,
}

struct Explained<'a> {
    failure: Failure<'a>,
    name: LineNo,
    reason: Option<LineNo>,
    /// Best first.
    lines: Vec<LineNo>,
    /// Equal for failures that are alike.
    signature: Vec<Option<ShapeId>>,
}

fn is_work(section: &Section) -> bool {
    !matches!(
        section.kind,
        SectionKind::Body | SectionKind::Fixture | SectionKind::Step | SectionKind::Phase | SectionKind::Object
    )
}

pub fn find(scene: &Scene) -> Vec<Proposal> {
    let sections = scene.sections;
    let inner = |at: usize| sections[at + 1..].iter().take_while(move |inner| inner.depth > sections[at].depth);
    let failed = || (0..sections.len()).filter(|&at| sections[at].has_failed() && is_work(&sections[at]));
    let is_innermost = |at: usize| !inner(at).any(|inner| inner.has_failed() && is_work(inner));
    let is_step = |at: usize| {
        sections[at].kind == SectionKind::Stage
            && !inner(at).any(|inner| inner.has_failed() && inner.kind == SectionKind::Stage)
    };
    let mut steps: Vec<usize> = failed().filter(|&at| is_step(at)).collect();
    if steps.is_empty() {
        steps.extend(failed().filter(|&at| sections[at].depth == 0 && !is_innermost(at)));
    }
    let leaves: Vec<usize> = failed().filter(|&at| is_innermost(at) && !is_step(at)).collect();
    // Interleaved with its subtests, a test may lie beside them.
    let parents: foldhash::HashSet<&str> =
        leaves.iter().filter_map(|&at| Some(sections[at].title.rsplit_once('/')?.0)).collect();
    let examined: Vec<usize> = leaves
        .iter()
        .copied()
        .filter(|&at| !parents.contains(sections[at].title.as_str()))
        .take(MAX_EXAMINED)
        .collect();

    let mut clues = Clues::new(scene);
    let since = failed().next().map_or(1, |at| sections[at].start);
    let mut groups: Vec<Vec<Explained>> = Vec::new();
    for explained in failures(scene, &examined).into_iter().map(|failure| explain(scene, &mut clues, failure, since)) {
        match groups.iter_mut().find(|group| group[0].signature == explained.signature) {
            Some(group) => group.push(explained),
            None => groups.push(vec![explained]),
        }
    }
    // One that only wraps the others has little to say.
    groups.sort_on(|group| group[0].reason.is_none());
    let is_cut = leaves.len() > MAX_EXAMINED;
    let mut proposals: Vec<Proposal> =
        (0..).zip(&groups).map(|(rank, group)| propose(scene, group, rank, is_cut)).collect();
    for &step in steps.iter().take(MAX_STEPS) {
        let shown: Vec<LineNo> = proposals.iter().flat_map(|proposal| proposal.evidence.clone()).collect();
        proposals.extend(propose_step(scene, &mut clues, step, &leaves, &shown));
    }
    proposals.extend(flaky(scene));
    proposals
}

fn failures<'a>(scene: &Scene<'a>, leaves: &[usize]) -> Vec<Failure<'a>> {
    let (sections, mut failures) = (scene.sections, Vec::<Failure>::new());
    let (brief, full): (Vec<usize>, Vec<usize>) = leaves.iter().partition(|&&at| sections[at].lines() <= BRIEF_LINES);
    for at in full.into_iter().chain(brief) {
        let section = &sections[at];
        let tells_of_it = |known: &&mut Failure| {
            let other = &sections[known.fullest];
            let mentions_it =
                || (other.start..=other.end).take(10).any(|line| scene.text(line).contains(&section.title));
            other.title == section.title
                || (section.lines() <= BRIEF_LINES && other.lines() > BRIEF_LINES)
                    && (section.title.replace("::", ".").ends_with(&other.title)
                        || (other.kind != SectionKind::Test && mentions_it()))
        };
        match failures.iter_mut().find(tells_of_it) {
            Some(known) if section.lines() <= BRIEF_LINES => {
                known.named = if known.named.kind == SectionKind::Test { known.named } else { section };
                known.announcements.push(section.start);
            }
            Some(known)
                if section.resumes && section.focus.is_some() && section.lines() > sections[known.fullest].lines() =>
            {
                known.fullest = at
            }
            Some(_) => {}
            None => failures.push(Failure { named: section, fullest: at, announcements: Vec::new() }),
        }
    }
    failures.sort_on(|failure| failure.fullest);
    failures
}

fn explain<'a>(scene: &Scene<'a>, clues: &mut Clues, failure: Failure<'a>, since: LineNo) -> Explained<'a> {
    let section = &scene.sections[failure.fullest];
    let stretches = (0..scene.sections.len()).filter(|&at| {
        at == failure.fullest || (section.strand.is_some() && scene.sections[at].strand == section.strand)
    });
    let own: Vec<LineNo> = stretches.flat_map(|at| clues.own_lines(at, |_| false)).collect();
    let short_title = section.title.split(' ').next_back().unwrap_or_default();
    let names_it = |&line: &LineNo| scene.text(line).contains(short_title);
    let near_focus = section.focus.into_iter().flat_map(|focus| focus..=section.end.min(focus + 4));
    let named = [section.start].into_iter().chain(own.iter().copied().take(3)).chain(near_focus).find(names_it);
    let name = named.or(section.focus).unwrap_or(section.start);

    let body: Vec<LineNo> = own
        .iter()
        .copied()
        .filter(|&line| Some(line) != named && !(section.titled_by_line && line == section.start))
        .collect();
    let mut weighed = clues.weigh(&body, since, section.focus.unwrap_or(section.start));
    // What tearing down prints comes after the failure.
    let inner = scene.sections[failure.fullest + 1..].iter().take_while(|inner| inner.depth > section.depth);
    let fixtures: Vec<&Section> =
        inner.filter(|inner| inner.kind == SectionKind::Fixture && !inner.has_failed()).collect();
    let is_near_focus = |line: LineNo| section.focus.is_some_and(|focus| (focus..focus + 30).contains(&line));
    weighed.sort_on(|clue| {
        clue.weight < TELLING
            || (fixtures.iter().any(|fixture| fixture.contains(clue.line)) && !is_near_focus(clue.line))
    });
    let (reason, mut lines) = telling(scene, clues, &weighed, &body);
    let signature = reason.iter().chain(lines.first()).map(|&line| scene.index.columns.shape(line)).collect();
    lines.splice(
        lines.len().min(4)..lines.len().min(4),
        failure
            .announcements
            .first()
            .copied()
            .into_iter()
            .chain(section.focus)
            .chain((name == section.start + 1).then_some(section.start)),
    );
    // With few clues, what it printed first is the next best thing.
    lines.extend(body.iter().take(if reason.is_none() { 5 } else { 0 }));
    Explained { failure, name, reason, lines, signature }
}

/// The line to quote, and the best clues with what finishes them.
fn telling(scene: &Scene, clues: &mut Clues, weighed: &[Weighed], body: &[LineNo]) -> (Option<LineNo>, Vec<LineNo>) {
    // A runner may mark many lines, and what the test printed has a say too.
    let mut marked = 0;
    let has_room = |clue: &&Weighed| {
        marked += usize::from(clue.clue == Clue::Marked);
        clue.weight >= TELLING && (clue.clue != Clue::Marked || marked <= MAX_MARKED)
    };
    let mut best = weighed.iter().filter(has_room).map(|clue| clue.line);
    let Some(first) = best.next() else { return (None, Vec::new()) };
    let sequel = clues.sequel(first, body);
    // "Expected error:" says less than the line that it announces.
    let is_full = |&line: &LineNo| {
        !scene.example(line).trim_end().ends_with([':', '{']) && sense::wording(scene.example(line)).count() > 2
    };
    let reason = [first].into_iter().chain(sequel.iter().copied()).take(3).find(is_full);
    let is_sentence =
        |&line: &LineNo| line > first && line <= first + 20 && sense::wording(scene.example(line)).count() > 5;
    let reason = reason
        .or_else(|| body.iter().copied().find(is_sentence).filter(|_| scene.example(first).ends_with(':')))
        .unwrap_or(first);
    let mut lines = vec![first];
    lines.extend(sequel.into_iter().filter(|&line| !scene.example(line).trim_end().ends_with('{')));
    lines.extend(Clues::place(weighed, first));
    let mut sequels = Vec::new();
    for line in best.take(MAX_EVIDENCE) {
        lines.push(line);
        sequels.extend(clues.sequel(line, body));
    }
    lines.extend(sequels);
    (Some(reason), lines)
}

fn noun(section: &Section) -> &'static str {
    match section.kind {
        SectionKind::Test => "test",
        SectionKind::Stage => "step",
        _ => "task",
    }
}

fn failed_after(section: &Section) -> String {
    let after = section
        .duration
        .filter(|&duration| duration >= 1000)
        .map(|duration| format!(" after {}", wording::duration(duration)));
    format!("The {} {} failed{}", noun(section), quote(&section.title), after.unwrap_or_default())
}

/// A line, with what it announces if it is no sentence by itself.
fn quote_reason(scene: &Scene, reason: LineNo, lines: &[LineNo]) -> String {
    let is_stub = sense::wording(scene.example(reason)).count() < 3 || scene.example(reason).trim_end().ends_with(':');
    let rest = (reason + 1..reason + 4)
        .take_while(|&line| is_stub && lines.contains(&line) && Clue::of(scene.example(line)) != Some(Clue::Place));
    let text = [reason].into_iter().chain(rest).map(|line| scene.text(line)).collect::<Vec<_>>().join(" ");
    // Out of a dump of the error, or from behind a runner's mark.
    quote(
        groups!(&text, r#"^(?:\w+: "(.*)",$|E +(.*))"#)
            .map_or(&text, |[dumped, marked]| if dumped.is_empty() { marked } else { dumped }),
    )
}

fn propose(scene: &Scene, group: &[Explained], rank: u32, is_cut: bool) -> Proposal {
    let (first, count) = (&group[0], group.len() as u32);
    let reason = first.reason.map(|reason| quote_reason(scene, reason, &first.lines));
    let (headline, detail) = if count == 1 {
        (failed_after(first.failure.named), reason.unwrap_or_default())
    } else {
        let all = wording::count(count, noun(first.failure.named));
        let names = format!("{} and {} more", quote(&first.failure.named.title), wording::number(count - 1));
        let alike = if reason.is_some() { " alike" } else { "" };
        (
            format!("{}{all} failed{alike}", if is_cut { "At least " } else { "" }),
            facts([Some(names), reason.map(|reason| format!("with {reason}"))]),
        )
    };
    let others = group[1..].iter().take(2).map(|other| other.name);
    let own = first.reason.into_iter().chain([first.name]).chain(first.lines.iter().copied());
    let lines = first_distinct(own, MAX_EVIDENCE - others.len()).into_iter().chain(others);
    let weight = 120_u32.saturating_sub(rank + u32::from(rank >= FAILURES_BEFORE_STEP));
    Proposal::new(FindingKind::Failure, weight.max(101), headline, detail, lines).problem_if(true)
}

/// What a step says beyond the `leaves` that failed inside it, whose evidence is `shown`.
fn propose_step(scene: &Scene, clues: &mut Clues, at: usize, leaves: &[usize], shown: &[LineNo]) -> Option<Proposal> {
    let (sections, step) = (scene.sections, &scene.sections[at]);
    let inside: Vec<&Section> =
        leaves.iter().map(|&leaf| &sections[leaf]).filter(|leaf| step.contains(leaf.start)).collect();
    let own = clues.own_lines(at, |inner| inside.binary_search_by_key(&inner.key(), |leaf| leaf.key()).is_ok());
    let body: Vec<LineNo> = own.into_iter().filter(|&line| line != step.start && !shown.contains(&line)).collect();
    let end = step.focus.unwrap_or(step.end);
    let mut weighed = clues.weigh(&body, step.start, end);
    if !inside.is_empty() {
        weighed.iter_mut().filter(|clue| clue.clue == Clue::Tally).for_each(|clue| clue.weight += 30);
        weighed.sort_on(|clue| std::cmp::Reverse(clue.weight));
    }
    let (reason, mut lines) = telling(scene, clues, &weighed, &body);
    let only_counts = weighed.iter().all(|clue| clue.weight < TELLING || clue.clue == Clue::Tally);
    if !inside.is_empty() && (reason.is_none() || (only_counts && step.kind != SectionKind::Stage)) {
        return None;
    }
    let last_of = |kind: Clue| weighed.iter().filter(|clue| clue.clue == kind).map(|clue| clue.line).max();
    lines.splice(lines.len().min(3)..lines.len().min(3), last_of(Clue::Tally));
    // A shell names what it could not run just after the command.
    let command = reason.and_then(|reason| body.iter().copied().rfind(|&line| line < reason && line + 2 >= reason));
    let printed = || body.iter().copied().filter(|&line| line <= end && Some(line) != last_of(Clue::Exit));
    // With no word of what went wrong, what it printed first and last is all there is to show.
    let is_unexplained = only_counts && inside.is_empty();
    let preamble = sections
        .get(at + 1)
        .filter(|inner| inner.kind == SectionKind::Group && inner.start <= step.start + 1)
        .map_or(0, |inner| inner.end);
    let first_words =
        printed().filter(|&line| line > preamble && is_unexplained && end - step.start < SHORT_STEP_LINES).take(4);
    let last_words = printed().rev().take(2).chain(first_words).chain(printed().rev());
    let is_silent = printed().all(|line| line <= preamble);
    let last_words = last_words.filter(|&line| inside.is_empty() && (line > preamble || is_silent));
    let ending = [Some(step.start), last_of(Clue::Exit)].into_iter().flatten();
    let own = reason.into_iter().chain(lines.iter().copied()).chain(command).chain(last_words);
    let evidence = first_distinct(own, MAX_EVIDENCE - ending.clone().count()).into_iter().chain(ending);

    // Beside the failures inside it, only its closing words speak for the step.
    let reason = if inside.is_empty() {
        reason.or(printed().next_back().filter(|&line| line > preamble))
    } else {
        last_of(Clue::Tally).or(reason.filter(|&line| line + CLOSING_LINES > end))
    };
    let detail = reason
        .map(|reason| quote_reason(scene, reason, &lines))
        .or(last_of(Clue::Exit).map(|exit| scene.quote_line(exit)));
    let weight = if inside.is_empty() { 120 } else { 120 - FAILURES_BEFORE_STEP };
    Some(
        Proposal::new(FindingKind::Failure, weight, failed_after(step), detail.unwrap_or_default(), evidence)
            .problem_if(true),
    )
}

fn flaky(scene: &Scene) -> Option<Proposal> {
    let mut retried: Vec<&Section> =
        scene.sections.iter().filter(|section| section.excuse == Some(Excuse::Retried) && is_work(section)).collect();
    let mut seen = foldhash::HashSet::default();
    let failed: Vec<&Section> = scene
        .sections
        .iter()
        .filter(|section| section.has_failed() && section.kind == SectionKind::Test)
        .take(MAX_EXAMINED)
        .collect();
    retried.retain(|section| {
        section.kind == SectionKind::Test
            && !failed.iter().any(|failed| section.title.ends_with(&failed.title))
            && seen.insert(&section.title)
    });
    let (first, more) = (retried.first()?, retried.len() as u32 - 1);
    let headline = format!("{} passed only when tried again", wording::count(more + 1, "test"));
    let detail =
        quote(&first.title) + &if more > 0 { format!(" and {} more", wording::number(more)) } else { String::new() };
    Some(Proposal::new(
        FindingKind::Flaky,
        30,
        headline,
        detail,
        retried.iter().map(|section| section.focus.unwrap_or(section.start)),
    ))
}
