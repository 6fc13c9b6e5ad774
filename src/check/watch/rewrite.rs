//! Rewrites a check so that its searches and pipes report to a [`Watch`].
//!
//! `a | grep -q b` becomes `{ a && goalify_note 0 || goalify_note 0; } | { grep -q b && … }`.

use std::ops::Range;

use super::{Purpose, Watch, Watched};
use crate::check::bash;
use crate::shell::{self, Command, Kind, Link, Script, Word, is_search, program_name, unwrap};
use crate::text::shell_word;

/// Reports the last status on descriptor 19, and returns it. With a second argument it then reads
/// the rest of its input, so that `grep -q` and `head` do not kill the stage before them with
/// SIGPIPE. A writer with no end, such as `yes`, is cut off after 256 MiB.
const NOTE: &str = r#"goalify_note() { local s=$?; echo "$1 $s" 2>/dev/null >&19 || :; [ $# = 1 ] || command head -c 268435456 >/dev/null; return $s; }; "#;

/// Text to put in the place of a part of the line. The part is often empty.
type Edit = (Range<usize>, String);

impl Watch {
    /// The script that bash is to run for `command`, and the watch that its reports go to.
    pub fn rewrite(command: &str) -> (String, Self) {
        let mut watch = Self::default();
        let edits = Rewriter::edits(&mut watch, command, true);
        match edits.is_empty() {
            true => (command.to_owned(), watch),
            false => (format!("{NOTE}{}", edited(command, edits)), watch),
        }
    }

    /// Watches the stages of one pipe, and returns their indexes.
    fn add(&mut self, stages: impl IntoIterator<Item = Purpose>) -> Range<usize> {
        let pipe = self.commands.len();
        self.commands
            .extend(stages.into_iter().map(|purpose| Watched {
                pipe,
                purpose,
                last: None,
                highest: 0,
            }));
        pipe..self.commands.len()
    }
}

struct Rewriter<'a> {
    watch: &'a mut Watch,
    /// False where an outer shell has yet to expand the line, so that no word's value is known.
    is_literal: bool,
    /// Whether the line asks for a pipe's status to be its last stage's.
    ignores_writers: bool,
    /// Whether an inner shell is to inherit the function in [`NOTE`], and not be given its text.
    exports_note: bool,
    edits: Vec<Edit>,
}

