//! Writes headings and quoted log text in each service's markup, so that the text stays text there.

use logpleat_model::{
    Destination,
    format::{code_span, fenced, printable},
};

/// The characters that a backslash makes literal in Jira.
const JIRA_SIGNS: &str = "!#()*+-?[]^_{|}~";

pub fn bold(destination: Destination, words: &str) -> String {
    let stars = if destination == Destination::GitHub { "**" } else { "*" };
    format!("{stars}{words}{stars}")
}

/// Quotes text inside a sentence.
pub fn code(destination: Destination, text: &str) -> String {
    match destination {
        Destination::GitHub => code_span(text),
        _ if text.trim().is_empty() => "“”".to_owned(),
        Destination::Jira => format!("{{{{{}}}}}", escape_for_jira(printable(text).trim())),
        Destination::Slack => format!("`{}`", defuse_for_slack(&printable(text))),
    }
}

/// Quotes whole lines, each of which ends in a line break.
pub fn block(destination: Destination, lines: &str) -> String {
    match destination {
        Destination::GitHub => fenced(lines),
        Destination::Jira => {
            // Nothing can be escaped in this block, so a space keeps the text from closing it.
            let mut lines = lines.to_owned();
            lines.to_ascii_lowercase().rmatch_indices("{noformat").for_each(|(at, _)| lines.insert(at + 1, ' '));
            format!("{{noformat}}\n{lines}{{noformat}}\n")
        }
        Destination::Slack => format!("```\n{}```\n", defuse_for_slack(lines)),
    }
}

fn escape_for_jira(text: &str) -> String {
    let (characters, mut escaped) = (Vec::from_iter(text.chars()), String::new());
    for (at, &character) in characters.iter().enumerate() {
        let is_letter = |at: usize| characters.get(at).is_some_and(char::is_ascii_alphanumeric);
        match character {
            // A backslash cannot be escaped, so one that might escape something becomes a sign that looks like it.
            '\\' if !is_letter(at + 1) => escaped.push('∖'),
            '-' | '_' if is_letter(at.wrapping_sub(1)) && is_letter(at + 1) => escaped.push(character),
            _ if JIRA_SIGNS.contains(character) => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Slack has no escapes. A backtick would end the quotation, and `<!here>` or `<@U1>` would notify people.
fn defuse_for_slack(text: &str) -> String {
    text.replace('`', "ˋ").replace("<!", "< !").replace("<@", "< @").replace("<#", "< #")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn log_text_is_no_markup_in_jira() {
        let quoted = code(Destination::Jira, r" [~admin] !a.png! }} -x- my-pod C:\logs\ ");
        assert_eq!(quoted, r"{{\[\~admin\] \!a.png\! \}\} \-x\- my-pod C:\logs∖}}");
        assert_eq!(block(Destination::Jira, "{NoFormat}*\n"), "{noformat}\n{ NoFormat}*\n{noformat}\n");
    }

    #[test]
    fn log_text_is_no_markup_in_slack() {
        assert_eq!(code(Destination::Slack, "`a` <!here>"), "`ˋaˋ < !here>`");
        assert_eq!(block(Destination::Slack, "```<@U1>\n"), "```\nˋˋˋ< @U1>\n```\n");
    }
}
