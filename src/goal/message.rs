//! A control as it is typed in a message to the agent, where no shell splits it into words.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use clap::Parser;

use super::control::{Control, Options};

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct InMessage {
    #[command(flatten)]
    options: Options,
}

/// What follows `goalify goal`, if the message is that and nothing before it.
pub fn argument_of(message: &str) -> Option<&str> {
    after_word(after_word(message, "goalify")?, "goal")
}

/// What follows `word`, in any letter case, if `text` starts with it.
pub fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = text.trim().split_at_checked(word.len())?;
    let stands_alone = rest.chars().next().is_none_or(char::is_whitespace);
    (stands_alone && first.eq_ignore_ascii_case(word)).then(|| rest.trim_start())
}

impl Control {
    /// Options stand before or after the argument, which is kept exactly as it was typed.
    pub fn from_message(text: &str, cwd: &Path) -> Result<Self> {
        const OPTIONS: [&str; 4] = ["--turns", "--tokens", "--allow", "--accept"];
        let spans = word_spans(text);
        let word = |at: usize| spans.get(at).map_or("", |span| &text[span.clone()]);
        let width = |at| match word(at).split_once('=') {
            Some((name, _)) if OPTIONS.contains(&name) => 1,
            _ if OPTIONS.contains(&word(at)) => 2,
            _ if word(at) == "--confirm" => 1,
            _ => 0,
        };
        let (mut first, mut end) = (0, spans.len());
        while width(first) > 0 {
            first = (first + width(first)).min(end);
        }
        while let Some(taken) = [1, 2]
            .into_iter()
            .find(|n| end >= first + n && width(end - n) == *n)
        {
            end -= taken;
        }
        // Outside quotes a backslash is part of a Windows path.
        let unquoted = |raw: &str| match shlex::split(raw).as_deref() {
            Some([word]) if raw.contains(['\'', '"']) || raw.contains("\\ ") => word.clone(),
            _ => raw.to_owned(),
        };
        let options = (0..first)
            .chain(end..spans.len())
            .map(|at| unquoted(word(at)));
        let InMessage { options } = InMessage::try_parse_from(options).map_err(|error| {
            let message = error.to_string();
            anyhow::anyhow!(
                "{}",
                message
                    .lines()
                    .next()
                    .unwrap_or("")
                    .trim_start_matches("error: ")
            )
        })?;
        let argument = if first < end {
            &text[spans[first].start..spans[end - 1].end]
        } else {
            ""
        };
        Self::new(&unquoted(argument), options, cwd)
    }
}

/// Splits at white space that is outside quotes. A quote opens only at the start of a word.
fn word_spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut at = 0;
    while let Some(start) = text[at..]
        .find(|c: char| !c.is_whitespace())
        .map(|found| at + found)
    {
        let rest = &text[start..];
        let quote = rest.chars().next().filter(|c| "'\"`".contains(*c));
        let quoted = quote
            .and_then(|quote| rest[1..].find(quote))
            .map_or(0, |end| end + 2);
        at = rest[quoted..]
            .find(char::is_whitespace)
            .map_or(text.len(), |end| start + quoted + end);
        spans.push(start..at);
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::condition::Limits;
    use crate::goal::Target;
    use crate::goal::control::Verb;

    fn read(text: &str) -> Result<Control> {
        Control::from_message(text, Path::new("/nowhere"))
    }

    #[test]
    fn a_reserved_word_is_special_only_alone() {
        assert_eq!(read("PAUSE").unwrap().verb, Verb::Pause);
        let objective = Target::Objective("pause the deploy".into());
        assert_eq!(read("pause the deploy").unwrap().verb, Verb::Set(objective));
        assert!(
            ["stop", "stauts", "puase", "show"]
                .iter()
                .all(|slip| read(slip).is_err())
        );
    }

    #[test]
    fn an_option_without_its_dashes_replaces_no_goal() {
        for (slip, option) in [
            ("accept all", "--accept all"),
            ("Accept", "--accept all"),
            ("acept 1, 3", "--accept 1,3"),
            ("—accept all", "--accept all"),
            ("allow tests/**", "--allow 'tests/**'"),
        ] {
            let error = read(slip).unwrap_err().to_string();
            assert!(error.ends_with(&format!("goal {option}`?")), "{error}");
        }
        for objective in ["accept all cookies", "accept unicode", "allow retries"] {
            let set = Verb::Set(Target::Objective(objective.into()));
            assert_eq!(read(objective).unwrap().verb, set);
        }
    }

    #[test]
    fn options_surround_an_objective_that_stays_as_typed() {
        let text = "don't break `x --turns 2` or \"y\"";
        let control = read(&format!("--turns=3 {text} --allow 'a b/**' --tokens 9")).unwrap();
        assert_eq!(control.verb, Verb::Set(Target::Objective(text.into())));
        let limits = Limits {
            turns: Some(3),
            tokens: Some(9),
        };
        assert_eq!(
            (control.options.limits, control.options.allow),
            (limits, vec!["a b/**".into()])
        );
        assert!(read("fix it --turns 0").is_err() && read("--turns").is_err());
    }

    #[test]
    fn only_a_whole_message_is_a_control() {
        assert_eq!(argument_of(" Goalify  goal pause\n"), Some("pause"));
        assert_eq!(argument_of("goalify goal"), Some(""));
        assert_eq!(argument_of("run goalify goal pause"), None);
        assert_eq!(argument_of("goalify goals for the quarter"), None);
    }
}
