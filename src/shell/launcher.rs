//! Commands that only start another one, or prepare the shell for it.

use super::{Word, program_name};
use crate::text::among;

/// A program that runs the rest of its line.
struct Launcher {
    /// Its name, and any subcommand.
    words: &'static str,
    /// Its options whose value is the next word.
    valued: &'static str,
    /// The options with which it runs the program just as the shell would, and exits as that does.
    /// `None` if it never does: `npx` picks the program, and `xargs` adds to its arguments.
    plain: Option<&'static str>,
    /// How many operands come before the program, such as the 60 of `timeout 60`.
    operands: usize,
}

const fn plain(words: &'static str, valued: &'static str, options: &'static str) -> Launcher {
    Launcher {
        words,
        valued,
        plain: Some(options),
        operands: 0,
    }
}

const fn other(words: &'static str, valued: &'static str) -> Launcher {
    Launcher {
        words,
        valued,
        plain: None,
        operands: 0,
    }
}

const NODE: &str = "-C -F -p -w --cwd --dir --filter --package --prefix --workspace";
const PYTHON: &str = "-e -p --directory --extra --from --group --package --project --python --with";

#[rustfmt::skip]
const LAUNCHERS: &[Launcher] = &[
    Launcher { operands: 1, ..plain("timeout", "-k -s", "-k -s --foreground") },
    plain("env", "-C -u", ""),
    plain("nice", "-n", "-n"),
    plain("nohup", "", ""),
    plain("time", "-f -o", ""),
    plain("mise exec --", "", ""),
    plain("mise x --", "", ""),
    plain("direnv exec .", "", ""),
    other("command", ""),
    other("exec", "-a"),
    other("stdbuf", "-e -i -o"),
    other("sudo", "-g -u"),
    other("xargs", "-a -d -E -I -L -n -P -s"),
    other("xvfb-run", "-n -s"),
    other("cross-env", ""),
    other("npx", NODE), other("pnpx", NODE), other("bunx", NODE),
    other("npm exec", NODE), other("pnpm exec", NODE), other("pnpm dlx", NODE), other("yarn dlx", NODE),
    other("uvx", PYTHON), other("uv run", PYTHON), other("poetry run", PYTHON), other("pipenv run", PYTHON),
    other("pdm run", PYTHON), other("hatch run", PYTHON), other("pipx run", PYTHON),
    other("python -m", ""), other("python3 -m", ""), other("py -m", ""),
    other("bundle exec", ""),
];

pub(super) fn is_launcher(name: &str) -> bool {
    LAUNCHERS.iter().any(|launcher| launcher.words == name)
}

/// `words` from the program that they really run: `pytest -q` in `timeout 60 uv run pytest -q`.
pub fn unwrap<W: AsRef<str>>(mut words: &[W]) -> &[W] {
    while let Some(launch) = launch(words) {
        words = &words[launch.length..];
    }
    words
}

/// Passes over only those launchers that leave the program and its exit status as they are.
/// Returns where the program starts, and the variables that `env` sets for it.
pub fn skip_plain(words: &[Word]) -> (usize, Vec<&Word>) {
    let (mut at, mut variables) = (0, Vec::new());
    while let Some(launch) = launch(&words[at..]).filter(|launch| launch.is_plain) {
        let own = &words[at..at + launch.length];
        // A substitution's output may be split into words, one of them another program.
        if own.iter().any(Word::runs_commands) {
            break;
        }
        variables.extend(own.iter().filter(|word| is_assignment(word.text())));
        at += launch.length;
    }
    (at, variables)
}

/// A launcher at the start of a command.
struct Launch {
    /// How many words come before the program that it runs.
    length: usize,
    is_plain: bool,
}

fn launch(words: &[impl AsRef<str>]) -> Option<Launch> {
    let word = |at: usize| words.get(at).map(AsRef::as_ref);
    let (first, name) = (word(0)?, program_name(word(0)?));
    let launcher = LAUNCHERS.iter().find(|launcher| {
        let mut own = launcher.words.split(' ').enumerate();
        own.all(|(at, own)| Some(own) == if at == 0 { Some(name) } else { word(at) })
    })?;
    let mut length = launcher.words.split(' ').count();
    // `./time` is the project's own.
    let mut is_plain =
        launcher.plain.is_some() && (first == name || first.starts_with("/usr/bin/"));
    while let Some(option) = word(length).filter(|word| word.starts_with('-')) {
        // `command -v grep` only looks the program up.
        if name == "command" {
            return None;
        }
        is_plain &= among(launcher.plain.unwrap_or(""), option);
        length += 1 + usize::from(among(launcher.valued, option));
    }
    length += launcher.operands;
    while among("env cross-env sudo", name) && word(length).is_some_and(is_assignment) {
        length += 1;
    }
    is_plain &= words
        .get(..length)?
        .iter()
        .all(|word| is_assignment(word.as_ref()) || !word.as_ref().contains(['$', '*', '{']));
    (word(length)? != "!").then_some(Launch { length, is_plain })
}

fn is_assignment(word: &str) -> bool {
    word.contains('=') && !word.starts_with('-')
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
