//! Reads the rules and variables of a makefile or a justfile.

use super::{Dialect, Makefile, Walk};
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
                    let body: Vec<&str> = lines
                        .by_ref()
                        .take_while(|line| line.trim() != "endef")
                        .collect();
                    self.assign(
                        path,
                        rest.trim_end_matches(['=', ':', ' ']),
                        &body.join("\n"),
                        &conditions,
                    );
                }
                "alias" => {
                    let (name, target) = rest.split_once(":=").unwrap_or_default();
                    self.rule(path, name, target, &conditions);
                }
                _ => match (line.find(':'), line.find('=')) {
                    (colon, Some(equals))
                        if colon.is_none_or(|colon| {
                            equals <= colon + 2
                                && line[colon.min(equals)..equals]
                                    .bytes()
                                    .all(|byte| byte == b':')
                        }) && (dialect == Dialect::Make || line.contains(":=")) =>
                    {
                        let name = line[..equals].trim_end_matches([':', '?', '+', '!', ' ']);
                        self.assign(
                            path,
                            name.rsplit(' ').next().unwrap_or(name),
                            &line[equals + 1..],
                            &conditions,
                        );
                    }
                    (Some(colon), _) if dialect == Dialect::Just => {
                        let (name, parameters) = line[..colon]
                            .split_once(' ')
                            .unwrap_or((&line[..colon], ""));
                        let conditions = [parameters.to_owned()];
                        current = self.rule(
                            path,
                            name.trim_start_matches('@'),
                            &line[colon + 1..].replace(['(', ')', '&'], " "),
                            &conditions,
                        );
                    }
                    (Some(colon), _) => {
                        let (prerequisites, recipe) = line[colon + 1..]
                            .split_once(';')
                            .unwrap_or((&line[colon + 1..], ""));
                        current = self.rule(
                            path,
                            &self.expand(&line[..colon]),
                            prerequisites.trim_start_matches(':'),
                            &conditions,
                        );
                        self.add_to_recipes(&current, recipe, &[]);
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
            .filter(|file| pattern.contains('*') && paths::wildcard(&pattern, &file.path));
        for name in matching.map(|file| &file.path).chain([&pattern]) {
            if self.included.insert(name.clone()) {
                match walk.read("", name) {
                    Some((path, text)) => self.parse(walk, dialect, &path, &text),
                    None => self.is_open_ended |= !name.contains('*') && !name.ends_with(".d"),
                }
            }
        }
    }

    fn assign(&mut self, path: &str, name: &str, value: &str, conditions: &[String]) {
        let variable = self.variables.entry(name.to_owned()).or_default();
        variable.0 = path.to_owned();
        variable
            .1
            .push_str(&format!(" {} {}", conditions.join(" "), value.trim()));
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
        for name in names {
            if let Some(target) = self.targets.get_mut(name) {
                target.head.extend(conditions.iter().map(String::as_str));
                target
                    .recipe
                    .extend([line.trim().trim_start_matches(['@', '+']), "\n"]);
            }
        }
    }
}
