//! Reads a checklist or a file of runs, and finds the line of a fault in it.
//!
//! The parser gives positions only with errors, so `place_of` reads the text again and fails on
//! purpose at the value. A file with no fault never pays for that.

use std::fmt;

use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess,
    Visitor,
};
use serde_yaml::Location;

use crate::text::finding::{Finding, Place};
use crate::text::{Source, yaml};

/// A part of the path to a value, such as `assertions`, `2`, `says`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Segment {
    Key(&'static str),
    /// An item of a list or an entry of a mapping.
    Index(usize),
}

pub fn parse<T: DeserializeOwned>(source: &Source) -> Result<T, Finding> {
    if let Some(at) = yaml::too_deep(&source.text) {
        return Err(Finding::error(
            format!("brackets are nested more than {} deep", yaml::DEEPEST),
            "close or remove them",
            Place::of(source, at..at + 1),
        ));
    }
    yaml::parse(&source.text).map_err(|error| {
        let help = "docs/evals.md lists the keys; quote any value that has `: ` or ` #` in it";
        let message = error.to_string();
        let message = message.split(" at line ").next().unwrap_or_default();
        Finding::error(message, help, rest_of_line(source, error.location()))
    })
}

/// Where the value at `path` starts, or the last value on the way to it.
pub fn place_of(source: &Source, path: &[Segment]) -> Place {
    let stopped = Walk(path).deserialize(serde_yaml::Deserializer::from_str(&source.text));
    rest_of_line(source, stopped.err().and_then(|error| error.location()))
}

fn rest_of_line(source: &Source, location: Option<Location>) -> Place {
    let index = location.map_or(0, |location| location.index());
    let start = source.text.floor_char_boundary(index);
    Place::of(source, start..source.text.len())
}

/// Follows a path and then fails. A scalar fails by itself, as `Walk` visits none.
struct Walk<'a>(&'a [Segment]);

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("nothing")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        if let [Segment::Index(index), rest @ ..] = self.0 {
            for _ in 0..*index {
                list.next_element::<IgnoredAny>()?;
            }
            list.next_element_seed(Walk(rest))?;
        }
        Err(de::Error::custom("here"))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if let [segment, rest @ ..] = self.0 {
            let mut index = 0;
            while let Some(key) = map.next_key::<String>()? {
                if *segment == Segment::Index(index)
                    || matches!(segment, Segment::Key(name) if *name == key)
                {
                    return map.next_value_seed(Walk(rest));
                }
                map.next_value::<IgnoredAny>()?;
                index += 1;
            }
        }
        Err(de::Error::custom("here"))
    }
}
