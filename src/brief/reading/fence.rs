//! The commands in a code block, each with its comments and the output shown below it.

use std::ops::Range;

use super::syntax::Syntax;
use super::tokens::{self, Kind, Token, significant};
use crate::brief::command::{self, Shape};
use crate::brief::layout::blocks::{Code, CodeLine};
use crate::brief::vocabulary::programs::{PLAIN_FENCES, SHELL_FENCES};
use crate::brief::vocabulary::wordings::Cue;
use crate::text::one_line;

#[derive(Default)]
pub struct Step<'a> {
    /// With the `export` and `source` lines above it, which it would otherwise lack.
    pub code: String,
    pub source: Range<usize>,
    /// Where an earlier `cd` line went.
    pub dir: Option<String>,
    /// The comment that says what it is for.
    pub purpose: Option<&'a str>,
    /// The comment that says what to expect.
    pub verdict: Option<&'a str>,
    /// The lines below a `$` prompt.
    pub output: Vec<&'a str>,
    /// Whether it may as well be a line of output.
    pub is_doubtful: bool,
}

impl Step<'_> {
    /// The step as a criterion's text. `shared` is the verdict on the whole block.
    pub fn wording(&self, shared: Option<&str>) -> String {
        let purpose = self.purpose.map(|words| format!("{words}: "));
        let result = self.verdict.or(self.output.first().copied()).or(shared);
        let result = result.map(|words| format!(" ({})", one_line(words, 200)));
        let (purpose, result) = (purpose.unwrap_or_default(), result.unwrap_or_default());
        format!("{purpose}`{}`{result}", self.code)
    }
}

#[derive(Default)]
pub struct Fence<'a> {
    pub steps: Vec<Step<'a>>,
    /// A last comment that says what to expect of them all.
    pub verdict: Option<&'a str>,
    /// Comments that stand alone and ask for something by hand.
    pub by_hand: Vec<&'a CodeLine>,
}

/// Whether the block is in no programming language.
pub fn is_readable(code: &Code) -> bool {
    code.language.is_empty() || SHELL_FENCES.has(&code.language) || PLAIN_FENCES.has(&code.language)
}

pub fn has_prompts(code: &Code) -> bool {
    code.lines
        .iter()
        .any(|line| line.text.trim_start().starts_with("$ "))
}

pub fn read(code: &Code) -> Fence<'_> {
    let mut reader = Reader {
        is_shell: SHELL_FENCES.has(&code.language),
        has_prompts: has_prompts(code),
        ..Reader::default()
    };
    let mut lines = if is_readable(code) {
        &code.lines[..]
    } else {
        &[]
    };
    while !lines.is_empty() {
        lines = &lines[reader.take(lines)..];
    }
    reader.end_paragraph();
    reader.fence
}

#[derive(Default)]
struct Reader<'a> {
    fence: Fence<'a>,
    is_shell: bool,
    has_prompts: bool,
    dir: Option<String>,
    setup: String,
    /// The comment above the next command.
    comment: Option<&'a CodeLine>,
    /// Whether only comments and output have come since the last command.
    follows_step: bool,
}

impl<'a> Reader<'a> {
    /// Reads what starts at the first line, and says how many lines that is.
    fn take(&mut self, lines: &'a [CodeLine]) -> usize {
        let text = lines[0].text.trim_start();
        let last = self.fence.steps.last_mut().filter(|_| self.follows_step);
        if text.is_empty() {
            self.end_paragraph();
        } else if text.starts_with('#') {
            let comment = comment_text(text);
            match last {
                Some(step) if is_verdict(comment) && self.comment.is_none() => {
                    step.verdict.get_or_insert(comment);
                }
                _ => _ = self.comment.get_or_insert(&lines[0]),
            }
        } else if self.has_prompts && !text.starts_with("$ ") {
            last.into_iter().for_each(|step| step.output.push(text));
        } else {
            return self.command(lines);
        }
        1
    }

