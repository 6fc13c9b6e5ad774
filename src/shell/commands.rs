//! The simple commands in any line or script.

use super::{Script, Word};

/// Every simple command, however deeply nested, with its words unquoted.
/// Unlike [`Script::parse`] this makes the best of anything, so it proves nothing.
pub fn commands(line: &str) -> Vec<Vec<String>> {
    let script = Script::parse(line).unwrap_or_else(|| Script::salvage(line));
    let commands = script.all_commands().into_iter();
    let simple = commands.filter(|command| !command.words.is_empty());
    simple
        .map(|command| command.words.iter().map(unquoted).collect())
        .collect()
}

/// A word that expands is left unexpanded: `"$dir/a b"` gives `$dir/a b`.
fn unquoted(word: &Word) -> String {
    let split = word.literal().is_none().then(|| shlex::split(word.text()));
    match split.flatten().as_deref() {
        Some([whole]) => whole.clone(),
        _ => word.text().to_owned(),
    }
}
