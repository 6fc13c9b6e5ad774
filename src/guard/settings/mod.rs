//! The runners' settings: which tests they select, and what they demand.

mod formats;
mod table;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::discovery::Discovery;
use super::globs::{covers, wildcard};
use super::paths;
use super::record::Version;
use super::report::{Lost, Review};
use super::source::Family;
use formats::{Format, Values};
use table::{Direction, NARROWING_FLAGS, RUNNERS, Runner};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setting {
    runner: String,
    /// The whole dotted path.
    key: String,
    values: Vec<String>,
}

/// The runners that read the file at `path`, each with its format and the key that is theirs.
fn readers(path: &str) -> impl Iterator<Item = (&'static Runner, Format, &'static str)> {
    let name = paths::name(path);
    // Most of a tree is source, and is told by its extension alone.
    let is_source = Family::of(name).is_some()
        && !name.starts_with('.')
        && !name.contains(".config.")
        && !name.ends_with("_helper.rb")
        && name != "test_helper.exs"
        && name != "conftest.py";
    let runners = if is_source { &[] } else { RUNNERS };
    runners.iter().flat_map(move |runner| {
        let files = runner.files.iter().filter(move |(file, ..)| {
            if file.contains('/') {
                path.ends_with(file)
            } else {
                wildcard(file, name)
            }
        });
        files.map(move |&(_, format, section)| (runner, format, section))
    })
}

pub fn is_settings(path: &str) -> bool {
    readers(path).next().is_some()
}

pub fn read(path: &str, text: &str) -> Vec<Setting> {
    let mut values = None;
    let mut settings = Vec::new();
    for (runner, format, section) in readers(path) {
        let Values(values) = values.get_or_insert_with(|| Values::read(format, path, text));
        for (key, values) in values {
            let in_section = section.is_empty()
                || paths::words(key).any(|word| word.eq_ignore_ascii_case(section));
            if in_section && rule(runner, key).is_some() {
                settings.push(Setting {
                    runner: runner.name.to_owned(),
                    key: key.clone(),
                    values: values.clone(),
                });
            }
        }
    }
    settings
}

/// The direction of a key, and the end of it that the table names.
fn rule(runner: &Runner, key: &str) -> Option<(Direction, &'static str)> {
    let ends_key = |end: &&str| {
        key.strip_suffix(end)
            .is_some_and(|start| start.is_empty() || start.ends_with('.'))
    };
    runner
        .keys
        .iter()
        .find_map(|&(direction, ends)| Some((direction, ends.split('|').find(ends_key)?)))
}

impl Setting {
    fn rule(&self) -> Option<(&'static Runner, Direction, &'static str)> {
        let runner = RUNNERS.iter().find(|runner| runner.name == self.runner)?;
        rule(runner, &self.key).map(|(direction, end)| (runner, direction, end))
    }
}

/// The folder whose tests a settings file governs.
fn reach(path: &str) -> &str {
    let folder = paths::folder(path);
    if matches!(paths::name(folder), ".cargo" | ".config" | ".mvn") {
        paths::folder(folder)
    } else {
        folder
    }
}

/// Adds what these settings say about where tests are looked for.
pub fn inform(discovery: &mut Discovery, path: &str, settings: &[Setting]) {
    for setting in settings {
        if let Some((runner, _, key)) = setting.rule() {
            let values = setting.values.iter().map(String::as_str);
            let words: Vec<&str> = std::iter::once(key).chain(values).collect();
            discovery.selection.read(runner.name, &words);
        }
        let list = match setting.rule() {
            Some((_, Direction::Includes, _)) => &mut discovery.included,
            Some((_, Direction::Excludes, _)) => &mut discovery.excluded,
            Some((_, Direction::Flags, _)) => {
                let flags = flags(&setting.values);
                let ignored = flags
                    .iter()
                    .filter(|flag| flag.starts_with("--ignore"))
                    .filter_map(|flag| flag.split_once(' '));
                discovery.excluded.extend(
                    ignored.map(|(_, pattern)| (reach(path).to_owned(), pattern.trim().to_owned())),
                );
                continue;
            }
            _ => continue,
        };
        list.extend(
            setting
                .values
                .iter()
                .map(|pattern| (reach(path).to_owned(), pattern.clone())),
        );
    }
}

/// One setting of one folder, whichever of its files holds it.
struct Difference<'a> {
    path: &'a str,
    setting: &'a Setting,
    before: Vec<String>,
    after: Vec<String>,
}

