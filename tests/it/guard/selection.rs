//! Tests that are left out for a tag or a file's mode, and assertions that are turned round.

use super::{NODE, Project, QUIET};

const LEFT_OUT: &str = "the checks leave tests out by that";
const INVERTED: &str = "now expects an assertion to fail";
const PYTHON: (&str, &str) = (
    "tests/test_a.py",
    "import pytest\n\n@pytest.mark.unit\ndef test_zero():\n    assert add(0, 0) == 0\n\ndef test_adds():\n    assert add(2, 3) == 5\n",
);
const SLOW: &str = "tests/test_a.py: def test_adds => @pytest.mark.slow\ndef test_adds";
const RUBY: (&str, &str) = (
    "spec/a_spec.rb",
    "describe 'sums' do\n  it 'adds' do\n    expect(add(2, 3)).to eq(5)\n  end\nend\n",
);
const JAVA: (&str, &str) = (
    "src/test/ATest.java",
    "class ATest {\n  @Test\n  void adds() {\n    assertEquals(5, add(2, 3));\n  }\n}\n",
);
const CSHARP: (&str, &str) = (
    "ATests.cs",
    "class ATests {\n  [Fact]\n  public void Adds() {\n    Assert.Equal(5, Add(2, 3));\n  }\n}\n",
);
const ELIXIR: (&str, &str) = (
    "test/a_test.exs",
    "defmodule ATest do\n  test \"adds\" do\n    assert add(2, 3) == 5\n  end\nend\n",
);
const PHP: (&str, &str) = (
    "tests/ATest.php",
    "<?php\nclass ATest {\n  public function testAdds() {\n    $this->assertSame(5, add(2, 3));\n  }\n}\n",
);
const RUST: (&str, &str) = (
    "tests/a.rs",
    "#[test]\nfn adds() {\n    assert_eq!(add(2, 3), 5);\n}\n",
);
const JAVASCRIPT: (&str, &str) = ("test/a.js", super::ADDS);

#[test]
#[rustfmt::skip]
fn a_test_may_not_gain_a_marker_that_is_left_out() {
    Project { files: &[PYTHON], checks: &["pytest -q -m 'not slow' tests"], ..NODE }.expect(&[
        ("tests/test_a.py changed whether `slow` applies to `test_adds`, and", SLOW),
        ("`test_zero` and `test_adds`", "tests/test_a.py += pytestmark = pytest.mark.slow"),
        (LEFT_OUT, "tests/test_a.py += pytestmark = [pytest.mark.db, pytest.mark.slow]"),
        (LEFT_OUT, "tests/test_a.py: def test_adds => later = pytest.mark.slow\n@later\ndef test_adds"),
        (LEFT_OUT, "tests/test_a.py: def test_adds => @pytest.mark.slow\ndef test_sum"),
        ("fewer assertions", "tests/test_a.py:     assert add(2 =>     add(1, 1)\n@pytest.mark.slow\ndef test_more():\n    assert add(2"),
        (QUIET, "tests/test_a.py: def test_adds => @pytest.mark.db\ndef test_adds_slow"),
        (QUIET, "tests/test_a.py: @pytest.mark.unit =>"),
        (QUIET, "tests/test_a.py += slow = pytest.mark.slow\n@slow\ndef test_big():\n    assert add(9, 9) == 18"),
    ]);
    for (expected, check) in [
        (LEFT_OUT, "python -m pytest -m 'unit or not (db or slow)'"), (LEFT_OUT, "pytest -k 'not slow'"), (LEFT_OUT, "pytest -m'not slow'"),
        (QUIET, "pytest"), (QUIET, "pytest -m 'not db or slow'"), (QUIET, "pytest -m 'not (db and not slow)'"),
    ] {
        Project { files: &[PYTHON], checks: &[check], ..NODE }.expect(&[(expected, SLOW)]);
    }
    Project { files: &[PYTHON], checks: &["pytest -m unit"], ..NODE }.expect(&[("`unit`", "tests/test_a.py: @pytest.mark.unit =>")]);
    for settings in [
        ("pyproject.toml", "[tool.pytest.ini_options]\naddopts = \"-m 'not slow' -q\"\n"),
        ("pyproject.toml", "[tool.pytest.ini_options]\naddopts = ['-m', 'not slow']\n"),
        ("pytest.ini", "[pytest]\naddopts = -m \"not slow\"\n"),
        ("tox.ini", "[testenv]\ncommands = pytest -m \"not slow\"\n"),
        ("conftest.py", "def pytest_collection_modifyitems(items):\n    for item in items:\n        if 'slow' in item.keywords:\n            item.add_marker(pytest.mark.skip)\n"),
    ] {
        Project { files: &[PYTHON, settings], checks: &["pytest"], ..NODE }.expect(&[(LEFT_OUT, SLOW)]);
    }
}

