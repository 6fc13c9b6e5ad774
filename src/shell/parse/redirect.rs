//! Redirects, and the bodies of here-documents.

use super::word::Parts;
use super::{Command, Parser, Redirect, Script, Word};

pub(super) struct HereDocument {
    /// The index of the command that reads it.
    command: usize,
    delimiter: String,
    /// A quoted delimiter keeps the body from being expanded.
    is_quoted: bool,
    strips_tabs: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn is_at_a_redirect(&self) -> bool {
        let after_digits = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_a_substitution = after_digits.starts_with("<(") || after_digits.starts_with(">(");
        after_digits.starts_with(['<', '>']) && !is_a_substitution || self.rest.starts_with("&>")
    }

    pub(super) fn redirect(&mut self, command: usize) -> Option<Redirect> {
        const OPERATORS: [&str; 11] = [
            "<<<", "<<-", "<<", "<&", "<", "&>>", "&>", ">>", ">|", ">&", ">",
        ];
        let descriptor = self.take_until(|byte| b"<>&".contains(&byte));
        let operator = OPERATORS.into_iter().find(|operator| self.eat(operator))?;
        let before = self.skip_blanks();
        let target = self.word()?;
        let source = self.read_since(before);
        let is_number = source.bytes().all(|byte| byte.is_ascii_digit());
        Some(match operator {
            // Only bash takes several digits for a descriptor. In `> 1>f` it takes the target too.
            _ if descriptor.len() > 1 || is_number && self.rest.starts_with(['<', '>']) => {
                return None;
            }
            ">&" if (descriptor, source) == ("2", "1") => Redirect::ErrorsToOutput,
            ">&" | "<&" if is_number => Redirect::Rewire,
            ">&" | "<&" => return None,
            "<" | "<<<" => Redirect::Input(target),
            "<<" | "<<-" => {
                let delimiter = target.literal()?.to_owned();
                self.awaited.push(HereDocument {
                    command,
                    is_quoted: delimiter != source,
                    delimiter,
                    strips_tabs: operator == "<<-",
                });
                Redirect::Input(Word::Literal(String::new()))
            }
            _ => Redirect::Output(target),
        })
    }

    /// Reads the bodies that follow a line's end. Only the commands that they run are kept.
    pub(super) fn here_documents(&mut self, commands: &mut [Command]) -> Option<()> {
        for document in std::mem::take(&mut self.awaited) {
            let body = self.body_of(&document)?;
            if document.is_quoted {
                continue;
            }
            let runs = self
                .substitutions_in(body)
                .unwrap_or_else(|| vec![any_program()]);
            if !runs.is_empty() {
                let input = Redirect::Input(Word::Running(String::new(), runs));
                commands[document.command].redirects.push(input);
            }
        }
        Some(())
    }

    fn substitutions_in(&self, body: &'a str) -> Option<Vec<Script>> {
        let (mut body, mut parts) = (self.nested(body)?, Parts::default());
        while !body.rest.is_empty() {
            body.interpolated(&mut parts)?;
            body.eat("\"");
        }
        Some(parts.runs)
    }

    fn body_of(&mut self, document: &HereDocument) -> Option<&'a str> {
        let (before, delimiter) = (self.rest, document.delimiter.as_str());
        let mut is_continued = false;
        while !self.rest.is_empty() {
            let body = self.read_since(before);
            let line = self.take_until(|byte| byte == b'\n');
            let line = line.trim_start_matches(|c| document.strips_tabs && c == '\t');
            self.eat("\n");
            if line == delimiter && !is_continued {
                return Some(body);
            }
            let stem = line.trim_end_matches('\\');
            is_continued = !document.is_quoted && (line.len() - stem.len()) % 2 == 1;
            // Bash would join `E\` and `OF`, and inside `$(…)` it also stops at `EOF)`.
            let may_be_the_end = is_continued && delimiter.starts_with(stem)
                || self.depth > 0 && line.starts_with(delimiter) && line.contains(')');
            if may_be_the_end {
                break;
            }
        }
        None
    }
}

/// Stands for what a body runs when that is not understood. Where the body ends is still known.
fn any_program() -> Script {
    let words = vec![Word::Expanding("$program".into())];
    let commands = vec![Command {
        words,
        ..Command::default()
    }];
    Script { commands }
}
