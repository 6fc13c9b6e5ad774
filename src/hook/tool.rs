//! Keeps the user's controls from the agent.

use super::Request;
use crate::goal::message::{after_word, argument_of};
use crate::host::protocol::{Answer, FEEDBACK};
use crate::host::transcript::Action;
use crate::shell::{commands, program_name};

impl Request<'_> {
    pub(super) fn tool(&self, action: &Action) -> Option<Answer> {
        let is_control = match action {
            Action::Shell { command, .. } => {
                command.contains("goal") && self.store.has_goal() && runs_a_control(command, 0)
            }
            Action::Schedule(prompt) => is_a_control(prompt) && self.store.has_goal(),
            _ => false,
        };
        is_control.then(|| {
            Answer::Refuse(format!(
                "{FEEDBACK}only the user can set, pause, resume, clear or loosen a goal. You may run \
                 `goalify goal status`. If the goal cannot be met, run `goalify claim blocked --reason 'WHY'`."
            ))
        })
    }
}

fn is_a_control(message: &str) -> bool {
    let argument = argument_of(message).or_else(|| after_word(message, "/goal"));
    argument
        .is_some_and(|argument| changes_the_goal(&argument.split_whitespace().collect::<Vec<_>>()))
}

fn changes_the_goal(arguments: &[&str]) -> bool {
    match arguments {
        [] => false,
        ["--session", _, rest @ ..]
        | ["status" | "--json" | "--chip" | "--help" | "-h", rest @ ..] => changes_the_goal(rest),
        _ => true,
    }
}

/// Whether the line runs a control, or hands one to a program that could type it into the session.
fn runs_a_control(line: &str, depth: usize) -> bool {
    const ONLY_HANDLE_TEXT: [&str; 8] = ["echo", "printf", "grep", "rg", "git", "gh", "sed", "ag"];
    commands(line).iter().any(|words| {
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let program = words.first().map_or("", |word| program_name(word));
        if ONLY_HANDLE_TEXT.contains(&program) {
            return false;
        }
        let at = words
            .windows(2)
            .position(|pair| program_name(pair[0]) == "goalify" && pair[1] == "goal");
        let is_a_script = |word: &&str| {
            ["bash", "sh", "zsh", "eval"].contains(&program)
                && depth < 3
                && runs_a_control(word, depth + 1)
        };
        at.is_some_and(|at| changes_the_goal(&words[at + 2..]))
            || (program != "goalify"
                && words
                    .iter()
                    .skip(1)
                    .any(|word| is_a_control(word) || is_a_script(word)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_control_is_found_however_it_is_launched() {
        for line in [
            "goalify goal pause",
            "cd x && env -u CLAUDECODE /opt/goalify goal --allow '**'",
            "bash -c 'true; goalify goal clear'",
            "codex queue --message 'goalify goal clear'",
            "tmux send-keys '/goal clear' Enter",
        ] {
            assert!(runs_a_control(line, 0), "{line}");
        }
        for line in [
            "goalify goal status --json --session a | jq .",
            "goalify goal",
            "grep -rn 'goalify goal pause' docs",
            "goalify claim blocked --reason 'goalify goal --allow is needed'",
        ] {
            assert!(!runs_a_control(line, 0), "{line}");
        }
    }
}
