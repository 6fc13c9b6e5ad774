//! Whether a Rust file is compiled: only a chain of `mod` lines from a target's root makes it so.

use std::collections::HashMap;

use super::paths::{self, folder, name, stem};
use super::source::Module;

/// Every `mod` line of a project, by the name or the file that it declares.
#[derive(Default)]
pub struct Modules<'a>(HashMap<&'a str, Vec<(&'a str, &'a Module)>>);

impl<'a> Modules<'a> {
    pub fn of(files: impl Iterator<Item = (&'a str, &'a [Module])>) -> Self {
        let mut all = Self::default();
        for (path, modules) in files {
            for module in modules {
                let lines = all.0.entry(module_name(&module.0)).or_default();
                lines.push((path, module));
            }
        }
        all
    }

    /// Whether `from` was compiled `then`, and `to` now is not, or only under a new condition.
    pub fn cut_off(&self, to: &str, then: &Self, from: &str) -> bool {
        let old = from.ends_with(".rs").then(|| then.gates(from)).flatten();
        old.is_some_and(|old| {
            self.gates(to)
                .is_none_or(|new| new.iter().any(|gate| !old.contains(gate)))
        })
    }

    /// The `#[cfg]` conditions on the way to `path`; none if nothing leads there.
    fn gates(&self, path: &str) -> Option<Vec<u32>> {
        self.search(path, &mut Vec::new())
    }

    fn search(&self, path: &str, seen: &mut Vec<&'a str>) -> Option<Vec<u32>> {
        if is_root(path) {
            return Some(Vec::new());
        }
        let mut ways = Vec::new();
        for &(parent, module) in self.0.get(module_name(path))? {
            if declares(parent, module, path) && !seen.contains(&parent) {
                seen.push(parent);
                ways.extend(
                    self.search(parent, seen)
                        .map(|gates| [gates, module.1.clone()].concat()),
                );
            }
        }
        ways.into_iter().min_by_key(Vec::len)
    }
}

fn module_name(path: &str) -> &str {
    if name(path) == "mod.rs" {
        name(folder(path))
    } else {
        stem(path)
    }
}

fn is_root(path: &str) -> bool {
    let holds_targets = matches!(name(folder(path)), "tests" | "benches" | "examples")
        && !paths::folders(path).any(|folder| folder == "src");
    matches!(name(path), "lib.rs" | "main.rs" | "build.rs")
        || name(path) != "mod.rs" && (holds_targets || folder(path).ends_with("src/bin"))
}

fn declares(parent: &str, module: &Module, path: &str) -> bool {
    if module.0.ends_with(".rs") {
        return paths::join(folder(parent), &module.0).is_some_and(|named| named == path);
    }
    let home = if name(path) == "mod.rs" {
        folder(folder(path))
    } else {
        folder(path)
    };
    let owns_folder = is_root(parent) || name(parent) == "mod.rs";
    if owns_folder {
        folder(parent) == home
    } else {
        parent.strip_suffix(".rs") == Some(home)
    }
}
