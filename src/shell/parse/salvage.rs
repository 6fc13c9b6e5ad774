//! Makes the best of a line that the parser refuses, by passing over what it cannot read.
//! Words, quotes and here-documents are read as ever, and any operator ends a command.

use super::{Command, Parser, Script};

impl Script {
    /// The commands that `line` seems to hold. Their links and places mean nothing.
    pub(in crate::shell) fn salvage(line: &str) -> Self {
        let mut parser = Parser {
            is_salvaging: true,
            ..Parser::new(line)
        };
        let mut script = parser.salvaged();
        while parser.eat(")") {
            script.commands.extend(parser.salvaged().commands);
        }
        script
    }
}

impl Parser<'_> {
    /// Reads up to the end, or up to a closing parenthesis that was not opened on the way.
    pub(super) fn salvaged(&mut self) -> Script {
        let (mut commands, mut command) = (Vec::new(), Command::default());
        let mut open: usize = 0;
        loop {
            let before = self.skip_blanks();
            if before.is_empty() || before.starts_with(')') && open == 0 {
                commands.push(command);
                return Script { commands };
            } else if self.is_at_a_redirect() {
                command.redirects.extend(self.redirect(commands.len()));
            } else if self.is_at_a_word() {
                self.add_word(&mut command);
            } else {
                commands.push(std::mem::take(&mut command));
                match self.next_char() {
                    Some('\n') => _ = self.here_documents(&mut commands),
                    Some('(') => open += 1,
                    Some(')') => open -= 1,
                    _ => {}
                }
            }
            if self.rest.len() == before.len() {
                self.next_char();
            }
        }
    }
}
