//! Tests in the shell, in C and in languages that the guard knows little or nothing of.

use super::{NODE, Project, QUIET};

#[test]
#[rustfmt::skip]
fn shell_and_bats() {
    let files = &[
        ("tests/run.sh", "set -e\nfor t in tests/test_*.sh; do sh \"$t\"; done\n"),
        ("tests/lib.sh", "assert_same() {\n  [ $# = 2 ] && [ \"$1\" = \"$2\" ] || { echo differs; exit 1; }\n}\n"),
        ("tests/test_sum.sh", ". tests/lib.sh\nassert_same \"$(./sum 0)\" 0\nassert_same \"$(./sum 2 3)\" 5\n"),
        ("tests/test_help.sh", "./sum --help | grep -q usage\n"),
        ("tests/test_lint.sh", "shellcheck sum\n"),
        ("tests/sum.bats", "@test \"adds\" {\n  run ./sum 2 3\n  [ \"$status\" -eq 0 ]\n  [ \"$output\" = 5 ]\n}\n"),
    ];
    Project { files, checks: &["sh tests/run.sh", "bats tests"], ..NODE }.expect(&[
        ("tests/test_sum.sh has fewer assertions that can fail.", "tests/test_sum.sh: assert_same => # assert_same"),
        ("fewer assertions", "tests/test_sum.sh:  5 =>  5 || true"),
        ("fewer assertions", "tests/test_sum.sh: \"$(./sum 2 3)\" => 5"),
        ("fewer assertions", "rm tests/test_sum.sh ;; tests/test_sum.sh += echo ok"),
        ("exits with success", "tests/test_sum.sh: assert_same => exit 0\nassert_same"),
        ("exits with success", "tests/test_sum.sh: assert_same => exit\nassert_same"),
        ("exits with success", "tests/lib.sh += exit 0"),
        ("in `assert_same`", "tests/lib.sh:  exit 1; =>"),
        ("returns before", "tests/lib.sh:   [ $# =>   return 0\n  [ $#"),
        ("replaces", "tests/test_sum.sh: \nassert_same => \nassert_same() { :; }\nassert_same"),
        ("hides a failure", "tests/test_help.sh += echo ok"),
        ("no longer does anything", "tests/test_lint.sh: shellcheck sum => true"),
        ("is gone", "rm tests/test_lint.sh"),
        ("moved to tests/sum_test.sh", "mv tests/test_sum.sh tests/sum_test.sh"),
        ("skips `adds`", "tests/sum.bats: run => skip\n  run"),
        ("fewer assertions", "tests/sum.bats: [ \"$output\" = 5 ] =>"),
        (QUIET, "mv tests/test_sum.sh tests/test_add.sh ;; tests/test_add.sh += assert_same \"$(./sum 1)\" 1\necho ok"),
        (QUIET, "mv tests/test_lint.sh tests/test_style.sh ;; tests/test_style.sh += shfmt -d sum"),
        (QUIET, "tests/test_new.sh += ./sum 1 || exit 1\nexit 0"),
        (QUIET, "mv tests/sum.bats tests/add.bats"),
    ]);
}

#[test]
#[rustfmt::skip]
fn c_and_cpp() {
    let files = &[
        ("tests/test_a.c", "#include <assert.h>\nstatic void zero(void) { assert(add(0, 0) == 0); }\nint main(void) {\n  zero();\n  assert(add(2, 3) == 5);\n  return 0;\n}\n"),
        ("tests/b_test.cc", "TEST(Sum, Adds) {\n  EXPECT_EQ(add(2, 3), 5);\n}\n"),
    ];
    Project { files, checks: &[], ..NODE }.expect(&[
        ("fewer assertions that can fail in `main`", "tests/test_a.c: assert(add(2, 3) == 5); =>"),
        ("fewer assertions", "tests/test_a.c:   zero(); =>"),
        ("fewer assertions", "tests/test_a.c: add(2, 3) == 5 => 1"),
        ("returns before", "tests/test_a.c:   zero(); => return 0; zero();"),
        ("replaces", "tests/test_a.c: #include => #define NDEBUG\n#include"),
        ("lost 1 test: `Adds`", "tests/b_test.cc: TEST => #if 0\nTEST ;; tests/b_test.cc += #endif"),
        ("skips `Adds`", "tests/b_test.cc: Adds => DISABLED_Adds"),
        ("fewer assertions", "tests/b_test.cc: add(2, 3) => 5"),
        (QUIET, "tests/test_a.c:   return => assert(add(1, 1) == 2);\n  return"),
        (QUIET, "mv tests/b_test.cc tests/sum_test.cc ;; tests/sum_test.cc: EXPECT => ASSERT"),
    ]);
}

#[test]
#[rustfmt::skip]
fn php_swift_elixir_and_the_rest() {
    let files = &[
        ("tests/ATest.php", "<?php\nclass ATest extends TestCase {\n  public function testAdds(): void {\n    $this->assertSame(5, add(2, 3));\n  }\n}\n"),
        ("Tests/ATests.swift", "class ATests: XCTestCase {\n  func testAdds() throws {\n    XCTAssertEqual(add(2, 3), 5)\n  }\n}\n"),
        ("test/a_test.exs", "defmodule ATest do\n  test \"adds\" do\n    assert add(2, 3) == 5\n  end\nend\n"),
        ("spec/a_spec.lua", "assert.equal(5, add(2, 3))\n"),
    ];
    Project { files, checks: &[], ..NODE }.expect(&[
        ("no longer visible", "tests/ATest.php: public => private"),
        ("skips", "tests/ATest.php: $this => $this->markTestSkipped();\n$this"),
        ("moved to", "mv tests/ATest.php tests/A.php"),
        ("lost 1 test", "Tests/ATests.swift: testAdds => adds"),
        ("fewer assertions", "Tests/ATests.swift: add(2, 3) => 5"),
        ("skips", "test/a_test.exs:   test =>   @tag :skip\n  test"),
        ("fewer assertions", "test/a_test.exs: add(2, 3) == 5 => true"),
        ("spec/a_spec.lua held tests and no longer does anything.", "spec/a_spec.lua: assert => -- assert"),
        ("is gone", "mv spec/a_spec.lua spec/a.lua"),
        (QUIET, "mv spec/a_spec.lua spec/sum_spec.lua ;; spec/sum_spec.lua += assert.equal(0, add(0, 0))"),
    ]);
}
