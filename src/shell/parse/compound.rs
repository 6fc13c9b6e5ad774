//! `if`, `for`, `while`, `case`, `{ }` and functions. Only the commands in them are kept, and not
//! when each one runs.

use super::{Compound, Parser};

/// The reserved words that end a list of commands.
const ENDINGS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

impl<'a> Parser<'a> {
    pub(super) fn is_at_an_ending(&self) -> bool {
        self.rest.starts_with(";;") || ENDINGS.iter().any(|word| self.is_at_keyword(word))
    }

    pub(super) fn is_at_a_compound(&self) -> bool {
        let openings = ["{", "if", "while", "until", "for", "case"];
        openings.iter().any(|word| self.is_at_keyword(word)) || self.function_head().is_some()
    }

    pub(super) fn compound(&mut self) -> Option<Compound> {
        self.within(|parser| {
            let mut found = Compound::default();
            if let Some(body) = parser.function_head() {
                parser.rest = body;
                parser.skip_lines();
                parser.is_at_keyword("{").then_some(())?;
            }
            if parser.keyword("{") {
                parser.list(&mut found, "}")?;
            } else if parser.keyword("if") {
                parser.branches(&mut found)?;
            } else if parser.keyword("for") {
                parser.for_head(&mut found)?;
                parser.list(&mut found, "done")?;
            } else if parser.keyword("case") {
                parser.cases(&mut found)?;
            } else if parser.keyword("while") || parser.keyword("until") {
                parser.list(&mut found, "do")?;
                parser.list(&mut found, "done")?;
            }
            Some(found)
        })
    }

    /// What follows `name()`, if that is next.
    fn function_head(&self) -> Option<&'a str> {
        let is_in_a_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let after_name = self.rest.trim_start_matches(is_in_a_name);
        let name = &self.rest[..self.rest.len() - after_name.len()];
        let is_a_name = name.starts_with(char::is_alphabetic) && !super::RESERVED.contains(&name);
        (after_name.trim_start_matches(' ').strip_prefix("()")).filter(|_| is_a_name)
    }

    /// Reads commands, and then the reserved word `ending`.
    fn list(&mut self, found: &mut Compound, ending: &str) -> Option<()> {
        found.scripts.push(self.script()?);
        self.keyword(ending).then_some(())
    }

    /// The rest of `if`.
    fn branches(&mut self, found: &mut Compound) -> Option<()> {
        loop {
            self.list(found, "then")?;
            found.scripts.push(self.script()?);
            if self.keyword("else") {
                return self.list(found, "fi");
            } else if !self.keyword("elif") {
                return self.keyword("fi").then_some(());
            }
        }
    }

    /// `NAME in WORDS; do`.
    fn for_head(&mut self, found: &mut Compound) -> Option<()> {
        self.skip_blanks();
        self.word()?;
        self.skip_blanks();
        if self.keyword("in") {
            while !self.skip_blanks().starts_with([';', '\n']) {
                found.words.push(self.word()?);
            }
        }
        self.eat(";");
        self.skip_lines();
        self.keyword("do").then_some(())
    }

    /// The rest of `case`.
    fn cases(&mut self, found: &mut Compound) -> Option<()> {
        self.skip_blanks();
        found.words.push(self.word()?);
        self.skip_lines();
        self.keyword("in").then_some(())?;
        loop {
            self.skip_lines();
            if self.keyword("esac") {
                return Some(());
            }
            self.eat("(");
            self.patterns(found)?;
            if !self.is_at_an_ending() {
                found.scripts.push(self.script()?);
            }
            (self.eat(";;") || self.is_at_keyword("esac")).then_some(())?;
        }
    }

    /// `a | b)`.
    fn patterns(&mut self, found: &mut Compound) -> Option<()> {
        loop {
            self.skip_blanks();
            found.words.push(self.word()?);
            self.skip_blanks();
            if !self.eat("|") {
                return self.eat(")").then(|| self.skip_lines());
            }
        }
    }

    fn is_at_keyword(&self, word: &str) -> bool {
        let ends_a_word = |rest: &str| rest.is_empty() || rest.starts_with(super::SEPARATORS);
        self.rest.strip_prefix(word).is_some_and(ends_a_word)
    }

    fn keyword(&mut self, word: &str) -> bool {
        self.is_at_keyword(word) && self.eat(word)
    }

    fn skip_lines(&mut self) {
        while self.skip_blanks().starts_with('\n') {
            self.eat("\n");
        }
    }
}
