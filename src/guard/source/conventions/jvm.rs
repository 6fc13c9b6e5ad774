//! Java and Kotlin.

use super::*;

#[rustfmt::skip]
pub static LANGUAGE: Language = Language {
    family: Family::Jvm,
    extensions: &["java", "kt"],
    syntax: Syntax {
        comments: SLASHES,
        quotes: &[Quote::Raw("\"\"\"", "\"\"\""), Quote::Line("\""), Quote::Line("'"), Quote::Line("`")],
        quirks: &[],
    },
    blocks: Blocks::AnnotatedBraces,
    rules: &[
        (Function, "void|fun NAME|TEXT"),
        (TestAttribute, "@ Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Property"),
        (TestAttribute, "api|junit|annotations . Test"),
        (TestCall, "$ test|it|should|xtest|xit"),
        (Group, "^ class NAME"),
        (Assert, "assert*|verify*|check* (|<|{"),
        (AssertLine, "$ assert NAME|!"),
        (Verdict, "fail|andExpect ("),
        (Verdict, "shouldBe*|shouldNotBe*|shouldThrow*|shouldContain*|shouldHave*"),
        (Has(Skip), "@|. Disabled|Ignore"),
        (Has(Skip), "@ Test private|static"),
        (Has(Skip), "enabled = false"),
        (Has(Skip), "$ xtest|xit ("),
        (Has(Skip), "if ( false )|&"),
        (Has(Skip), "new SkipException|TestAbortedException"),
        (HasIf(Skip), "@ DisabledIf*|DisabledOn*|DisabledFor*|EnabledIf*|EnabledOn*|EnabledFor*"),
        (HasIf(Skip), "assumeTrue|assumeFalse|assumeThat|assumingThat|assumeNotNull ("),
        (Has(Panics), "@ Test ( expected|expectedExceptions"),
        (Has(EarlyReturn), "return"),
        (Has(Exit), "exit|halt|exitProcess ( 0 )"),
        (Try, "try {"),
        (Catch, "$ runCatching {"),
        (Rows, "ValueSource|CsvSource ( NAME ="),
        (Rows, "CsvSource ("),
        (Inverts, "assertThrows*|assertFails*|assertThatThrownBy|catchThrowable|shouldThrow*|shouldFail"),
        (Tag, "@ NAME"),
        (Tag, "Tag|Category (..)"),
        (Tag, "groups = ANY"),
    ],
    patterns: OnceLock::new(),
};
