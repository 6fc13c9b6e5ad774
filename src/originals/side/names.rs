//! What a file's path says of its side.

use super::{Manifest, Side};
use crate::project::tree::{file_name, parent};
use crate::text::among;

/// A folder with one of these words in its name holds tests or their data.
const TEST_FOLDERS: &str = "test tests testing testdata testsuite unittest unittests spec specs e2e \
    fixture fixtures snapshots golden goldens expected mocks cypress";
/// So does a file with one of these in its name.
const TEST_FILES: &str = "test tests conftest testutil testutils testhelper testhelpers unittest";
/// These mark a test's data, unless the file is source code such as `snapshot.rs`.
const TEST_DATA: &str =
    "approved baseline baselines expect expected fixture fixtures golden snap snapshot want";
const TEST_EXTENSIONS: &str = "ambr bats feature robot snap stderr stdout t trycmd";
pub const SOURCE_EXTENSIONS: &str =
    "c cc cpp cs cjs cts dart ex go h hpp java js jsx kt mjs mts php py rb rs scala swift ts tsx";

/// A settings file whose name starts with one of these belongs to a runner, a linter or a type checker.
const TOOLS: &str = "analysis ava babel biome bunfig checkstyle clippy codecov coverage cucumber cypress deno deny \
    detekt dprint eslint golangci infection jasmine jest jsconfig junit karma knip mocha mypy nextest nx nyc \
    oxlint phpcs phpstan phpunit playwright pmd prettier psalm pylint pyrefly pyrightconfig pytest revive \
    rubocop ruff rustfmt setup spotbugs staticcheck stryker stylelint testng tox tsconfig tslint turbo ty typos \
    vite vitest wdio xo";
const SETTINGS_EXTENSIONS: &str =
    "cfg conf dist ini json json5 jsonc neon opts properties toml xml yaml yml";
/// `jest.config.js`, `vitest.setup.ts`.
const SETTINGS_WORDS: &str = "conf config setup workspace";
/// Build files hold the code's recipe and the tests' together, and can only be taken whole.
const BUILD_FILES: &str = "makefile gnumakefile justfile rakefile taskfile.yml taskfile.yaml cmakelists.txt \
    meson.build pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts gradlew mvnw \
    noxfile.py pylintrc sitecustomize.py usercustomize.py";
const SETTINGS_FOLDERS: &str = ".cargo .config .goal .mvn xtask";
/// A shell script with one of these words in its name is a check.
const SCRIPT_WORDS: &str = "check checks ci lint verify validate";

const DEPENDENCY_FILES: &str =
    "go.mod go.sum go.work.sum package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb";

/// `path` is from the project root.
pub fn side_of(path: &str) -> Side {
    let name = file_name(path).to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if among(DEPENDENCY_FILES, &name) || extension == "lock" {
        Side::Dependencies
    } else if is_settings(path, &name, extension) {
        Side::Settings
    } else if is_test(path, extension) {
        Side::Test
    } else if let Some(manifest) = Manifest::named(&name) {
        Side::Manifest(manifest)
    } else if extension == "rs" {
        Side::Rust
    } else {
        Side::Code
    }
}

fn is_settings(path: &str, name: &str, extension: &str) -> bool {
    let has = |list| words(name).any(|word| among(list, word));
    let is_a_tools = words(name).next().is_some_and(|word| among(TOOLS, word));
    (name.starts_with('.') && !name.ends_with(".example"))
        || among(BUILD_FILES, name)
        || extension == "mk"
        || (is_a_tools
            && (among(SETTINGS_EXTENSIONS, extension)
                || (has(SETTINGS_WORDS) && name != "setup.py")))
        || (among("sh bash ps1", extension) && has(SCRIPT_WORDS))
        || parent(path)
            .split('/')
            .any(|folder| among(SETTINGS_FOLDERS, folder))
}

fn is_test(path: &str, extension: &str) -> bool {
    // Maven's and Gradle's layout says what is code, whatever its packages are called.
    if path.starts_with("src/main/") || path.contains("/src/main/") {
        return path.starts_with("src/test/") || path.contains("/src/test/");
    }
    let is_test_folder = |folder: &str| {
        folder.ends_with("Test")
            || folder.ends_with("Tests")
            || words(&folder.to_lowercase()).any(|word| among(TEST_FOLDERS, word))
    };
    let is_data = words(&file_name(path).to_lowercase()).any(|word| among(TEST_DATA, word));
    has_test_name(path)
        || among(TEST_EXTENSIONS, extension)
        || (is_data && !among(SOURCE_EXTENSIONS, extension))
        || parent(path).split('/').any(is_test_folder)
}

/// `test_a.py`, `a.spec.ts`, `SumsTest.java`, but not `Testimonial.java` or `spec.py`.
pub fn has_test_name(path: &str) -> bool {
    let name = file_name(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let after_test = stem.strip_prefix("Tests").or(stem.strip_prefix("Test"));
    words(stem).any(|word| among(TEST_FILES, word))
        || words(stem).skip(1).any(|word| among("spec cy e2e", word))
        || ["Test", "Tests", "Spec", "TestCase"]
            .iter()
            .any(|end| stem.ends_with(end))
        || after_test.is_some_and(|rest| !rest.starts_with(char::is_lowercase))
        || stem
            .strip_suffix("IT")
            .is_some_and(|rest| rest.contains(char::is_lowercase))
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(['.', '_', '-', ' '])
        .filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_layouts_fall_on_the_right_side() {
        let cases = [
            (
                Side::Test,
                "tests/a.py pkg/a_test.go src/a.spec.ts src/__snapshots__/a.js.snap conftest.py \
                lib/__mocks__/fs.js core/src/test/java/A.java Acme.Tests/A.cs src/setupTests.js t/basic.t \
                out.expected data/expected.json pkg/testdata/in.txt src/tests.rs index.test-d.ts",
            ),
            (
                Side::Settings,
                "vite.config.ts jest.setup.js .eslintrc.json eslint-suppressions.json tox.ini \
                setup.cfg tsconfig.build.json Makefile api/pom.xml .cargo/config.toml scripts/check.sh \
                .goal/run.py .gitignore tests/pytest.ini",
            ),
            (
                Side::Code,
                "src/a.py setup.py src/coverage.py src/snapshot.ts spec.py src/latest.js README.md \
                src/main/java/acme/testing/TestData.java src/Testimonial.jsx app/config.py .env.example",
            ),
            (Side::Dependencies, "Cargo.lock go.sum web/pnpm-lock.yaml"),
        ];
        for (side, paths) in cases {
            for path in paths.split_whitespace() {
                assert_eq!(side_of(path), side, "{path}");
            }
        }
    }
}
