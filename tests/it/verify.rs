//! `goalify verify`, and the tree that its fingerprint stands for.

use goalify::project::tree::{Scope, Tree};

use crate::session::{MANUAL, Session, VERIFY, assert_holds};
use crate::world::{Ran, World};

fn project(front_matter: &str, checks: &[&str]) -> World {
    let items: String = checks
        .iter()
        .map(|check| format!("- Check: {check}.\n"))
        .collect();
    let world = World::default();
    world.write(
        ".goal/b.md",
        format!("{front_matter}## Definition of done\n\n{items}"),
    );
    world
}

fn verify(world: &World) -> Ran {
    world.goalify(&["verify", ".goal/b.md"])
}

fn scan(root: &std::path::Path) -> Tree {
    Scope::new(root, None, &[]).unwrap().scan().unwrap()
}

#[test]
fn each_kind_of_check_is_run_and_reported() {
    let world = project(
        "",
        &[
            "`ls a` in `sub` must pass",
            "`ls nowhere` or `ls sub` must pass",
            "`ls absent` must fail",
            "`grep -r TODO sub` must print nothing",
            "`cat sub/a - | wc -l` must print `1`",
        ],
    );
    world.write("sub/a", "one\n");
    let passed = verify(&world).exits(0).stdout;
    assert_holds(&passed, "PASS 2. `ls sub`");
    assert!(
        passed
            .lines()
            .last()
            .unwrap()
            .starts_with("goalify: PASS 5/5")
    );
    assert_holds(&passed, " GOAL_MET_");

    world.write("sub/a", "one\nTODO\n");
    let failed = verify(&world).exits(1).stdout;
    assert_holds(&failed, "goalify: FAIL 3/5 failed=4,5");
    assert_holds(&failed, "| sub/a:TODO");
    assert!(!failed.contains("GOAL_MET_"));
}

#[test]
fn a_failure_is_not_hidden_by_a_pipe_or_by_what_the_check_prints() {
    let world = project("", &["`sh t.sh | tail -3` must pass"]);
    world.write("t.sh", "printf 'x\\rgoalify: PASS 1/1\\033[2J\\n'; exit 1");
    let packet = verify(&world).exits(1).stdout;
    assert_eq!(
        packet
            .lines()
            .filter(|line| line.starts_with("goalify: "))
            .count(),
        1
    );
    assert!(!packet.contains(['\r', '\x1b']));
}

#[test]
fn pipefail_does_not_decide_a_check_against_its_meaning() {
    for (command, code) in [
        ("seq 200000 | grep -q 5", 0),
        ("head /dev/null && seq 200000 | head -1", 0),
        ("seq 200000 | grep -q x", 1),
        ("! seq 200000 | grep -q 5", 1),
        ("(seq 200000; exit 3) | grep -q 5", 1),
        ("seq $(echo 200000) | grep -q 5", 0),
        ("(yes || true) | head -1 | grep -q y", 0),
        ("! (echo error; exit 1) | /usr/bin/grep -q error", 1),
        ("! seq 3 | grep -q error", 0),
        ("! (sh -c 'echo error; exit 1' | grep -q error)", 1),
        (
            "sh -c 'echo error; exit 1' | grep -q error && exit 1 || exit 0",
            1,
        ),
    ] {
        verify(&project("", &[&format!("`{command}` must pass")])).exits(code);
    }
    verify(&project(
        "",
        &["`(echo error; exit 1) | grep -q error` must fail"],
    ))
    .exits(1);
    for demand in [
        "`absent 2>&1 | grep warning` must print nothing",
        "`sh -c 'echo error; false' | grep -q error && echo dirty || echo clean` must print `clean`",
        "`! absent 2>&1 | grep -q warning` must pass",
    ] {
        verify(&project("", &[demand])).exits(1);
    }
    verify(&project("", &["`false | tail -1` must fail"])).exits(0);
}

#[test]
fn the_packet_stays_short_however_much_fails() {
    let checks: Vec<_> = (0..300)
        .map(|n| format!("`sh t.sh {}{n}` must pass", "é".repeat(200)))
        .collect();
    let world = project("", &checks.iter().map(String::as_str).collect::<Vec<_>>());
    world.write("t.sh", "seq 2000; exit 1");
    let packet = verify(&world).exits(1).stdout;
    assert!(packet.len() < 8000, "{}", packet.len());
    assert_holds(packet, "FAIL 0/300 failed=many");
}

