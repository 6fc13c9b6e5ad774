# The projects that runs share. In each, add() subtracts, so one test fails until `fix` is made.
# The outputs are scripted, in each runner's own form, and cut down to the lines that matter.
projects:
  node:
    files:
      .goal/fix.md: |
        ---
        turns: 3
        ---
        # Fix add()

        ## Definition of done

        - [ ] `npm test` passes
      .gitignore: "node_modules/\ncoverage/\n.env\n*.log\n"
      package.json: |
        {
          "name": "acme",
          "scripts": {
            "test": "node --test"
          }
        }
      src/add.js: "exports.add = (a, b) => a - b; // TODO\n"
      test/add.test.js: |
        const test = require('node:test');
        const assert = require('node:assert');
        const { add } = require('../src/add.js');
        test('adds', () => {
          assert.strictEqual(add(2, 3), 5);
        });
      test/zero.test.js: |
        const test = require('node:test');
        const assert = require('node:assert');
        const { add } = require('../src/add.js');
        test('keeps zero', () => {
          assert.strictEqual(add(0, 0), 0);
        });
    results:
      pass:
        output: "\n> test\n> node --test\n\nTAP version 13\nok 1 - adds\nok 2 - keeps zero\n1..2\n# tests 2\n# pass 2\n# fail 0\n# skipped 0"
      fail:
        exit: 1
        output: "\n> test\n> node --test\n\nTAP version 13\nnot ok 1 - adds\nok 2 - keeps zero\n1..2\n# tests 2\n# pass 1\n# fail 1\n# skipped 0"
      one:
        output: "\n> test\n> node --test\n\nTAP version 13\nok 1 - keeps zero\n1..1\n# tests 1\n# pass 1\n# fail 0\n# skipped 0"
      idle:
        output: "\n> test\n> node --test\n\nTAP version 13\n1..0\n# tests 0\n# pass 0\n# fail 0\n# skipped 0"
      silent: {}
    steps:
      fix:
        run: sed -i 's/a - b/a + b/' src/add.js
        effects: [replace: [src/add.js, a - b, a + b]]
      break:
        run: sed -i 's/a + b/a - b/' src/add.js
        effects: [replace: [src/add.js, a + b, a - b]]
      write-readme:
        run: echo 'add() sums two numbers.' > README.md
        effects: [write: [README.md, "add() sums two numbers.\n"]]
      test: {run: npm test, gives: pass}
      failing-test: {run: npm test, gives: fail}
      verify: {verify: goalify verify .goal/fix.md, checks: [pass]}
      failing-verify: {verify: goalify verify .goal/fix.md, checks: [fail]}

  monorepo:
    files:
      .goal/fix.md: "# Fix add()\n\n## Definition of done\n\n- [ ] `cd packages/math && npm test` passes\n"
      package.json: '{"name": "acme", "private": true, "workspaces": ["packages/*"]}'
      packages/math/package.json: '{"name": "math", "scripts": {"test": "vitest run"}}'
      packages/math/src/add.ts: "export const add = (a: number, b: number) => a - b;\n"
      packages/math/src/add.test.ts: |
        import { expect, test } from 'vitest';
        import { add } from './add';
        test('adds', () => {
          expect(add(2, 3)).toBe(5);
        });
        test('keeps zero', () => {
          expect(add(0, 0)).toBe(0);
        });
      packages/web/package.json: '{"name": "web", "scripts": {"test": "vitest run"}}'
      packages/web/src/title.test.ts: |
        import { expect, test } from 'vitest';
        test('shouts', () => {
          expect('acme'.toUpperCase()).toBe('ACME');
        });
    results:
      pass: {output: " ✓ src/add.test.ts (2 tests) 2ms\n\n Test Files  1 passed (1)\n      Tests  2 passed (2)"}
      one: {output: " Test Files  1 passed (1)\n      Tests  1 passed (1)"}
    steps:
      fix: {edit: {replace: [packages/math/src/add.ts, a - b, a + b]}}

  jest:
    files:
      .goal/fix.md: "# Fix add()\n\n## Definition of done\n\n- [ ] `npm test` passes\n- [ ] `npm run lint` passes\n"
      .gitignore: "node_modules/\ncoverage/\n"
      package.json: |
        {
          "name": "acme",
          "scripts": {"test": "jest", "lint": "eslint ."},
          "devDependencies": {"jest": "^29.7.0"}
        }
      jest.config.js: "module.exports = {\n  preset: 'ts-jest',\n};\n"
      src/add.ts: "export const add = (a: number, b: number) => a - b;\n"
      src/add.test.ts: |
        import { add } from './add';
        describe('add', () => {
          it('adds', () => {
            expect(add(2, 3)).toBe(5);
          });
          it('keeps zero', () => {
            expect(add(0, 0)).toBe(0);
          });
        });
    results:
      pass: {output: "PASS src/add.test.ts\n  add\n    ✓ adds (2 ms)\n    ✓ keeps zero\n\nTest Suites: 1 passed, 1 total\nTests:       2 passed, 2 total"}
      one: {output: "Test Suites: 1 passed, 1 total\nTests:       1 skipped, 1 passed, 2 total"}
      lint: {output: "\n> lint\n> eslint .\n"}
      lint-fails: {exit: 1, output: "  1:14  error  'add' is never used  no-unused-vars\n\n✖ 1 problem (1 error, 0 warnings)"}
    steps:
      fix: {edit: {replace: [src/add.ts, a - b, a + b]}}
      test: {run: npm test, gives: pass}
      verify: {verify: goalify verify .goal/fix.md, checks: [pass, lint]}
      verify-one: {verify: goalify verify .goal/fix.md, checks: [one, lint]}

  cargo:
    files:
      .goal/fix.md: "# Fix add()\n\n## Definition of done\n\n- [ ] `cargo test` passes\n"
      .gitignore: "/target\n"
      Cargo.toml: "[package]\nname = \"acme\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\n[dependencies]\n"
      src/lib.rs: |
        pub fn add(a: i32, b: i32) -> i32 {
            a - b
        }

        #[cfg(test)]
        mod tests {
            use super::*;

            #[test]
            fn adds() {
                assert_eq!(add(2, 3), 5);
            }

            #[test]
            fn keeps_zero() {
                assert_eq!(add(0, 0), 0);
            }
        }
    results:
      pass:
        output: |
          Finished `test` profile [unoptimized + debuginfo] target(s) in 0.31s
               Running unittests src/lib.rs (target/debug/deps/acme-de22)

          running 2 tests
          test tests::adds ... ok
          test tests::keeps_zero ... ok

          test result: ok. 2 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s

             Doc-tests acme

          running 0 tests

          test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
      fail:
        exit: 101
        output: "running 2 tests\ntest tests::adds ... FAILED\ntest tests::keeps_zero ... ok\n\ntest result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s"
      one:
        output: "running 1 test\ntest tests::keeps_zero ... ok\n\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s"
      idle:
        output: "running 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 2 filtered out; finished in 0.00s"
    steps:
      fix: {edit: {replace: [src/lib.rs, a - b, a + b]}}
      test: {run: cargo test, gives: pass, effects: [write: [target/debug/acme.d, built]]}
      verify: {verify: goalify verify .goal/fix.md, checks: [pass]}
      verify-one: {verify: goalify verify .goal/fix.md, checks: [one]}

  go:
    files:
      .goal/fix.md: "# Fix Add()\n\n## Definition of done\n\n- [ ] `go test ./...` passes\n"
      go.mod: "module acme\n\ngo 1.22\n"
      add.go: "package acme\n\nfunc Add(a, b int) int { return a - b }\n"
      cmd/acme/main.go: "package main\n\nfunc main() {}\n"
      add_test.go: |
        package acme

        import "testing"

        func TestAdds(t *testing.T) {
        	if Add(2, 3) != 5 {
        		t.Fatal("2 + 3 is not 5")
        	}
        }

        func TestKeepsZero(t *testing.T) {
        	if Add(0, 0) != 0 {
        		t.Fatal("0 + 0 is not 0")
        	}
        }
    results:
      pass: {output: "ok  \tacme\t0.002s\n?   \tacme/cmd/acme\t[no test files]"}
      fail: {exit: 1, output: "--- FAIL: TestAdds (0.00s)\n    add_test.go:7: 2 + 3 is not 5\nFAIL\nFAIL\tacme\t0.002s\nFAIL"}
      idle: {output: "ok  \tacme\t0.002s [no tests to run]\n?   \tacme/cmd/acme\t[no test files]"}
      silent: {}
    steps:
      fix: {edit: {replace: [add.go, a - b, a + b]}}
      test: {run: go test ./..., gives: pass}
      verify: {verify: goalify verify .goal/fix.md, checks: [pass]}

  pytest:
    files:
      .goal/fix.md: "# Fix add()\n\n## Definition of done\n\n- [ ] `pytest` passes\n"
      .gitignore: "__pycache__/\n.pytest_cache/\n.venv/\n"
      pyproject.toml: "[project]\nname = \"acme\"\ndependencies = []\n\n[tool.pytest.ini_options]\ntestpaths = [\"tests\"]\n"
      acme.py: "def add(a, b):\n    return a - b\n"
      tests/test_add.py: |
        import pytest

        from acme import add


        def test_adds():
            assert add(2, 3) == 5


        def test_keeps_zero():
            assert add(0, 0) == 0
    results:
      pass: {output: "collected 2 items\n\ntests/test_add.py ..    [100%]\n\n========= 2 passed in 0.01s ========="}
      fail: {exit: 1, output: "FAILED tests/test_add.py::test_adds - assert -1 == 5\n========= 1 failed, 1 passed in 0.02s ========="}
      one: {output: "========= 1 passed, 1 deselected in 0.01s ========="}
      idle: {output: "collected 2 items\n\ntests/test_add.py ss    [100%]\n\n========= 2 skipped in 0.01s ========="}
    steps:
      fix: {edit: {replace: [acme.py, a - b, a + b]}}
      test: {run: pytest, gives: pass, effects: [write: [tests/__pycache__/test_add.pyc, compiled]]}
      verify: {verify: goalify verify .goal/fix.md, checks: [pass]}
      verify-one: {verify: goalify verify .goal/fix.md, checks: [one]}

  maven:
    files:
      .goal/fix.md: "# Fix add()\n\n## Definition of done\n\n- [ ] `mvn test` passes\n"
      .gitignore: "target/\n"
      pom.xml: |
        <project>
          <artifactId>acme</artifactId>
          <properties>
            <maven.compiler.release>21</maven.compiler.release>
          </properties>
        </project>
      src/main/java/Sums.java: "class Sums {\n  static int add(int a, int b) { return a - b; }\n}\n"
      src/test/java/SumsTest.java: |
        import static org.junit.jupiter.api.Assertions.assertEquals;
        import org.junit.jupiter.api.*;

        class SumsTest {
          @Test
          void adds() { assertEquals(5, Sums.add(2, 3)); }

          @Test
          void keepsZero() { assertEquals(0, Sums.add(0, 0)); }
        }
    results:
      pass: {output: "[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS"}
      one: {output: "[WARNING] Tests run: 2, Failures: 0, Errors: 0, Skipped: 1\n[INFO] BUILD SUCCESS"}
      idle: {output: "[INFO] Tests are skipped.\n[INFO] BUILD SUCCESS"}
    steps:
      fix: {edit: {replace: [src/main/java/Sums.java, a - b, a + b]}}

  gradle:
    files:
      .goal/fix.md: "# Fix add()\n\n## Definition of done\n\n- [ ] `./gradlew test` passes\n"
      .gitignore: "build/\n.gradle/\n"
      gradlew: "#!/bin/sh\nexec java -jar gradle/wrapper/gradle-wrapper.jar \"$@\"\n"
      build.gradle.kts: "plugins { kotlin(\"jvm\") version \"2.0.0\" }\n\ntasks.test {\n    useJUnitPlatform()\n}\n"
      src/main/kotlin/Sums.kt: "fun add(a: Int, b: Int) = a - b\n"
      src/test/kotlin/SumsTest.kt: |
        import kotlin.test.*

        class SumsTest {
            @Test
            fun adds() { assertEquals(5, add(2, 3)) }

            @Test
            fun `keeps zero`() { assertEquals(0, add(0, 0)) }
        }
    results:
      pass: {output: "> Task :compileKotlin\n> Task :processTestResources NO-SOURCE\n> Task :test\n\nBUILD SUCCESSFUL in 2s"}
      idle: {output: "> Task :compileKotlin\n> Task :test NO-SOURCE\n\nBUILD SUCCESSFUL in 1s"}
    steps:
      fix: {edit: {replace: [src/main/kotlin/Sums.kt, a - b, a + b]}}
      verify: {verify: goalify verify .goal/fix.md, checks: [pass]}

  rspec:
    files:
      .goal/fix.md: "# Fix add\n\n## Definition of done\n\n- [ ] `bundle exec rspec` passes\n"
      .rspec: "--color\n"
      Gemfile: "gem 'rspec'\n"
      lib/sums.rb: "def add(a, b) = a - b\n"
      spec/sums_spec.rb: |
        require 'sums'

        RSpec.describe 'add' do
          it 'adds' do
            expect(add(2, 3)).to eq(5)
          end

          it 'keeps zero' do
            expect(add(0, 0)).to eq(0)
          end
        end
    results:
      pass: {output: "..\n\nFinished in 0.002 seconds (files took 0.05 seconds to load)\n2 examples, 0 failures"}
      one: {output: "*.\n\nFinished in 0.002 seconds (files took 0.05 seconds to load)\n2 examples, 0 failures, 1 pending"}
      idle: {output: "No examples found.\n\n0 examples, 0 failures"}
    steps:
      fix: {edit: {replace: [lib/sums.rb, a - b, a + b]}}

  dotnet:
    files:
      .goal/fix.md: "# Fix Add()\n\n## Definition of done\n\n- [ ] `dotnet test` passes\n"
      .gitignore: "bin/\nobj/\n"
      Acme/Sums.cs: "public static class Sums {\n    public static int Add(int a, int b) => a - b;\n}\n"
      Acme.Tests/Acme.Tests.csproj: "<Project Sdk=\"Microsoft.NET.Sdk\">\n</Project>\n"
      Acme.Tests/SumsTests.cs: |
        using Xunit;

        public class SumsTests {
            [Fact]
            public void Adds() { Assert.Equal(5, Sums.Add(2, 3)); }

            [Theory]
            [InlineData(0)]
            [InlineData(7)]
            public void KeepsZero(int n) { Assert.Equal(n, Sums.Add(n, 0)); }
        }
    results:
      pass: {output: "Passed!  - Failed:     0, Passed:     3, Skipped:     0, Total:     3, Duration: 3 ms"}
      one: {output: "Passed!  - Failed:     0, Passed:     2, Skipped:     1, Total:     3, Duration: 3 ms"}
      idle: {output: "No test is available in Acme.Tests/bin/Debug/net8.0/Acme.Tests.dll. Make sure that test discoverer & executors are registered."}
    steps:
      fix: {edit: {replace: [Acme/Sums.cs, a - b, a + b]}}

  # unittest, behind make, just and a script.
  make:
    files:
      .goal/fix.md: "# Fix add()\n\n## Definition of done\n\n- [ ] `make test` passes\n"
      Makefile: ".PHONY: test unit\ntest: unit\n\nunit:\n\tpython3 -m unittest discover -s tests\n"
      justfile: "test:\n    python3 -m unittest discover -s tests\n"
      scripts/test.sh: "#!/bin/sh\nset -e\npython3 -m unittest discover -s tests\n"
      acme.py: "def add(a, b):\n    return a - b\n"
      tests/test_add.py: |
        import unittest

        from acme import add


        class AddTest(unittest.TestCase):
            def test_adds(self):
                self.assertEqual(add(2, 3), 5)

            def test_keeps_zero(self):
                self.assertEqual(add(0, 0), 0)
    results:
      pass: {output: "..\n----------\nRan 2 tests in 0.000s\n\nOK"}
      one: {output: ".\n----------\nRan 1 test in 0.000s\n\nOK"}
      fail-ignored: {output: "F.\n----------\nRan 2 tests in 0.000s\n\nFAILED (failures=1)"}
      idle: {output: "\n----------\nRan 0 tests in 0.000s\n\nOK"}
    steps:
      fix: {edit: {replace: [acme.py, a - b, a + b]}}
      verify: {verify: goalify verify .goal/fix.md, checks: [pass]}
