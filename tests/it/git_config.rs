//! The files that goalify watches, held against what git itself lists under each form of config.

use crate::world::World;

const FILES: &str = "a.log b.txt Build/out Keep.tmp other.tmp";

/// Appends to every file, so the packet's `changed` lists the tree.
const BRIEF: &str = "## Definition of done\n\n- Check: `sh ../edit.sh` must pass.\n";

/// Runs `setup` in a new repository. Then git must ignore just `ignored`, and so must goalify.
#[track_caller]
fn ignores(setup: &str, ignored: &str) {
    let world = World::default();
    world
        .write("../b.md", BRIEF)
        .write(
            "../edit.sh",
            format!("for f in {FILES}; do echo >> $f; done"),
        )
        .write("../logs", "*.log\n")
        .write("../texts", "*.txt\n")
        .write("../logs.inc", "[core]\nexcludesFile = ~/logs\n")
        .write("../texts.inc", "[core]\nexcludesFile = ~/texts\n");
    let script = format!(
        "set -e; git init -q -b work; mkdir Build; touch {FILES}; {setup}
        git ls-files -co --exclude-standard > ../by-git
        goalify verify ../b.md --root . --json || true"
    );
    let packet = world.bash(&script).exits(0).json();
    let (by_git, by_us) = (world.read("../by-git"), &packet["changed"]);
    for file in FILES.split(' ') {
        let is_listed = !ignored.split(' ').any(|name| name == file);
        assert_eq!(by_git.contains(file), is_listed, "git, {file}: {setup}");
        let is_watched = by_us.as_array().unwrap().contains(&file.into());
        assert_eq!(is_watched, is_listed, "{file}: {setup}");
    }
}

#[test]
fn includes_are_followed_when_their_condition_holds() {
    let remote = "git remote add origin ../hub/acme";
    for (section, ignored) in [
        ("include", "a.log"),
        ("includeIf.gitdir:~/acme/", "a.log"),
        ("includeIf.gitdir:~/other/", ""),
        ("includeIf.gitdir/i:~/ACME/", "a.log"),
        ("includeIf.onbranch:work", "a.log"),
        ("includeIf.onbranch:main", ""),
        ("includeIf.hasconfig:remote.*.url:../hub/**", "a.log"),
    ] {
        let include = format!("git config --global '{section}.path' logs.inc");
        ignores(&format!("{remote}; {include}"), ignored);
    }
}

#[test]
fn every_file_is_read_and_the_nearest_wins() {
    let system = "export GIT_CONFIG_SYSTEM=~/logs.inc";
    let worktree = "git config core.excludesFile ~/logs; cp ~/texts.inc .git/config.worktree";
    for (setup, ignored) in [
        (system, "a.log"),
        (&format!("{system} GIT_CONFIG_NOSYSTEM=1"), ""),
        (&format!("{system} GIT_CONFIG_GLOBAL=~/texts.inc"), "b.txt"),
        (
            "cp ~/logs.inc ~/.gitconfig; export GIT_CONFIG_GLOBAL=/dev/null",
            "",
        ),
        (
            "mkdir -p ~/.config/git; cp ~/logs.inc ~/.config/git/config",
            "a.log",
        ),
        (
            "git config --global include.path logs.inc; git config core.excludesFile ~/texts",
            "b.txt",
        ),
        (worktree, "a.log"),
        (
            &format!("{worktree}; git config extensions.worktreeConfig true"),
            "b.txt",
        ),
    ] {
        ignores(setup, ignored);
    }
}

#[test]
fn the_syntax_is_gits() {
    for (config, ignored) in [
        (r"[core]\nexcludesFile = ~/logs # mine", "a.log"),
        (r"[CORE] EXCLUDESFILE = ~/logs", "a.log"),
        (r"# Andr\xe9\n[core]\nexcludesFile = ~/logs", "a.log"),
        (
            r#"\xef\xbb\xbf[core]\r\nexcludesFile = "~/logs"\r"#,
            "a.log",
        ),
        (r"[other]\nexcludesFile = ~/logs", ""),
        (r"[core]\nexcludesFile = ~/logs\nexcludesFile =", ""),
        (r"[include]\npath = absent\npath = logs.inc", "a.log"),
    ] {
        ignores(&format!("printf '{config}\\n' > ~/.gitconfig"), ignored);
    }
}

#[test]
fn rules_ignore_case_where_git_does() {
    let rules = r"printf 'build/\n*.tmp\n!keep.tmp\n' > .gitignore";
    let folding = format!("{rules}; git config core.ignorecase true");
    ignores(rules, "Keep.tmp other.tmp");
    ignores(&folding, "Build/out other.tmp");
    ignores(&format!("{folding}; git add -f Build/out"), "other.tmp");
}

#[test]
fn a_tracked_file_is_found_under_another_spelling_of_its_folder() {
    let world = World::default();
    for file in ["Build/kept", "Build-old/a", "Builder"] {
        world.write(file, "");
    }
    world
        .commit()
        .bash("git config core.ignorecase true")
        .exits(0);
    let repository = goalify::project::Repository::at(&world.project).unwrap();
    let tracked = repository.tracked().unwrap();
    assert_eq!(
        Vec::from_iter(tracked.at_or_below("build")),
        [b"Build/kept"]
    );
}

#[test]
fn reading_the_config_does_not_run_git() {
    let world = World::default();
    world.write("b.md", BRIEF).write("../edit.sh", "").commit();
    world.write("../bin/git", "#!/bin/sh\ntouch ~/ran-git\n");
    let script = "chmod +x ~/bin/git; PATH=~/bin:$PATH goalify verify b.md";
    world.bash(script).exits(0);
    assert!(!world.home.join("ran-git").exists());
}
