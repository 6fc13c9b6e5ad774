//! Programs, and the words that say what a command does. Nothing here depends on what is installed.

use super::Words;

/// They test, lint or build, and make sense with no argument.
pub const SUITES: Words = Words(
    "pytest py.test tox nox mypy pyright basedpyright flake8 pylint jest vitest mocha ava tsc \
     vue-tsc svelte-check eslint oxlint stylelint knip rspec rubocop brakeman phpunit pest phpstan \
     psalm phpcs ctest ninja make gmake swiftlint ktlint detekt golangci-lint staticcheck \
     govulncheck actionlint shellcheck hadolint yamllint markdownlint markdownlint-cli2 tflint \
     bats busted luacheck behave unittest bandit pip-audit codespell typos lint-imports vulture \
     pydocstyle pycodestyle golint gosec cppcheck credo standardrb lychee vale cspell",
);

/// Other programs whose name is enough to show that a line is a command.
pub const TOOLS: Words = Words(
    "npm npx pnpm pnpx yarn bun bunx deno node tsx ts-node turbo nx lerna vite next nuxt astro ng \
     webpack playwright cypress prettier biome prisma drizzle-kit wrangler expo storybook nodemon \
     python python3 py pip pip3 pipx uv uvx poetry pdm hatch pipenv conda pixi ruff black isort \
     coverage pre-commit alembic django-admin flask uvicorn gunicorn streamlit mkdocs sphinx-build \
     cargo rustc rustfmt rustup wasm-pack go gofmt goimports gofumpt dotnet msbuild mvn mvnw gradle \
     gradlew java javac sbt lein clojure ruby bundle rake rails gem php composer mix elixir swift \
     xcodebuild flutter dart zig cmake meson bazel gcc g++ clang clang-format clang-tidy cabal stack \
     dune nix just task mise git gh docker docker-compose podman kubectl helm kustomize terraform \
     tofu pulumi ansible-playbook ansible-lint aws gcloud az cdk vercel fly supabase psql mysql \
     sqlite3 redis-cli curl wget jq yq grep egrep fgrep rg ag fd awk sed perl bash sh zsh pwsh ls \
     wc cmp stat du xargs sha256sum openssl buf protoc hugo jekyll dbt Rscript julia lua forge \
     tuist xcrun fastlane ant mill dotnet-format rebar3 gleam crystal nim lake opam ghc elm \
     powershell godot pio idf.py colcon cross maturin twine nix-build goreleaser mage moon rush \
     corepack sqlfluff kubeconform promtool nginx ansible molecule packer openspec hardhat \
     gitleaks semgrep trivy brew apt apt-get sudo ssh rsync rm mv cp mkdir chmod cd",
);

/// Programs that are also everyday words, and need a flag, a path or a quotation to be commands.
pub const EVERYDAY: Words = Words(
    "test find echo printf diff cat head tail sort file which command time timeout env touch tree \
     open kill watch sleep source export",
);

/// The first words of source code, which look like programs.
pub const KEYWORDS: Words = Words(
    "import from use using package const let var val def fn func function class struct enum trait \
     impl interface type pub public private static async await return throw raise new assert select \
     insert update delete create alter drop where match mod module include require extends status \
     error warning true false exec mut not no",
);

/// They run the rest of the line.
pub const WRAPPERS: &[&str] = &[
    "npx",
    "pnpx",
    "bunx",
    "uvx",
    "env",
    "time",
    "nice",
    "xargs",
    "cross-env",
    "xvfb-run",
    "bash",
    "sh",
    "uv run",
    "poetry run",
    "pipenv run",
    "pdm run",
    "hatch run",
    "pipx run",
    "bundle exec",
    "npm exec",
    "pnpm exec",
    "pnpm dlx",
    "yarn dlx",
    "python -m",
    "python3 -m",
    "py -m",
];

/// Flags whose value is the next word.
pub const VALUE_FLAGS: Words = Words(
    "-C -F -p -w --filter --prefix --workspace --cwd --dir --directory --project --package --bin \
     --example --features --manifest-path --with --extra --group --python --namespace --file \
     --profile --config",
);

/// With nothing after them there is nothing to run.
pub const FRAGMENTS: &[&str] = &[
    "node -e",
    "node -p",
    "python -c",
    "python3 -c",
    "python -m",
    "python3 -m",
    "bash -c",
    "bash -n",
    "sh -c",
    "ruby -e",
    "perl -e",
    "php -r",
    "npm run",
    "pnpm run",
    "yarn run",
    "bun run",
    "uv run",
    "go run",
    "poetry run",
    "bundle exec",
    "docker inspect",
    "docker run",
    "docker exec",
    "docker build",
    "docker logs",
    "docker compose",
    "kubectl get",
    "git grep",
    "test -f",
    "test -d",
];

/// Each of their arguments is a task of its own.
pub const TASK_RUNNERS: Words = Words("make gmake just task rake mvn mvnw gradle gradlew");
/// They pass on to the word after them.
pub const GO_BETWEENS: Words = Words("run run-script exec compose");

