//! Reads a settings file of any format as values under dotted keys.

use std::collections::BTreeMap;

use crate::guard::source::lexer::{Kind, NEARBY, Syntax, Tokens};
use crate::guard::source::{JAVASCRIPT_SYNTAX, PYTHON_SYNTAX, indented_end};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Toml,
    /// The same, with `autotests = false` read as the list of what is still tested.
    Cargo,
    Yaml,
    Ini,
    Xml,
    /// JSON, or a program that mostly assigns literals to names.
    Code,
    /// The same, and pytest's hooks.
    Conftest,
    /// Command-line flags, under the key `options`.
    Flags,
}

#[derive(Default)]
pub struct Values(pub BTreeMap<String, Vec<String>>);

impl Values {
    /// What cannot be parsed has no values; its runner will refuse it too.
    pub fn read(format: Format, path: &str, text: &str) -> Self {
        let mut values = Self::default();
        let data = match format {
            Format::Toml | Format::Cargo => toml_edit::de::from_str(text).ok(),
            Format::Yaml => crate::yaml::parse(text).ok(),
            _ => None,
        };
        match format {
            Format::Toml | Format::Yaml => values.data("", &data.unwrap_or_default()),
            Format::Cargo => values.cargo(data.unwrap_or_default()),
            Format::Ini => values.ini(text),
            Format::Xml => values.xml(text),
            Format::Code if [".rb", ".exs", "cov"].iter().any(|end| path.ends_with(end)) => {
                values.code(text, &PYTHON_SYNTAX)
            }
            Format::Code => values.code(text, &JAVASCRIPT_SYNTAX),
            Format::Conftest => values.conftest(text),
            Format::Flags => text
                .lines()
                .filter(|line| !line.starts_with('#'))
                .for_each(|line| values.add("options", line)),
        }
        values
    }

    fn add(&mut self, key: &str, value: &str) {
        if !value.trim().is_empty() {
            self.0
                .entry(key.trim_start_matches('.').to_owned())
                .or_default()
                .push(value.trim().to_owned());
        }
    }

    fn data(&mut self, key: &str, value: &serde_json::Value) {
        use serde_json::Value;
        match value {
            Value::Object(fields) => fields
                .iter()
                .for_each(|(name, value)| self.data(&format!("{key}.{name}"), value)),
            Value::Array(items) => {
                for item in items {
                    match item["name"].as_str() {
                        Some(name) => self.data(&format!("{key}.{name}"), item),
                        None => self.data(key, item),
                    }
                }
            }
            Value::String(text) => self.add(key, text),
            Value::Null => {}
            other => self.add(key, &other.to_string()),
        }
    }

    fn cargo(&mut self, manifest: serde_json::Value) {
        const KEY: &str = "package.autotests";
        self.data("", &manifest);
        if self.0.remove(KEY).is_some_and(|values| values == ["false"]) {
            // The second stands for the packages below this one.
            self.add(KEY, "src");
            self.add(KEY, "*/**/tests");
            for target in manifest["test"].as_array().into_iter().flatten() {
                let named = format!("tests/{}", target["name"].as_str().unwrap_or(""));
                self.add(
                    KEY,
                    target["path"]
                        .as_str()
                        .unwrap_or(&named)
                        .trim_end_matches("main.rs"),
                );
            }
        }
    }

    fn ini(&mut self, text: &str) {
        let (mut section, mut key) = ("", String::new());
        for line in text
            .lines()
            .filter(|line| !line.trim_start().starts_with(['#', ';']))
        {
            let value = if let Some(name) = line.strip_prefix('[') {
                section = name.trim_end().trim_end_matches(']');
                continue;
            } else if let Some((name, value)) = line
                .split_once(['=', ':'])
                .filter(|_| !line.starts_with([' ', '\t']))
            {
                key = format!("{section}.{}", name.trim());
                value
            } else {
                line
            };
            value
                .split_whitespace()
                .for_each(|word| self.add(&key, word));
        }
    }

    /// A Maven plugin goes by its `artifactId`, and its executions count as the plugin itself.
    fn xml(&mut self, text: &str) {
        let mut open: Vec<&str> = Vec::new();
        let uncommented = text.split("<!--").enumerate().map(|(at, part)| {
            if at == 0 {
                part
            } else {
                part.split_once("-->").map_or("", |(_, rest)| rest)
            }
        });
        for (tag, content) in uncommented
            .flat_map(|part| part.split('<'))
            .filter_map(|part| part.split_once('>'))
        {
            if tag.starts_with('/') {
                open.pop();
                continue;
            }
            let (name, attributes) = tag.split_once(char::is_whitespace).unwrap_or((tag, ""));
            if let ("artifactId", Some(plugin @ &mut "plugin")) = (name, open.last_mut()) {
                *plugin = content.trim();
            }
            open.push(name);
            let named = open
                .iter()
                .rev()
                .take(8)
                .rev()
                .filter(|name| !name.starts_with("execution"));
            let key = named.copied().collect::<Vec<_>>().join(".");
            self.add(&key, content);
            let mut parts = attributes.split('"');
            while let (Some(name), Some(value)) = (parts.next(), parts.next()) {
                self.add(
                    &format!("{key}.{}", name.trim_matches([' ', '='])),
                    &value.replace('\\', "/"),
                );
            }
            if tag.ends_with(['/', '?']) || tag.starts_with('!') {
                open.pop();
            }
        }
    }

