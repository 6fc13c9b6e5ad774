//! Lenient access to JSON that another program wrote.
//!
//! Records change shape between host versions and hold lone surrogates, either of
//! which would fail a strictly typed parse. [`Json`] mends the surrogates. A [`Field`] is
//! kept unparsed until it is wanted, and a [`Nested`] is read with the record around it,
//! so that a large output deep inside is passed over only once.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::os::moment::Moment;
use crate::text::scalars::pass_over_scalars;

/// JSON text in which every string is valid Unicode.
pub struct Json<'a>(Cow<'a, str>);

impl<'a> Json<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        // The lossy call alone would do, but it checks valid text a byte at a time.
        let valid = str::from_utf8(bytes).map(Cow::from);
        let mut text = valid.unwrap_or_else(|_| String::from_utf8_lossy(bytes));
        for at in lone_surrogates(&text) {
            text.to_mut().replace_range(at..at + ESCAPE, "\\ufffd");
        }
        Self(text)
    }

    pub fn parse<'de, T: Deserialize<'de>>(&'de self) -> serde_json::Result<T> {
        serde_json::from_str(&self.0)
    }

    /// The records on a line. There can be two, when a host left out the newline between them.
    pub fn records<'de, T: Deserialize<'de>>(&'de self) -> Option<Vec<T>> {
        let stream = serde_json::Deserializer::from_str(&self.0).into_iter();
        stream.collect::<Result<_, _>>().ok()
    }
}

/// The length of `\ud83d`.
const ESCAPE: usize = 6;
static UNICODE_ESCAPE: LazyLock<Finder> = LazyLock::new(|| Finder::new("\\u"));

/// Where the escapes start that are half of a pair, as a host leaves when it cuts text short.
fn lone_surrogates(text: &str) -> Vec<usize> {
    let mut lone = Vec::new();
    let unit_at = |at: usize| {
        let digits = text.get(at..at + ESCAPE)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let backslashes_before = |at: usize| at - text[..at].trim_end_matches('\\').len();
    let is_an_escape = |at: &usize| backslashes_before(*at).is_multiple_of(2);
    let mut escapes = UNICODE_ESCAPE
        .find_iter(text.as_bytes())
        .filter(is_an_escape);
    while let Some(at) = escapes.next() {
        match (unit_at(at), unit_at(at + ESCAPE)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => _ = escapes.next(),
            (Some(0xd800..=0xdfff), _) => lone.push(at),
            _ => {}
        }
    }
    lone
}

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
        let is_list = self.raw().starts_with('[');
        is_list.then(|| self.parse()).flatten().unwrap_or_default()
    }

    pub fn text(self) -> Option<String> {
        self.raw().starts_with('"').then(|| self.parse())?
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

/// An object with the fields of `T`, a list of them, or a string. Through [`Deref`] it
/// gives the object's fields, which are all absent if it is anything else.
#[derive(Default)]
pub struct Nested<T> {
    fields: T,
    pub is_object: bool,
    pub items: Vec<T>,
    pub string: Option<String>,
}

impl<T> Deref for Nested<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.fields
    }
}

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for Nested<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue(PhantomData))
    }
}

struct AnyValue<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de> + Default> Visitor<'de> for AnyValue<T> {
    type Value = Nested<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Ok(Nested {
            fields: T::deserialize(MapAccessDeserializer::new(map))?,
            is_object: true,
            ..Nested::default()
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut nested = Nested::default();
        while let Some(item) = list.next_element::<Nested<T>>()? {
            nested.items.extend(item.is_object.then_some(item.fields));
        }
        Ok(nested)
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Nested {
            string: Some(text.to_owned()),
            ..Nested::default()
        })
    }

    pass_over_scalars!();
}

/// Declares a struct of optional fields. Each is a [`Field`], or with `: Other` a [`Nested`].
/// `= "key"` gives its key where that is not its name.
macro_rules! fields {
    (
        $(#[$meta:meta])* $visibility:vis $name:ident
        { $($field:ident $(: $nested:ident)? $(= $key:literal)?),* $(,)? }
    ) => {
        $(#[$meta])*
        #[derive(Default, serde::Deserialize)]
        #[serde(default, bound = "'de: 'a")]
        $visibility struct $name<'a> {
            $($(#[serde(rename = $key)])? $visibility $field: fields!(@type 'a $($nested)?),)*
        }
    };
    (@type $text:lifetime) => { $crate::host::transcript::json::Field<$text> };
    (@type $text:lifetime $nested:ident) => { $crate::host::transcript::json::Nested<$nested<$text>> };
}
pub(crate) use fields;

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn only_lone_surrogates_are_replaced(
            units in prop::collection::vec(prop::sample::select(&[0xd83d, 0xde00, 0x5c, 0x75, 0xe9][..]), 0..8),
        ) {
            let spelled = |unit: &u16| match unit {
                0x5c => r"\\".to_owned(),
                0x75 => "ud83d".to_owned(),
                _ => format!("\\u{unit:04X}"),
            };
            let json = format!("\"{}\"", units.iter().map(spelled).collect::<String>());
            let expected = String::from_utf16_lossy(&units).replace('u', "ud83d");
            prop_assert_eq!(Json::new(json.as_bytes()).parse::<String>()?, expected);
        }
    }
}
