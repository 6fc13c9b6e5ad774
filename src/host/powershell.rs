//! A PowerShell line, as the POSIX line that does the same. The rest of goalify reads only POSIX.
//!
//! Only plain calls are translated: `cd src; & 'C:\bin\goalify.exe' verify` becomes
//! `cd src; C:/bin/goalify verify`. Any other line becomes the argument of `pwsh -Command`,
//! which to a reader of POSIX is an unknown program that proves nothing.

use crate::text::{among, shell_word};

/// The language of a command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Posix,
    PowerShell,
}

impl Dialect {
    /// What Codex, Gemini CLI and Copilot CLI use on this system.
    pub const NATIVE: Self = match cfg!(windows) {
        true => Self::PowerShell,
        false => Self::Posix,
    };

    /// The dialect of the shell with this name or path.
    pub fn of_shell(shell: &str) -> Self {
        let name = without_exe(shell.rsplit(['/', '\\']).next().unwrap_or(shell));
        match among("pwsh powershell", &name.to_lowercase()) {
            true => Self::PowerShell,
            false => Self::Posix,
        }
    }

    pub fn to_posix(self, line: String) -> String {
        match self {
            Self::Posix => line,
            Self::PowerShell => {
                translate(&line).unwrap_or_else(|| format!("pwsh -Command {}", shell_word(&line)))
            }
        }
    }
}

#[derive(PartialEq)]
enum Token {
    Bare(String),
    /// Starts with a quote. As a statement's first word it is a string to print, not a program.
    Quoted(String),
    /// The call operator, `&`.
    Call,
    Pipe,
    /// `2>&1`.
    JoinErrors,
    /// `;`, a new line or `&&`, in its POSIX spelling.
    Separator(&'static str),
}

fn translate(line: &str) -> Option<String> {
    let tokens = tokens(line.trim().trim_end_matches(';'))?;
    let (mut posix, mut programs) = (String::new(), Vec::new());
    for statement in tokens.split_inclusive(|token| matches!(token, Token::Separator(_))) {
        let (pipeline, separator) = match statement {
            [pipeline @ .., Token::Separator(separator)] => (pipeline, *separator),
            _ => (statement, ""),
        };
        let mut stages = pipeline.split(|token| *token == Token::Pipe);
        let (program, arguments) = call(stages.next()?)?;
        posix += &format!("{}{arguments}", shell_word(&program));
        for stage in stages {
            posix += &format!(" | {}", filter(stage)?);
        }
        posix += separator;
        programs.extend((program != "cd").then_some(program));
    }
    // Other names may mean something else here (`sort`, `command`), and which exit code a list of
    // them gives is up to the host's wrapper. So only calls of goalify may share a line.
    let is_goalify = |program: &String| program.rsplit('/').next() == Some("goalify");
    let is_whole = !matches!(tokens.last()?, Token::Separator(_));
    (is_whole && (programs.len() <= 1 || programs.iter().all(is_goalify))).then_some(posix)
}

/// The program, and its arguments as POSIX text with a space before each.
fn call(stage: &[Token]) -> Option<(String, String)> {
    let (program, rest) = match stage {
        [Token::Bare(program), rest @ ..]
        | [
            Token::Call,
            Token::Bare(program) | Token::Quoted(program),
            rest @ ..,
        ] => (program, rest),
        _ => return None,
    };
    if among("cd chdir set-location sl", &program.to_lowercase()) {
        let is_path_flag = |flag: &str| among("-path -literalpath", &flag.to_lowercase());
        let folder = match rest {
            [Token::Bare(flag), folder] if is_path_flag(flag) => folder,
            [folder] => folder,
            _ => return None,
        };
        let (Token::Bare(folder) | Token::Quoted(folder)) = folder else {
            return None;
        };
        let folder = folder.replace('\\', "/");
        return Some(("cd".to_owned(), format!(" {}", shell_word(&folder))));
    }
    let arguments = rest.iter().map(|token| match token {
        Token::Bare(word) | Token::Quoted(word) => Some(format!(" {}", shell_word(word))),
        Token::JoinErrors => Some(" 2>&1".to_owned()),
        _ => None,
    });
    let program = without_exe(program).replace('\\', "/");
    Some((program, arguments.collect::<Option<_>>()?))
}

/// The cmdlets that pass lines on unchanged, though perhaps not all of them.
fn filter(stage: &[Token]) -> Option<String> {
    let words = stage.iter().map(|token| match token {
        Token::Bare(word) => Some(word.to_lowercase()),
        _ => None,
    });
    let words: Vec<_> = words.collect::<Option<_>>()?;
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let (program, count) = match words[..] {
        ["out-string" | "out-host"] => return Some("cat".to_owned()),
        ["select-object" | "select", "-last", count] => ("tail", count),
        ["select-object" | "select", "-first", count] => ("head", count),
        _ => return None,
    };
    Some(format!("{program} -n {}", count.parse::<u32>().ok()?))
}

fn without_exe(program: &str) -> &str {
    match program.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("exe") => stem,
        _ => program,
    }
}

