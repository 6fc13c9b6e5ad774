//! What is known of a program from its name. Nothing here depends on what is installed.

use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Tests or lints, and makes sense with no argument: `pytest`, `eslint`.
    Checker,
    /// Runs the tasks that its arguments name: `make`, `gradle`.
    TaskRunner,
    /// Runs a script or module: `node`, `python3`.
    Interpreter,
    Shell,
    /// Exits 1 when it finds nothing, and 2 or more when it could not search: `grep`.
    Search,
    /// Writes only to its output, whatever its arguments: `cat`, `wc`.
    Reader,
    /// Writes only to the paths among its arguments: `cp`, `rm`.
    FileTool,
    /// Runs the rest of its line: `timeout`, `npx`. See [`super::unwrap`].
    Launcher,
    /// Rewrites source files, unless a flag says otherwise: `black`, `prettier`.
    Formatter,
    /// Keeps running: `uvicorn`, `nodemon`.
    Server,
    /// Talks to a server or a database: `curl`, `psql`.
    Client,
    /// Any other, where the arguments say what it does: `cargo`, `git`, `sed`.
    Tool,
}

const PROGRAMS: &[(Kind, &str)] = &[
    (Kind::Search, "ack ag egrep fgrep ggrep grep rg"),
    (Kind::Shell, "bash dash ksh sh zsh"),
    (
        Kind::Reader,
        "[ : basename cat cd cksum cmp column comm cut date df diff dirname du echo export false \
         file fold head hexdump hostname id jobs jq kill ls lsof md5sum nl nproc od paste pgrep \
         pkill printenv printf ps pwd readlink realpath rev seq set sha1sum sha256sum shasum sleep \
         stat strings tac tail test tr true type uname wait wc which whoami",
    ),
    (Kind::FileTool, "chmod cp mkdir mv rm rmdir tee touch"),
    (
        Kind::Interpreter,
        "Rscript java julia lua node perl php powershell pwsh py python python3 ruby ts-node tsx",
    ),
    (
        Kind::TaskRunner,
        "gmake gradle gradlew just make mvn mvnw ninja rake task",
    ),
    (
        Kind::Checker,
        "actionlint ava bandit basedpyright bats behave brakeman busted codespell cppcheck credo \
         cspell ctest detekt eslint flake8 golangci-lint golint gosec govulncheck hadolint jest knip \
         ktlint lint-imports luacheck lychee markdownlint markdownlint-cli2 mocha mypy nox oxlint \
         pest phpcs phpstan phpunit pip-audit psalm py.test pycodestyle pydocstyle pylint pyright \
         pytest rspec rubocop shellcheck standardrb staticcheck stylelint svelte-check swiftlint \
         tflint tox tsc typos unittest vale vitest vue-tsc vulture yamllint",
    ),
    (
        Kind::Formatter,
        "black clang-format dotnet-format gofmt gofumpt goimports isort prettier rustfmt stylua",
    ),
    (
        Kind::Server,
        "gunicorn http-server jupyter live-server nodemon open storybook streamlit uvicorn \
         xdg-open",
    ),
    (
        Kind::Client,
        "aws az curl fly gcloud gh kubectl mongosh mysql psql redis-cli rsync sqlite3 ssh vercel \
         wget",
    ),
    (
        Kind::Tool,
        "alembic ansible ansible-lint ansible-playbook ant apt apt-get astro awk bazel biome brew \
         buf bun bundle cabal cargo cdk clang clang-tidy clojure cmake colcon composer conda \
         corepack coverage cross crystal cypress dart dbt deno direnv django-admin docker \
         docker-compose dotnet drizzle-kit dune elixir elm expo fastlane fd find flask flutter \
         forge g++ gcc gem ghc git gitleaks gleam go godot goreleaser hardhat hatch helm hugo \
         idf.py javac jekyll kubeconform kustomize lake lein lerna mage maturin meson mill mise \
         mix mkdocs molecule moon msbuild next ng nginx nim nix nix-build npm nuxt nx opam \
         openspec openssl packer pdm pio pip pip3 pipenv pipx pixi playwright pnpm podman poetry \
         pre-commit prisma promtool protoc pulumi rails rebar3 ruff rush rustc rustup sbt sed \
         semgrep sort sphinx-build sqlfluff stack supabase swift terraform tofu tree trivy tuist \
         turbo twine uniq uv vite wasm-pack webpack wrangler xcodebuild xcrun yarn yq zig",
    ),
];

static KINDS: LazyLock<HashMap<&str, Kind>> = LazyLock::new(|| {
    let rows = PROGRAMS.iter();
    rows.flat_map(|&(kind, names)| names.split(' ').map(move |name| (name, kind)))
        .collect()
});

/// `None` for a program that is not known, such as a project's own.
pub fn kind(program: &str) -> Option<Kind> {
    let name = program_name(program);

    let launcher = || super::launcher::is_launcher(name).then_some(Kind::Launcher);
    KINDS.get(name).copied().or_else(launcher)
}

/// Whether `words`, which start with a program, search as `grep` does. `git grep` is a search.
pub fn is_search(words: &[impl AsRef<str>]) -> bool {
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    match words.as_slice() {
        ["git", rest @ ..] => git_subcommand(rest).first() == Some(&"grep"),
        [program, ..] => kind(program) == Some(Kind::Search),
        [] => false,
    }
}

/// Git's arguments from its subcommand on.
pub(super) fn git_subcommand<'a>(arguments: &'a [&'a str]) -> &'a [&'a str] {
    match arguments {
        ["-C" | "-c", _, rest @ ..] | ["--no-pager" | "-P", rest @ ..] => git_subcommand(rest),
        _ => arguments,
    }
}

/// `grep` for `/usr/bin/grep`, and for `C:\bin\grep.exe`.
pub fn program_name(word: &str) -> &str {
    let file = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let mut stems = [".exe", ".cmd", ".bat"]
        .iter()
        .filter_map(|end| file.strip_suffix(end));
    stems.next().unwrap_or(file)
}
