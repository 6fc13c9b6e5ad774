//! C and C++.

use super::*;

#[rustfmt::skip]
pub static LANGUAGE: Language = Language {
    family: Family::C,
    extensions: &["c", "cc", "cpp", "cxx", "h", "hpp"],
    syntax: Syntax {
        comments: &[("//", "\n"), ("/*", "*/"), ("#if 0", "#endif")],
        quotes: &[Quote::Raw("R\"(", ")\""), Quote::Line("\""), Quote::Line("'")],
        quirks: &[],
    },
    blocks: Blocks::Braces,
    rules: &[
        (TestFunction, "int main (..) {"),
        (Function, "void|int|bool NAME (..) {"),
        (TestCall, "$ TEST|TEST_F|TEST_P|TYPED_TEST|TEST_CASE|SCENARIO|SECTION|SUBCASE|Test"),
        (Assert, "^ assert*|ASSERT*|EXPECT*|CHECK*|REQUIRE*|TEST_ASSERT*|BOOST_CHECK*|BOOST_REQUIRE*|BOOST_TEST|ck_assert*|cr_assert*|g_assert*|static_assert ("),
        (Assert, "^ RUN_TEST|RUN_ALL_TESTS|cmocka_unit_test|tcase_add_test ("),
        (Verdict, "return 1|EXIT_FAILURE|fail*|err*"),
        (Verdict, "exit ( 1|EXIT_FAILURE"),
        (Verdict, "abort|FAIL|ADD_FAILURE ("),
        (Verdict, "fail* + +|="),
        (Has(Skip), "GTEST_SKIP|SKIP|TEST_IGNORE*|DISABLED_*"),
        (Has(Skip), "if ( 0|false )|&"),
        (Has(Stub), "# define|undef NDEBUG|assert"),
        (Has(EarlyReturn), "return"),
        (Has(Exit), "exit|_Exit ( 0|EXIT_SUCCESS )"),
        (Try, "try {"),
        (Inverts, "EXPECT_FATAL_FAILURE|EXPECT_NONFATAL_FAILURE|EXPECT_DEATH|ASSERT_DEATH ("),
    ],
    patterns: OnceLock::new(),
};