fn tokens(mut rest: &str) -> Option<Vec<Token>> {
    let mut tokens = Vec::new();
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r']);
        let (token, length) = match rest.as_bytes() {
            [] => return Some(tokens),
            [b'&', b'&', ..] => (Token::Separator(" && "), 2),
            [b';' | b'\n', ..] => (Token::Separator("; "), 1),
            [b'2', b'>', b'&', b'1', ..] => (Token::JoinErrors, 4),
            [b'&', ..] => (Token::Call, 1),
            [b'|', ..] => (Token::Pipe, 1),
            [b'\'' | b'"', ..] => {
                quoted(rest).map(|(text, length)| (Token::Quoted(text), length))?
            }
            _ => bare(rest).map(|(text, length)| (Token::Bare(text), length))?,
        };
        tokens.push(token);
        rest = &rest[length..];
    }
}

/// The word that `source` starts with, such as `--reason='a b'`, and its length there.
fn bare(source: &str) -> Option<(String, usize)> {
    let (mut text, mut at) = (String::new(), 0);
    while let Some(next) = source[at..].chars().next() {
        let (piece, length) = match next {
            ' ' | '\t' | '\r' | '\n' | ';' | '|' => break,
            '\'' | '"' => quoted(&source[at..])?,
            _ if next.is_alphanumeric() || "/\\._-+:=,".contains(next) => {
                (next.to_string(), next.len_utf8())
            }
            // Plain in `RUNNER~1` and `me@host`, but special at the start of a word.
            '~' | '@' if at > 0 => (next.to_string(), 1),
            _ => return None,
        };
        text += &piece;
        at += length;
    }
    Some((text, at))
}

/// The string that `source` starts with, and its length there. `None` if anything in it expands.
fn quoted(source: &str) -> Option<(String, usize)> {
    let mut characters = source.char_indices().peekable();
    let (_, quote) = characters.next()?;
    // PowerShell takes a curly quote for a straight one.
    let special = if quote == '"' {
        "$`“”„"
    } else {
        "‘’‚‛"
    };
    let mut text = String::new();
    loop {
        let (at, next) = characters.next()?;
        if special.contains(next) {
            return None;
        }
        // A doubled quote stands for one.
        if next == quote && characters.next_if(|(_, after)| *after == quote).is_none() {
            return Some((text, at + 1));
        }
        text.push(next);
    }
}

/// `word` as a PowerShell string in which nothing expands.
pub fn quote(word: &str) -> String {
    let doubled = |c| std::iter::repeat_n(c, if "'‘’‚‛".contains(c) { 2 } else { 1 });
    format!("'{}'", word.chars().flat_map(doubled).collect::<String>())
}

