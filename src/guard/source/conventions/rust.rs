//! Rust.

use super::*;

#[rustfmt::skip]
pub static LANGUAGE: Language = Language {
    family: Family::Rust,
    extensions: &["rs"],
    syntax: Syntax {
        comments: SLASHES,
        quotes: &[
            Quote::Raw("r###\"", "\"###"), Quote::Raw("r##\"", "\"##"), Quote::Raw("r#\"", "\"#"),
            Quote::Raw("br#\"", "\"#"), Quote::Raw("r\"", "\""), Quote::Long("\""), Quote::Line("'"),
        ],
        quirks: &[Quirk::Lifetimes],
    },
    blocks: Blocks::AnnotatedBraces,
    rules: &[
        (Function, "fn NAME"),
        (TestAttribute, "# [ test|rstest|test_case|quickcheck|proptest|wasm_bindgen_test"),
        (TestAttribute, "# [ NAME : : test"),
        (Group, "mod NAME {"),
        (Module, "mod NAME ;"),
        (Assert, "assert*|debug_assert*|prop_assert*|ensure !"),
        (Assert, "^ assert*|check*|verify* ("),
        (Verdict, ". assert*|unwrap_err|expect_err ("),
        (Verdict, "panic !"),
        (Has(Skip), "# [ ignore"),
        (Has(Panics), "# [ should_panic"),
        (HasIf(Skip), "# [ cfg ("),
        (HasIf(Skip), "# ! [ cfg ("),
        (HasIf(Skip), "cfg_attr ( NAME , ignore|should_panic"),
        (HasIf(Skip), "cfg_attr ( NAME ANY , ignore|should_panic"),
        (HasIf(Skip), "cfg_attr ( NAME = TEXT , ignore|should_panic"),
        (Has(Skip), "if false"),
        (Has(EarlyReturn), "return"),
        (Has(Exit), "exit ( 0 )"),
        (Has(Stub), "macro_rules ! assert|assert_eq|assert_ne"),
        (HasIf(Swallow), "let _ = std : : panic : : catch_unwind"),
        (HasIf(Swallow), "let _ = panic : : catch_unwind"),
        (HasIf(Swallow), "let _ = catch_unwind"),
        (Has(Swallow), "catch_unwind (..) ;"),
        (Has(Swallow), "catch_unwind (..) . ok ( ) ;"),
        (LoopsOver, "in"),
        (Row, "# [ case|test_case"),
        (Inverts, "catch_unwind (..) . is_err|unwrap_err|expect_err"),
    ],
    patterns: OnceLock::new(),
};
