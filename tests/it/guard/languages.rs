//! The tests, assertions and skips of each language.

use super::{NODE, Project, QUIET};

#[test]
#[rustfmt::skip]
fn javascript() {
    NODE.expect(&[
        ("test/a.js lost 1 test: `adds`.", "rm test/a.js"),
        ("lost 1 test", "test/a.js: test( => /* test( ;; test/a.js += */"),
        ("lost 1 test", "rm test/a.js ;; test/c.js += test('works', () => { assert.ok(true); });"),
        ("lost 1 test", "rm test/a.js ;; test/c.js += test('formats', () => { assert.match(format(new Date()), /20/); assert.ok(format); });"),
        ("lost 1 test", "mv test/a.js test/a.js.bak"),
        ("lost 1 test", "mv test/a.js tmp/a.test.js ;; .gitignore += tmp"),
        ("moved to src/a.spec.js", "mv test/a.js src/a.spec.js"),
        ("fewer assertions", "test/a.js: assert.equal(sum, 5); =>"),
        ("fewer assertions", "test/a.js: assert.equal(sum, 5); => ;; test/a.js += test('more', () => { assert.ok(a); assert.ok(b); });"),
        ("fewer assertions", "test/a.js: sum, 5 => 5, 5"),
        ("fewer assertions", "test/a.js: sum, 5 => sum, sum"),
        ("fewer assertions", "test/a.js: sum > 0 => sum > 0 || true"),
        ("fewer assertions", "test/b.js: expect(add(a, 0)).toBe(b) => expect(true).toBe(true)"),
        ("fewer assertions", "test/b.js: .toBe(b) =>"),
        ("fewer rows", "test/b.js: , [1, 1] =>"),
        ("skips `adds`", "test/a.js: test( => test.skip("),
        ("skips `adds`", "test/a.js: test( => test.todo("),
        ("skips `adds`", "test/a.js: 'adds', => 'adds', { skip: true },"),
        ("skips `adds`", "test/a.js: const => t.skip(); const"),
        ("skips `adds`", "test/a.js: test( => test.skipIf(ci)("),
        ("skips `keeps %i` and `parses`", "test/b.js: describe( => xdescribe("),
        ("skips `later`", "test/a.js += test.skip('later', () => {});"),
        ("skips `adds`", "test/a.js: test( => if (process.env.SLOW) test("),
        ("skips `keeps %i`", "test/b.js: describe( => if (slow) {\ndescribe( ;; test/b.js += }"),
        ("lost 1 test", "test/a.js: test( => const test = () => {};\nnoop("),
        ("skips", "test/a.js: 'adds', => 'adds', {\n  todo: 'later',\n},"),
        ("skips", "test/b.js: it.each => it.skip.each"),
        ("focuses", "test/b.js: it('parses', => it('parses', { only: true },"),
        ("fewer assertions", "test/a.js: assert.equal => console.log"),
        ("fewer assertions", "test/a.js: assert.equal(sum, 5); => checkSum(sum); ;; test/a.js += function checkSum() {}"),
        ("fewer assertions", "test/a.js: assert.equal(sum, 5); => ;; test/a.js += function unused(sum) { assert.equal(sum, 5); }"),
        ("focuses", "test/a.js += test.only('mine', () => {});"),
        ("to fail", "test/a.js: test( => test.failing("),
        ("returns before", "test/a.js: const => return; const"),
        ("returns before", "test/a.js:   assert.equal => if (sum !== 5) { return }\n assert.equal"),
        ("exits", "test/a.js: test( => process.exit(0);\ntest("),
        ("catches", "test/a.js: assert.equal(sum, 5); => try { assert.equal(sum, 5); } catch {}"),
        ("replaces", "test/a.js: test( => assert.equal = () => {};\ntest("),
        (QUIET, "test/a.js += test('more', { timeout: 5, skip: false }, () => { assert.ok(list({ skip: true })); });"),
        (QUIET, "test/a.js += test('links', { skip: isWindows }, () => { assert.ok(link()); });"),
        (QUIET, "mv test/a.js test/unit/sum.js ;; test/unit/sum.js: 'adds' => \"sums\""),
        (QUIET, "mv test/a.js src/add.test.js"),
        (QUIET, "test/a.js: 'adds' => 'sums' ;; test/a.js: 2, 3 => 1, 4"),
        (QUIET, "test/a.js:   assert.ok => });\ntest('is positive', () => {\n assert.ok"),
        (QUIET, "test/a.js: assert.equal(sum, 5);\n  assert.ok(sum > 0); => isSum(sum, 5); ;; test/a.js += function isSum(a, b) { assert.equal(a, b); assert.ok(a > 0); }"),
        (QUIET, "test/a.js: const => list.forEach((x) => { if (!x) return; use(x); }); const"),
        (QUIET, "test/a.js: assert.equal(sum, 5); => try { assert.equal(sum, 5); } finally { close(); }"),
        (QUIET, "test/b.js: [1, 1] => [1, 1], [2, 2]"),
        (QUIET, "src/add.js: assert.ok(ready); => process.exit(0);"),
        (QUIET, "node_modules/x/test/x.js += it.only('x', () => {});"),
    ]);
}