impl Rewriter<'_> {
    fn edits(watch: &mut Watch, line: &str, is_literal: bool) -> Vec<Edit> {
        let mut rewriter = Rewriter {
            watch,
            is_literal,
            ignores_writers: line.contains("+o pipefail"),
            exports_note: false,
            edits: Vec::new(),
        };
        match Script::parse(line) {
            Some(script) => rewriter.script(&script),
            None => rewriter.shadow_searches(line),
        }
        if rewriter.exports_note {
            let export = "export -f goalify_note; ".to_owned();
            rewriter.edits.insert(0, (0..0, export));
        }
        rewriter.edits
    }

    /// Where the places of a line's commands are not known, functions stand in for its searches.
    fn shadow_searches(&mut self, line: &str) {
        let programs = shell::commands(line)
            .into_iter()
            .map(|mut words| words.remove(0));
        let is_one = |name: &String| is_search(&[name]) && name == program_name(name);
        for name in programs
            .filter(is_one)
            .collect::<std::collections::BTreeSet<_>>()
        {
            let index = self.watch.add([Purpose::Search]).start;
            let body = format!(r#"command {name} "$@" || goalify_note {index}"#);
            self.insert(0, format!("{name}() {{ {body}; }}; "));
        }
    }

    fn script(&mut self, script: &Script) {
        // What runs in the background is there to be killed, and decides nothing.
        let is_awaited = |pipe: &&[Command]| pipe.iter().all(|c| c.link != Link::Background);
        for pipe in script.pipelines().filter(is_awaited) {
            // First, so that what it adds after a command's last word comes inside the braces.
            pipe.iter().for_each(|command| self.launched(command));
            match self.ignores_writers {
                true => pipe.chunks(1).for_each(|stage| self.pipe(stage)),
                false => self.pipe(pipe),
            }
            for command in pipe {
                command.scripts().for_each(|inner| self.script(inner));
            }
        }
    }

    fn pipe(&mut self, stages: &[Command]) {
        let purposes: Vec<_> = stages.iter().map(purpose).collect();
        let indexes = self.watch.add(purposes.iter().copied());
        for (at, (stage, index)) in stages.iter().zip(indexes).enumerate() {
            let searches = matches!(purposes[at], Purpose::Search | Purpose::StartsSearches);
            let is_head = unwrap(&stage.words)
                .first()
                .is_some_and(|w| program_name(w.text()) == "head");
            let drains = at > 0 && (searches || is_head);
            if searches || drains || at + 1 < stages.len() || stages[0].negated {
                let note = format!("goalify_note {index}{}", if drains { " drain" } else { "" });
                self.insert(stage.span.start, "{ ".into());
                self.insert(stage.span.end, format!(" && {note} || {note}; }}"));
            }
        }
    }

    /// Reaches into `xargs grep`, `find -exec grep` and `bash -c`.
    fn launched(&mut self, command: &Command) {
        let at = program_at(&command.words);
        let (words, spans) = (&command.words[at..], &command.word_spans);
        let Some(program) = spans.get(at) else {
            return;
        };
        let before = self.edits.len();
        if purpose(command) == Purpose::StartsSearches {
            let index = self.watch.add([Purpose::Search]).start;
            let script = format!(r#""$@"; s=$?; echo {index} $s >&19; exit $s"#);
            self.insert(program.start, format!("bash -c '{script}' bash "));
        } else if let Some(line) = line_at(words) {
            // BSD's `xargs -I` refuses an argument of over 255 bytes.
            let must_be_short = replaced_by_xargs(&command.words[..at]).is_some();
            self.exports_note |= must_be_short;
            let note = if must_be_short { "" } else { NOTE };
            self.inner_shell(&words[..=line], &spans[at..], note);
            // The word after the line is the shell's name, in which it complains. `xargs` adds its own.
            if line + 1 == words.len() && !is_repeated(&command.words[..at]) {
                let end = spans[at + line].end;
                self.insert(end, format!(" {}", bash::NAME));
            }
        }
        // `xargs -I s` would put its input into the added text too.
        if let Some(marker) = replaced_by_xargs(&command.words[..at])
            && self.edits[before..]
                .iter()
                .any(|(_, text)| marker != "{}" && text.contains(marker))
        {
            self.edits.truncate(before);
        }
    }

    /// `words` are a shell, its options, and the line that it is given.
    fn inner_shell(&mut self, words: &[Word], spans: &[Range<usize>], note: &str) {
        let (Some(shell), Some(line)) = (words.first(), words.last()) else {
            return;
        };
        let name = program_name(shell.text());
        let is_like_bash = matches!(name, "bash" | "sh" | "dash") && self.is_literal;
        let rewritten = is_like_bash.then(|| self.rewritten(line, note)).flatten();
        // Unwatched, `pipefail` would pass `! lint | grep error` whenever the linter fails.
        let needs_pipefail = line.text().contains('|') && !line.text().contains('!');
        if rewritten.is_none() && !needs_pipefail {
            return;
        }
        // Long options, such as `--login`, must come first.
        let is_long = |word: &&Word| word.text().starts_with("--");
        let options = spans[words[1..].iter().take_while(is_long).count()].end;
        if matches!(name, "sh" | "dash") {
            // Not every `sh` has `pipefail`. The option has `echo` read `\n` as theirs does.
            self.edits.push((spans[0].clone(), "bash".into()));
            self.insert(options, " -O xpg_echo".into());
        }
        self.insert(options, " -o pipefail".into());
        let place = spans[words.len() - 1].clone();
        self.edits.extend(rewritten.map(|line| (place, line)));
    }

    /// The word to give an inner shell in place of `line`. `None` if there is nothing to change.
    fn rewritten(&mut self, line: &Word, note: &str) -> Option<String> {
        let (text, is_literal) = match line {
            Word::Literal(text) => (text.as_str(), true),
            Word::Expanding(source) => {
                let quoted = source.strip_prefix('"')?.strip_suffix('"')?;
                (
                    Some(quoted).filter(|text| !text.contains(['"', '\\']))?,
                    false,
                )
            }
            Word::Running(..) => return None,
        };
        let mut edits = Rewriter::edits(self.watch, text, is_literal);
        if edits.is_empty() {
            return None;
        }
        if is_literal {
            return Some(shell_word(&format!("{note}{}", edited(text, edits))).into_owned());
        }
        for (_, added) in &mut edits {
            *added = added.replace('"', "\\\"").replace('$', "\\$");
        }
        Some(format!("{}\"{}\"", shell_word(note), edited(text, edits)))
    }

    fn insert(&mut self, at: usize, text: String) {
        self.edits.push((at..at, text));
    }
}

fn edited(line: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(part, _)| (part.start, part.end));
    let (mut text, mut done) = (String::new(), 0);
    for (part, new) in &edits {
        text.extend([&line[done..part.start], new]);
        done = part.end;
    }
    text + &line[done..]
}

fn purpose(command: &Command) -> Purpose {
    let at = program_at(&command.words);
    match is_search(&command.words[at..]) {
        true if is_repeated(&command.words[..at]) => Purpose::StartsSearches,
        true => Purpose::Search,
        false if command.with_inner().into_iter().any(reports) => Purpose::Reports,
        false => Purpose::Produces,
    }
}

