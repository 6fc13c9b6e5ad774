//! The commands in a code block, each with its comments and the output shown below it.

use std::path::Path;

use super::bare;
use super::mention::{Mention, REACH, SetUp, Setting};
use super::phrase::warns;
use crate::brief::command::{self, Command, Hazard, Shape};
use crate::brief::criterion::code_span;
use crate::brief::layout::blocks::{Code, CodeLine};
use crate::brief::layout::prose::opens_expectation;
use crate::brief::vocabulary::phrases::Caution;
use crate::os::path::tidy;
use crate::shell::{Script, Word};
use crate::text::{among, clip};

const SHELLS: &str = "sh bash zsh shell console terminal shell-session shellsession";
/// Blocks in these languages may hold commands, output or criteria.
const PLAIN: &str = "text txt plain plaintext gherkin feature powershell pwsh cmd";
/// The most lines that one command may take.
const LONGEST_COMMAND: usize = 60;

/// Whether the block is in no programming language.
pub fn is_readable(code: &Code) -> bool {
    code.language.is_empty() || among(SHELLS, &code.language) || among(PLAIN, &code.language)
}

pub fn has_prompts(code: &Code) -> bool {
    (code.lines.iter()).any(|line| line.text.trim_start().starts_with("$ "))
}

pub fn mentions(code: &Code) -> Vec<Mention> {
    let mut reader = Reader {
        is_shell: among(SHELLS, &code.language),
        has_prompts: has_prompts(code),
        ..Reader::default()
    };
    // A block that begins with `#!` is a file to write.
    let is_a_file = code
        .lines
        .first()
        .is_some_and(|first| first.text.starts_with("#!"));
    let mut lines = if is_readable(code) && !is_a_file {
        &code.lines[..]
    } else {
        &[]
    };
    while !lines.is_empty() {
        lines = &lines[reader.take(lines)..];
    }
    reader.end_paragraph();
    reader.mentions
}

#[derive(Default)]
struct Reader<'a> {
    mentions: Vec<Mention>,
    is_shell: bool,
    has_prompts: bool,
    /// The `cd`, `export` and `source` lines so far, which later commands would otherwise lack.
    dir: Option<String>,
    exports: String,
    set_up: SetUp,
    /// The comment above the next command.
    comment: Option<&'a str>,
    /// Whether only comments and output have come since the last command.
    follows_command: bool,
    /// How many commands a closing comment has already spoken for.
    settled: usize,
}

impl<'a> Reader<'a> {
    /// Reads what starts at the first line, and says how many lines that is.
    fn take(&mut self, lines: &'a [CodeLine]) -> usize {
        let text = lines[0].text.trim_start();
        let last = self.mentions.last_mut().filter(|_| self.follows_command);
        if text.is_empty() {
            self.end_paragraph();
        } else if text.starts_with('#') {
            let comment = comment_text(text);
            match last {
                Some(last) if opens_expectation(comment) && self.comment.is_none() => {
                    last.expected.get_or_insert_with(|| comment.to_owned());
                }
                _ => _ = self.comment.get_or_insert(comment),
            }
        } else if self.has_prompts && !text.starts_with("$ ") {
            // Several lines of output are a sample, and no literal.
            if let Some(last) = last {
                let is_first = last.expected.is_none();
                last.expected = Some(if is_first {
                    format!("→ {}", code_span(text))
                } else {
                    String::new()
                });
            }
        } else {
            return self.command(lines);
        }
        1
    }

    /// A comment such as "Expected: no output" that stands alone speaks for the commands above it.
    fn end_paragraph(&mut self) {
        self.follows_command = false;
        if let Some(comment) = self.comment.take().filter(|text| opens_expectation(text)) {
            for mention in &mut self.mentions[self.settled..] {
                mention.expected.get_or_insert_with(|| comment.to_owned());
            }
            self.settled = self.mentions.len();
        }
    }

    fn command(&mut self, lines: &'a [CodeLine]) -> usize {
        let first = lines[0].text.trim_start();
        let first = first.strip_prefix("$ ").unwrap_or(first).trim_start();
        let start = lines[0]
            .source
            .end
            .saturating_sub(first.len())
            .max(lines[0].source.start);
        let is_typed = self.is_shell || self.has_prompts;
        let (text, taken) = match is_typed || Shape::of(first) == Some(Shape::Known) {
            true => whole_command(first, lines),
            false => (first.to_owned(), 1),
        };
        let (code, remark) = without_comment(&text);
        let end = lines[taken - 1]
            .source
            .end
            .saturating_sub(text.len() - code.len());
        let typed = Mention {
            code: command::as_typed(code),
            source: start..end.max(start),
            setting: Setting::Block,
            tail: remark.to_owned(),
            ..Mention::default()
        };
        let may_have_words = taken == 1 && remark.is_empty() && (!is_typed || code.contains('→'));
        let worded = may_have_words
            .then(|| bare::mention(first, start, Setting::Block))
            .flatten();
        let is_command = match Shape::of(code) {
            Some(Shape::Known | Shape::Lone) => true,
            Some(_) => is_typed,
            None => is_typed && has_a_file_or_flag(code),
        };
        if self.prepares(code) {
            self.follows_command = false;
        } else if is_command || worded.is_some() {
            self.push(worded.unwrap_or(typed));
        } else {
            self.words(bare::after_numbering(first));
        }
        taken
    }

