//! A skill that carries out one brief.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::{ENTRY, File};
use crate::brief::{Brief, Criterion};
use crate::os::checksum::{self, Comment};
use crate::text::{one_line, printable, shell_word, slug, template};

const TEMPLATE: &str = include_str!("../../templates/skill/for-brief.md");
const NAME_LIMIT: usize = 64;
const TITLE_LIMIT: usize = 200;

/// A skill named after the brief replaces a host's command of the same name, so these get a suffix.
const COMMANDS: [&str; 14] = [
    "goal", "goalify", "clear", "compact", "config", "effort", "exit", "help", "hooks", "init",
    "model", "plan", "resume", "review",
];

/// The skill for the brief at the absolute `brief_path`.
pub fn for_brief(brief: &Brief, brief_path: &Path, condition: &str) -> Result<File> {
    #[derive(Serialize)]
    struct Values<'a> {
        name: &'a str,
        description: String,
        quoted_path: String,
        title: &'a str,
        path: &'a str,
        criteria: &'a [Criterion],
        manual: Vec<usize>,
        condition: &'a str,
    }
    let path = brief_path.to_string_lossy();
    let title = one_line(brief.title.as_deref().unwrap_or_default(), TITLE_LIMIT);
    let name = name(&title, brief_path);
    let title = if title.is_empty() { &name } else { &title };
    // Some validators refuse angle brackets in a description.
    let subject = title.replace('<', "‹").replace('>', "›");
    let manual = brief.criteria.iter().filter(|item| item.is_manual());
    let values = Values {
        name: &name,
        description: yaml_string(&format!(
            "Carries out the brief \"{subject}\" and proves it with the brief's checks. \
             Use when the user asks to start, resume or finish that work."
        )),
        quoted_path: yaml_string(&path),
        title,
        path: &shell_word(&path),
        criteria: &brief.criteria,
        manual: manual.map(|item| item.number).collect(),
        condition,
    };
    let text = template::render(ENTRY, TEMPLATE, &values)?;
    Ok(File {
        path: format!("{name}/{ENTRY}"),
        text: checksum::append(&inert(&printable(&text)), Comment::Markup),
    })
}

/// From the title, else from the file's name, else from a hash of its path.
fn name(title: &str, path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let ascii = |text: &str| slug(&text.replace(|c: char| !c.is_ascii(), " "), NAME_LIMIT);
    match ascii(title).or_else(|| ascii(&stem)) {
        Some(slug) if COMMANDS.contains(&slug.as_str()) => format!("{slug}-brief"),
        Some(slug) => slug,
        None => {
            let hash = xxh3_64(path.as_os_str().as_encoded_bytes());
            format!("brief-{:06x}", hash & 0xff_ffff)
        }
    }
}

/// A double-quoted YAML string that holds no `---`, which the reference validator takes
/// for the end of the front matter wherever it stands, and nothing that [`inert`] would alter.
fn yaml_string(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        let escaped = c.is_control()
            || matches!(c, '$' | '`' | '\u{2028}' | '\u{2029}' | '\u{feff}')
            || matches!(c, '\u{fffe}' | '\u{ffff}')
            || (c == '-' && quoted.ends_with("--"));
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            _ if escaped => drop(write!(quoted, "\\u{:04x}", c as u32)),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// Escapes what Claude Code acts on as it loads a skill: it runs ``!`command` `` and
/// a fence marked `!`, and substitutes `$1`, `$ARGUMENTS` and `${CLAUDE_...}`.
fn inert(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        let acted_on = match c {
            '!' => {
                (rest.starts_with('`') && safe.ends_with(char::is_whitespace))
                    || safe.ends_with("```")
            }
            '$' => {
                rest.starts_with(|next: char| next.is_ascii_digit())
                    || rest.starts_with("ARGUMENTS")
                    || rest.starts_with("{CLAUDE_")
            }
            _ => false,
        };
        if acted_on {
            safe.push('\\');
        }
        safe.push(c);
    }
    safe
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_are_valid_and_shadow_no_command() {
        let named = |title: &str, path: &str| name(title, Path::new(path));
        assert_eq!(named("Fix: the <API> --- v2", "/a.md"), "fix-the-api-v2");
        assert_eq!(named("修复 🎉", "/p/Login Bug.md"), "login-bug");
        assert_eq!(named("Goal", "/a.md"), "goal-brief");
        assert_eq!(named("", "/goalify.md"), "goalify-brief");
        assert_ne!(named("", "/修.md"), named("", "/复.md"));
        assert_eq!(named(&"a".repeat(500), "/a.md").len(), 64);
        assert!(named(&"word ".repeat(100), "/a.md").ends_with("-word"));
    }

    #[test]
    fn a_briefs_text_is_not_run_or_substituted() {
        assert_eq!(
            inert("a !`date` $1 $HOME ```! `hi!`"),
            "a \\!`date` \\$1 $HOME ```\\! `hi!`"
        );
    }

    proptest! {
        #[test]
        fn any_text_survives_as_yaml(text in "(.|-|\\s|[\"\\\\$`!:#]){0,40}") {
            let quoted = yaml_string(&text);
            prop_assert!(!quoted.contains("---"));
            prop_assert_eq!(serde_yaml::from_str::<String>(&inert(&quoted)).unwrap(), text);
        }
    }
}
