//! How each language writes tests, assertions and skips. `pattern` explains the notation.

mod c;
mod csharp;
mod elixir;
mod go;
mod javascript;
mod jvm;
mod php;
mod python;
mod ruby;
mod rust;
mod shell;
mod swift;

use std::sync::OnceLock;

use super::Effect::{EarlyReturn, Exit, ExpectedFailure, Focus, Panics, Skip, Stub, Swallow};
use super::language::Meaning::*;
use super::language::{Blocks, Family, Language};
use super::lexer::{Quirk, Quote, Syntax};

const SLASHES: &[(&str, &str)] = &[("//", "\n"), ("/*", "*/")];

pub const PYTHON_SYNTAX: Syntax = Syntax {
    comments: &[("#", "\n")],
    quotes: &[
        Quote::Long("\"\"\""),
        Quote::Long("'''"),
        Quote::Line("\""),
        Quote::Line("'"),
    ],
    quirks: &[],
};

pub const JAVASCRIPT_SYNTAX: Syntax = Syntax {
    comments: SLASHES,
    quotes: &[Quote::Line("\""), Quote::Line("'"), Quote::Long("`")],
    quirks: &[Quirk::Regexes],
};

pub static LANGUAGES: [&Language; 12] = [
    &rust::LANGUAGE,
    &go::LANGUAGE,
    &python::LANGUAGE,
    &javascript::LANGUAGE,
    &jvm::LANGUAGE,
    &ruby::LANGUAGE,
    &csharp::LANGUAGE,
    &shell::LANGUAGE,
    &c::LANGUAGE,
    &php::LANGUAGE,
    &swift::LANGUAGE,
    &elixir::LANGUAGE,
];
