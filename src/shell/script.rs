//! A command line as a flat list of simple commands and the operators between them.
//!
//! tree-sitter-bash finds the pieces, but it groups `a && b | c` wrongly and
//! passes over some characters that bash acts on. So only its leaves are used,
//! only a short list of node kinds is accepted, and every byte between leaves
//! must be accounted for. Anything else is not understood.

use std::cell::RefCell;

use tree_sitter::{Node, Parser, Tree};

use crate::text::among;

/// Longer lines, which are nearly always a file being written, are not read.
const LONGEST: usize = 256 * 1024;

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

    /// Its value if that is known, and otherwise its source.
    pub fn text(&self) -> &str {
        match self {
            Self::Literal(text) | Self::Expanding(text) | Self::Running(text, _) => text,
        }
    }
}

impl Script {
    /// `None` when the line holds anything but simple commands, subshells and operators.
    pub fn parse(line: &str) -> Option<Self> {
        if let Some(command) = plain_words(line) {
            let commands = vec![command];
            return Some(Self { commands });
        }
        let tree = syntax(line)?;
        let root = tree.root_node();
        if root.has_error() || line.contains(['\r', '\0', '\x0b', '\x0c']) {
            return None;
        }
        Reader::new(line, 0, 0).script(&children(root), line.len())
    }
}

/// The commonest line, words of plain characters, is read without loading the grammar.
fn plain_words(line: &str) -> Option<Command> {
    const RESERVED: &str = "if then elif else fi for while until do done case esac in \
                            select function coproc";
    let plain = |c: char| c.is_ascii_alphanumeric() || " -_./:@,+".contains(c);
    let first = line.split_whitespace().next()?;
    let words = line.split_whitespace();
    (line.chars().all(plain) && !among(RESERVED, first)).then(|| Command {
        words: words.map(|word| Word::Literal(word.into())).collect(),
        ..Command::default()
    })
}

fn syntax(line: &str) -> Option<Tree> {
    thread_local! {
        static PARSER: RefCell<Option<Parser>> = RefCell::new({
            let mut parser = Parser::new();
            let language = tree_sitter_bash::LANGUAGE.into();
            parser.set_language(&language).ok().map(|()| parser)
        });
    }
    if line.len() > LONGEST {
        return None;
    }
    PARSER.with_borrow_mut(|parser| parser.as_mut()?.parse(line, None))
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

/// Every simple command in a line or a script, however deeply nested, unquoted.
/// Unlike [`Script::parse`] this makes the best of anything, so it proves nothing.
pub fn commands(line: &str) -> Vec<Vec<String>> {
    if let Some(command) = plain_words(line) {
        return vec![command.words.iter().map(|w| w.text().into()).collect()];
    }
    let mut found = Vec::new();
    let Some(tree) = syntax(line) else {
        return found;
    };
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        let parts = children(node);
        if node.kind() == "command" {
            let is_word = |part: &&Node| {
                part.kind() != "variable_assignment" && !part.kind().ends_with("redirect")
            };
            let unquoted = |part: &Node| {
                let source = &line[part.byte_range()];
                unquote(source).unwrap_or_else(|| source.to_owned())
            };
            found.push(parts.iter().filter(is_word).map(unquoted).collect());
        }
        pending.extend(parts.into_iter().rev());
    }
    found
}

fn unquote(source: &str) -> Option<String> {
    let [word] = shlex::split(source)?.try_into().ok()?;
    Some(word)
}

/// Whether bash would do more to this word than remove its quotes.
fn expands(source: &str) -> bool {
    let mut quote = None;
    let mut chars = source.chars().peekable();
    let mut previous = '=';
    while let Some(c) = chars.next() {
        match (quote, c) {
            (Some('\''), '\'') | (Some('"'), '"') => quote = None,
            (Some('\''), _) => {}
            (_, '\\') => _ = chars.next(),
            (Some(_), '$') if chars.peek() == Some(&'"') => {}
            (_, '$' | '`') => return true,
            (None, '\'' | '"') => quote = Some(c),
            (None, '*' | '?' | '[' | '{' | '(' | '<' | '>') => return true,
            (None, '~') if previous == '=' || previous == ':' => return true,
            _ => {}
        }
        previous = c;
    }
    false
}

