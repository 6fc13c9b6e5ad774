//! C#: xUnit, NUnit and MSTest.

use super::*;

#[rustfmt::skip]
pub static LANGUAGE: Language = Language {
    family: Family::CSharp,
    extensions: &["cs"],
    syntax: Syntax {
        comments: &[("//", "\n"), ("/*", "*/"), ("#if false", "#endif")],
        quotes: &[Quote::Raw("\"\"\"", "\"\"\""), Quote::Raw("@\"", "\""), Quote::Line("\""), Quote::Line("'")],
        quirks: &[],
    },
    blocks: Blocks::AnnotatedBraces,
    rules: &[
        (Function, "void|Task|ValueTask NAME"),
        (TestAttribute, "[|, Fact|Theory|Test|TestCase|TestCaseSource|TestMethod|DataTestMethod ]|(|,"),
        (Group, "class NAME"),
        (Assert, "Assert|ClassicAssert|CollectionAssert|StringAssert . NAME"),
        (Assert, "^ Assert*|Verify*|Check* ("),
        (Verdict, ". Should*|Verify*|Received (|<"),
        (Has(Skip), "(|, Skip ="),
        (Has(Skip), "[|, Ignore|Explicit ]|(|,|="),
        (Has(Skip), "Assert . Ignore|Inconclusive|Pass|Skip"),
        (Has(Skip), "if ( false )|&"),
        (HasIf(Skip), "Skip|Assume . If|IfNot|That ("),
        (Has(Panics), "[ ExpectedException"),
        (Has(EarlyReturn), "return"),
        (Has(Exit), "Environment . Exit ( 0 )"),
        (Try, "try {"),
        (Row, "[ InlineData|TestCase|DataRow ("),
        (Inverts, "Assert . Throws*|Catch*"),
        (Tag, "[|, Trait|Category|TestCategory (..)"),
    ],
    patterns: OnceLock::new(),
};