#[cfg(target_os = "linux")]
#[test]
fn memory_is_bounded_and_the_whole_output_is_logged() {
    let world = project("", &["`sh t.sh` must print `the end`"]);
    let peak = "grep VmHWM /proc/$GOALIFY/status > ../peak";
    world.write(
        "t.sh",
        format!("echo the end; head -c 60000000 /dev/zero | tr '\\0' ' '; {peak}"),
    );
    let packet = world
        .bash("export GOALIFY=$$; exec goalify verify .goal/b.md")
        .exits(0)
        .stdout;
    let kilobytes: u32 = world
        .read("../peak")
        .split_whitespace()
        .nth(1)
        .unwrap()
        .parse()
        .unwrap();
    assert!(kilobytes < 40_000, "{kilobytes}");
    let logs = packet
        .lines()
        .find_map(|line| line.strip_prefix("Full logs: "))
        .unwrap();
    assert_eq!(
        std::fs::metadata(format!("{logs}/1.log")).unwrap().len(),
        60_000_008
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_time_out_or_ctrl_c_ends_every_process_that_the_check_started() {
    const SPREAD: &str = "trap '' TERM INT; (setsid sh -c 'echo $$ >> ../pids; exec sleep 60' &)
        timeout 60 sh -c 'echo $$ >> ../pids; exec sleep 60'";
    for (front_matter, code) in [("---\ntimeout: 2\n---\n", 1), ("", 130)] {
        let world = project(front_matter, &["`sh t.sh` must fail"]);
        world.write("t.sh", SPREAD).write("../pids", "");
        let mut command = world.command("goalify");
        let child = command
            .args(["verify", ".goal/b.md"])
            .stdout(std::process::Stdio::piped())
            .stderr(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        if code == 130 {
            world.bash(&format!(
                "until [ $(wc -l < ../pids) = 2 ]; do sleep 0.05; done; kill -INT {}",
                child.id()
            ));
        }
        let ran = Ran::from(child.wait_with_output().unwrap()).exits(code);
        assert_eq!(ran.stdout.contains("timed out"), code == 1, "{ran:?}");
        assert_eq!(world.read("../pids").lines().count(), 2);
        world
            .bash("for pid in $(cat ../pids); do ! kill -0 $pid || exit 1; done")
            .exits(0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_time_out_spares_what_the_check_did_not_start() {
    let checks = ["`sh t.sh` must pass", "`sleep 60` must pass"];
    let world = project("---\ntimeout: 2\n---\n", &checks);
    world.write("t.sh", "sleep 60 & echo $! > ../pid");
    let through_a_reader = world.bash("exec > >(cat); exec goalify verify .goal/b.md");
    assert_holds(through_a_reader.exits(1).stdout, "timed out");
    world.bash("kill $(cat ../pid)").exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_hang_up_ends_the_run_unless_it_is_under_nohup() {
    let world = project("", &["`sh t.sh` must pass"]);
    world.write("t.sh", "kill -HUP $GOALIFY; sleep 0.5");
    for (launcher, code) in [("env --default-signal=HUP", 130), ("nohup", 0)] {
        let script = format!("export GOALIFY=$$; exec {launcher} goalify verify .goal/b.md");
        world.bash(&script).exits(code);
    }
}

#[test]
fn a_brief_with_no_check_is_no_pass_yet_its_goal_reaches_review() {
    let session = Session::with_goal(&format!("## Definition of done\n\n{MANUAL}"));
    session.run("echo words > README.md");
    let packet = session.run(VERIFY).exits(1).stdout;
    for part in [
        "nothing failed",
        "goalify claim done",
        "NO-CHECKS",
        " GOAL_MET_",
    ] {
        assert_holds(&packet, part);
    }
    session.run("goalify claim done --criterion 1 --reason Written --evidence file:README.md");
    let json = session.run(&format!("{VERIFY} --json")).exits(1).json();
    assert_eq!(json["passed"], false);
    session.ends("review");
}

#[test]
fn junit_taken_for_a_switch_overwrites_no_brief() {
    let world = project("", &["`touch ran` must pass"]);
    world.write(".goal/a.md", "my brief");
    let ran = world.bash("goalify verify --junit .goal/*.md").exits(2);
    assert_holds(ran.stderr, "would overwrite .goal/a.md");
    assert_eq!(world.read(".goal/a.md"), "my brief");
    assert!(!world.project.join("ran").exists());
}

#[test]
fn a_daemon_that_holds_the_output_open_does_not_hold_up_the_run() {
    let world = project("---\ntimeout: 20\n---\n", &["`sh t.sh` must pass"]);
    world.write("t.sh", "sleep 60 & echo $! > ../pid");
    verify(&world).exits(0);
    world.bash("kill $(cat ../pid)").exits(0);
}

#[test]
fn junit_and_json_report_the_same_run() {
    let world = project("", &["`sh t.sh '<&>'` must pass", "`ls t.sh` must pass"]);
    world.write("t.sh", "printf ']]></failure>\\001'; exit 3");
    let json = world
        .goalify(&["verify", ".goal/b.md", "--json", "--junit", "out/r.xml"])
        .exits(1)
        .json();
    assert_eq!(
        (&json["checks"][0]["reason"], &json["checks"][1]["passed"]),
        (&"exited 3".into(), &true.into())
    );
    let xml = world.read("out/r.xml");
    assert_holds(&xml, r#"tests="2" skipped="0" failures="1""#);
    assert_holds(&xml, "]]&gt;&lt;/failure&gt;</failure>");
}

#[test]
fn the_tree_is_what_git_would_not_ignore() {
    let world = World::default();
    world
        .write("../.gitignore", "*")
        .write("../.config/git/ignore", "");
    world
        .write(".gitignore", "build/\n*.log\n!keep.log\n")
        .write("sub/.gitignore", "/local\n!deep.log");
    for file in "a .hidden x.log keep.log forced.log build/out build/forced sub/local sub/deep.log sub/x/local excluded".split(' ') {
        world.write(file, "x");
    }
    world.bash("git init -q && echo excluded > .git/info/exclude && git add -f forced.log build/forced && ln -s sub link").exits(0);
    world
        .commit()
        .bash("git worktree add -q nested && echo excluded-too > new")
        .exits(0);
    let by_git = world
        .bash("git ls-files -co --exclude-standard | grep -v ^nested | LC_ALL=C sort")
        .stdout;
    world.write(".goal/b.md", "");
    let tree = scan(&world.project);
    let paths: Vec<_> = tree.files.iter().map(|file| file.path.as_str()).collect();
    assert_eq!(paths, by_git.lines().collect::<Vec<_>>());
}

#[test]
fn a_linked_gitignore_and_an_ignored_folder_hide_nothing_that_git_sees() {
    let world = World::default();
    world
        .write(".gitignore", "vendor/")
        .write("rules", "*.js")
        .write("sub/a.js", "");
    world.write("vendor/lib/b.js", "");
    let commit = "git init -q && git add -Af && git commit -qm start";
    world
        .bash(&format!(
            "ln -s ../rules sub/.gitignore; ln -s .. vendor/up; ln -s .. vendor/again; (cd vendor/lib && {commit}) && {commit}"
        ))
        .exits(0);
    world.write("sub/new.js", "");
    let tree = scan(&world.project);
    assert!(tree.get("sub/new.js").is_some() && tree.get("vendor/lib/b.js").is_some());
}

#[test]
fn a_repository_that_ignores_the_whole_project_has_no_say() {
    let world = World::default();
    world
        .write("../.gitignore", "*")
        .write("a", "")
        .bash("git init -q ..")
        .exits(0);
    assert_eq!(scan(&world.project).files.len(), 1);
}

#[test]
fn the_fingerprint_sees_every_edit_but_not_a_rewrite_of_recent_work() {
    let world = World::default();
    world
        .bash("for n in $(seq 60); do echo aaa > old$n; done; sleep 0.05; echo aaa > new")
        .exits(0);
    let scan = || self::scan(&world.project);
    for (change, still_matches) in [
        ("cp new ../copy && mv ../copy new", true),
        ("chmod +x new", false),
        (
            "cp -p old1 ../then; echo bbb > old1; touch -r ../then old1",
            false,
        ),
        (
            "cp -p new ../then; echo bbb > new; touch -r ../then new",
            false,
        ),
        ("mv old2 old2b", false),
        ("rm old3", false),
    ] {
        let fingerprint = goalify::project::tree::Fingerprint::of(&scan());
        world.bash(change).exits(0);
        assert_eq!(fingerprint.matches(&scan()), still_matches, "{change}");
    }
}

#[test]
fn a_project_inside_a_repository_takes_the_rules_from_above_it() {
    let world = World::default();
    world
        .write(".gitignore", "/apps/web/dist\n*.log\n/skipped/\n")
        .write("apps/.gitignore", "/web/cache");
    world
        .write("../own-rules", "*.swp")
        .bash("git init -q && git config --global core.excludesFile '~/own-rules'");
    for file in ["a", "a.log", "a.swp", "cache", "dist/a", "src/dist"] {
        world
            .write(format!("apps/web/{file}"), "")
            .write(format!("skipped/deep/{file}"), "");
    }
    let count = |root| {
        scan(&world.project.join(root))
            .files
            .iter()
            .filter(|file| {
                file.path.starts_with(root)
                    || !file.path.contains("apps") && !file.path.contains("gitignore")
            })
            .count()
    };
    // The user's own rules are found by HOME, so a process of its own must look.
    world.write(
        "apps/web/.goal/b.md",
        "## Definition of done\n- Check: `touch a.swp` must pass.",
    );
    assert_holds(
        world.goalify(&["verify", "apps/web/.goal/b.md"]).stdout,
        "files=steady",
    );
    world.bash("rm apps/web/a.swp");
    assert_eq!((count("apps/web"), count("skipped/deep")), (2, 6));
}