struct Reader<'a> {
    source: &'a str,
    /// Everything before this byte is accounted for.
    at: usize,
    depth: usize,
    done: Vec<Command>,
    current: Command,
}

impl<'a> Reader<'a> {
    const DEEPEST: usize = 8;

    fn new(source: &'a str, at: usize, depth: usize) -> Self {
        Self {
            source,
            at,
            depth,
            done: Vec::new(),
            current: Command::default(),
        }
    }

    fn script(mut self, nodes: &[Node], end: usize) -> Option<Script> {
        let mut pending: Vec<Node> = nodes.iter().rev().copied().collect();
        while let Some(node) = pending.pop() {
            match node.kind() {
                "list"
                | "pipeline"
                | "redirected_statement"
                | "command"
                | "negated_command"
                | "heredoc_redirect"
                | "variable_assignments" => {
                    pending.extend(children(node).into_iter().rev());
                }
                _ => self.leaf(node)?,
            }
        }
        self.advance(end..end)?;
        if self.is_started() {
            self.finish(Link::Then)?;
        }
        let last = self.done.last()?;
        matches!(last.link, Link::Then | Link::Background).then_some(Script {
            commands: self.done,
        })
    }

    fn is_started(&self) -> bool {
        self.current != Command::default()
    }

    fn finish(&mut self, link: Link) -> Option<()> {
        self.is_started().then_some(())?;
        self.current.link = link;
        self.done.push(std::mem::take(&mut self.current));
        Some(())
    }

    /// Steps over a leaf, and says whether blank space stood before it.
    fn advance(&mut self, leaf: std::ops::Range<usize>) -> Option<bool> {
        let gap = self.source.get(self.at..leaf.start)?.replace("\\\n", "");
        gap.chars().all(|c| " \t\n".contains(c)).then_some(())?;
        if gap.contains('\n') && self.is_started() {
            self.finish(Link::Then)?;
        }
        self.at = leaf.end;
        Some(!gap.is_empty() || !self.is_started())
    }

    fn leaf(&mut self, node: Node) -> Option<()> {
        let source = &self.source[node.byte_range()];
        // The grammar loses the dash of `python3 - <<EOF`.
        let gap = self.source.get(self.at..node.start_byte())?;
        if source.starts_with("<<") && gap.starts_with(' ') && gap.trim_matches(' ') == "-" {
            self.current.words.push(Word::Literal("-".into()));
            self.at = node.start_byte();
        }
        let spaced = self.advance(node.byte_range())?;
        match node.kind() {
            "&&" => self.finish(Link::And)?,
            "||" => self.finish(Link::Or)?,
            "|" => self.finish(Link::Pipe)?,
            "|&" => {
                self.current.redirects.push(Redirect::ErrorsToOutput);
                self.finish(Link::Pipe)?;
            }
            "&" => self.finish(Link::Background)?,
            ";" => self.finish(Link::Then)?,
            "comment" if spaced => {}
            "!" if !self.is_started() => self.current.negated = true,
            "subshell" if self.current.words.is_empty() && !source.starts_with("((") => {
                self.current.subshell = Some(self.enclosed(node)?);
            }
            "file_redirect" | "herestring_redirect" => self.redirect(node, spaced)?,
            "<<" | "<<-" | "heredoc_end" => {}
            "heredoc_start" => {
                (self.heredoc_ends_as_in_bash(node) == Some(true)).then_some(())?;
                let input = Redirect::Input(Word::Literal(String::new()));
                self.current.redirects.push(input);
            }
            // The body follows its command's line, so what it runs is kept with the last one.
            "heredoc_body" => {
                let scripts = self.substitutions(node)?;
                if !scripts.is_empty() {
                    let input = Redirect::Input(Word::Running(String::new(), scripts));
                    self.done.last_mut()?.redirects.push(input);
                }
            }
            "variable_assignment" if spaced && self.current.words.is_empty() => {
                let word = self.word(node)?;
                self.current.assignments.push(word);
            }
            "declaration_command" | "unset_command" if self.current.words.is_empty() => {
                self.at = node.start_byte();
                for part in children(node) {
                    let spaced = self.advance(part.byte_range())?;
                    self.argument(part, spaced)?;
                }
            }
            "test_command" if spaced && self.current.words.is_empty() => {
                let is_simple = !source.contains(['\n', ';', '|', '&', '<', '>', '#']);
                (is_simple && self.substitutions(node)?.is_empty()).then_some(())?;
                let whole = Word::Expanding(source.to_owned());
                self.current.words = vec![Word::Literal("[".into()), whole];
            }
            "command_name"
            | "word"
            | "number"
            | "string"
            | "raw_string"
            | "ansi_c_string"
            | "concatenation"
            | "simple_expansion"
            | "expansion"
            | "command_substitution"
            | "brace_expression"
            | "=="
            | "=~" => self.argument(node, spaced)?,
            _ => return None,
        }
        Some(())
    }

