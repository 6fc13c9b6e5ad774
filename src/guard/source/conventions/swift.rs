//! Swift: XCTest and Swift Testing.

use super::*;

#[rustfmt::skip]
pub static LANGUAGE: Language = Language {
    family: Family::Swift,
    extensions: &["swift"],
    syntax: Syntax { comments: SLASHES, quotes: &[Quote::Long("\"\"\""), Quote::Line("\"")], quirks: &[] },
    blocks: Blocks::AnnotatedBraces,
    rules: &[
        (TestFunction, "func test*"),
        (Function, "func NAME"),
        (TestAttribute, "@ Test"),
        (Group, "class|struct NAME"),
        (Assert, "XCTAssert*|XCTUnwrap|expect|require ("),
        (Verdict, "XCTFail ("),
        (Has(Skip), "XCTSkip ("),
        (Has(Skip), "( . disabled"),
        (HasIf(Skip), "XCTSkipIf|XCTSkipUnless ("),
        (Has(ExpectedFailure), "XCTExpectFailure|withKnownIssue"),
        (Has(EarlyReturn), "return"),
    ],
    patterns: OnceLock::new(),
};
