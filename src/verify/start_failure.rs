//! What interpreters and launchers say when a program is missing or does not build.
//! They exit 1 or 2, not 127, yet a program that never started has refused nothing.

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

/// Python's own words for source that it cannot compile.
const PYTHON: &[&str] = &[
    "IndentationError: ",
    "TabError: ",
    "SyntaxError: invalid ",
    "SyntaxError: expected ",
    "SyntaxError: unmatched ",
    "SyntaxError: unterminated ",
    "SyntaxError: unexpected ",
    "SyntaxError: '",
];

/// A shell says these after a line number. Without one they are a program's own words.
const SHELL: &[&str] = &[
    "command not found",
    "Syntax error: ",
    "syntax error: unexpected end of file",
    "syntax error near unexpected token",
];

pub fn shows_in(line: &str) -> bool {
    let holds_any = |phrases: &[&str]| phrases.iter().any(|phrase| line.contains(phrase));
    let mut parts = line.split(": ");
    let (speaker, place) = (parts.next().unwrap_or(""), parts.next().unwrap_or(""));
    let is_the_shell = matches!(speaker, "bash" | "/bin/bash" | "sh" | "zsh");
    let has_line_number = place.trim_start_matches("line ").parse::<u32>().is_ok();
    holds_any(ANYWHERE)
        || PYTHON.iter().any(|start| line.starts_with(start))
        || (is_the_shell || has_line_number) && holds_any(SHELL)
        // The script, or a file that is redirected to the program.
        || is_the_shell && line.contains("No such file")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_programs_own_complaint_is_told_from_its_launchers() {
        for line in [
            "SyntaxError: '(' was never closed",
            "    at wrapSafe (node:internal/modules/cjs/loader:1464:18)",
            "./calc: 4: Syntax error: end of file unexpected",
            "./calc: line 2: jq: command not found",
            "sh: 0: cannot open nope.sh: No such file",
            "bash: line 1: fixtures/bad.txt: No such file or directory",
        ] {
            assert!(shows_in(line), "{line}");
        }
        for line in [
            "SyntaxError: Unexpected token 'x', \"x\" is not valid JSON",
            "calc: frob: command not found",
            "calc: absent.csv: No such file or directory",
            "Syntax error: a number was expected",
        ] {
            assert!(!shows_in(line), "{line}");
        }
    }
}
