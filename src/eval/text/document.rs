//! One version of a skill, read and ready to be asked about.

use std::ops::Range;

use serde_yaml::Value;

use super::markdown::{self, Outline, blank_comments};
use super::phrase::Phrase;
use super::prose::{Kind, Prose};
use super::search::{Search, Stance};
use crate::eval::Version;
use crate::skill::ENTRY;
use crate::text::front_matter;

pub struct Document<'a> {
    pub prose: Prose,
    pub folder: &'a str,
    /// Why no front-matter field could be read, if so.
    pub warning: Option<String>,
    fields: Vec<Field>,
    body: Region<'a>,
    references: Vec<(&'a str, Region<'a>)>,
    outline: Outline,
}

struct Field {
    /// Dotted, such as `metadata.version`.
    name: String,
    words: Range<usize>,
    text: String,
}

/// A part of a skill.
#[derive(Clone)]
pub struct Region<'a> {
    pub words: Range<usize>,
    /// As written, with its markup.
    pub text: &'a str,
}

impl<'a> Document<'a> {
    pub fn read(version: &'a Version) -> Self {
        let (front, body) = front_matter::split(&version.text);
        let mut document = Self {
            prose: Prose::default(),
            folder: &version.folder,
            warning: None,
            fields: Vec::new(),
            body: Region {
                words: 0..0,
                text: body,
            },
            references: Vec::new(),
            outline: Outline::default(),
        };
        document.prose.start_file(ENTRY);
        // The newline stands for the opening `---`, so that an error names the file's own line.
        match front.map(|yaml| crate::text::yaml::parse(&format!("\n{yaml}"))) {
            Some(Ok(fields @ Value::Mapping(_))) => document.read_field("", &fields),
            Some(Err(error)) => {
                document.warning = Some(format!("its front matter is not valid YAML: {error}"));
            }
            _ => document.warning = Some("it does not start with front matter".to_owned()),
        }
        let above = &version.text[..version.text.len() - body.len()];
        document.body = document.read_file(ENTRY, body, above.lines().count() + 1);
        for file in &version.references {
            let region = document.read_file(&file.name, &file.text, 1);
            document.references.push((&file.name, region));
        }
        document.prose.finish();
        document
    }

    fn read_file(&mut self, name: &str, text: &'a str, line: usize) -> Region<'a> {
        let start = self.prose.end();
        self.prose.start_file(name);
        markdown::read(
            &blank_comments(text),
            line,
            &mut self.prose,
            &mut self.outline,
        );
        let words = start..self.prose.end();
        Region { words, text }
    }

    fn read_field(&mut self, name: &str, value: &Value) {
        let start = self.prose.end();
        let text = flatten(value);
        if let Value::Mapping(entries) = value {
            for (key, value) in entries {
                let dot = if name.is_empty() { "" } else { "." };
                self.read_field(&format!("{name}{dot}{}", flatten(key)), value);
            }
        } else {
            self.prose.push(&blank_comments(&text), None, Kind::Field);
        }
        let words = start..self.prose.end();
        let name = name.to_owned();
        self.fields.push(Field { name, words, text });
    }

    pub fn field(&self, name: &str) -> Option<Region<'_>> {
        let Field { words, text, .. } = self.fields.iter().find(|field| field.name == name)?;
        let words = words.clone();
        Some(Region { words, text })
    }

    pub fn body(&self) -> Region<'_> {
        self.body.clone()
    }

    /// The description, the body and the files that it refers to.
    pub fn everything(&self) -> Vec<Region<'_>> {
        let description = self.field("description").into_iter();
        let files = self.references(|_| true);
        description.chain([self.body()]).chain(files).collect()
    }

    pub fn references(&self, wanted: impl Fn(&str) -> bool) -> Vec<Region<'_>> {
        let files = self.references.iter().filter(|(name, _)| wanted(name));
        files.map(|(_, region)| region.clone()).collect()
    }

    /// The sections whose heading has every phrase.
    pub fn sections(&self, phrases: &[Phrase]) -> Vec<Region<'_>> {
        let sections = self.outline.sections.iter();
        self.select(sections.map(|s| (&s.heading, &s.words)), phrases)
    }

    /// The fenced blocks that hold every phrase.
    pub fn blocks(&self, phrases: &[Phrase]) -> Vec<Region<'_>> {
        self.select(self.outline.blocks.iter().map(|b| (b, b)), phrases)
    }

    fn select<'r>(
        &self,
        candidates: impl Iterator<Item = (&'r Range<usize>, &'r Range<usize>)>,
        phrases: &[Phrase],
    ) -> Vec<Region<'_>> {
        let search = |phrase| Search::new(phrase, Stance::Either, &self.prose);
        let searches: Vec<_> = phrases.iter().map(search).collect();
        candidates
            .filter(|(searched, _)| searches.iter().all(|search| search.is_in(searched)))
            .map(|(_, words)| Region {
                words: words.clone(),
                text: self.prose.text(words.clone()),
            })
            .collect()
    }
}

/// The text in a value, whatever its structure.
fn flatten(value: &Value) -> String {
    let join = |parts: Vec<String>| parts.join(" ");
    match value {
        Value::Null => String::new(),
        Value::Bool(value) => value.to_string(),
        Value::Number(value) => value.to_string(),
        Value::String(text) => text.trim().to_owned(),
        Value::Sequence(items) => join(items.iter().map(flatten).collect()),
        Value::Mapping(entries) => join(entries.values().map(flatten).collect()),
        Value::Tagged(tagged) => flatten(&tagged.value),
    }
}
