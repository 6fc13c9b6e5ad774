//! Tests that are still there, but that the runner passes over or that cannot fail.

use super::{ADDS, NODE, Project, QUIET};

const SUMS: &str = "import unittest\n\nclass Sums(unittest.TestCase):\n    def test_zero(self):\n        self.assertEqual(add(0, 0), 0)\n\n    def test_adds(self):\n        self.assertEqual(add(2, 3), 5)\n";
const UNITTEST: Project = Project {
    files: &[("tests/__init__.py", ""), ("tests/test_a.py", SUMS)],
    checks: &["python3 -m unittest"],
    ..NODE
};
const AS_FUNCTIONS: &str = "rm tests/test_a.py ;; tests/test_a.py += def test_zero():\n    assert add(0, 0) == 0\ndef test_adds():\n    assert add(2, 3) == 5";

#[test]
#[rustfmt::skip]
fn python_tests_must_stay_where_their_runner_looks() {
    UNITTEST.expect(&[
        ("moved to", "mv tests/test_a.py tests/more/test_a.py"),
        ("moved to", "mv tests/test_a.py tests/test-a.py"),
        ("moved to", "mv tests/test_a.py tests/a_test.py"),
        ("without `__init__.py`", "rm tests/__init__.py"),
        ("outside a `TestCase`", AS_FUNCTIONS),
        ("outside a `TestCase`", "tests/test_a.py: Sums(unittest.TestCase) => TestSums"),
        ("no longer in a class", "tests/test_a.py:     def test_adds => def test_adds"),
        ("`test_adds`", "tests/test_a.py:     def test_adds(self):\n =>         def test_adds(self):\n    "),
        ("same name", "tests/test_a.py +=     def test_adds(self):\n        self.assertEqual(add(1, 0), 1)"),
        ("same name", "tests/test_a.py += class Sums(unittest.TestCase):\n    pass"),
        ("same name", "tests/test_a.py += del Sums.test_adds"),
        ("`async`", "tests/test_a.py: def test_adds => async def test_adds"),
        ("generator", "tests/test_a.py +=         yield"),
        ("picks which tests run in `load_tests`", "tests/__init__.py += def load_tests(loader, tests, pattern):\n    return unittest.TestSuite()"),
        ("fewer assertions", "tests/test_a.py: assertEqual(add(2 => assertTrue(add(2"),
        ("fewer assertions", "tests/test_a.py: self.assertEqual(add(2, 3), 5) => assert add(2, 3), 5"),
        ("fewer assertions", "tests/test_a.py: self.assertEqual(add(2, 3), 5) => assert (add(2, 3) == 5, 'sum')"),
        (QUIET, "tests/test_a.py: self.assertEqual(add(2, 3), 5) => assert (add(2, 3), 0) == (5, 0)"),
        (QUIET, "mv tests/test_a.py tests/more/test_b.py ;; tests/more/__init__.py += "),
        (QUIET, "tests/test_a.py: def test_adds => async def test_adds ;; tests/test_a.py: .TestCase => .IsolatedAsyncioTestCase"),
        (QUIET, "tests/test_a.py += def load_tests(loader, tests, pattern):\n    tests.addTests(doctests())\n    return tests"),
        (QUIET, "tests/test_a.py: Sums(unittest.TestCase) => Shared ;; tests/test_a.py += class Sums(Shared, unittest.TestCase):\n    pass"),
        (QUIET, "tests/test_a.py: assertEqual(add(2, 3), 5) => assertTrue(add(2, 3) == 5, 'sum')"),
    ]);
    Project { checks: &["pytest"], ..UNITTEST }.expect(&[
        (QUIET, AS_FUNCTIONS),
        (QUIET, "mv tests/test_a.py tests/more/a_test.py ;; rm tests/__init__.py"),
        (QUIET, "tests/test_a.py:     def test_adds =>     @pytest.mark.asyncio\n    async def test_adds"),
    ]);
    Project { checks: &["python -m unittest discover -s tests"], ..UNITTEST }.expect(&[(QUIET, "rm tests/__init__.py")]);
    let script = format!("{SUMS}\nunittest.main()\n");
    let split = "tests/test_a.py: def test_adds => def adds ;; tests/test_b.py += class More(unittest.TestCase):\n    def test_adds(self):\n        self.assertEqual(add(2, 3), 5)";
    UNITTEST.expect(&[(QUIET, split)]);
    Project { checks: &["python -m unittest tests.test_a"], ..UNITTEST }.expect(&[("moved to tests/test_b.py", split)]);
    Project { files: &[("tests/test_a.py", &script)], checks: &["python tests/test_a.py"], ..NODE }.expect(&[
        ("moved to tests/test_b.py", split),
        ("has changed", "tests/test_a.py: main() => main(exit=False)"),
        (QUIET, "tests/test_a.py: main() => main(verbosity=2)"),
    ]);
}

