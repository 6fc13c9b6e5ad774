//! A command line as a flat list of simple commands and the operators between them.

use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub commands: Vec<Command>,
}

#[derive(Clone, Debug, Default)]
pub struct Command {
    /// Whether `!` stands before it, which inverts its whole pipeline.
    pub negated: bool,
    /// The `NAME=value` words in front.
    pub assignments: Vec<Word>,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    /// The body of `( … )`, which then has no words.
    pub subshell: Option<Script>,
    /// The inside of `if`, a loop, `case`, `{ … }` or a function, which then has no words.
    pub compound: Option<Compound>,
    /// What joins it to the next command.
    pub link: Link,
    /// Where it stands in the line, without any `!` or link.
    pub span: Range<usize>,
    /// Where each of `words` stands.
    pub word_spans: Vec<Range<usize>>,
}

/// Which of its scripts run, and how often, is not known.
#[derive(Clone, Debug, Default)]
pub struct Compound {
    /// What `for` goes through, and what `case` compares.
    pub words: Vec<Word>,
    pub scripts: Vec<Script>,
}

impl Script {
    /// Each command followed by those inside it, at any depth.
    pub fn all_commands(&self) -> Vec<&Command> {
        self.commands.iter().flat_map(Command::with_inner).collect()
    }

    pub fn pipelines(&self) -> impl Iterator<Item = &[Command]> {
        self.commands.split_inclusive(|c| c.link != Link::Pipe)
    }
}

impl Command {
    /// The scripts directly inside it: its body, and its substitutions.
    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        let targets = self.redirects.iter().filter_map(Redirect::target);
        let words = (self.assignments.iter().chain(&self.words))
            .chain(self.compound.iter().flat_map(|compound| &compound.words))
            .chain(targets);
        (words.flat_map(Word::scripts).chain(&self.subshell))
            .chain(self.compound.iter().flat_map(|compound| &compound.scripts))
    }

    /// This command followed by those inside it, at any depth.
    pub fn with_inner(&self) -> Vec<&Self> {
        let inner = self.scripts().flat_map(Script::all_commands);
        std::iter::once(self).chain(inner).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Link {
    /// `;`, a new line, or the end.
    #[default]
    Then,
    And,
    Or,
    Pipe,
    Background,
}

#[derive(Clone, Debug)]
pub enum Word {
    /// The program gets exactly this.
    Literal(String),
    /// As written. It holds a variable, a glob or the like.
    Expanding(String),
    /// As written. It holds a command substitution, so it runs these as well.
    Running(String, Vec<Script>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Redirect {
    /// `2>&1`.
    ErrorsToOutput,
    /// Another copy or close of a descriptor, such as `>&2`.
    Rewire,
    /// `< file`, a here-document or a here-string.
    Input(Word),
    /// `> file`, `2>> file`, `&> file`.
    Output(Word),
}

impl Redirect {
    /// Its file or text.
    pub fn target(&self) -> Option<&Word> {
        match self {
            Self::Input(word) | Self::Output(word) => Some(word),
            Self::ErrorsToOutput | Self::Rewire => None,
        }
    }
}

/// Words are equal wherever they stand in their lines.
impl PartialEq for Word {
    fn eq(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other) && self.text() == other.text()
    }
}

impl Eq for Word {}

impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        self.text()
    }
}

impl Word {
    /// What its substitutions run.
    pub fn scripts(&self) -> &[Script] {
        match self {
            Self::Running(_, scripts) => scripts,
            _ => &[],
        }
    }

    pub fn literal(&self) -> Option<&str> {
        match self {
            Self::Literal(text) => Some(text),
            _ => None,
        }
    }

    pub fn runs_commands(&self) -> bool {
        matches!(self, Self::Running(..))
    }

    /// Its value if that is known, and otherwise its source.
    pub fn text(&self) -> &str {
        match self {
            Self::Literal(text) | Self::Expanding(text) | Self::Running(text, _) => text,
        }
    }
}