    /// `name: value`, `name = value`, `name(value)` and `name value`, under the names of the braces around them.
    fn code(&mut self, text: &str, syntax: &Syntax) {
        let tokens = Tokens::new(text, syntax);
        for at in 0..tokens.len() {
            let is_word = tokens.kind(at) == Some(Kind::Word);
            let assigns =
                tokens.is(at + 1, b':') || tokens.is(at + 1, b'=') || tokens.is(at + 1, b'+');
            let starts_statement = is_word
                && (tokens.starts_line(at) || tokens.follows(at, b'.') || tokens.follows(at, b'{'));
            if !(starts_statement || assigns && (is_word || tokens.kind(at) == Some(Kind::Text))) {
                continue;
            }
            let in_list = tokens.is(at + 1, b':') && tokens.word(at) != "filter_run_excluding";
            let end = tokens.line_end(if assigns { at + 2 } else { at });
            let end = tokens
                .siblings(at)
                .take(NEARBY)
                .take_while(|&next| next < end)
                .find(|&next| in_list && tokens.is(next, b','))
                .unwrap_or(end);
            let key = key(&tokens, at);
            let value = at + 1..end.min(at + 10 * NEARBY);
            // What stands in braces has keys of its own.
            let value =
                value.take_while(|&next| !tokens.is(next, b'{') || tokens.word(at) == "onlyIf");
            for next in value {
                let is_fraction =
                    tokens.kind(next) == Some(Kind::Number) && tokens.is(next + 1, b'.');
                match tokens.kind(next) {
                    Some(Kind::Number) if is_fraction => self.add(
                        &key,
                        &format!("{}.{}", tokens.text(next), tokens.text(next + 2)),
                    ),
                    Some(Kind::Number) if tokens.follows(next, b'.') => {}
                    Some(Kind::Text | Kind::Number) => self.add(&key, tokens.text(next)),
                    Some(Kind::Word)
                        if matches!(tokens.word(next), "true" | "false")
                            || tokens.follows(next, b':') && next > at + 2
                            || tokens.word(at) == "filter_run_excluding" =>
                    {
                        self.add(&key, tokens.text(next))
                    }
                    _ => {}
                }
            }
        }
    }

    fn conftest(&mut self, text: &str) {
        /// A hook that has none of these words only watches or orders the tests.
        const MEDDLING: &[&str] = &[
            "skip",
            "xfail",
            "remove",
            "pop",
            "clear",
            "del",
            "True",
            "force_result",
            "force_exception",
            "pytest_deselected",
        ];
        const OUTCOMES: &[&str] = &["outcome", "exitstatus", "testsfailed", "obj"];
        let tokens = Tokens::new(text, &PYTHON_SYNTAX);
        for at in 0..tokens.len() {
            let word = tokens.word(at);
            if word.starts_with("collect_ignore") {
                let texts =
                    (at..tokens.line_end(at)).filter(|&next| tokens.kind(next) == Some(Kind::Text));
                texts.for_each(|next| self.add(word, tokens.text(next)));
            } else if matches!(word, "exit" | "_exit")
                && tokens.is(at + 1, b'(')
                && tokens.text(at + 2) == "0"
                || word == "allow_module_level"
            {
                self.add(
                    "exit",
                    &tokens.digest(tokens.line_start(at)..at).to_string(),
                );
            } else if word.starts_with("pytest_") && tokens.word(at.wrapping_sub(1)) == "def" {
                let body = tokens.after(at + 1)..indented_end(&tokens, at);
                let meddles = |next: usize| {
                    let assigned = |at: usize| tokens.is(at, b'=') && !tokens.is(at + 1, b'=');
                    MEDDLING.contains(&tokens.word(next))
                        || OUTCOMES.contains(&tokens.word(next))
                            && tokens.follows(next, b'.')
                            && assigned(next + 1)
                        || tokens.word(next) == "items" && assigned(tokens.after(next + 1))
                        || tokens.word(next) == "return"
                            && tokens.line_end(next) > next + 1
                            && !word.contains("runtest_")
                };
                if body.clone().any(meddles) {
                    // `"slow" in item.keywords`, `item.get_closest_marker("slow")`
                    let is_mark = |&next: &usize| {
                        tokens.kind(next) == Some(Kind::Text)
                            && (matches!(tokens.word(next + 1), "in" | "not")
                                || (next.saturating_sub(4)..next)
                                    .any(|at| tokens.word(at).contains("_marker")))
                    };
                    for mark in body.clone().filter(is_mark) {
                        self.add("skipped_marks", tokens.text(mark));
                    }
                    self.add(word, &tokens.digest(body).to_string());
                }
            }
        }
    }
}

/// The name at `at`, after the names that lead to it: `test.coverage.lines`, `tasks.test.exclude`.
fn key(tokens: &Tokens, at: usize) -> String {
    let mut names = Vec::new();
    let mut name = Some(at);
    while let Some(last) = name.filter(|_| names.len() < 12) {
        names.push(tokens.text(last));
        name = if tokens.follows(last, b'.') {
            last.checked_sub(2)
        } else {
            let mut brackets =
                std::iter::successors(tokens.within(last), |&open| tokens.within(open))
                    .take(NEARBY);
            brackets.find_map(|open| {
                let is_name =
                    |&before: &usize| matches!(tokens.kind(before), Some(Kind::Word | Kind::Text));
                let before = (open.saturating_sub(2)..open).rev().find(is_name);
                before.filter(|_| !tokens.follows(open, b',') && !tokens.is(open, b'('))
            })
        };
    }
    names.reverse();
    names.join(".")
}
