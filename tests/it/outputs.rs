//! One rule for every output: goalify replaces only what it wrote, and a failed write loses nothing.

use crate::session::assert_holds;
use crate::world::World;

const BRIEF: &str = "# Ship\n\n## Definition of done\n\n- Check: `touch ../ran` must pass.\n";

/// Each command, with a file that it writes.
const OUTPUTS: [(&str, &str); 6] = [
    ("goalify eval --junit out/SKILL.md", "out/SKILL.md"),
    ("goalify verify b.md --junit out/pom.xml", "out/pom.xml"),
    ("goalify skill --out out", "out/goalify/SKILL.md"),
    ("goalify skill --out out", "out/goalify/references/hosts.md"),
    ("goalify b.md --skill out", "out/ship/SKILL.md"),
    ("goalify man --out out", "out/goalify-eval.1"),
];

fn project() -> World {
    let world = World::default();
    world.write("b.md", BRIEF);
    world
}

#[test]
fn a_file_of_the_users_is_refused_before_any_work() {
    let page = ("goalify report --html out/index.html", "out/index.html");
    for (command, file) in OUTPUTS.into_iter().chain([page]) {
        let world = project();
        world.write(file, "mine\n");
        let refused = world.bash(command).exits(2);
        assert_holds(&refused.stderr, &format!("would overwrite {file}"));
        assert_holds(&refused.stderr, "move it away");
        assert_eq!(world.read(file), "mine\n");
        assert_eq!(world.bash("find out -type f").stdout.trim(), file);
        assert!(!world.home.join("ran").exists());
    }
}

#[test]
fn our_own_output_is_replaced_until_it_is_edited() {
    for (command, file) in OUTPUTS {
        let world = project();
        world.write(file, "").bash(command).exits(0);
        let checked_out = world.read(file).replace('\n', "\r\n");
        world.write(file, checked_out).bash(command).exits(0);
        assert!(!world.read(file).contains('\r'), "{command}");

        let edited = world.read(file).replacen("\n", "\nMy own line.\n", 1);
        let refused = world.write(file, &edited).bash(command).exits(2);
        assert_holds(&refused.stderr, "was edited after goalify wrote it");
        assert_eq!(world.read(file), edited);
    }
}

#[test]
fn a_report_that_a_check_wrote_is_kept() {
    let world = World::default();
    world.write("b.md", BRIEF.replace("touch ../ran", "cp b.md r.xml"));
    world.bash("goalify verify b.md --junit r.xml").exits(2);
    assert_eq!(world.read("r.xml"), world.read("b.md"));
}

#[cfg(unix)]
#[test]
fn a_report_may_go_to_a_pipe() {
    let ran = World::default().bash("goalify eval --junit /dev/stdout | cat");
    assert_holds(&ran.stdout, "<testsuites name=\"goalify eval\"");
}

/// The limit on a file's size stands in for a full disk, and kills a writer that does not trap it.
#[cfg(target_os = "linux")]
#[test]
fn a_write_that_fails_or_is_killed_leaves_the_old_report_and_no_draft() {
    for (prepare, files) in [
        ("trap '' XFSZ", "r.xml\n"),
        ("ulimit -c 0", "r.xml\n"),
        ("trap '' XFSZ; ln out/r.xml out/twin", "r.xml\ntwin\n"),
    ] {
        let world = project();
        world.bash("goalify verify b.md --junit out/r.xml").exits(0);
        let old = world.read("out/r.xml");
        let script = format!("{prepare}; ulimit -f 2; goalify eval --junit out/r.xml");
        assert_ne!(world.bash(&script).code, 0);
        assert_eq!(world.read("out/r.xml"), old, "{prepare}");
        assert_eq!(world.bash("ls -A out").stdout, files, "{prepare}");
    }
}
