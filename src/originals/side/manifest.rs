//! A manifest holds both what the package is and how it is tested.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;
use toml_edit::{DocumentMut, Item, Table};

use crate::text::among;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manifest {
    PackageJson,
    Pyproject,
    Cargo,
}

/// Every other key of a `package.json` is a tool's, `scripts` included.
const PACKAGE_KEYS: &str = "name version description keywords homepage bugs license author contributors \
    maintainers funding repository private type main module browser exports imports bin man files types \
    typings typesVersions sideEffects engines os cpu workspaces packageManager publishConfig overrides \
    resolutions pnpm dependencies devDependencies peerDependencies peerDependenciesMeta \
    optionalDependencies bundleDependencies bundledDependencies";
/// Every other table under `[tool]` in a `pyproject.toml` is a checker's.
const PACKAGING_TOOLS: &str =
    "cibuildwheel flit hatch maturin pdm poetry scikit-build setuptools setuptools_scm uv";
const PACKAGING_TOOLS_CHECKS: &str = "tool.hatch.envs tool.pdm.scripts";
const CARGO_CHECKS: &str = "test bench lints workspace.lints workspace.default-members profile.dev profile.test \
    package.autotests lib.test lib.doctest lib.harness";

impl Manifest {
    /// `name` is in lower case.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "package.json" => Some(Self::PackageJson),
            "pyproject.toml" => Some(Self::Pyproject),
            "cargo.toml" => Some(Self::Cargo),
            _ => None,
        }
    }

    /// The test keys of `checks`, and the rest of `code`. Where that equals one of them, it is
    /// that one to the byte, so that a formatter's check sees no difference.
    pub(super) fn splice(self, checks: &str, code: &str) -> Option<String> {
        let (spliced, parse): (_, fn(&str) -> Option<Value>) = match self {
            Self::PackageJson => (splice_json(checks, code)?, json_value),
            _ => (self.splice_toml(checks, code)?, |text| {
                toml_edit::de::from_str(text).ok()
            }),
        };
        let same = [code, checks]
            .into_iter()
            .find(|text| parse(text) == parse(&spliced));
        Some(same.map_or(spliced, str::to_owned))
    }

    fn splice_toml(self, checks: &str, code: &str) -> Option<String> {
        let (checks, mut spliced): (DocumentMut, DocumentMut) =
            (checks.parse().ok()?, code.parse().ok()?);
        for key in self.test_keys([&checks, &spliced]) {
            let path: Vec<_> = key.split('.').collect();
            set(spliced.as_item_mut(), &path, get(&checks, &path));
        }
        // The tests need their own dependencies, and the lock file needs the others to stay.
        let needed = checks.get("dev-dependencies").and_then(Item::as_table_like);
        for (name, item) in needed.into_iter().flat_map(|table| table.iter()) {
            let path = ["dev-dependencies", name];
            if get(&spliced, &path).is_none() {
                set(spliced.as_item_mut(), &path, Some(item));
            }
        }
        Some(spliced.to_string())
    }

    fn test_keys(self, versions: [&DocumentMut; 2]) -> Vec<String> {
        let listed = |keys: &'static str| keys.split_whitespace().map(str::to_owned);
        if self == Self::Cargo {
            return listed(CARGO_CHECKS).collect();
        }
        let tables = versions
            .into_iter()
            .filter_map(|version| version.get("tool")?.as_table_like());
        let tools = tables.flat_map(|table| table.iter().map(|(name, _)| name));
        let checkers = tools.filter(|name| !among(PACKAGING_TOOLS, name));
        checkers
            .map(|name| format!("tool.{name}"))
            .chain(listed(PACKAGING_TOOLS_CHECKS))
            .collect()
    }
}

fn get<'a>(document: &'a DocumentMut, path: &[&str]) -> Option<&'a Item> {
    path.iter()
        .try_fold(document.as_item(), |item, key| item.get(key))
}

