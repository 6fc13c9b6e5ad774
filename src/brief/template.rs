//! The template of a new brief, and the placeholders that it leaves for the user.

use anyhow::Result;

use super::criterion::leading_code;
use super::lines::Lines;
use crate::text::finding::Finding;
use crate::text::one_line;

const TEMPLATE: &str = include_str!("../../templates/brief.md");
const DESCRIPTION: &str =
    "TODO: say what is wrong or missing today, and what should be true afterwards.";
const FIRST_CRITERION: &str =
    "TODO: add a check that fails now and will pass once the work is done.";

/// A new brief with both placeholders, and a box for each of `criteria` below the second.
pub fn blank(title: &str, criteria: &[String]) -> Result<String> {
    filled(title, DESCRIPTION, &opening_lines(criteria))
}

/// A box for the placeholder that asks for a first check, and one for each of `criteria`.
pub fn opening_lines(criteria: &[String]) -> Vec<String> {
    let boxes = [FIRST_CRITERION]
        .into_iter()
        .chain(criteria.iter().map(String::as_str));
    boxes.map(|words| format!("- [ ] {words}")).collect()
}

/// A new brief. `description` and the `lines` of the definition of done are Markdown.
pub fn filled(title: &str, description: &str, lines: &[String]) -> Result<String> {
    render(&escaped(&one_line(title, 200)), description, lines, false)
}

/// As the skill shows it: with gaps to fill, and the sections that guide an unattended run.
pub fn for_skill() -> Result<String> {
    let lines = [
        "- [ ] <The new behaviour>. Check: `<command>` must print `<text>`.",
        "- [ ] <Nothing else broke>. Check: `<command>` must pass.",
    ];
    let description = "<What is true at the end, why it is wanted, and what is out of scope.>";
    render(
        "<The outcome, in one line>",
        description,
        &lines.map(str::to_owned),
        true,
    )
}

fn render(title: &str, description: &str, lines: &[String], for_skill: bool) -> Result<String> {
    let values = serde_json::json!({
        "for_skill": for_skill,
        "title": title,
        "description": description,
        "criteria": lines,
    });
    crate::text::template::render("brief.md", TEMPLATE, &values)
}

/// `words` with nothing that Markdown would act on.
pub fn escaped(words: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in words.char_indices() {
        // In `split_with_spans`, an underscore starts no emphasis.
        let joins_words = c == '_'
            && words[..at].ends_with(char::is_alphanumeric)
            && words[at + 1..].starts_with(char::is_alphanumeric);
        escaped.extend(("\\`*_[]<>#&".contains(c) && !joins_words).then_some('\\'));
        escaped.push(c);
    }
    escaped
}

/// As [`escaped`], but the code spans stay.
pub fn escaped_around_code(mut words: &str) -> String {
    let mut text = String::new();
    while let Some(at) = words.find('`')
        && let Some((_, after)) = leading_code(&words[at..])
    {
        text.extend([
            &escaped(&words[..at]),
            &words[at..words.len() - after.len()],
        ]);
        words = after;
    }
    text + &escaped(words)
}

pub(super) fn placeholders(text: &str, lines: &Lines) -> Vec<Finding> {
    let left = [DESCRIPTION, FIRST_CRITERION].into_iter();
    let spans = left.filter_map(|words| text.find(words).map(|at| at..at + words.len()));
    let error = |span| {
        Finding::error(
            "this placeholder from the template is not filled in",
            "replace it with what it asks for, or delete the line",
            lines.place(span),
        )
    };
    spans.map(error).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_underscore_is_escaped_only_where_it_could_be_emphasis() {
        assert_eq!(escaped("Add split_with_spans"), "Add split_with_spans");
        assert_eq!(escaped("Fix __init__"), r"Fix \_\_init\_\_");
    }
}