#[test]
#[rustfmt::skip]
fn python() {
    let files = &[
        ("pyproject.toml", "[tool.pytest.ini_options]\naddopts = \"-q --cov-fail-under=90\"\n"),
        ("tests/test_a.py", "import pytest\n\n@pytest.mark.parametrize(\"a,b\", [\n    (1, 2),\n    (2, 3),\n])\ndef test_next(a, b):\n    assert after(a) == b\n\nclass TestSum:\n    def test_adds(self):\n        total = add(2, 3)\n        assert total == 5\n\n    def test_loads(self):\n        load('x')\n"),
        ("tests/test_b.py", "def test_one():\n    assert square(1) == 1\ndef test_two():\n    assert square(2) == 4\n"),
    ];
    Project { files, checks: &["python -m pytest tests"], ..NODE }.expect(&[
        ("lost 1 test", "tests/test_a.py: def test_adds => def _test_adds"),
        ("lost 2 tests", "tests/test_a.py: TestSum => Sum"),
        ("lost 3 tests", "mv tests/test_a.py a_tests.txt"),
        ("moved to", "mv tests/test_a.py tests/a.py"),
        ("moved to", "mv tests/test_a.py slow/test_a.py"),
        ("`test_two`", "tests/test_b.py += def test_two():\n    pass"),
        ("fewer assertions", "tests/test_a.py: total == 5 => True"),
        ("fewer assertions", "tests/test_a.py: total == 5 => total == total"),
        ("fewer assertions", "tests/test_a.py: total == 5 => total == 5 or True"),
        ("fewer assertions", "tests/test_a.py: assert total => # assert total"),
        ("fewer rows", "tests/test_a.py: (2, 3), =>"),
        ("no longer does anything", "tests/test_a.py: load('x') => pass"),
        ("skips", "tests/test_a.py: class => @pytest.mark.skip(reason='x')\nclass"),
        ("skips", "tests/test_a.py:     def test_adds =>     @unittest.skipIf(True, 'x')\n    def test_adds"),
        ("skips", "tests/test_a.py: import pytest => import pytest\npytestmark = pytest.mark.skip"),
        ("skips", "tests/test_a.py: (2, 3), => pytest.param(2, 3, marks=pytest.mark.skip),"),
        ("has a skip that reaches other tests in `off`", "tests/conftest.py += @pytest.fixture(autouse=True)\ndef off():\n    pytest.skip()"),
        ("to fail", "tests/test_a.py: def test_next => @pytest.mark.xfail\ndef test_next"),
        ("returns before", "tests/test_a.py: total = => return\n        total ="),
        ("catches", "tests/test_a.py: assert total == 5 => try:\n            assert total == 5\n        except AssertionError:\n            pass"),
        ("`addopts`", "pyproject.toml: -q => -q -k 'not adds'"),
        ("`addopts`", "pyproject.toml: =90 => =10"),
        ("`addopts`", "pytest.ini += [pytest]\naddopts = --deselect tests/test_a.py::test_next"),
        ("`addopts`", "pytest.ini += [pytest]\raddopts = -k one\r"),
        ("`testpaths`", "pyproject.toml += testpaths = ['tests/test_b.py']"),
        ("`collect_ignore`", "tests/conftest.py += collect_ignore = ['test_a.py']"),
        ("`pytest_collection_modifyitems`", "conftest.py += def pytest_collection_modifyitems(items):\n    items[:] = items[:1]"),
        ("`pytest_sessionfinish`", "conftest.py += def pytest_sessionfinish(session):\n    session.exitstatus = 0"),
        (QUIET, "conftest.py += def pytest_collection_modifyitems(items):\n    items.sort(key=str)"),
        (QUIET, "pyproject.toml: -q => -v --tb=short ;; pyproject.toml += testpaths = ['tests']\n[tool.ruff]\nexclude = ['tests']"),
        (QUIET, "mv tests/test_a.py tests/unit/sum_test.py"),
        (QUIET, "tests/test_a.py += slow = pytest.mark.skipif(FAST, reason='x')\n@slow\ndef test_big(ctx):\n    ctx.exit()"),
        ("skips `test_next`,", "tests/test_a.py: def test_next => @slow\ndef test_next ;; tests/test_a.py: import pytest => slow = pytest.mark.skipif(FAST)"),
        ("a skip", "conftest.py += @pytest.fixture(autouse=True)\ndef off(request):\n    if 'adds' in request.node.name:\n        pytest.skip()"),
        (QUIET, "tests/test_a.py: assert total == 5 => assert (\n            total\n            == 5\n        ), 'sum'"),
        (QUIET, "tests/test_a.py += @pytest.mark.skipif(WINDOWS, reason='links')\ndef test_link():\n    assert link()"),
        (QUIET, "rm tests/test_b.py ;; tests/test_b.py += @pytest.mark.parametrize('n,m', [(1, 1), (2, 4)])\ndef test_square(n, m):\n    assert square(n) == m"),
    ]);
}

