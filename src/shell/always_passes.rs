//! Spots a command whose exit status is 0 whatever the state of the project.

use super::{Command, Link, Script, program_name};

/// Why the command always succeeds, if it does. `verify` sets `pipefail`, so a pipe hides nothing.
pub fn cannot_fail(command: &str) -> Option<&'static str> {
    let script = Script::parse(command)?;
    let commands = script.commands.as_slice();
    let stops_early = |command: &Command| {
        let is_last = commands
            .last()
            .is_some_and(|last| std::ptr::eq(last, command));
        !is_last && matches!(name(command), "exit" | "set" | "trap")
    };
    let (last, earlier) = commands.split_last()?;
    if last.link == Link::Background {
        return Some("`&` discards its exit status");
    }
    if !always_succeeds(last) || script.all_commands().into_iter().any(stops_early) {
        return None;
    }
    match earlier.last().map(|previous| previous.link) {
        _ if earlier.iter().all(always_succeeds) => Some("it looks at nothing that could be wrong"),
        Some(Link::Or) => Some("what follows `||` turns a failure into success"),
        Some(Link::Then | Link::Background) => Some("only the last command's exit status counts"),
        _ => None,
    }
}

fn name(command: &Command) -> &str {
    command.words.first().map_or("", |w| program_name(w.text()))
}

fn always_succeeds(command: &Command) -> bool {
    let arguments: Vec<_> = command.words.iter().skip(1).map(|w| w.text()).collect();
    !command.negated
        && match (name(command), arguments.as_slice()) {
            ("true" | ":" | "echo" | "printf" | "pwd" | "date" | "sleep", _) => true,
            ("exit", ["0"]) | ("ls", []) => true,
            ("git", ["status" | "log", ..]) => true,
            ("git", ["diff", options @ ..]) => {
                let decides =
                    |option: &&str| ["--exit-code", "--quiet", "--check"].contains(option);
                !options.iter().any(decides)
            }
            (_, options) => options.contains(&"--exit-zero"),
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commands_that_always_succeed_are_named() {
        for command in [
            "true",
            "echo ok",
            "npm test || true",
            "npm test; echo done",
            "test -x f && echo YES || echo NO",
            "npm test &",
            "git status --short",
            "flake8 --exit-zero",
        ] {
            assert!(cannot_fail(command).is_some(), "{command}");
        }
        for command in [
            "npm test",
            "npm test | tail",
            "npm test && echo ok",
            "npm test || exit 1; echo ok",
            "if lint; then :; else exit 1; fi; echo ok",
            "git diff --exit-code",
            "echo a | ./tool",
        ] {
            assert_eq!(cannot_fail(command), None, "{command}");
        }
    }
}