/// They exit 1, or print nothing, when they find nothing.
pub const SEARCHES: Words = Words("grep egrep fgrep rg ag ack");

/// They exit 0 whatever they show.
pub const VIEWERS: Words =
    Words("echo printf cat find fd wc du tree sort uniq curl cd mkdir touch sleep true");
pub const GIT_VIEWERS: Words = Words("status diff log show branch ls-files tag");
/// They only look, though their names say otherwise.
pub const GIT_READERS: Words = Words("merge-base merge-tree");
/// Flags that make a viewer's exit status mean something.
pub const STATUS_FLAGS: Words =
    Words("--exit-code --quiet --check --error-unmatch --fail --fail-with-body");

/// Their arguments are data, and say nothing of what they do.
pub const READERS: Words = Words("test [ ls cat head tail diff cmp jq yq stat file which awk sed");

/// A subcommand or task with one of these words only looks.
pub const CHECKING: Words = Words(
    "test tests spec check checks lint typecheck type-check tsc verify validate vet clippy build \
     compile analyze audit e2e ci coverage nextest bench doctor",
);

/// With one of these, a command that would change things or keep running does not.
pub const HARMLESS_FLAGS: Words = Words(
    "--help --version --dry-run --dry --check -check --verify-no-changes --diff --list-different \
     --check-only --check-formatted --set-exit-if-changed --noop --syntax-check",
);
pub const HARMLESS_TASKS: Words = Words("check status dry list view show describe verify validate");

/// Programs, subcommands and tasks that keep running.
pub const ENDLESS: Words = Words(
    "dev start serve server runserver watch preview storybook up studio repl console shell attach \
     port-forward tauri-dev bootRun uvicorn gunicorn nodemon streamlit http.server http-server \
     live-server jupyter open xdg-open vim nano less top htop",
);
pub const ENDLESS_FLAGS: Words = Words(
    "--watch --watchAll --watch=true --watchAll=true --follow --serve --gui --ui \
     --reload -it -ti --interactive",
);
/// A program and a word that together keep running.
pub const ENDLESS_PAIRS: &[(Words, Words)] = &[
    (Words("tail journalctl"), Words("-f -F")),
    (Words("docker docker-compose kubectl"), Words("-w")),
    (Words("tsc"), Words("-w")),
    (Words("flask flutter"), Words("run")),
    (Words("rails"), Words("s c")),
    (Words("php"), Words("-S")),
];

/// Programs, subcommands and tasks that change things outside the build.
pub const CHANGING: Words = Words(
    "install uninstall reinstall add remove rm rmdir delete destroy drop purge prune truncate \
     reset restore revert rollback migrate migrations \
     makemigrations upgrade downgrade update seed deploy \
     publish release push pull commit merge rebase checkout switch stash clone apply init setup \
     bootstrap generate codegen write download insert sync \
     send notify backfill rotate rollout bump upload wipe nuke venv virtualenv ansible-playbook \
     provision create login down stop restart kill pkill killall fix tidy link \
     sudo ssh scp rsync mv cp chmod chown dd mkfs shutdown reboot flushall flushdb",
);
pub const CHANGING_FLAGS: Words = Words(
    "--fix --write --in-place -delete --delete --force --update-snapshots --updateSnapshot \
     --snapshot-update --auto-approve -auto-approve --autocorrect --bless",
);
/// A program and a word that together change things.
pub const CHANGING_PAIRS: &[(Words, Words)] = &[
    (Words("sed perl clang-format"), Words("-i -pi")),
    (Words("gofmt goimports gofumpt prettier"), Words("-w")),
    (Words("jest vitest"), Words("-u")),
    (Words("vercel netlify"), Words("--prod")),
    (Words("rubocop"), Words("-a -A")),
    (Words("find"), Words("rm mv")),
    (
        Words("curl gh"),
        Words(
            "POST PUT PATCH DELETE -XPOST -XPUT -XPATCH -XDELETE \
             -d --data --data-raw --data-binary -F",
        ),
    ),
];
/// Subcommands that change things only for these programs.
pub const CHANGING_STARTS: &[&str] = &[
    "npm ci",
    "npm i",
    "pnpm i",
    "bun i",
    "go get",
    "git clean",
    "npm version",
];
/// They rewrite source files unless a flag says otherwise.
pub const FORMATTERS: Words = Words("fmt format black isort rustfmt");
pub const DATABASE_CLIENTS: Words = Words("psql mysql sqlite3 mongosh");
pub const CHANGING_SQL: Words = Words("insert update delete drop alter create truncate");

/// Variables that every shell has.
pub const COMMON_VARIABLES: Words = Words("HOME PWD PATH TMPDIR USER SHELL PIPESTATUS RANDOM");
/// Capitals that stand for a value.
pub const METAVARIABLES: Words = Words("NAME FILE PATH DIR URL ID ARGS OPTIONS COMMAND XXX");

pub const SHELL_FENCES: Words =
    Words("sh bash zsh shell console terminal shell-session shellsession");
/// Fences that may hold commands, output or criteria.
pub const PLAIN_FENCES: Words =
    Words("text txt plain plaintext gherkin feature powershell pwsh cmd");