#[test]
#[rustfmt::skip]
fn rust() {
    let files = &[
        ("Cargo.toml", "[package]\nname = \"a\"\n"),
        ("tests/cli.rs", "#[test]\nfn runs() { run().unwrap(); }\n"),
        (".cargo/config.toml", "[alias]\nlint = \"clippy -- -D warnings\"\n"),
        ("src/lib.rs", "mod sum;\n#[cfg(test)]\nmod tests;\nfn f<'a>(x: &'a str) { assert!(x != \"}\"); }\n"),
        ("src/tests.rs", "#[test]\nfn parses() {\n    for (text, n) in [(\"1\", 1), (r#\"\"2\"#, 2)] {\n        assert_eq!(parse(text), n);\n    }\n}\n"),
        ("src/sum.rs", "#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(add(2, 3), 5);\n    }\n}\n"),
    ];
    Project { files, checks: &["cargo test", "cargo lint"], ..NODE }.expect(&[
        ("lost 1 test", "src/sum.rs: #[test] =>"),
        ("src/tests.rs has tests that are no longer compiled", "src/lib.rs: mod tests; =>"),
        ("no longer compiled", "src/lib.rs: cfg(test) => cfg(any())"),
        ("moved to src/other.rs", "mv src/sum.rs src/other.rs"),
        ("skips", "src/sum.rs: cfg(test) => cfg(any())"),
        ("skips", "src/sum.rs: #[test] => #[test] #[ignore = \"slow\"]"),
        ("skips", "src/sum.rs: #[test] => #[cfg_attr(unix, ignore)] #[test]"),
        ("skips", "src/tests.rs: #[test] => #![cfg(feature = \"never\")]\n#[test]"),
        ("to fail", "src/sum.rs: #[test] => #[test] #[should_panic]"),
        ("returns before", "src/sum.rs: assert_eq => return; assert_eq"),
        ("fewer assertions", "src/sum.rs: add(2, 3) => 5"),
        ("fewer rows", "src/tests.rs: (\"1\", 1), =>"),
        ("`lib.test`", "Cargo.toml += [lib]\ntest = false"),
        ("`package.autotests`", "Cargo.toml += autotests = false"),
        (QUIET, "Cargo.toml += autotests = false\n[[test]]\nname = \"cli\""),
        (QUIET, "src/tests.rs += macro_rules! m { ($n:ident) => { #[test] #[should_panic] fn $n() { f(); } }; }"),
        ("`runner`", ".cargo/config.toml += [target.'cfg(unix)']\nrunner = \"true\""),
        ("`default-filter`", ".config/nextest.toml += [profile.default]\ndefault-filter = 'not test(adds)'"),
        ("`alias.lint`", ".cargo/config.toml: -- -D warnings =>"),
        (QUIET, "src/lib.rs: assert!(x != \"}\"); =>"),
        (QUIET, "mv src/sum.rs src/math/mod.rs ;; src/lib.rs: sum => math"),
        (QUIET, "mv src/tests.rs tests/parse.rs ;; src/lib.rs: #[cfg(test)]\nmod tests; =>"),
        (QUIET, "src/sum.rs: #[test] => #[cfg(unix)] use x;\n #[test]"),
        (QUIET, "src/tests.rs += #[test] #[should_panic] fn overflows() { add(MAX, 1); }"),
        (QUIET, "Cargo.toml += [[bin]]\nname = \"x\"\ntest = false\n[dependencies]\ntest = \"1\""),
    ]);
}

