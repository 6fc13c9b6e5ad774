//! Lenient access to JSON that another program wrote.
//!
//! Records change shape between host versions and hold lone surrogates, either of
//! which would fail a strictly typed parse. A field that varies is kept unparsed
//! as a [`Field`], which also makes passing over a large one cheap.

use std::fmt;
use std::path::PathBuf;

use serde::de::Visitor;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::moment::Moment;

/// A value of any type, or none.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Field<'a>(#[serde(borrow)] Option<&'a RawValue>);

impl<'a> Field<'a> {
    pub fn is_present(self) -> bool {
        self.0.is_some()
    }

    pub fn raw(self) -> &'a str {
        self.0.map_or("", RawValue::get)
    }

    pub fn is_true(self) -> bool {
        self.raw() == "true"
    }

    pub fn parse<T: Deserialize<'a>>(self) -> Option<T> {
        serde_json::from_str(self.0?.get()).ok()
    }

    /// The fields of an object. All are absent if it is not one.
    pub fn object<T: Deserialize<'a> + Default>(self) -> T {
        let is_object = self.raw().starts_with('{');
        is_object
            .then(|| self.parse())
            .flatten()
            .unwrap_or_default()
    }

    pub fn items(self) -> Vec<Self> {
        self.parse().unwrap_or_default()
    }

    pub fn text(self) -> Option<String> {
        let mut json = serde_json::Deserializer::from_str(self.0?.get());
        json.deserialize_bytes(Lossy).ok()
    }

    /// Text given either as a string or as a list of parts with a `text` each.
    pub fn joined_text(self) -> String {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Part<'a> {
            #[serde(borrow)]
            text: Field<'a>,
        }
        self.text().unwrap_or_else(|| {
            let parts = self.items().into_iter();
            parts
                .filter_map(|p| p.object::<Part>().text.text())
                .collect()
        })
    }

    pub fn path(self) -> Option<PathBuf> {
        self.text().filter(|t| !t.is_empty()).map(PathBuf::from)
    }

    pub fn count(self) -> u64 {
        self.parse().unwrap_or(0)
    }

    pub fn moment(self) -> Option<Moment> {
        Moment::parse(self.parse()?)
    }
}

struct Lossy;

impl Visitor<'_> for Lossy {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }
}

/// Declares a struct whose fields are all optional [`Field`]s.
macro_rules! fields {
    ($(#[$meta:meta])* $name:ident { $($field:ident $(= $key:literal)?),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Default, serde::Deserialize)]
        #[serde(default)]
        struct $name<'a> {
            $(#[serde(borrow $(, rename = $key)?)] $field: $crate::transcript::json::Field<'a>,)*
        }
    };
}
pub(crate) use fields;

/// The records on a line. There can be two, when a host left out the newline between them.
pub fn records<'a, T: Deserialize<'a>>(line: &'a str) -> Option<Vec<T>> {
    let line = line.trim_start_matches('\u{feff}');
    let stream = serde_json::Deserializer::from_str(line).into_iter();
    stream.collect::<Result<_, _>>().ok()
}
