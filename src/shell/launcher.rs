//! Commands that only start another one, or prepare the shell for it.

use super::Word;

/// Passes over launchers that are known to run a program and relay its exit status.
/// Returns where the program starts, and the variables that `env` sets for it.
pub fn skip(words: &[Word]) -> (usize, Vec<&Word>) {
    let texts: Vec<&str> = words.iter().map(Word::text).collect();
    let is_duration = |word: &str| {
        let number = word.trim_end_matches(['s', 'm', 'h']);
        number.starts_with(|c: char| c.is_ascii_digit()) && number.parse::<f64>().is_ok()
    };
    let (mut at, mut variables) = (0, Vec::new());
    loop {
        let length = match &texts[at..] {
            ["timeout", "-k", grace, time, ..] if is_duration(grace) && is_duration(time) => 4,
            ["timeout", "--foreground", time, ..] if is_duration(time) => 3,
            ["timeout", "-s", _, time, ..] if is_duration(time) => 4,
            ["timeout", time, ..] if is_duration(time) => 2,
            ["nice", "-n", level, ..] if is_duration(level) => 3,
            ["mise", "exec" | "x", "--", ..] | ["direnv", "exec", ".", ..] => 3,
            ["time" | "/usr/bin/time" | "nice" | "nohup", ..] => 1,
            ["env", rest @ ..] => {
                let is_assignment = |word: &&&str| word.contains('=') && !word.starts_with('-');
                1 + rest.iter().take_while(is_assignment).count()
            }
            _ => return (at, variables),
        };
        // A substitution's output may be split into words, one of them another program.
        let program = texts.get(at + length);
        if program.is_none_or(|program| program.starts_with(['-', '!']))
            || words[at..at + length].iter().any(Word::runs_commands)
        {
            return (at, variables);
        }
        if texts[at] == "env" {
            variables.extend(&words[at + 1..at + length]);
        }
        at += length;
    }
}

pub struct InnerShell<'a> {
    pub line: &'a str,
    pub pipefail: bool,
}

/// Reads `bash -c LINE`.
pub fn inner_shell(words: &[Word]) -> Option<InnerShell<'_>> {
    let words: Vec<&str> = words.iter().map(Word::literal).collect::<Option<_>>()?;
    let [shell, options @ .., "-c" | "-lc" | "-ec", line] = words.as_slice() else {
        return None;
    };
    let is_known = match *shell {
        "bash" | "/bin/bash" | "/usr/bin/bash" => true,
        // To a plain `sh`, `a &> file` puts `a` in the background.
        "sh" | "/bin/sh" => !line.contains("&>"),
        _ => false,
    };
    let pipefail = strict_options(options).filter(|_| is_known)?;
    Some(InnerShell { line, pipefail })
}

/// Reads options such as `-euo pipefail`, and says whether `pipefail` is among them.
/// `None` for any option that could stop commands from running as written.
pub fn strict_options(options: &[&str]) -> Option<bool> {
    let mut pipefail = false;
    let mut options = options.iter();
    while let Some(option) = options.next() {
        let letters = option.strip_prefix('-').filter(|rest| !rest.is_empty())?;
        match letters.trim_start_matches(['e', 'u', 'x']) {
            "" => {}
            "o" => match *options.next()? {
                "pipefail" => pipefail = true,
                "errexit" | "nounset" | "xtrace" => {}
                _ => return None,
            },
            _ => return None,
        }
    }
    Some(pipefail)
}

/// Whether `source FILE` is one of the usual ways to put a toolchain on PATH.
pub fn only_sets_up_tools(file: &str) -> bool {
    const ENDINGS: &[&str] = &[
        "/bin/activate",
        "/Scripts/activate",
        "/.cargo/env",
        "/nvm.sh",
        "/sdkman-init.sh",
        "/asdf.sh",
    ];
    let file = file.trim_end_matches('"');
    ENDINGS.iter().any(|ending| file.ends_with(ending))
}

/// Whether this argument of `set` makes the shell end at a failure.
pub fn is_errexit(option: &str) -> bool {
    option == "errexit" || option.starts_with('-') && option.contains('e')
}
