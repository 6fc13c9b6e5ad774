//! One word: its quotes, and what bash would expand or run in it.

use super::{Command, Compound, DEEPEST, Parser, SEPARATORS, Script, Word};

/// What has been seen of a word so far.
#[derive(Default)]
pub(super) struct Parts {
    /// With its quotes removed.
    value: String,
    expands: bool,
    pub(super) runs: Vec<Script>,
}

impl Parser<'_> {
    pub(super) fn is_at_a_word(&self) -> bool {
        match self.rest.as_bytes() {
            [b'\\', b'\n', next, ..] => !b" \t\n;&|)".contains(next),
            [b'<' | b'>', b'(', ..] => true,
            [next, ..] => !SEPARATORS.contains(&char::from(*next)),
            [] => false,
        }
    }

    pub(super) fn word(&mut self) -> Option<Word> {
        let (before, mut parts) = (self.rest, Parts::default());
        while self.is_at_a_word() {
            let read = self.part(&mut parts);
            self.tolerate(read)?;
        }
        Some(match self.read_since(before) {
            "" => return None,
            "[" => Word::Literal("[".into()),
            source if !parts.runs.is_empty() => Word::Running(source.into(), parts.runs),
            source if parts.expands => Word::Expanding(source.into()),
            _ => Word::Literal(parts.value),
        })
    }

    /// One character of a word, or all of the quotation or expansion that it starts.
    fn part(&mut self, parts: &mut Parts) -> Option<()> {
        match self.next_char()? {
            '\\' => parts.value.push(self.next_char().filter(|c| *c != '\n')?),
            '\'' => parts.value += self.up_to('\'')?,
            '"' => self.double_quoted(parts)?,
            '`' => self.backquoted(parts)?,
            '$' if self.eat("'") => self.escaped_string(parts)?,
            '$' => self.expansion(parts)?,
            '<' | '>' => self.process_substitution(parts)?,
            '*' | '?' | '[' | '{' => parts.expands = true,
            '~' if parts.value.is_empty() || parts.value.ends_with(['=', ':']) => {
                parts.expands = true;
            }
            other => parts.value.push(other),
        }
        Some(())
    }

    /// The rest of `<( … )`. Nothing waits for its commands, so they are given as a compound.
    fn process_substitution(&mut self, parts: &mut Parts) -> Option<()> {
        self.eat("(");
        (!self.rest.starts_with('(')).then_some(())?;
        let compound = Compound {
            words: Vec::new(),
            scripts: vec![self.parenthesised()?],
        };
        let commands = vec![Command {
            compound: Some(compound),
            ..Command::default()
        }];
        parts.runs.push(Script { commands });
        Some(())
    }

    fn double_quoted(&mut self, parts: &mut Parts) -> Option<()> {
        self.interpolated(parts)?;
        self.eat("\"").then_some(())
    }

    /// Reads text in which only `$`, `` ` `` and `\` are special, up to a `"` or the end.
    pub(super) fn interpolated(&mut self, parts: &mut Parts) -> Option<()> {
        loop {
            parts.value += self.take_until(|byte| b"\"$`\\".contains(&byte));
            if self.rest.is_empty() || self.rest.starts_with('"') {
                return Some(());
            }
            match self.next_char()? {
                '$' if self.rest.starts_with('"') => parts.value.push('$'),
                first @ ('`' | '$') => {
                    let read = match first {
                        '`' => self.backquoted(parts),
                        _ => self.expansion(parts),
                    };
                    self.tolerate(read)?;
                }
                _ => match self.next_char()? {
                    '\n' => {}
                    escaped @ ('"' | '$' | '`' | '\\') => parts.value.push(escaped),
                    other => parts.value.extend(['\\', other]),
                },
            }
        }
    }

    /// What follows a `$`.
    fn expansion(&mut self, parts: &mut Parts) -> Option<()> {
        // An old form of arithmetic, what a continued line could hide, and what could belong to `$$`.
        const UNREAD: [&str; 5] = ["[", "\\\n", "$(", "${", "$'"];
        parts.expands = true;
        if UNREAD.iter().any(|start| self.rest.starts_with(start)) {
            return None;
        } else if self.eat("((") {
            self.take_until(|byte| !byte.is_ascii_alphanumeric() && !b" $_+-*/%".contains(&byte));
            self.eat("))").then_some(())?;
        } else if self.eat("(") {
            parts.runs.push(self.parenthesised()?);
        } else if self.eat("{") {
            self.depth += 1;
            let read = self.braced(parts);
            self.depth -= 1;
            read?;
        }
        Some(())
    }

    /// The rest of `${…}`. From bash 5.3, `${ …; }` runs commands.
    fn braced(&mut self, parts: &mut Parts) -> Option<()> {
        if self.depth > DEEPEST || self.rest.starts_with([' ', '\t', '|', '(']) {
            return None;
        }
        loop {
            match self.next_char()? {
                '}' => return Some(()),
                '$' => self.expansion(parts)?,
                '"' => self.double_quoted(parts)?,
                '\\' => _ = self.next_char().filter(|c| *c != '\n')?,
                // Inside double quotes these quote nothing, so what they hold must not matter.
                '\'' if self.up_to('\'')?.contains(['}', '"', '$', '`', '\\']) => return None,
                '<' | '>' if self.rest.starts_with('(') => return None,
                '`' | '{' | '\n' => return None,
                _ => {}
            }
        }
    }

    /// The rest of `` `…` ``. Backslashes in it are read twice, so none is accepted.
    fn backquoted(&mut self, parts: &mut Parts) -> Option<()> {
        let inner = self
            .up_to('`')
            .filter(|inner| !inner.contains('\\') || self.is_salvaging)?;
        parts.runs.push(self.nested(inner)?.whole_script()?);
        Some(())
    }

    /// The rest of `$'…'`. To a plain `sh`, `\'` would end it.
    fn escaped_string(&mut self, parts: &mut Parts) -> Option<()> {
        parts.expands = true;
        let mut read = Some(());
        loop {
            match self.next_char()? {
                '\'' => return read,
                '\\' if self.next_char()? == '\'' => read = None,
                _ => {}
            }
        }
    }
}