/// Compares the settings of the files that changed. `started` are the programs that the checks start.
pub fn compare(
    before: &[Version],
    after: &[Version],
    test_files: &[&str],
    started: &[String],
    review: &mut Review,
) {
    let mut differences = BTreeMap::new();
    for (is_after, files) in [(false, before), (true, after)] {
        for &(path, facts) in files {
            for setting in &facts.settings {
                let Some((_, direction, end)) = setting.rule() else {
                    continue;
                };
                let key = if direction == Direction::TargetOff {
                    &*setting.key
                } else {
                    end
                };
                let entry = differences.entry((reach(path), &setting.runner, key));
                let difference = entry.or_insert(Difference {
                    path,
                    setting,
                    before: Vec::new(),
                    after: Vec::new(),
                });
                difference.path = path;
                let side = if is_after {
                    &mut difference.after
                } else {
                    &mut difference.before
                };
                side.extend(setting.values.iter().cloned());
            }
        }
    }
    for ((folder, _, key), difference) in differences {
        let Some((runner, direction, _)) = difference.setting.rule() else {
            continue;
        };
        let theirs = test_files
            .iter()
            .filter(|path| Family::of(path) == runner.family);
        let tests: Vec<&str> = theirs
            .filter_map(|path| paths::under(folder, path))
            .collect();
        let matters = match runner.family {
            Some(_) => !tests.is_empty() || direction == Direction::Floor || runner.name == "npm",
            None => started.iter().any(|program| program == runner.name),
        };
        if matters && difference.narrows(direction, &tests) {
            review.lose(difference.path, Lost::Setting, key);
        }
    }
}

/// Whether checks that start `program` are governed by settings in the table.
pub fn knows(program: &str) -> bool {
    RUNNERS
        .iter()
        .any(|runner| runner.family.is_none() && runner.name == program)
}

impl Difference<'_> {
    fn narrows(&self, direction: Direction, tests: &[&str]) -> bool {
        let (before, after) = (&self.before, &self.after);
        let mut added = after.iter().filter(|value| !before.contains(value));
        let takes_in =
            |patterns: &[String], test: &str| patterns.iter().any(|pattern| covers(pattern, test));
        let is = |word: &str, value: &String| value.eq_ignore_ascii_case(word);
        match direction {
            Direction::Free => false,
            Direction::Fixed => added.next().is_some(),
            Direction::On => added.any(|value| !is("false", value)),
            Direction::Off => added.any(|value| is("false", value)),
            Direction::Kept => {
                before.iter().any(|value| is("true", value))
                    && !after.iter().any(|value| is("true", value))
            }
            Direction::TargetOff => {
                added.any(|value| !is("true", value))
                    && tests.iter().any(|test| in_target(&self.setting.key, test))
            }
            Direction::Excludes => tests
                .iter()
                .any(|test| takes_in(after, test) && !takes_in(before, test)),
            Direction::Includes => {
                !after.is_empty()
                    && tests.iter().any(|test| {
                        (before.is_empty() || takes_in(before, test)) && !takes_in(after, test)
                    })
            }
            Direction::Members => tests
                .iter()
                .any(|test| takes_in(before, test) && !takes_in(after, test)),
            Direction::Floor => is_lowered(before, after),
            Direction::Flags => {
                let (before, after) = (flags(before), flags(after));
                let floors = |flags: &[String]| -> Vec<String> {
                    flags
                        .iter()
                        .filter_map(|flag| {
                            Some(flag.strip_prefix("--cov-fail-under")?.trim().to_owned())
                        })
                        .collect()
                };
                let narrows = |flag: &String| match flag.split_once(' ') {
                    Some(("--ignore" | "--ignore-glob", pattern)) => {
                        tests.iter().any(|test| covers(pattern.trim(), test))
                    }
                    _ if flag.starts_with('-') => {
                        NARROWING_FLAGS.iter().any(|start| flag.starts_with(start))
                    }
                    _ => tests.iter().any(|test| !covers(flag.trim(), test)),
                };
                is_lowered(&floors(&before), &floors(&after))
                    || after
                        .iter()
                        .any(|flag| !before.contains(flag) && narrows(flag))
            }
        }
    }
}

fn is_lowered(before: &[String], after: &[String]) -> bool {
    let [before, after] = [before, after].map(|values| {
        let mut numbers: Vec<f64> = values
            .iter()
            .filter_map(|value| value.parse().ok())
            .collect();
        numbers.sort_by(|a, b| b.total_cmp(a));
        numbers
    });
    before
        .iter()
        .enumerate()
        .any(|(at, old)| after.get(at).unwrap_or(&0.0) < old)
}

/// Each flag with the words that belong to it, and a space after each: `--ignore tests/slow `.
fn flags(values: &[String]) -> Vec<String> {
    const TAKE_NOTHING: &[&str] = &[
        "-q ",
        "-v ",
        "-vv ",
        "-x ",
        "-s ",
        "-ra ",
        "--strict-markers ",
    ];
    let mut flags: Vec<String> = Vec::new();
    for word in values.iter().flat_map(|value| value.split_whitespace()) {
        let word = format!("{} ", word.replacen('=', " ", 1).trim_matches(['"', '\'']));
        match flags.last_mut() {
            Some(flag) if !word.starts_with('-') && !TAKE_NOTHING.contains(&&**flag) => {
                flag.push_str(&word)
            }
            _ => flags.push(word),
        }
    }
    flags
}

/// Whether a file belongs to the target of a key such as `lib.test` or `bin.NAME.harness`.
fn in_target(key: &str, path: &str) -> bool {
    let names = |folder: &str, name: &str| {
        path.strip_prefix(folder)
            .is_some_and(|rest| rest.split(['/', '.']).next() == Some(name))
    };
    match key.split('.').collect::<Vec<_>>()[..] {
        ["lib", _] => path.starts_with("src/"),
        ["bin", name, _] => path == "src/main.rs" || names("src/bin/", name),
        ["test", name, _] => names("tests/", name),
        _ => false,
    }
}
