//! Python: pytest and unittest.

use super::*;

#[rustfmt::skip]
pub static LANGUAGE: Language = Language {
    family: Family::Python,
    extensions: &["py"],
    syntax: PYTHON_SYNTAX,
    blocks: Blocks::Indentation,
    rules: &[
        (TestFunction, "def test*"),
        (Function, "def NAME"),
        (Group, "$ class NAME"),
        (AssertLine, "^ assert"),
        (Assert, "self|testing . assert* ("),
        (Assert, "^ assert_*|check*|verify* ("),
        (Verdict, ". assert_called*|assert_not_*|assert_awaited*|assert_any_*|assert_has_* ("),
        (Verdict, "pytest . raises|warns|fail|deprecated_call ("),
        (Verdict, "with raises ("),
        (Verdict, "self . fail ("),
        (Verdict, "raise AssertionError"),
        (Has(Skip), "mark|pytest|unittest . skip"),
        (Has(Skip), "@ skip"),
        (Has(Skip), "skipTest ("),
        (Has(Skip), "raise SkipTest"),
        (Has(Skip), "raise NAME . SkipTest"),
        (Has(Skip), "__test__ = False"),
        (Has(Skip), "if False|0 :|and"),
        (HasIf(Skip), "skipif|skipIf|skipUnless|importorskip ("),
        (Has(ExpectedFailure), ".|@ xfail|expectedFailure"),
        (Has(EarlyReturn), "return"),
        (Has(Exit), "^ exit|SystemExit ( 0|)"),
        (Has(Exit), "sys|os . exit|_exit ( 0|)"),
        (Has(Exit), "pytest . exit"),
        (Has(Swallow), "suppress ( AssertionError|Exception|BaseException"),
        (Has(Stub), ". assertEqual|assertTrue = lambda"),
        (Try, "$ try :"),
        (Rows, "parametrize ( ANY ,"),
        (Rows, "parameterized . expand ("),
        (LoopsOver, "in"),
    ],
    patterns: OnceLock::new(),
};
