//! What the words after a program say of it: subcommands, task names and flags.
//! The programs themselves are in `shell::program`.

/// A task or a script with one of these in its name tests, lints or builds.
pub const CHECKING: &str = "test tests spec specs check checks lint typecheck types tsc verify validate \
    vet clippy build compile analyze audit e2e coverage cov nextest smoke doc assemble bench";

/// A task with one of these in its name keeps running.
pub const ENDLESS: &str = "dev start serve server runserver watch preview storybook up studio repl \
    console shell attach bootRun open ui headed daemon launch ";
/// So does a task with one of these as its whole name.
pub const STARTERS: &str =
    "demo play sim debug android ios web app backend frontend worker logs tunnel";

/// A task with one of these in its name changes things outside the build.
pub const CHANGING: &str = "install reinstall uninstall unpublish unlink dedupe \
    i add remove rm delete destroy drop purge prune reset \
    restore revert rollback migrate migration migrations makemigrations upgrade downgrade update seed \
    deploy publish release push pull commit merge apply init setup bootstrap generate gen codegen write \
    download sync send notify backfill rotate bump upload wipe nuke provision create login down stop \
    restart kill fix tidy link lock get fmt format prod production clean";

/// A task with one of these in its name works on a real service, even if it tests.
pub const REMOTE: &str = "live staging remote";
/// A task with one of these in its name measures, and passes whatever it finds.
pub const MEASURING: &str = "bench benchmark benchmarks";

/// After such a task, these say that it only looks: `migrate status`, `format:check`.
pub const LOOKING: &str = "check status list verify validate lint config";

/// With one of these, a command that would change things or keep running does not.
pub const HARMLESS_FLAGS: &str = "--help --version --dry-run --check -check --verify-no-changes \
    --list-different --check-only --check-formatted --set-exit-if-changed --syntax-check";
pub const ENDLESS_FLAGS: &str = "--watch --watchAll --watch=true --watchAll=true --follow --serve \
    --gui --ui --headed --reload -it --interactive --open";
pub const CHANGING_FLAGS: &str = "--fix --write --in-place -delete -exec --delete --force --apply \
    --update --update-snapshots --updateSnapshot --snapshot-update --autocorrect --bless --execute";

/// Short flags that keep these programs running, or make them rewrite files.
pub const UNSAFE_FLAGS: &[(&str, &str)] = &[
    ("tail", "-f -F"),
    ("tsc gofmt goimports gofumpt", "-w"),
    ("sed perl", "-i -pi"),
    ("jest vitest", "-u"),
    ("rubocop", "-a -A"),
];

/// Flags whose value is the next word, and no task.
pub const VALUE_FLAGS: &str = "-C -F -f -p -w -pl -x -run --filter --prefix --workspace --cwd --dir \
    --directory --project --package --bin --example --features --manifest-path --with --extra \
    --group --python --file --profile --config --target --tests --test";

/// Tools that run the project's own scripts by name, so that any name may follow them.
pub const SCRIPT_RUNNERS: &str = "npm pnpm yarn bun deno mise composer turbo nx";
/// The tools of each row look for the same manifest in the current folder.
pub const TOOLCHAINS: &[&str] = &[
    "npm npx pnpm yarn bun bunx tsc jest vitest eslint",
    "python python3 uv poetry pytest mypy ruff",
];
/// Tools that only show things, unless they have one of the flags above.
pub const TEXT_TOOLS: &str = "awk exit fd find sed sort tee tree uniq yq";

/// A program on the command line that has one of these does more than look.
pub const ACTS: &[&str] = &[
    "rmtree",
    "remove(",
    "unlink",
    "rmSync",
    "DROP ",
    "DELETE ",
    "http",
    "requests.",
    "input(",
];

/// With one of these, a program on the command line can fail on what it finds.
pub const ASSERTS: &[&str] = &["assert", "exit", "raise ", "throw "];
/// With one of these before anything but a quote, it shows values to a person.
pub const SHOWS: &[&str] = &["print(", "console.log("];

/// Subcommands of git that only show things, and those whose exit status is an answer.
pub const GIT_VIEWERS: &str = "status diff log show ls-files rev-parse rev-list describe";
pub const GIT_PROBES: &str = "check-ignore merge-base";
/// Flags that make a viewer's exit status an answer.
pub const STATUS_FLAGS: &str = "--exit-code --quiet --check --error-unmatch --exit-status";

/// The first words of source code, which look like programs.
pub const KEYWORDS: &str = "import from use using package const let var val def fn func function \
    class struct enum trait impl interface type pub public private static async await return throw \
    raise new assert select insert update delete create alter drop where match mod module include \
    require extends status error warning true false exec mut not no";

/// Programs that are also everyday words, and need a flag or a path to be commands.
pub const EVERYDAY: &str = "test find echo printf diff cat head tail sort file which command time \
    timeout env touch tree open kill watch sleep source export task";

/// Variables that every shell has.
pub const COMMON_VARIABLES: &str = "HOME PWD PATH TMPDIR USER SHELL PIPESTATUS RANDOM";
/// Words that stand for a value.
pub const METAVARIABLES: &str = "NAME FILE PATH DIR URL ID ARGS OPTIONS COMMAND XXX N \
    TestName TestXxx TestFunctionName testName test_name test_function_name";
