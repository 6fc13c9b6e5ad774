//! What the guard keeps of one file.

use std::io::{self, Read};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::paths;
use super::settings::{self, Setting};
use super::source::{Family, Language, Suite, lexer};
use crate::text::{LIMIT, Source};
use crate::tree::{File, Globs, Stamp, Tree};

/// A file's path, stamp, hash and [`Facts`].
///
/// The facts stay as JSON until the file is seen to have changed, so a baseline loads quickly.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record(String, Stamp, u64, Option<Box<RawValue>>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    #[serde(rename = "t")]
    pub suite: Suite,
    #[serde(rename = "s", skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<Setting>,
    /// Of a test file in which no test may be recognised: a hash of its first lines that do something.
    #[serde(rename = "l", skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<u32>,
}

/// A file's path, and what it held at the start or holds now.
pub type Version<'a> = (&'a str, &'a Facts);

/// A file's hash, and its bytes unless there are too many to be source.
pub struct Content {
    pub hash: u64,
    bytes: Vec<u8>,
}

impl Record {
    pub fn new(tree: &Tree, file: &File) -> Self {
        let content = Content::read(tree, file);
        let mut facts = content.facts(&file.path);
        facts.suite.prune();
        let is_empty = facts.suite.cases.is_empty()
            && facts.suite.modules.is_empty()
            && facts.lines.is_empty()
            && facts.settings.is_empty();
        let json = (!is_empty).then(|| serde_json::value::to_raw_value(&facts).ok());
        Self(file.path.clone(), file.stamp, content.hash, json.flatten())
    }

    pub fn path(&self) -> &str {
        &self.0
    }

    /// Whether `file` need not be read to know that it is unchanged. A link's stamp says nothing of its target.
    pub fn vouches_for(&self, file: &File) -> bool {
        self.1 == file.stamp && file.stamp.is_regular()
    }

    /// Whether it could be executed, and `file` cannot.
    pub fn is_disabled_as(&self, file: &File) -> bool {
        const OWNER_EXECUTES: u32 = 0o100;
        self.1.is_regular() && self.1.mode() & !file.stamp.mode() & OWNER_EXECUTES != 0
    }

    pub fn hash(&self) -> u64 {
        self.2
    }

    pub fn facts(&self) -> serde_json::Result<Facts> {
        self.3.as_ref().map_or_else(
            || Ok(Facts::default()),
            |json| serde_json::from_str(json.get()),
        )
    }
}

/// Whether the guard keeps a record of this file.
pub fn is_watched(path: &str, tree: &Tree, protect: Option<&Globs>) -> bool {
    let is_known = || {
        language(path).is_some()
            || settings::is_settings(path)
            || paths::is_unread_test(path)
            || is_snapshot(path)
    };
    is_known() && !paths::is_foreign(path, tree) || is_protected(path, protect)
}

pub fn is_protected(path: &str, protect: Option<&Globs>) -> bool {
    protect.is_some_and(|globs| globs.matches(path)) && !paths::is_cache(path)
}

pub fn is_snapshot(path: &str) -> bool {
    path.ends_with(".snap") || path.ends_with(".golden")
}

/// The language of a file that can hold tests. In Rust any file can.
fn language(path: &str) -> Option<&'static Language> {
    Language::of(path)
        .filter(|language| language.family == Family::Rust || paths::is_test_code(path, language))
}

impl Content {
    /// What cannot be read is empty, so that its tests are missed.
    pub fn read(tree: &Tree, file: &File) -> Self {
        Self::try_read(tree, file).unwrap_or(Self {
            hash: 0,
            bytes: Vec::new(),
        })
    }

    fn try_read(tree: &Tree, file: &File) -> io::Result<Self> {
        let path = tree.root.join(&file.path);
        // Opening a pipe would wait for ever.
        if !file.stamp.is_regular() && !path.is_file() {
            let target = std::fs::read_link(path)?;
            return Ok(Self {
                hash: xxh3_64(target.as_os_str().as_encoded_bytes()),
                bytes: Vec::new(),
            });
        }
        let mut reader = std::fs::File::open(path)?.take(LIMIT);
        let mut bytes = Vec::with_capacity(file.stamp.size().min(LIMIT) as usize + 1);
        reader.read_to_end(&mut bytes)?;
        if reader.limit() > 0 {
            return Ok(Self {
                hash: xxh3_64(&bytes),
                bytes,
            });
        }
        let mut hasher = Xxh3::new();
        while !bytes.is_empty() {
            hasher.update(&bytes);
            bytes.clear();
            reader.set_limit(LIMIT);
            reader.read_to_end(&mut bytes)?;
        }
        Ok(Self {
            hash: hasher.digest(),
            bytes,
        })
    }

    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        let text = encoding_rs::UTF_8.decode(&self.bytes).0;
        if text.contains('\r') {
            Source::new("", &text).text.into()
        } else {
            text
        }
    }

    pub fn facts(&self, path: &str) -> Facts {
        let text = self.text();
        let suite = language(path)
            .map(|language| Suite::read(&text, language, paths::is_test_code(path, language)));
        let suite = suite.unwrap_or_default();
        let is_unread = paths::is_unread_test(path);
        Facts {
            suite,
            lines: if is_unread {
                working_lines(&text)
            } else {
                Vec::new()
            },
            settings: settings::read(path, &text),
        }
    }
}

/// Leaves out what is a comment in some language, and lines that only import, print or succeed.
fn working_lines(text: &str) -> Vec<u32> {
    const MOST: usize = 64;
    const COMMENTS: &[&str] = &["#", "//", "/*", "*", "--", ";", "%", "(*", "<?"];
    #[rustfmt::skip]
    const IDLE: &[&str] = &[
        "import", "use", "using", "package", "module", "set", "echo", "print", "printf", "println", "puts", "true", "exit", "return", "end",
    ];
    let works = |line: &&str| {
        !COMMENTS.iter().any(|start| line.starts_with(start))
            && paths::words(line)
                .next()
                .is_some_and(|word| !IDLE.contains(&word))
    };
    text.lines()
        .map(str::trim)
        .filter(works)
        .take(MOST)
        .map(lexer::hash)
        .collect()
}