/// Whether these launchers may start their program many times, with arguments of their own.
fn is_repeated(launchers: &[Word]) -> bool {
    let repeats = |word: &Word| matches!(program_name(word.text()), "xargs" | "find");
    launchers.iter().any(repeats)
}

/// Whether the command may exit 1 or 2 having done its job: a linter, `diff`, or a program of the
/// project's own that is given bad input. `npm` and `make` exit so when a script is missing.
fn reports(command: &Command) -> bool {
    let words = unwrap(&command.words);
    let Some(program) = words.first().map(|word| program_name(word.text())) else {
        return false;
    };
    let is_a_build = |word: &Word| {
        let mut parts = program_name(word.text()).split(|c: char| !c.is_alphabetic());
        parts.any(|part| matches!(part, "build" | "compile"))
    };
    match shell::kind(program) {
        Some(Kind::Checker | Kind::Search) => true,
        Some(Kind::Interpreter | Kind::Shell) | None => !words.iter().take(2).any(is_a_build),
        _ => matches!(
            program,
            "diff" | "cmp" | "ruff" | "biome" | "prettier" | "black"
        ),
    }
}

/// Where the program that does the work starts: after launchers, and after `find … -exec`.
fn program_at(words: &[Word]) -> usize {
    let mut rest = unwrap(words);
    if rest
        .first()
        .is_some_and(|word| program_name(word.text()) == "find")
        && let Some(at) = rest
            .iter()
            .position(|word| word.text().starts_with("-exec"))
    {
        rest = unwrap(&rest[at + 1..]);
    }
    words.len() - rest.len()
}

/// Where the line stands in `bash -ec LINE`.
fn line_at(words: &[Word]) -> Option<usize> {
    (shell::kind(words.first()?.literal()?) == Some(Kind::Shell)).then_some(())?;
    let (mut at, mut has_a_line) = (1, false);
    while let Some(option) = words.get(at)?.text().strip_prefix(['-', '+']) {
        let is_short = !option.starts_with('-');
        has_a_line |= is_short && option.contains('c');
        at += 1 + usize::from(is_short && option.ends_with(['o', 'O']));
    }
    has_a_line.then_some(at)
}

/// The `s` of `xargs -I s`.
fn replaced_by_xargs(launchers: &[Word]) -> Option<&str> {
    let at = launchers
        .iter()
        .position(|word| word.text().starts_with("-I"))?;
    match &launchers[at].text()[2..] {
        "" => launchers.get(at + 1).map(Word::text),
        attached => Some(attached),
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn line() -> impl Strategy<Value = String> {
        const COMMANDS: &[&str] = &[
            "echo a",
            "false",
            "cat",
            "head -1",
            "grep a",
            "X=1 grep -c 'é |' 2>&1",
            "env grep -q a <<< a",
            "grep a <<E\na\nE\n:",
            "echo \"${PIPESTATUS[*]} $?\"",
            "xargs -I{} grep -c {} /dev/null",
            "[[ a && b ]]",
            "x=(a)",
            "set -e",
            "exit 3",
        ];
        const LINKS: &[&str] = &[" | ", "|", " |& ", " && ", " || ", "; ", " # c\n"];
        const FRAMES: &[(&str, &str)] = &[
            ("( ", ")"),
            ("! { ", "; }"),
            ("if ", "; then echo y; fi"),
            ("echo \"$( ", ")\""),
            ("cat <( ", ")"),
        ];
        let command = prop::sample::select(COMMANDS).prop_map(str::to_owned);
        command.prop_recursive(3, 8, 2, |inner| {
            prop_oneof![
                4 => (inner.clone(), prop::sample::select(LINKS), inner.clone())
                    .prop_map(|(a, link, b)| format!("{a}{link}{b}")),
                2 => (prop::sample::select(FRAMES), inner.clone())
                    .prop_map(|((before, after), a)| format!("{before}{a}{after}")),
                1 => inner.prop_map(|a| format!("bash -o pipefail -c {}", shell_word(&a))),
            ]
        })
    }

    /// With SIGPIPE ignored, since whether a writer meets a closed pipe is a race.
    fn run(script: &str) -> (bool, String) {
        let script = format!(
            "trap '' PIPE; echo() {{ builtin echo \"$@\" 2>&- || :; }}; export -f echo\n{script}"
        );
        let mut bash = std::process::Command::new("bash");
        let output = bash
            .args(["-o", "pipefail", "-c", &script])
            .output()
            .unwrap();
        (
            output.status.success(),
            String::from_utf8_lossy(&output.stdout).into(),
        )
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn a_rewritten_line_prints_and_exits_as_the_line_does(line in line()) {
            let (rewritten, _) = Watch::rewrite(&line);
            prop_assert_eq!(run(&rewritten), run(&line), "{}", rewritten);
        }
    }
}
