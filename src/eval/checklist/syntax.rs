//! A checklist as it is written, before its phrases are parsed and its names resolved.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};

use super::rule::Format;
use crate::eval::text::Unit;

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a checklist, with a list of `assertions`"
)]
pub struct File {
    #[serde(default)]
    pub terms: Entries<String>,
    #[serde(default)]
    pub scopes: Entries<Many<Scope>>,
    pub assertions: Vec<Rule>,
}

/// An assertion, or one of the rules under its `all`, `any` or `not`.
#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "keys such as `number`, `title` and `says`"
)]
pub struct Rule {
    pub number: Option<u32>,
    pub title: Option<String>,
    #[serde(default, rename = "in")]
    pub scope: Many<Scope>,
    pub within: Option<Unit>,
    pub among_first: Option<usize>,
    #[serde(default)]
    pub says: Many<String>,
    #[serde(default)]
    pub rules_out: Many<String>,
    #[serde(default)]
    pub mentions: Many<String>,
    #[serde(default)]
    pub unless: Many<String>,
    #[serde(default)]
    pub repeated_in: Many<Scope>,
    #[serde(default, deserialize_with = "given")]
    pub regex: Option<String>,
    #[serde(default, deserialize_with = "given")]
    pub format: Option<Format>,
    #[serde(default, deserialize_with = "given")]
    pub max_chars: Option<usize>,
    #[serde(default, deserialize_with = "given")]
    pub max_lines: Option<usize>,
    #[serde(default, deserialize_with = "given")]
    pub exists: Option<bool>,
    #[serde(default, deserialize_with = "given")]
    pub all: Option<Vec<Rule>>,
    #[serde(default, deserialize_with = "given")]
    pub any: Option<Vec<Rule>>,
    #[serde(default, deserialize_with = "given")]
    pub not: Option<Box<Rule>>,
}

/// A key left with no value is a mistake, and must not read as a key left out.
fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

pub enum Scope {
    Named(String),
    Part(Part),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub field: Option<String>,
    pub file: Option<String>,
    #[serde(default)]
    pub section: Many<String>,
    #[serde(default)]
    pub block: Many<String>,
}

// The visitors below do what `#[serde(untagged)]` would, but keep the line of an error.

impl<'de> Deserialize<'de> for Scope {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct NameOrPart;
        impl<'de> Visitor<'de> for NameOrPart {
            type Value = Scope;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a scope, such as `body` or `{field: description}`")
            }
            fn visit_str<E: de::Error>(self, name: &str) -> Result<Scope, E> {
                Ok(Scope::Named(name.to_owned()))
            }
            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Scope, A::Error> {
                Part::deserialize(MapAccessDeserializer::new(map)).map(Scope::Part)
            }
        }
        from.deserialize_any(NameOrPart)
    }
}

/// One value or a list of them. Empty only when the key is left out.
pub struct Many<T>(pub Vec<T>);

impl<T> Default for Many<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Many<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct OneOrList<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for OneOrList<T> {
            type Value = Vec<T>;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("some text, or a list that is not empty")
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
                Ok(vec![T::deserialize(text.into_deserializer())?])
            }
            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Vec<T>, E> {
                self.visit_str(&number.to_string())
            }
            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Vec<T>, A::Error> {
                Ok(vec![T::deserialize(MapAccessDeserializer::new(map))?])
            }
            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Vec<T>, A::Error> {
                match Vec::deserialize(SeqAccessDeserializer::new(list))? {
                    items if items.is_empty() => Err(de::Error::invalid_length(0, &self)),
                    items => Ok(items),
                }
            }
        }
        from.deserialize_any(OneOrList(PhantomData)).map(Self)
    }
}

/// A mapping in its written order, with any repeated name kept so that it can be refused.
pub struct Entries<T>(pub Vec<(String, T)>);

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct InOrder<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for InOrder<T> {
            type Value = Vec<(String, T)>;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("names, each with its value")
            }
            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect()
            }
        }
        from.deserialize_map(InOrder(PhantomData)).map(Self)
    }
}
