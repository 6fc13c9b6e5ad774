//! The simple commands in any line or script, found by the full grammar of bash.

use std::cell::RefCell;

use tree_sitter::{Node, Parser, Tree};

use super::parse::LONGEST;
use super::{Command, Script, Word};
use crate::text::among;

/// Every simple command, however deeply nested, with its words unquoted.
/// Unlike [`Script::parse`] this makes the best of anything, so it proves nothing.
pub fn commands(line: &str) -> Vec<Vec<String>> {
    let plain = |script: Script| script.commands.iter().map(plain_words).collect();
    (Script::parse(line).and_then(plain)).unwrap_or_else(|| by_the_grammar(line))
}

/// The words of a command that is nothing but literal words, which needs no grammar to be loaded.
fn plain_words(command: &Command) -> Option<Vec<String>> {
    const NO_COMMAND_TO_THE_GRAMMAR: &str = "[ declare export local readonly typeset unset";
    let is_literal = |word: &Word| word.literal().is_some();
    let is_plain = !among(NO_COMMAND_TO_THE_GRAMMAR, command.words.first()?.text())
        && command.redirects.is_empty()
        && command
            .assignments
            .iter()
            .chain(&command.words)
            .all(is_literal);
    is_plain.then(|| {
        command
            .words
            .iter()
            .map(|word| word.text().into())
            .collect()
    })
}

fn by_the_grammar(line: &str) -> Vec<Vec<String>> {
    let mut found = Vec::new();
    let Some(tree) = syntax(line) else {
        return found;
    };
    let is_word =
        |part: &&Node| part.kind() != "variable_assignment" && !part.kind().ends_with("redirect");
    let unquoted = |part: &Node| {
        let source = &line[part.byte_range()];
        match shlex::split(source).as_deref() {
            Some([word]) => word.clone(),
            _ => source.to_owned(),
        }
    };
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        let parts: Vec<_> = node.children(&mut node.walk()).collect();
        if node.kind() == "command" {
            found.push(parts.iter().filter(is_word).map(unquoted).collect());
        }
        pending.extend(parts.into_iter().rev());
    }
    found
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