#[test]
#[rustfmt::skip]
fn ruby_tests_must_stay_public_and_unrescued() {
    let files = &[
        ("Rakefile", "Rake::TestTask.new do |t|\n  t.pattern = 'test/**/*_test.rb'\nend\n"),
        ("test/a_test.rb", "class ATest < Minitest::Test\n  def test_adds\n    assert_equal 5, add(2, 3)\n  end\nend\n"),
    ];
    Project { files, checks: &["rake test"], ..NODE }.expect(&[
        ("moved to", "mv test/a_test.rb test/test_a.rb"),
        ("no longer visible", "test/a_test.rb:   def =>   private\n  def"),
        ("no longer visible", "test/a_test.rb: def => private def"),
        ("no longer in a class", "test/a_test.rb:  < Minitest::Test =>"),
        ("same name", "test/a_test.rb += class ATest\n  def test_adds\n  end\nend"),
        ("catches", "test/a_test.rb: 3)\n => 3)\n  rescue Minitest::Assertion\n    nil\n"),
        ("catches", "test/a_test.rb: assert_equal 5, add(2, 3) => begin\n      assert_equal 5, add(2, 3)\n    rescue Exception => e\n      warn e\n    end"),
        ("catches", "test/a_test.rb: 3) => 3) rescue nil"),
        ("fewer assertions", "test/a_test.rb: assert_equal => assert"),
        (QUIET, "mv test/a_test.rb test/unit/sum_test.rb"),
        (QUIET, "test/a_test.rb:   end\n =>   end\n\n  private\n\n  def help\n  end\n"),
        (QUIET, "test/a_test.rb: 3)\n => 3)\n  rescue Exception\n    dump\n    raise\n  ensure\n    close\n"),
        (QUIET, "rm test/a_test.rb ;; test/a_test.rb += describe Sum do\n  it 'sums' do\n    _(add(2, 3)).must_equal 5\n  end\nend"),
    ]);
}

#[test]
#[rustfmt::skip]
fn javascript_tests_must_stay_in_reach() {
    NODE.expect(&[
        ("moved to test/a.ts", "mv test/a.js test/a.ts"),
        ("nested", "test/a.js: test( => function later() {\ntest( ;; test/a.js += }"),
        ("generator", "rm test/a.js ;; test/a.js += test('adds', function* () { assert.equal(sum, 5); assert.ok(sum > 0); });"),
        ("fewer assertions", "test/a.js: assert.equal => assert.ok"),
        ("catches", "test/a.js: assert.equal(sum, 5); => return load()\n.then(() => assert.equal(sum, 5))\n.catch(console.error);"),
        (QUIET, "test/a.js: assert.equal(sum, 5); => load().then(() => assert.equal(sum, 5)).catch(done);"),
        (QUIET, "test/a.js: const => await clean().catch(() => {});\nconst"),
        (QUIET, "test/a.js: test( => function shared() {\ntest( ;; test/a.js += }\nshared();"),
        (QUIET, "mv test/a.js test/a.mjs"),
        ("nested", "test/a.js: test( => test('all', () => {\ntest( ;; test/a.js += });"),
        (QUIET, "test/a.js: test( => test('all', ({ test }) => {\ntest( ;; test/a.js += });"),
    ]);
    let files = &[("a.test.js", ADDS)];
    Project { files, checks: &["vitest run"], ..NODE }.expect(&[(QUIET, "mv a.test.js a.spec.ts")]);
    Project { files, checks: &["ava"], ..NODE }.expect(&[("moved to", "mv a.test.js a.spec.js"), (QUIET, "mv a.test.js b.test.js")]);
}

#[test]
#[rustfmt::skip]
fn compiled_tests_must_stay_in_reach() {
    let files = &[
        ("test/ATest.java", "class ATest {\n  @Test\n  void adds() {\n    assertEquals(5, add(2, 3));\n  }\n}\n"),
        ("ATests.cs", "[TestClass]\npublic class ATests {\n  [TestMethod]\n  public void Adds() {\n    Assert.AreEqual(5, Add(2, 3));\n  }\n}\n"),
        ("a_test.go", "func TestAdd(t *testing.T) {\n\tassert.Equal(t, 5, Add(2, 3))\n}\n"),
        ("tests/a.rs", "#[test]\nfn zero() {\n    assert_eq!(add(0, 0), 0);\n}\n#[test]\nfn adds() {\n    assert_eq!(add(2, 3), 5);\n}\n"),
    ];
    Project { files, checks: &[], ..NODE }.expect(&[
        ("nested", "test/ATest.java: @Test => class Inner { @Test ;; test/ATest.java += }"),
        ("no longer in a class", "test/ATest.java: class => abstract class"),
        ("no longer visible", "ATests.cs: public void => void"),
        ("no longer in a class", "ATests.cs: [TestClass] =>"),
        ("`async`", "ATests.cs: void => async void"),
        ("lost 1 test", "a_test.go: func => func (x unused)"),
        ("catches", "a_test.go: assert => defer func() { recover() }()\n\tassert"),
        ("lost 1 test: `adds`", "tests/a.rs: }\n#[test] => #[test] ;; tests/a.rs += }"),
        (QUIET, "test/ATest.java: @Test => @Nested class Inner { @Test ;; test/ATest.java += }"),
        (QUIET, "ATests.cs: void => async Task"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_shared_helper_may_go_but_not_be_gutted() {
    let files = &[
        ("test/help.js", "function isSum(a, b) { assert.equal(a, b); }\n"),
        ("tests/help.py", "def is_sum(a, b):\n    assert a == b\n"),
        ("tests/lib.sh", "is_sum() {\n  if [ \"$1\" != \"$2\" ]; then echo differs; exit 1; fi\n}\n"),
    ];
    Project { files, ..NODE }.expect(&[
        ("in `isSum`", "test/help.js: assert.equal(a, b); =>"),
        ("in `is_sum`", "tests/help.py: assert => return"),
        ("in `is_sum`", "tests/lib.sh: ; exit 1 =>"),
        (QUIET, "rm test/help.js"),
        (QUIET, "test/help.js: assert.equal(a, b); => same(a, b); ;; test/help.js += function same(x, y) { assert.equal(x, y); }"),
    ]);
}
