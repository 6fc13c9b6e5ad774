//! What setting a variable in front of a check can do to it.

use super::Word;
use crate::text::among;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Influence {
    /// Changes only how output looks, or where the usual tools are found.
    Harmless,
    /// Belongs to the project, as `DATABASE_URL` does. Its effect is not known.
    Unknown,
    /// Can pick which tests run, or swap the program that runs them.
    Steering,
}

const HARMLESS: &str = "CI NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE TERM COLUMNS LANG LC_ALL \
    RUST_BACKTRACE RUST_LOG RUST_TEST_THREADS CARGO_TERM_COLOR CARGO_INCREMENTAL CARGO_BUILD_JOBS \
    PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE GOCACHE GOMODCACHE UV_CACHE_DIR";

/// A name that starts with one of these steers a runner, the loader or the shell.
const STEERING_STARTS: &str = "PATH BASH ENV SHELL LD_ DYLD_ NODE_ NPM_CONFIG YARN_ PNPM_ BUN_ \
    JEST VITEST MOCHA PYTEST PYTHON TOX CARGO_ RUST NEXTEST GOFLAGS MAKE MFLAGS JUST MAVEN MVN \
    GRADLE JAVA_TOOL _JAVA RUBY SPEC_ TESTOPTS BUNDLE_GEMFILE VSTEST";
/// So does a name with one of these as a part.
const STEERING_PARTS: &str =
    "SKIP ONLY FILTER EXCLUDE IGNORE GREP BYPASS DISABLE UPDATE DRY FAKE MOCK";
/// Exceptions to the above.
const USUAL: &str = "NODE_ENV CARGO_HOME CARGO_TARGET_DIR RUSTUP_HOME ENVIRONMENT";

/// Where toolchains are installed.
const TOOL_FOLDERS: &str = "/.cargo/bin /.local/bin /go/bin /.bun/bin /.deno/bin /.dotnet \
    /node_modules/.bin venv/bin venv/Scripts /shims /usr/bin /usr/local/bin /homebrew/bin";

pub fn name(assignment: &Word) -> &str {
    assignment.text().split('=').next().unwrap_or("")
}

pub fn influence(assignment: &Word) -> Influence {
    let any_of = |list: &str, test: &dyn Fn(&str) -> bool| list.split_whitespace().any(test);
    let name = name(assignment).to_ascii_uppercase();
    let value = assignment.text().split_once('=').map_or("", |(_, v)| v);
    let value = value.trim_matches('"');
    let is_tool_folder = |folder: &str| {
        folder == "$PATH" || folder == "/bin" || any_of(TOOL_FOLDERS, &|end| folder.ends_with(end))
    };
    let is_memory_limit = value.starts_with("--max-old-space-size=") && !value.contains(' ');
    match name.as_str() {
        "PATH" if value.split(':').all(is_tool_folder) || value.starts_with("$PATH:") => {
            Influence::Harmless
        }
        "NODE_OPTIONS" if is_memory_limit => Influence::Harmless,
        "PYTHONPATH" if matches!(value, "." | "src" | "./src") => Influence::Unknown,
        "TEST" | "TESTS" | "HOME" => Influence::Steering,
        _ if among(HARMLESS, &name) => Influence::Harmless,
        _ if among(USUAL, &name) => Influence::Unknown,
        _ if any_of(STEERING_STARTS, &|start| name.starts_with(start))
            || any_of(STEERING_PARTS, &|part| {
                name.split('_').any(|own| own == part)
            }) =>
        {
            Influence::Steering
        }
        _ => Influence::Unknown,
    }
}