    fn end_paragraph(&mut self) {
        self.follows_step = false;
        if let Some(line) = self.comment.take() {
            let comment = comment_text(&line.text);
            if comment.to_lowercase().contains("manual") {
                self.fence.by_hand.push(line);
            } else if is_verdict(comment) {
                self.fence.verdict = Some(comment);
            }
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
        let shape = Shape::of(first);
        let (mut code, mut end, mut remark) = (String::new(), start, None);
        let mut syntax = Syntax::default();
        let mut taken = 0;
        for line in lines {
            let whole = if taken == 0 { first } else { &line.text };
            let (text, comment) = syntax.line(whole);
            code.extend([if taken == 0 { "" } else { "\n" }, text]);
            end = line
                .source
                .end
                .saturating_sub(whole.len() - text.len())
                .max(start);
            remark = comment.or(remark);
            taken += 1;
            let may_be_words =
                shape != Some(Shape::Known) && !self.is_shell && !text.ends_with('\\');
            if syntax.is_complete(text) || may_be_words {
                break;
            }
        }
        self.step(code, start..end, remark);
        taken
    }

    fn step(&mut self, code: String, source: Range<usize>, remark: Option<&'a str>) {
        self.follows_step = false;
        let (program, rest) = code.split_once(' ').unwrap_or((&code, ""));
        let is_simple = !code.contains(['&', '|', ';']);
        let shape = Shape::of(&code);
        if program == "cd" && is_simple {
            self.dir = change_dir(self.dir.take(), rest.trim_matches(['"', '\'']));
        } else if (matches!(program, "export" | "source" | ".") && is_simple)
            || is_assignment(&code, shape)
        {
            if self.setup.len() <= command::LONGEST {
                self.setup.extend([&code, " && "]);
            }
        } else if matches!(program, "echo" | "set" | "sleep") && is_simple {
            // They check nothing, and the commands below do not need them.
        } else if matches!(shape, Some(Shape::Known | Shape::Lone))
            || ((self.is_shell || self.has_prompts)
                && (shape.is_some() || has_arguments(program, rest)))
        {
            let above = self.comment.take().map(|line| comment_text(&line.text));
            let verdict = [remark, above]
                .into_iter()
                .flatten()
                .find(|comment| is_verdict(comment));
            let fits = self.setup.len() <= command::LONGEST;
            let own_dir = program == "cd"
                && self
                    .dir
                    .as_ref()
                    .is_some_and(|dir| rest.starts_with(dir.as_str()));
            self.fence.steps.push(Step {
                code: if fits {
                    format!("{}{code}", self.setup)
                } else {
                    code
                },
                source,
                dir: self.dir.clone().filter(|_| !own_dir),
                is_doubtful: shape.is_none(),
                purpose: above
                    .into_iter()
                    .chain(remark)
                    .find(|&comment| Some(comment) != verdict),
                verdict,
                output: Vec::new(),
            });
            self.follows_step = true;
        }
    }
}

/// Whether a line of an unfamiliar form may yet be a program with a flag or a file.
fn has_arguments(program: &str, rest: &str) -> bool {
    let is_name = program.contains(char::is_lowercase) && !program.ends_with(':');
    is_name
        && rest
            .split(' ')
            .any(|word| word.starts_with('-') || word.trim_end_matches('.').contains(['.', '/']))
}

fn is_assignment(code: &str, shape: Option<Shape>) -> bool {
    code.split_once('=').is_some_and(|(name, value)| {
        let is_name =
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        is_name && (shape.is_none() || value.starts_with("$("))
    })
}

/// Where `cd target` goes from `dir`. `None` is the project root.
fn change_dir(dir: Option<String>, target: &str) -> Option<String> {
    let from = dir
        .filter(|dir| !target.starts_with('/') && dir.len() < 256)
        .unwrap_or_default();
    let mut parts: Vec<&str> = from.split('/').filter(|_| !from.is_empty()).collect();
    for part in target.trim_end_matches('/').split('/') {
        match part {
            "." => {}
            "-" => parts.clear(),
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/")).filter(|dir| !dir.is_empty())
}

pub fn comment_text(line: &str) -> &str {
    line.trim_start_matches(['#', ' ', '\t'])
}

/// Whether a comment says what to expect, and not what the next command is for.
fn is_verdict(comment: &str) -> bool {
    use Cue::{Exit, Expected, NoOutput, Nothing, Prints, Returns};
    let tokens = tokens::of_text(comment);
    tokens.iter().take(3).any(Token::is_duty)
        || significant(&tokens).is_some_and(|(first, rest)| match first.kind {
            Kind::Cue(Expected) => !first.says("then"),
            Kind::Cue(Prints | Returns) => {
                first.text.ends_with('s')
                    || !first.text.starts_with(char::is_alphabetic)
                    || first.says("output")
            }
            Kind::Cue(Exit | NoOutput | Nothing) => true,
            Kind::Number => rest.is_empty(),
            _ => false,
        })
}
