//! What the guard knows of a language, and what each of its `conventions` can mean.

use std::sync::OnceLock;

use super::Effect;
use super::conventions::LANGUAGES;
use super::lexer::Syntax;
use super::pattern::Patterns;

pub type Rule = (Meaning, &'static str);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Declares a function; the last word is its name.
    Function,
    /// Declares a function whose name makes it a test.
    TestFunction,
    /// Makes the function that follows a test.
    TestAttribute,
    /// Starts a call such as `it("adds", …)`.
    TestCall,
    /// Starts a call such as `describe("sums", …)`.
    GroupCall,
    /// Declares a class or an inline module.
    Group,
    /// Names a module in another file.
    Module,
    /// Starts a call that asserts something of its arguments.
    Assert,
    /// The same, but only with a matcher after it.
    Expect,
    /// Starts a statement that asserts the rest of its line.
    AssertLine,
    /// Fails the test, or asserts something of what stands before it.
    Verdict,
    /// Has this effect on the test or group that it is in.
    Has(Effect),
    /// The same under a condition, which follows.
    HasIf(Effect),
    /// The same as a key in the options of a test call.
    OptionKey(Effect),
    /// Starts a statement that passes only if what it holds fails.
    Inverts,
    /// Its words and strings are tags of the test or group that it is on.
    Tag,
    Try,
    /// Ruby's handler, which needs no `try` before it.
    Rescue,
    /// The handler of a promise, or a block that keeps what is thrown in it.
    Catch,
    /// What follows is a table of cases.
    Rows,
    /// The same in the head of a `for` loop.
    LoopsOver,
    /// What stands before it is a table of cases.
    RowsBefore,
    /// An attribute that is one row.
    Row,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blocks {
    Braces,
    /// Braces, with attributes before a declaration.
    AnnotatedBraces,
    Indentation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Rust,
    Go,
    Python,
    JavaScript,
    Jvm,
    Ruby,
    CSharp,
    Shell,
    C,
    Php,
    Swift,
    Elixir,
}

impl Family {
    pub fn of(path: &str) -> Option<Self> {
        Language::of(path).map(|language| language.family)
    }
}

pub struct Language {
    pub family: Family,
    pub(super) extensions: &'static [&'static str],
    pub syntax: Syntax,
    pub blocks: Blocks,
    pub(super) rules: &'static [Rule],
    pub(super) patterns: OnceLock<Patterns>,
}

impl Language {
    pub fn of(path: &str) -> Option<&'static Self> {
        let (_, extension) = path.rsplit_once('.')?;
        LANGUAGES
            .into_iter()
            .find(|language| language.extensions.contains(&extension))
    }

    pub fn patterns(&self) -> &Patterns {
        self.patterns.get_or_init(|| Patterns::new(self.rules))
    }
}
