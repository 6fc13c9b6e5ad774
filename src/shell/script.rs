//! A command line as a flat list of simple commands and the operators between them.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    pub commands: Vec<Command>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// Whether `!` stands before it, which inverts its whole pipeline.
    pub negated: bool,
    /// The `NAME=value` words in front.
    pub assignments: Vec<Word>,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    /// The body of `( … )`, which then has no words.
    pub subshell: Option<Script>,
    /// What joins it to the next command.
    pub link: Link,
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

#[derive(Clone, Debug, PartialEq, Eq)]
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

impl Word {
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