    /// The grammar also ends a here-document at a line that merely resembles its delimiter.
    fn heredoc_ends_as_in_bash(&self, start: Node) -> Option<bool> {
        let parts = children(start.parent()?);
        let end = parts.iter().find(|part| part.kind() == "heredoc_end")?;
        let strips_tabs = parts.iter().any(|part| part.kind() == "<<-");
        let written = &self.source[start.byte_range()];
        let delimiter = unquote(written)?;
        let (mut at, mut is_continued) = (start.end_byte(), true);
        for line in self.source[at..].split('\n') {
            at += line.len();
            let text = line.trim_start_matches(|c| strips_tabs && c == '\t');
            if text == delimiter && !is_continued {
                return Some(at == end.end_byte());
            }
            is_continued = written == delimiter && line.ends_with('\\');
            at += 1;
        }
        None
    }

    fn argument(&mut self, node: Node, spaced: bool) -> Option<()> {
        (spaced && self.current.subshell.is_none()).then_some(())?;
        let word = self.word(node)?;
        self.current.words.push(word);
        Some(())
    }

    /// What stands between a node's opening and closing marks.
    fn enclosed(&self, node: Node) -> Option<Script> {
        let parts = children(node);
        let [open, inner @ .., close] = parts.as_slice() else {
            return None;
        };
        (self.depth < Self::DEEPEST).then_some(())?;
        Reader::new(self.source, open.end_byte(), self.depth + 1).script(inner, close.start_byte())
    }

    fn substitutions(&self, node: Node) -> Option<Vec<Script>> {
        let mut scripts = Vec::new();
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            match node.kind() {
                "command_substitution" => scripts.push(self.enclosed(node)?),
                "process_substitution" | "arithmetic_expansion" => return None,
                _ => pending.extend(children(node)),
            }
        }
        Some(scripts)
    }

    fn word(&self, node: Node) -> Option<Word> {
        let source = &self.source[node.byte_range()];
        let scripts = self.substitutions(node)?;
        if !scripts.is_empty() {
            return Some(Word::Running(source.to_owned(), scripts));
        }
        let value = unquote(source).filter(|_| !source.starts_with(['\n', ' ', '\t']))?;
        if !expands(source) {
            return Some(Word::Literal(value));
        }
        // A substitution that the grammar did not find is not understood.
        (!source.contains('`') && !source.contains("$(")).then(|| Word::Expanding(source.into()))
    }

    fn redirect(&mut self, node: Node, spaced: bool) -> Option<()> {
        let parts = children(node);
        let (descriptor, rest) = match parts.split_first()? {
            (first, rest) if first.kind() == "file_descriptor" => {
                let digits = &self.source[first.byte_range()];
                (spaced && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(())?;
                (Some(digits), rest)
            }
            _ => (None, parts.as_slice()),
        };
        let [operator, target, arguments @ ..] = rest else {
            return None;
        };
        let between = &self.source[operator.end_byte()..target.start_byte()];
        between.chars().all(|c| c == ' ').then_some(())?;
        let word = self.word(*target)?;
        let is_number = word.text().bytes().all(|byte| byte.is_ascii_digit());
        self.current.redirects.push(match operator.kind() {
            ">&" if descriptor == Some("2") && word.text() == "1" => Redirect::ErrorsToOutput,
            ">&" | "<&" if is_number => Redirect::Rewire,
            "<" | "<<<" => Redirect::Input(word),
            ">" | ">>" | ">|" | "&>" | "&>>" => Redirect::Output(word),
            _ => return None,
        });
        // The grammar hangs the words after a redirect on it. Bash gives them to the command.
        self.at = target.end_byte();
        for argument in arguments {
            let spaced = self.advance(argument.byte_range())?;
            self.argument(*argument, spaced)?;
        }
        Some(())
    }
}