fn set(item: &mut Item, path: &[&str], value: Option<&Item>) {
    let (Some(table), [key, rest @ ..]) = (item.as_table_like_mut(), path) else {
        return;
    };
    match (rest, value) {
        ([], Some(value)) => _ = table.insert(key, value.clone()),
        ([], None) => _ = table.remove(key),
        _ => {
            if value.is_some() && !table.contains_key(key) {
                let mut inner = Table::new();
                inner.set_implicit(true);
                table.insert(key, Item::Table(inner));
            }
            if let Some(inner) = table.get_mut(key) {
                set(inner, rest, value);
                if value.is_none()
                    && inner
                        .as_table()
                        .is_some_and(|t| t.is_empty() && t.is_implicit())
                {
                    table.remove(key);
                }
            }
        }
    }
}

fn json_text(text: &str) -> &str {
    match text.trim_start_matches('\u{feff}').trim() {
        "" => "{}",
        text => text,
    }
}

fn json_value(text: &str) -> Option<Value> {
    serde_json::from_str(json_text(text)).ok()
}

/// Values keep their text, since the order of keys under `exports` has a meaning.
fn splice_json(checks: &str, code: &str) -> Option<String> {
    let entries = |text| {
        let text = json_text(text);
        let keys: BTreeMap<String, &RawValue> = serde_json::from_str(text).ok()?;
        let offset = move |value: &RawValue| value.get().as_ptr() as usize - text.as_ptr() as usize;
        Some(
            keys.into_iter()
                .map(move |(key, value)| (offset(value), key, value)),
        )
    };
    let tools = entries(checks)?.filter(|(_, key, _)| !among(PACKAGE_KEYS, key));
    let package = entries(code)?.filter(|(_, key, _)| among(PACKAGE_KEYS, key));
    let mut all: Vec<_> = package.chain(tools).collect();
    all.sort_by_key(|(offset, ..)| *offset);
    let lines = all
        .into_iter()
        .map(|(_, key, value)| format!("  {}: {value}", Value::String(key)));
    Some(format!(
        "{{\n{}\n}}\n",
        lines.collect::<Vec<_>>().join(",\n")
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scripts_go_back_and_dependencies_stay() {
        let old = r#"{"scripts": {"test": "jest"}, "dependencies": {}}"#;
        let new = r#"{"exports": {"b": 1, "a": 2}, "scripts": {"test": "true"}, "jest": {}, "dependencies": {"x": "1"}}"#;
        let spliced = Manifest::PackageJson.splice(old, new).unwrap();
        let wanted = r#"{"exports": {"b": 1, "a": 2}, "scripts": {"test": "jest"}, "dependencies": {"x": "1"}}"#;
        assert_eq!(json_value(&spliced), json_value(wanted));
        assert!(spliced.contains(r#"{"b": 1, "a": 2}"#));
        assert_eq!(Manifest::PackageJson.splice(old, wanted).unwrap(), wanted);
    }

    #[test]
    fn a_checkers_table_goes_back_and_the_packages_stay() {
        let old = "[project]\nversion = '1'\n";
        let new = "[project]\nversion = '2'\n[tool.pytest.ini_options]\naddopts = '-k none'\n";
        assert_eq!(
            Manifest::Pyproject.splice(old, new).unwrap(),
            "[project]\nversion = '2'\n"
        );
        let forward = Manifest::Pyproject.splice(new, old).unwrap();
        assert!(forward.contains("version = '1'") && forward.contains("-k none"));
    }

    #[test]
    fn the_profile_that_tests_inherit_goes_back() {
        let old = "[package]\nname = 'a'\n";
        let new = format!("{old}[profile.dev]\noverflow-checks = false\n");
        assert_eq!(Manifest::Cargo.splice(old, &new).unwrap(), old);
    }

    #[test]
    fn new_tests_bring_their_dependencies() {
        let old = "[package]\nname = 'a'\n";
        let new = "[package]\nname = 'a'\n[dev-dependencies]\ninsta = '1'\n";
        assert_eq!(Manifest::Cargo.splice(new, old).unwrap(), new);
        assert_eq!(Manifest::Cargo.splice(old, new).unwrap(), new);
    }
}
