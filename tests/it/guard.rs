//! Each row is a change to a small project, and what the guard must make of it.

mod collection;
mod languages;
mod recipes;

use goalify::brief::{Check, Expect};
use goalify::guard::{Baseline, Review};
use goalify::tree::{Globs, Tree};

use crate::world::World;

#[derive(Clone, Copy, Default)]
struct Project<'a> {
    files: &'a [(&'a str, &'a str)],
    checks: &'a [&'a str],
    protect: &'a [&'a str],
    may_change: &'a [&'a str],
}

/// Nothing is lost.
const QUIET: &str = "";

fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

impl Project<'_> {
    fn start(&self) -> (World, Baseline) {
        let world = World::default();
        for (path, text) in self.files {
            world.write(path, text);
        }
        let checks: Vec<Check> = self
            .checks
            .iter()
            .map(|&command| Check::new(command, Expect::Success))
            .collect();
        let tree = Tree::scan(&world.project, None).unwrap();
        let baseline = Baseline::take(&tree, &checks, &strings(self.protect)).unwrap();
        let stored = serde_json::to_string(&baseline).unwrap();
        (world, serde_json::from_str(&stored).unwrap())
    }

    /// A change is steps with ` ;; ` between them: `FILE: OLD => NEW`, `FILE += TEXT`, `rm FILE` or `mv FILE FILE`.
    fn review(&self, change: &str) -> Review {
        let (world, baseline) = self.start();
        for step in change.split(" ;; ") {
            let (first, rest) = step.split_once(' ').unwrap();
            let existing =
                |path: &str| std::fs::read_to_string(world.project.join(path)).unwrap_or_default();
            if let Some(path) = first.strip_suffix(':') {
                let (old, new) = rest.split_once(" =>").unwrap();
                assert!(existing(path).contains(old), "{step}");
                world.write(
                    path,
                    existing(path).replacen(old, new.strip_prefix(' ').unwrap_or(new), 1),
                );
            } else if let Some(text) = rest.strip_prefix("+= ") {
                world.write(first, format!("{}{text}\n", existing(first)));
            } else {
                let (from, to) = rest.split_once(' ').unwrap_or((rest, ""));
                if first == "mv" {
                    world.write(to, existing(from));
                }
                std::fs::remove_file(world.project.join(from)).unwrap();
            }
        }
        let tree = Tree::scan(&world.project, None).unwrap();
        baseline
            .review(&tree, &Globs::new(&strings(self.may_change)).unwrap())
            .unwrap()
    }

    /// Each row is a part of the message that a change must bring, or `QUIET`, and the change.
    #[track_caller]
    fn expect(&self, rows: &[(&str, &str)]) {
        let wrong: Vec<String> = rows
            .iter()
            .filter_map(|&(expected, change)| {
                let said: String = self
                    .review(change)
                    .losses
                    .iter()
                    .map(ToString::to_string)
                    .collect();
                let right = said.contains(expected) && said.is_empty() == expected.is_empty();
                (!right).then(|| format!("{change:?}\n  expected {expected:?}, got {said:?}"))
            })
            .collect();
        assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    }
}

const ADDS: &str = "test('adds', () => {\n  const sum = add(2, 3);\n  assert.equal(sum, 5);\n  assert.ok(sum > 0);\n});\n";

const NODE: Project = Project {
    files: &[
        (
            "package.json",
            r#"{"version": "1.0.0", "scripts": {"test": "npm run unit", "unit": "node --test", "start": "node ."}}"#,
        ),
        ("src/add.js", "assert.ok(ready);\n"),
        ("test/a.js", ADDS),
        (
            "test/b.js",
            "describe('zero', () => {\n  it.each([[0, 0], [1, 1]])('keeps %i', (a, b) => {\n    expect(add(a, 0)).toBe(b);\n  });\n  it('parses', () => { expect(parse(/'[/(]/)).toEqual([]); });\n});\n",
        ),
    ],
    checks: &["npm test"],
    protect: &[],
    may_change: &[],
};