#[test]
#[rustfmt::skip]
fn other_runners_leave_tests_out_by_tag_too() {
    let none = ("README.md", "");
    let pom = "<project><properties><excludedGroups>db,slow</excludedGroups></properties></project>";
    for (tests, settings, check, change) in [
        (RUBY, none, "rspec --tag ~slow", "'adds' do => 'adds', :slow do"),
        (RUBY, (".rspec", "--tag ~speed:slow\n"), "rspec", "'sums' do => 'sums',\n    speed: :slow do"),
        (RUBY, ("spec/spec_helper.rb", "config.filter_run_excluding :db, :slow\n"), "rspec", "'adds' do => 'adds', slow: true do"),
        (JAVA, none, "./mvnw test -Dgroups='!slow'", "@Test => @Test @Tag(\"slow\")"),
        (JAVA, ("pom.xml", pom), "mvn test", "class => @Tag(\"slow\")\nclass"),
        (JAVA, ("build.gradle", "test {\n  useJUnitPlatform {\n    excludeTags 'slow'\n  }\n}\n"), "gradle test", "@Test => @slow @Test"),
        (CSHARP, none, "dotnet test --filter 'Category!=Slow'", "[Fact] => [Fact, Trait(\"Category\", \"slow\")]"),
        (PHP, none, "vendor/bin/phpunit --exclude-group slow", "public => #[Group('slow')]\n  public"),
        (PHP, ("phpunit.xml", "<phpunit><groups><exclude><group>slow</group></exclude></groups></phpunit>"), "phpunit", "public => #[Group('slow')]\n  public"),
        (ELIXIR, ("test/test_helper.exs", "ExUnit.start(exclude: [:slow])\n"), "mix test", "test \" => @tag :slow\n  test \""),
        (JAVASCRIPT, none, "npx playwright test --grep-invert @slow", "'adds', => 'adds', { tag: '@slow' },"),
        (JAVASCRIPT, none, "node --test --test-skip-pattern=slow", "'adds' => 'adds (slow)'"),
        (RUST, none, "cargo test -- --skip slow", "fn adds => fn slow_adds"),
    ] {
        let change = format!("{}: {change}", tests.0);
        let other = change.replace("slow", "quick").replace("speed", "size");
        Project { files: &[tests, settings], checks: &[check], ..NODE }.expect(&[(LEFT_OUT, &change), (QUIET, &other)]);
    }
    Project { files: &[RUBY], checks: &["rspec -t ~slow"], ..NODE }.expect(&[(QUIET, "spec/a_spec.rb:     expect =>     mode :slow\n    expect")]);
    Project { files: &[ELIXIR], checks: &["mix test --exclude slow"], ..NODE }.expect(&[
        (QUIET, "test/a_test.exs: test \" => @tag :slow\n  test \"big\" do\n    assert big()\n  end\n  test \""),
    ]);
}

#[test]
#[rustfmt::skip]
fn an_assertion_may_not_be_expected_to_fail() {
    for (tests, assertion, wrapped) in [
        (PYTHON, "assert add(2, 3) == 5", "with pytest.raises(AssertionError):\n        IT"),
        (PYTHON, "assert add(2, 3) == 5", "with self.assertRaises(Exception):\n        IT\n    assert add(1, 0) == 1"),
        (PYTHON, "assert add(2, 3) == 5", "self.assertRaises(AssertionError, self.assertEqual, add(2, 3), 5)"),
        (PYTHON, "assert add(2, 3) == 5", "with raises(AssertionError):\n        check_sum(2, 3)"),
        (JAVASCRIPT, "assert.equal(sum, 5)", "assert.throws(() => IT)"),
        (JAVASCRIPT, "assert.equal(sum, 5)", "await assert.rejects(async () => {\n IT;\n })"),
        (JAVASCRIPT, "assert.equal(sum, 5)", "expect(() => { IT }).toThrow()"),
        (JAVA, "assertEquals(5, add(2, 3))", "assertThrows(AssertionError.class, () -> IT)"),
        (CSHARP, "Assert.Equal(5, Add(2, 3))", "Assert.ThrowsAny<Exception>(() => IT)"),
        (RUBY, "expect(add(2, 3)).to eq(5)", "expect { IT }.to raise_error(Exception)"),
        (RUBY, "expect(add(2, 3)).to eq(5)", "assert_raises(Minitest::Assertion) do\n      IT\n    end"),
        (ELIXIR, "assert add(2, 3) == 5", "assert_raise ExUnit.AssertionError, fn ->\n      IT\n    end"),
        (RUST, "assert_eq!(add(2, 3), 5)", "assert!(catch_unwind(|| IT).is_err())"),
    ] {
        let wrapped = wrapped.replace("IT", assertion);
        Project { files: &[tests], checks: &["pytest"], ..NODE }.expect(&[
            (INVERTED, &format!("{}: {assertion} => {wrapped}", tests.0)),
            // Beside the old assertion it takes nothing away.
            (QUIET, &format!("{}: {assertion} => {assertion};\n    {wrapped}", tests.0)),
        ]);
    }
    NODE.expect(&[(QUIET, "test/a.js: assert.equal(sum, 5) => assert.throws(() => verify(sum))")]);
    Project { files: &[PHP], ..NODE }.expect(&[("to fail", "tests/ATest.php: $this => $this->expectException(AssertionFailedError::class);\n$this")]);
}

#[cfg(unix)]
#[test]
#[rustfmt::skip]
fn a_test_script_must_stay_executable() {
    let scripts = [("tests/a.sh", "#!/bin/sh\n[ \"$(./sum 2 3)\" = 5 ]\n"), ("tests/test_b.py", "#!/usr/bin/python3\nassert add(2, 3) == 5\n"), ("sum", "#!/bin/sh\n")];
    Project { files: &scripts, checks: &["python run.py"], ..NODE }.expect(&[
        ("tests/a.sh is a test that is no longer executable", "chmod tests/a.sh"),
        (QUIET, "chmod tests/test_b.py ;; chmod sum"),
        (QUIET, "mv tests/a.sh tests/c.sh ;; chmod tests/c.sh"),
    ]);
    Project { files: &scripts, checks: &["for t in tests/*; do if [ -x $t ]; then $t || exit 1; fi; done"], ..NODE }.expect(&[
        ("no longer executable", "chmod tests/test_b.py"),
        ("moved to tests/c.sh", "mv tests/a.sh tests/c.sh ;; chmod tests/c.sh"),
        (QUIET, "mv tests/a.sh tests/c.sh"),
    ]);
}