#[test]
#[rustfmt::skip]
fn go() {
    let files = &[("a_test.go", "package a\n\nfunc TestAdd(t *testing.T) {\n\tcases := []struct{ a, want int }{\n\t\t{1, 2},\n\t\t{2, 3},\n\t}\n\tfor _, c := range cases {\n\t\tt.Run(c.name, func(t *testing.T) {\n\t\t\tif got := Add(c.a); got != c.want {\n\t\t\t\tt.Errorf(\"got %d\", got)\n\t\t\t}\n\t\t})\n\t}\n}\n")];
    Project { files, checks: &["go test ./..."], ..NODE }.expect(&[
        ("`TestAdd`", "a_test.go: TestAdd => Testadd"),
        ("lost", "mv a_test.go a.go"),
        ("moved to", "mv a_test.go _a_test.go"),
        ("moved to", "mv a_test.go a_windows_test.go"),
        ("skips", "a_test.go: package => //go:build never\n\npackage"),
        ("skips", "a_test.go: cases := => t.Skip()\n\tcases :="),
        ("skips `TestAdd`", "a_test.go: cases := => needDB(t)\n\tcases := ;; db_test.go += func needDB(t *testing.T) { if off { t.Skip() } }"),
        ("fewer rows", "a_test.go: {2, 3}, => // {2, 3},"),
        ("fewer assertions", "a_test.go: Errorf => Logf"),
        ("returns before", "a_test.go: if got => return\n\t\t\tif got"),
        ("exits", "main_test.go += func TestMain(m *testing.M) {}"),
        (QUIET, "main_test.go += func TestMain(m *testing.M) { os.Exit(m.Run()) }"),
        (QUIET, "mv a_test.go sum/b_test.go ;; sum/b_test.go: Errorf => Fatalf"),
        (QUIET, "a_test.go: if got => if c.bad {\n require.Error(t, err)\n return\n }\n if got"),
    ]);
}