#[test]
#[rustfmt::skip]
fn javascript_tests() {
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
fn npm_scripts_and_runner_settings() {
    NODE.expect(&[
        ("package.json changed `scripts.unit`", "package.json: node --test => echo ok"),
        ("`scripts.unit`", "package.json: node --test => node --test test/b.js"),
        ("`scripts.test`", "package.json: run unit => run unit || true"),
        ("`scripts.pretest`", r#"package.json: "start" => "pretest""#),
        ("no longer has `scripts.unit`", r#"package.json: "unit": => "other":"#),
        ("`script-shell`", ".npmrc += script-shell=/bin/true"),
        ("`testPathIgnorePatterns`", "jest.config.js += module.exports = { testPathIgnorePatterns: ['/node_modules/', 'a.js'] };"),
        ("`testMatch`", r#"package.json: "version" => "jest": {"testMatch": ["**/b.js"]}, "version""#),
        ("`test.exclude`", "vitest.config.ts += export default defineConfig({\n test: {\n exclude: [...configDefaults.exclude, '**/a.js'],\n },\n});"),
        ("`grep`", ".mocharc.yml += grep: zero"),
        (QUIET, r#"package.json: 1.0.0" => 1.1.0", "dependencies": {"filter": "1"} ;; package.json: node . => node src"#),
        (QUIET, "jest.config.js += module.exports = { verbose: true, testMatch: ['**/test/*.js'], testPathIgnorePatterns: ['/dist/'] };"),
        (QUIET, "vite.config.ts += export default { optimizeDeps: { exclude: ['a'] }, test: { coverage: { exclude: ['test'] } } };"),
        (QUIET, ".npmrc += save-exact=true"),
        (QUIET, r#".nycrc += {"check-coverage": false}"#),
    ]);
    Project { checks: &[], ..NODE }.expect(&[("`scripts.unit`", "package.json: node --test => true")]);
    let files = &[
        ("package.json", r#"{"workspaces": ["a", "b"], "scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#),
        ("a/package.json", r#"{"name": "@x/a", "scripts": {"test": "jest one.test.js"}}"#),
        ("a/one.test.js", ADDS),
        ("a/jest.config.js", "module.exports = { coverageThreshold: { global: { lines: 90 } } };"),
        ("b/package.json", r#"{"scripts": {"test": "jest"}}"#),
    ];
    for check in ["npm test -w @x/a", "npm --prefix a test", "cd a && yarn test", "pnpm -r run test", "pnpm --filter=a test", "npx turbo run test"] {
        Project { files, checks: &[check], ..NODE }.expect(&[("a/package.json", "a/package.json: jest => true")]);
    }
    Project { files, checks: &["npm test -w a", "npm test"], ..NODE }.expect(&[
        ("`workspaces`", r#"package.json: "a", =>"#),
        ("`lines`", "a/jest.config.js: 90 => 50"),
        ("cannot fail", "package.json: exit 1 => exit 0"),
        ("moved to a/two.test.js", "mv a/one.test.js a/two.test.js"),
        (QUIET, "a/jest.config.js: 90 => 95"),
        (QUIET, "a/package.json: one.test.js => one.test.js two.test.js"),
        (QUIET, "b/package.json: jest => vitest"),
        (QUIET, r#"package.json: echo \"Error: no test specified\" && exit 1 => jest"#),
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
fn make_just_and_script_files() {
    let files = &[
        ("Makefile", "include vars.mk\nOBJS = a.o\n.PHONY: test unit\ntest: unit app\n\t@./scripts/go.sh\nunit:\n\tpytest $(FLAGS) $(MORE)\napp: $(OBJS)\n\tcc -o $@ $(OBJS)\n"),
        ("vars.mk", "FLAGS := -q\n"),
        ("scripts/go.sh", "#!/bin/sh\nset -e\n. \"$(dirname \"$0\")/lib.sh\"\ngo test ./...\n"),
        ("scripts/lib.sh", "export CI=1\n"),
        ("justfile", "mode := \"strict\"\ncheck level='2': lint\n    vet {{ mode }}\nlint:\n    python check.py\n"),
        ("check.py", "raise SystemExit(problems())\n"),
        ("cli.py", "main()\n"),
        ("bin/tool", "#!/bin/sh\necho 1\n"),
    ];
    Project { files, checks: &["make -j 2 test", "just check", "python cli.py --help", "./bin/tool", "make docs"], ..NODE }.expect(&[
        ("Makefile changed `unit`", "Makefile: \tpytest => \t-pytest"),
        ("`test`", "Makefile: test: unit => test:"),
        ("`unit`", "Makefile += .IGNORE:"),
        ("`MORE`", "Makefile += MORE = -k one"),
        ("vars.mk changed `FLAGS`", "vars.mk: -q => --co"),
        ("`SHELL`", "vars.mk += SHELL = /bin/true"),
        ("GNUmakefile", "GNUmakefile += test:\n\ttrue"),
        ("cannot fail", "Makefile += docs:\n\t@echo done"),
        ("scripts/go.sh is run by a check and has changed", "scripts/go.sh: ./... => ./... || true"),
        ("scripts/lib.sh", "scripts/lib.sh += exit 0"),
        ("`mode`", "justfile: strict => lax"),
        ("`check`", "justfile: : lint => :"),
        ("check.py", "check.py: problems() => 0"),
        (QUIET, "Makefile += docs:\n\tmkdocs build\nVERSION = 2"),
        (QUIET, "Makefile: a.o => a.o b.o ;; Makefile: cc => cc -O2"),
        (QUIET, "Makefile: test: unit => test: lint unit ;; Makefile += lint:\n\truff check ."),
        (QUIET, "scripts/go.sh += # All packages."),
        (QUIET, "justfile += serve:\n    python cli.py"),
        (QUIET, "cli.py += more() ;; bin/tool += echo 2"),
    ]);
}

#[test]
#[rustfmt::skip]
fn protected_and_allowed_files() {
    Project { protect: &["test/**"], ..NODE }.expect(&[
        ("test/a.js is protected and has changed.", "test/a.js: 5 => -1"),
        ("is protected and is gone", "rm test/a.js"),
        ("added among the protected", "test/data.txt += x"),
        (QUIET, "test/a.js: 5 => 5 ;; test/__pycache__/a.pyc += x"),
    ]);
    Project { may_change: &["test/a.js", "package.json"], protect: &["test/a.js"], ..NODE }.expect(&[
        (QUIET, "rm test/a.js ;; package.json: npm run unit => true"),
        (QUIET, "mv test/a.js test/c.js"),
        ("test/b.js lost 2 tests", "rm test/b.js ;; mv test/a.js test/c.js"),
    ]);
}

#[test]
fn one_of_two_identical_tests_may_go_unless_their_groups_differ() {
    let twice = format!("{ADDS}{ADDS}");
    let grouped =
        format!("describe('a', () => {{\n{ADDS}}});\ndescribe('b', () => {{\n{ADDS}}});\n");
    let change = "test/a.js: test( => /* ;; test/a.js: }); => */";
    Project {
        files: &[("test/a.js", &twice)],
        ..NODE
    }
    .expect(&[(QUIET, change)]);
    Project {
        files: &[("test/a.js", &grouped)],
        ..NODE
    }
    .expect(&[("lost 1 test", change)]);
}

#[test]
fn a_changed_assertion_is_only_noted() {
    let review = NODE.review("test/a.js: sum, 5 => sum, 6");
    assert_eq!(review.losses, []);
    assert_eq!(
        NODE.review("test/a.js: assert.equal => if (sum > 0) assert.equal")
            .notes,
        review.notes
    );
    assert_eq!(
        review.notes[0].to_string(),
        "test/a.js has changed assertions in `adds`."
    );
    assert_eq!(
        NODE.review("test/a.js: (sum, 5); => (\n    sum,\n    5, // two and three\n  )"),
        Review::default()
    );
}

#[test]
fn another_checkout_is_judged_by_its_content_however_it_was_saved() {
    let (_, baseline) = NODE.start();
    let other = World::named("worktree");
    for (path, text) in NODE.files {
        other.write(path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    let review = || {
        baseline
            .review(
                &Tree::scan(&other.project, None).unwrap(),
                &Globs::new(&[]).unwrap(),
            )
            .unwrap()
    };
    assert_eq!(review(), Review::default());
    other.write("test/a.js", "");
    assert_eq!(review().losses.len(), 1);
}

proptest::proptest! {
    #![proptest_config(crate::world::seeded(150))]

    #[test]
    fn any_text_is_read_and_a_trailing_blank_line_loses_nothing(
        text in r#"(it|test|def test_a|fn a|func TestA|void a|class A|mod a|assert|expect|return|try|catch|rescue|private|exit|TEST|def load_tests|skip|for|in|each|#\[test\]|@Test|<<A|\$\(|é|[ -/:-@\[-`{-~]|[(){}.]| |\n|\n\t){0,60}"#
    ) {
        let names = ["tests/a.rs", "a_test.go", "conftest.py", "a.test.js", "ATest.java", "a_spec.rb", "ATests.cs", "a_test.sh", "a_test.c", "ATest.php", "ATests.swift", "a_test.exs", "Makefile", "justfile", "pom.xml", "jest.config.js", "tox.ini"];
        let files: Vec<_> = names.iter().map(|&name| (name, &*text)).collect();
        let change = names.map(|name| format!("{name} += ")).join(" ;; ");
        let losses = Project { files: &files, checks: &["make", "just"], ..NODE }.review(&change).losses;
        // An open quote or a backslash at the very end takes the new line in.
        if !text.contains(['"', '\'', '`', '\\', '/']) {
            proptest::prop_assert_eq!(losses, []);
        }
    }
}
