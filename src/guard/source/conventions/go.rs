//! Go, with testify and Ginkgo.

use super::*;

#[rustfmt::skip]
pub static LANGUAGE: Language = Language {
    family: Family::Go,
    extensions: &["go"],
    syntax: Syntax {
        comments: SLASHES,
        quotes: &[Quote::Line("\""), Quote::Line("'"), Quote::Raw("`", "`")],
        quirks: &[Quirk::BuildTags],
    },
    blocks: Blocks::Braces,
    rules: &[
        (TestFunction, "$ func Test*|Fuzz*|Example*"),
        (TestFunction, "$ func (..) Test*"),
        (Function, "$ func NAME"),
        (Function, "$ func (..) NAME"),
        (TestCall, "t|s . Run"),
        (TestCall, "^ It|Entry|XIt|PIt|FIt"),
        (GroupCall, "^ Describe|Context|XDescribe|PDescribe|FDescribe"),
        (Verdict, "t|tb|f|b . Error|Errorf|Fatal|Fatalf|Fail|FailNow ("),
        (Assert, "^ assert|require|is|qt . NAME ("),
        (Assert, "^ assert*|check*|verify* ("),
        (Assert, "s|suite . Equal*|NoError|Error*|True|False|Nil|NotNil|Len|Contains|Require ("),
        (Expect, "Expect ("),
        (Has(Skip), ". Skip|Skipf|SkipNow ("),
        (Has(Skip), "XIt|PIt|XDescribe|PDescribe ("),
        (Has(Focus), "FIt|FDescribe ("),
        (HasIf(Skip), "$ go : build"),
        (HasIf(Skip), "$ + build"),
        (Has(Skip), "if false"),
        (Has(EarlyReturn), "return"),
        (Has(Exit), "os . Exit ( 0 )"),
        (Has(Swallow), "{ recover ( )"),
        (Has(Swallow), "_ = recover ( )"),
        (LoopsOver, "range"),
    ],
    patterns: OnceLock::new(),
};