    /// A line of words among the commands, as in a scenario: "Assert: exit code 1".
    fn words(&mut self, line: &str) {
        let follows_command = std::mem::take(&mut self.follows_command);
        if let Some(last) = self.mentions.last_mut().filter(|_| follows_command) {
            let line = clip(line, REACH);
            if opens_expectation(line) {
                last.expected.get_or_insert_with(|| line.to_owned());
            } else {
                last.is_excused |= warns(line, &[Caution::Failure, Caution::Denial]);
            }
        }
    }

    /// Takes in a line that only prepares the shell, and says whether `code` is one.
    fn prepares(&mut self, code: &str) -> bool {
        let script = Script::parse(code).unwrap_or_default();
        let [only] = &script.commands[..] else {
            // `cd <project>`.
            if script.commands.is_empty() && code.starts_with("cd ") {
                self.set_up = SetUp::Elsewhere;
            }
            return false;
        };
        let words: Vec<&str> = only.words.iter().map(Word::text).collect();
        let is_safe = Command::read(code).hazard.is_none() && only.scripts().next().is_none();
        match words[..] {
            ["cd", target] if is_safe => {
                let dir = tidy(&Path::new(self.dir.as_deref().unwrap_or_default()).join(target));
                let dir = dir.to_string_lossy().replace('\\', "/");
                self.dir =
                    Some(dir).filter(|dir| !dir.is_empty() && dir.len() < REACH && target != "-");
            }
            ["cd", ..] => self.set_up = SetUp::Elsewhere,
            [] if only.assignments.is_empty() => return false,
            [] | ["export" | "source" | ".", ..]
                if is_safe && self.exports.len() < command::LONGEST =>
            {
                self.exports.extend([code, " && "]);
            }
            [] | ["export" | "source" | ".", ..] => self.set_up = self.set_up.max(SetUp::Skipped),
            ["echo" | "set" | "sleep", ..] if only.redirects.is_empty() => {}
            _ => return false,
        }
        true
    }

    fn push(&mut self, mention: Mention) {
        let command = Command::read(&mention.code);
        let moves = command.ends_elsewhere;
        // `cd api && make` below `cd api` repeats it.
        let dir = self.dir.clone().filter(|_| !command.changes_folder);
        self.mentions.push(Mention {
            code: format!("{}{}", self.exports, mention.code),
            lead: self.comment.take().map_or(mention.lead, str::to_owned),
            dir,
            set_up: self.set_up,
            ..mention
        });
        if let Some(Hazard::Changes | Hazard::Endless | Hazard::NeedsSetUp) = command.hazard {
            self.set_up = self.set_up.max(if moves {
                SetUp::Elsewhere
            } else {
                SetUp::Skipped
            });
        }
        self.follows_command = true;
    }
}

/// Whether a line of an unfamiliar form, such as `Rscript2 fit.R`, may yet be a command.
fn has_a_file_or_flag(line: &str) -> bool {
    let mut words = line.split(' ');
    let is_name = |first: &str| first.contains(char::is_lowercase) && !first.ends_with(':');
    words.next().is_some_and(is_name)
        && words
            .next()
            .is_some_and(|second| second.contains(['-', '/', '.']))
}

/// The fewest lines, from `first` on, that the shell parser takes for a whole command.
/// A loop or an `if` that it cannot read is still taken whole, so that its body is not run alone.
fn whole_command(first: &str, lines: &[CodeLine]) -> (String, usize) {
    let opens_block = among(
        "for while until if case",
        first.split(' ').next().unwrap_or_default(),
    );
    let opens_more = opens_block
        || first.contains("<<")
        || first.ends_with(['\\', '{', '"', '\'', '(', '|', '&']);
    let mut text = first.to_owned();
    for taken in 1..=lines.len().min(LONGEST_COMMAND) {
        if !text.ends_with('\\') && Script::parse(&text).is_some() {
            return (text, taken);
        }
        match lines.get(taken) {
            Some(next) if text.len() < command::LONGEST => text.extend(["\n", &next.text]),
            _ => break,
        }
    }
    let goes_on = |line: &&CodeLine| opens_more && !line.text.trim().is_empty();
    let more = lines[1..]
        .iter()
        .take_while(goes_on)
        .map(|line| line.text.as_str());
    let all: Vec<&str> = [first].into_iter().chain(more).collect();
    (all.join("\n"), all.len())
}

/// The code, up to where the parser's last command ends, and the comment after it.
fn without_comment(text: &str) -> (&str, &str) {
    let script = Script::parse(text).unwrap_or_default();
    let end = script.commands.last().map_or(0, |last| last.span.end);
    match text[end..]
        .find(" #")
        .filter(|at| !text[end + at..].contains('\n'))
    {
        Some(at) => (text[..end + at].trim_end(), comment_text(&text[end + at..])),
        None => (text, ""),
    }
}

fn comment_text(line: &str) -> &str {
    clip(line.trim_start_matches(['#', ' ', '\t']), REACH)
}