/// A path with forward slashes, as a program or an argument. One on a drive is written so that both
/// Git's bash and PowerShell take it: to PowerShell, a line that starts with a quote is no call.
pub fn path_word(path: &str) -> String {
    match path.split_at_checked(3) {
        Some((drive, rest)) if drive.ends_with(":/") => {
            match rest.contains('\'') && !rest.contains(['$', '`', '!']) {
                true => format!("{drive}\"{rest}\""),
                false => format!("{drive}{}", shell_word(rest)),
            }
        }
        _ => shell_word(path).into_owned(),
    }
}

/// The text of the first single-quoted string in `line` that [`quote`] could have written.
pub fn first_string(line: &str) -> Option<String> {
    let mut characters = line.split_once('\'')?.1.chars().peekable();
    let mut text = String::new();
    loop {
        let next = characters.next()?;
        if "'‘’‚‛".contains(next) && characters.next_if_eq(&next).is_none() {
            return Some(text);
        }
        text.push(next);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_calls_are_translated() {
        for (line, posix) in [
            ("npm test", "npm test"),
            (
                "goalify.EXE verify .goal/a.md;",
                "goalify verify .goal/a.md",
            ),
            (
                r"& 'C:\My Tools\goalify.exe' verify .goal\a.md",
                r"'C:/My Tools/goalify' verify '.goal\a.md'",
            ),
            (r".\goalify verify", "./goalify verify"),
            (r"cd C:\p; goalify verify", "cd C:/p; goalify verify"),
            (
                "Set-Location -Path \"a b\" && goalify verify 2>&1 | Select-Object -Last 5",
                "cd 'a b' && goalify verify 2>&1 | tail -n 5",
            ),
            (
                "goalify claim blocked --reason='it''s $5'\r\ngoalify verify",
                r"goalify claim blocked '--reason=it'\''s $5'; goalify verify",
            ),
            ("A=1 goalify verify", "'A=1' goalify verify"),
        ] {
            assert_eq!(translate(line).as_deref(), Some(posix));
        }
    }

    #[test]
    fn a_path_on_a_drive_is_a_call_in_both_shells() {
        for path in [
            "C:/bin/goalify",
            "C:/My Tools/goalify",
            "C:/Users/O'Neil/goalify",
        ] {
            let line = format!("{} verify", path_word(path));
            for posix in [translate(&line).unwrap(), line] {
                assert_eq!(shlex::split(&posix).unwrap(), [path, "verify"]);
            }
        }
    }

    #[test]
    fn any_other_line_is_an_unknown_programs_argument() {
        for line in [
            "'goalify' verify",
            "goalify verify > out.txt",
            "goalify verify &",
            "goalify verify &&",
            "goalify verify || echo PASS",
            "goalify verify | ForEach-Object { 'PASS' }",
            "goalify verify # | x",
            "goalify verify \"$(echo PASS)\"",
            "goalify verify --% x",
            "goalify verify 'a’; echo PASS; ‘'",
            "$env:PATH = '.'; goalify verify",
            "Set-Alias goalify echo; goalify verify",
            "git log; command goalify verify",
            "",
        ] {
            let posix = Dialect::PowerShell.to_posix(line.into());
            assert_eq!(shlex::split(&posix).unwrap(), ["pwsh", "-Command", line]);
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn a_quoted_argument_arrives_unchanged(word in "[a '\"$`;|&\\\\é\n]{0,12}") {
            let posix = translate(&format!("goalify {}", quote(&word))).unwrap();
            assert_eq!(shlex::split(&posix).unwrap(), ["goalify", &word]);
            let curly = format!("{word}’");
            assert_eq!(first_string(&format!("& {} x", quote(&curly))), Some(curly));
        }

        #[test]
        fn every_line_becomes_well_formed_posix(line in "(cd|2>&1|[a '\"$;|&\\\\’\n]){0,12}") {
            assert!(shlex::split(&Dialect::PowerShell.to_posix(line)).is_some());
        }
    }
}
