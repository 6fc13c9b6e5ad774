//! Reads the rules and variables of a makefile or a justfile.

use std::collections::btree_map::Entry;

use super::{Dialect, Makefile, Walk};
use crate::guard::globs::wildcard;
use crate::guard::paths;

impl Makefile {
    pub fn parse(&mut self, walk: &mut Walk, dialect: Dialect, path: &str, text: &str) {
        walk.observe_globs(text);
        let mut conditions: Vec<String> = Vec::new();
        let mut current: Vec<String> = Vec::new();
        let text = text.replace("\\\n", " ");
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            if line.starts_with('\t') || dialect == Dialect::Just && line.starts_with(' ') {
                self.add_to_recipes(&current, line, &conditions);
                continue;
            }
            let line = line.split('#').next().unwrap_or("").trim();
            self.is_open_ended |=
                line.starts_with("$(") && !line.contains(':') || line.contains("$(eval");
            let (keyword, rest) = line.split_once(' ').unwrap_or((line, ""));
            match keyword {
                "ifeq" | "ifneq" | "ifdef" | "ifndef" => conditions.push(line.to_owned()),
                "else" => conditions
                    .last_mut()
                    .into_iter()
                    .for_each(|last| last.push_str(line)),
                "endif" => _ = conditions.pop(),
                "include" | "-include" | "sinclude" | "import" | "import?" => {
                    for name in self.expand(rest).split_whitespace() {
                        self.include(walk, dialect, name.trim_matches(['"', '\'']));
                    }
                }
                "define" => {
                    let body = lines.by_ref().take_while(|line| line.trim() != "endef");
                    let body = body.collect::<Vec<_>>().join("\n");
                    self.assign(path, rest.trim_end_matches('='), &body, &conditions);
                }
                "alias" => {
                    let (name, target) = rest.split_once(":=").unwrap_or_default();
                    self.rule(path, name, target, &conditions);
                }
                _ => match (assignment(line, dialect), line.split_once(':')) {
                    (Some((left, value)), _) => self.assign(path, left, value, &conditions),
                    (_, Some((left, right))) if dialect == Dialect::Just => {
                        current = self.just_rule(path, left, right);
                    }
                    (_, Some((left, right))) => {
                        current = self.make_rule(path, left, right, &conditions);
                    }
                    _ => {}
                },
            }
        }
    }

    fn include(&mut self, walk: &mut Walk, dialect: Dialect, pattern: &str) {
        let pattern = paths::join(&self.home, pattern).unwrap_or_default();
        let tree = walk.tree;
        let matching = tree
            .files
            .iter()
            .filter(|file| pattern.contains('*') && wildcard(&pattern, &file.path));
        for name in matching.map(|file| &file.path).chain([&pattern]) {
            if self.included.insert(name.clone()) {
                match walk.read("", name) {
                    Some((path, text)) => self.parse(walk, dialect, &path, &text),
                    None => self.is_open_ended |= !name.contains('*') && !name.ends_with(".d"),
                }
            }
        }
    }

    /// `left` is all that stands before the `=`, such as `export FLAGS +`.
    fn assign(&mut self, path: &str, left: &str, value: &str, conditions: &[String]) {
        let name = left.trim_end_matches([':', '?', '+', '!', ' ']);
        let name = name.rsplit(' ').next().unwrap_or(name);
        let added = value.trim().strip_prefix(&format!("$({name})"));
        let entry = self.variables.entry(name.to_owned());
        let overrides =
            matches!(entry, Entry::Occupied(_)) && !left.ends_with('+') && added.is_none();
        let variable = entry.or_default();
        variable.path = path.to_owned();
        variable.overrides += u64::from(overrides);
        let value = added.unwrap_or(value).trim();
        variable.value += &format!(" {} {value}", conditions.join(" "));
    }

    fn just_rule(&mut self, path: &str, left: &str, right: &str) -> Vec<String> {
        let (name, parameters) = left.split_once(' ').unwrap_or((left, ""));
        let name = name.trim_start_matches('@');
        let prerequisites = right.replace(['(', ')', '&'], " ");
        self.rule(path, name, &prerequisites, &[parameters.to_owned()])
    }

    fn make_rule(
        &mut self,
        path: &str,
        left: &str,
        right: &str,
        conditions: &[String],
    ) -> Vec<String> {
        let (prerequisites, recipe) = right.split_once(';').unwrap_or((right, ""));
        let prerequisites = match prerequisites.trim_start_matches(':') {
            names if left.starts_with('.') => self.expand(names),
            names => names.to_owned(),
        };
        let names = self.rule(path, &self.expand(left), &prerequisites, conditions);
        // Only the recipes of `::` rules all run.
        let is_single = !right.starts_with(':');
        for name in &names {
            if let Some(target) = self.targets.get_mut(name) {
                target.is_complete = is_single && !target.recipe.is_empty();
            }
        }
        self.add_to_recipes(&names, recipe, &[]);
        names
    }

    /// Returns the targets that the lines after it belong to.
    fn rule(
        &mut self,
        path: &str,
        names: &str,
        prerequisites: &str,
        conditions: &[String],
    ) -> Vec<String> {
        let names: Vec<String> = names.split_whitespace().map(str::to_owned).collect();
        for name in &names {
            if !name.starts_with('.') && !name.contains('%') {
                self.first_target.get_or_insert_with(|| name.clone());
            }
            let target = self.targets.entry(name.clone()).or_default();
            target.path = path.to_owned();
            target.head.extend(conditions.iter().map(String::as_str));
            if prerequisites.contains('=') {
                target.head.push_str(prerequisites);
            } else {
                target
                    .prerequisites
                    .extend(prerequisites.split_whitespace().map(str::to_owned));
            }
        }
        names
    }

    fn add_to_recipes(&mut self, names: &[String], line: &str, conditions: &[String]) {
        let line = line.trim();
        for name in names.iter().filter(|_| !line.is_empty()) {
            if let Some(target) = self.targets.get_mut(name) {
                if std::mem::take(&mut target.is_complete) {
                    target.head.push_str("(overridden)");
                }
                target.head.extend(conditions.iter().map(String::as_str));
                target
                    .recipe
                    .extend([line.trim_start_matches(['@', '+']), "\n"]);
            }
        }
    }
}

/// What stands on each side of the `=`, unless that comes after a rule's colon.
fn assignment(line: &str, dialect: Dialect) -> Option<(&str, &str)> {
    let (left, value) = line.split_once('=')?;
    let is_rule = left.trim_end_matches(':').contains(':');
    (!is_rule && (dialect == Dialect::Make || left.ends_with(':'))).then_some((left, value))
}
