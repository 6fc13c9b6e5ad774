//! The scripts of `package.json`, as npm, pnpm, Yarn and Bun run them.

use serde_json::Value;

use super::Content;
use super::walk::Walk;
use crate::guard::globs::wildcard;
use crate::guard::paths;

/// Which packages a command is for.
enum Packages<'a> {
    Nearest,
    All,
    Named(Vec<&'a str>),
}

impl Walk<'_> {
    pub fn package_manager(&mut self, folder: &str, program: &str, arguments: &[&str]) {
        let mut folder = folder.to_owned();
        let (mut all, mut named) = (false, Vec::new());
        let mut operands = Vec::new();
        let mut words = arguments.iter().copied().take_while(|&word| word != "--");
        while let Some(word) = words.next() {
            let (flag, attached) = word
                .split_once('=')
                .map_or((word, None), |(flag, value)| (flag, Some(value)));
            let mut value = || attached.or_else(|| words.next()).unwrap_or("");
            match flag {
                "--prefix" | "-C" | "--dir" | "--cwd" => {
                    folder = paths::join(&folder, value()).unwrap_or_default()
                }
                "-w" if program == "pnpm" => {}
                "-w" | "--workspace" | "workspace" | "--filter" | "-F" => named.push(value()),
                "--workspaces" | "-ws" | "-r" | "--recursive" | "workspaces" | "foreach" => {
                    all = true
                }
                _ if word.starts_with('-') => {}
                _ => operands.push(word),
            }
        }
        let script = match operands[..] {
            ["test", ..] if program == "bun" => return,
            ["run" | "run-script", script, ..] => script,
            ["t" | "tst", ..] => "test",
            ["install" | "ci" | "i" | "add" | "audit" | "pack", ..] | [] => return,
            [script, ..] => script,
        };
        let packages = match (all, named.is_empty()) {
            (_, false) => Packages::Named(named),
            (true, _) => Packages::All,
            _ => Packages::Nearest,
        };
        // `yarn jest` and `bun check.ts` start a program when no script has that name.
        if !self.scripts(&folder, &packages, script) && program != "npm" {
            let start = operands
                .iter()
                .position(|&word| word == script)
                .unwrap_or(0);
            self.command(&folder, &operands[start..]);
        }
    }

    /// Tools that are given the names of scripts.
    pub fn script_runner(&mut self, folder: &str, program: &str, arguments: &[&str]) {
        for word in arguments.iter().filter(|word| !word.starts_with('-')) {
            match (program, word.strip_prefix("npm:")) {
                ("turbo" | "lerna" | "nx", _) => _ = self.scripts(folder, &Packages::All, word),
                ("concurrently", None) => self.commands(folder, word),
                (_, script) => _ = self.scripts(folder, &Packages::Nearest, script.unwrap_or(word)),
            }
        }
    }

    /// Follows the scripts that `pattern` names. False if there is none.
    fn scripts(&mut self, folder: &str, packages: &Packages, pattern: &str) -> bool {
        let manifests = match packages {
            Packages::Nearest => Vec::from_iter(self.read_upwards(folder, &["package.json"])),
            Packages::All | Packages::Named(_) => {
                let tree = self.tree;
                let members = tree.files.iter().map(|file| &file.path).filter(|path| {
                    paths::under(folder, path).is_some_and(|path| path.ends_with("/package.json"))
                        && !paths::is_foreign(path, tree)
                });
                members.filter_map(|path| self.read("", path)).collect()
            }
        };
        let mut found = false;
        for (path, text) in manifests {
            let manifest: Value = serde_json::from_str(&text).unwrap_or_default();
            let home = paths::folder(&path);
            if let Packages::Named(names) = packages
                && !names
                    .iter()
                    .any(|name| is_named(name, home, manifest["name"].as_str().unwrap_or("")))
            {
                continue;
            }
            let scripts = &manifest["scripts"];
            let names = scripts
                .as_object()
                .into_iter()
                .flat_map(|scripts| scripts.keys());
            for name in names.filter(|name| wildcard(pattern, name)) {
                let [pre, own, post] = ["pre", "", "post"]
                    .map(|hook| scripts[format!("{hook}{name}")].as_str().unwrap_or(""));
                // What `npm init` writes is no way to run tests.
                if own.contains("no test specified") && own.contains("exit 1") {
                    continue;
                }
                found = true;
                let id = format!("{path} {name}");
                self.enter(
                    id.clone(),
                    &path,
                    &format!("scripts.{name}"),
                    Content::of_script(own, false),
                    |walk| {
                        for (hook, text) in [("pre", pre), ("post", post)] {
                            let label = format!("scripts.{hook}{name}");
                            walk.enter(
                                format!("{id} {hook}"),
                                &path,
                                &label,
                                Content::of_script(text, false),
                                |walk| walk.commands(home, text),
                            );
                        }
                        walk.commands(home, own);
                    },
                );
            }
        }
        found
    }
}

/// Whether a workspace filter takes in the package in `folder`.
fn is_named(filter: &str, folder: &str, name: &str) -> bool {
    let filter = filter.trim_matches(['.', '^', '{', '}']).trim_matches('/');
    filter.starts_with(['!', '['])
        || [name, paths::name(name), folder]
            .iter()
            .any(|it| wildcard(filter, it))
        || paths::under(filter, folder).is_some()
}