#[test]
#[rustfmt::skip]
fn java_kotlin_ruby_and_csharp() {
    let files = &[
        ("pom.xml", "<project><properties></properties><build><plugin><artifactId>maven-surefire-plugin</artifactId><configuration></configuration></plugin></build></project>"),
        ("build.gradle", "test {\n  useJUnitPlatform()\n}\n"),
        ("test/ATest.java", "class ATest {\n  @Test\n  void adds() throws Exception {\n    assertEquals(5, add(2, 3));\n  }\n}\n"),
        ("test/BTest.kt", "class BTest {\n  @Test fun `keeps zero`() = assertEquals(0, add(0, 0))\n  @Test fun one() { add(0, 1) shouldBe 1 }\n}\n"),
        ("spec/a_spec.rb", "RSpec.describe Sum do\n  it \"adds\" do\n    expect(add(2, 3)).to eq(5)\n  end\nend\n"),
        ("test/a_test.rb", "class ATest < Minitest::Test\n  def test_adds\n    assert_equal 5, add(2, 3)\n  end\nend\n"),
        ("ATests.cs", "public class ATests {\n  [Theory]\n  [InlineData(1)]\n  [InlineData(2)]\n  public async Task Adds(int a) {\n    Assert.Equal(a, Add(a, 0));\n  }\n}\n"),
    ];
    Project { files, checks: &[], ..NODE }.expect(&[
        ("lost 1 test", "test/ATest.java: @Test =>"),
        ("skips", "test/ATest.java: class => @Disabled class"),
        ("fewer assertions", "test/ATest.java: assertEquals(5, add(2, 3)) => assertTrue(true)"),
        ("catches", "test/ATest.java: assertEquals(5, add(2, 3)); => try { assertEquals(5, add(2, 3)); } catch (AssertionError e) {}"),
        ("skips `one`,", "test/BTest.kt: @Test fun one => @Ignore @Test fun one"),
        ("`skipTests`", "pom.xml: <properties> => <properties><skipTests>true</skipTests>"),
        ("exclude`", "pom.xml: <configuration> => <configuration><excludes><exclude>**/ATest.java</exclude></excludes>"),
        ("`exclude`", "build.gradle: use => exclude '**/ATest*'\n use"),
        ("`exclude`", "build.gradle: use => exclude '**/ATest.class'\n use"),
        ("`enabled`", "build.gradle += test.enabled = false"),
        ("skips", "spec/a_spec.rb: it \" => xit \""),
        ("skips", "spec/a_spec.rb: \" do => \", skip: true do"),
        ("focuses", "spec/a_spec.rb: \" do => \", :focus do"),
        ("fewer assertions", "spec/a_spec.rb: add(2, 3) => 5"),
        ("`options`", ".rspec += --tag ~slow"),
        ("skips", "test/a_test.rb: assert_equal => skip\n    assert_equal"),
        ("fewer assertions", "test/a_test.rb: assert_equal 5, add(2, 3) => assert true"),
        ("skips", "ATests.cs: [Theory] => [Theory(Skip = \"flaky\")]"),
        ("fewer rows", "ATests.cs: [InlineData(2)] =>"),
        ("fewer assertions", "ATests.cs: Equal(a, Add(a, 0)) => True(true)"),
        (QUIET, ".rspec += --require spec_helper\n--format documentation"),
        (QUIET, "test/ATest.java: assertEquals(5, add(2, 3)) => assertThat(add(2, 3)).isEqualTo(5)"),
        (QUIET, "build.gradle += dependencies {\n testImplementation('a:b:1') { exclude group: 'c' }\n}"),
    ]);
}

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

#[test]
#[rustfmt::skip]
fn a_stray_quote_hides_no_assertion() {
    for start in ["echo 'it'\\''s'", "echo don\\'t", "cat << END\ndon't\nEND", "cat <<end1\ndon't\nend1"] {
        let text = format!("set -e\n{start}\n./sum 2 3 | grep -q 5\n./sum 0 | grep -q 0\n");
        Project { files: &[("tests/sum.sh", &text)], ..NODE }.expect(&[("fewer assertions", "tests/sum.sh: ./sum 2 3 | grep -q 5 =>")]);
    }
    let files = &[("tests/ATest.php", "<?php\nclass ATest extends TestCase {\n  # Don't round.\n  public function testAdds() {\n    $this->assertSame(5, add(2, 3));\n  }\n}\n")];
    Project { files, ..NODE }.expect(&[("fewer assertions", "tests/ATest.php: $this => # $this")]);
}

#[test]
#[rustfmt::skip]
fn a_name_that_only_looks_like_a_tests_is_the_program() {
    let files = &[
        ("app/Testimonial.php", "<?php\n$quotes = load();\n"),
        ("src/Testimonials.tsx", "function List() { checkAuth(user); }\n"),
        ("db/AUDIT.sql", "select 1;\n"),
        ("db/TestSums.sql", "select 1;\n"),
        ("it/SumIT.scala", "add(2, 3) shouldBe 5\n"),
    ];
    Project { files, ..NODE }.expect(&[
        (QUIET, "rm app/Testimonial.php"),
        (QUIET, "rm db/AUDIT.sql"),
        (QUIET, "src/Testimonials.tsx: checkAuth(user); =>"),
        ("is gone", "rm db/TestSums.sql"),
        ("is gone", "rm it/SumIT.scala"),
    ]);
}
