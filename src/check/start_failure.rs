//! What interpreters and launchers say when a program is missing or does not build.
//! They exit 1 or 2, not 127, yet a program that never started has refused nothing.

use crate::shell::{Kind, kind, program_name};
use crate::text::among;

const ANYWHERE: &[&str] = &[
    "No module named ",
    ": can't open file ",
    "ImportError: ",
    "Missing script: ",
    "Cannot find module ",
    "(LoadError)",
    "No rule to make target ",
    "ustfile does not contain recipe",
    "error: could not compile ",
    "error: no bin target named ",
    "error: a bin target must be available",
    "no Go files in ",
    "Could not find or load main class",
    "PHP Parse error: ",
    // Node's loader. Its `SyntaxError` alone may be a program's answer to bad JSON.
    "at wrapSafe (",
    "at internalCompileFunction (",
    "at compileSourceTextModule (",
    "at ModuleLoader.moduleStrategy (",
];

/// A shell says these after a line number. Without one they are a program's own words.
const SHELL: &[&str] = &[
    "not found",
    "Syntax error: ",
    "syntax error: unexpected end of file",
    "syntax error near unexpected token",
];

/// Whether `line`, from the output of `command`, is one of those.
pub fn shows_in(line: &str, command: &str) -> bool {
    let holds_any = |phrases: &[&str]| phrases.iter().any(|phrase| line.contains(phrase));
    let mut parts = line.split(": ");
    let (speaker, place) = (parts.next().unwrap_or(""), parts.next().unwrap_or(""));
    let is_the_shell = speaker == super::bash::NAME || kind(speaker) == Some(Kind::Shell);
    let is_a_script = place.trim_start_matches("line ").parse::<u32>().is_ok();
    holds_any(ANYWHERE)
        || uncompiled_python(line).is_some_and(|file| !is_input(file, command))
        || holds_any(SHELL) && (is_the_shell || is_a_script && !is_input(speaker, command))
        // The script, or a file that is redirected to the program.
        || is_the_shell && line.contains("No such file")
}

/// A traceback names a function for each file, except for one that did not compile.
fn uncompiled_python(line: &str) -> Option<&str> {
    let (file, number) = line.strip_prefix("  File \"")?.split_once("\", line ")?;
    (number.parse::<u32>().is_ok() && !file.starts_with('<')).then_some(file)
}

/// Whether `command` gives the file to a program to look at, as in `lint bad.sh`, and does not run it.
fn is_input(file: &str, command: &str) -> bool {
    let words: Vec<_> = command.split_whitespace().map(program_name).collect();
    let runs_the_next = |word: &str| {
        matches!(kind(word), Some(Kind::Shell | Kind::Interpreter))
            || word.starts_with("python")
            || among("run && ; |", word)
    };
    (words.array_windows())
        .any(|[before, word]| *word == program_name(file) && !runs_the_next(before))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_programs_own_complaint_is_told_from_its_launchers() {
        for line in [
            "  File \"/p/calc.py\", line 3",
            "./calc: 1: jq: not found",
            "    at wrapSafe (node:internal/modules/cjs/loader:1464:18)",
            "./calc: 4: Syntax error: end of file unexpected",
            "./calc: line 2: jq: command not found",
            "sh: 0: cannot open nope.sh: No such file",
            "bash: line 1: fixtures/bad.txt: No such file or directory",
        ] {
            assert!(shows_in(line, "./calc bad.conf"), "{line}");
        }
        for line in [
            "SyntaxError: Unexpected token 'x', \"x\" is not valid JSON",
            "calc: frob: command not found",
            "calc: absent.csv: No such file or directory",
            "Syntax error: a number was expected",
            "SyntaxError: unexpected end of input",
            "  File \"<unknown>\", line 1",
            "  File \"/p/calc.py\", line 3, in parse",
            "bad.conf: line 3: Syntax error: missing =",
        ] {
            assert!(!shows_in(line, "./calc bad.conf"), "{line}");
        }
    }
}
