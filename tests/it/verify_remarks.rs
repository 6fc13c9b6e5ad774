//! What `goalify verify` says around its results.

use crate::session::{BRIEF, FIX, Session};
use crate::world::World;

fn with_checks(commands: &[String]) -> World {
    let item = |command| format!("- Check: `{command}` must pass.\n");
    let items: String = commands.iter().map(item).collect();
    let world = World::default();
    world.write(".goal/b.md", format!("## Done when\n\n{items}"));
    world.write("sub/a.txt", "");
    world
}

#[test]
fn a_bare_verify_says_that_it_compares_nothing() {
    let world = World::default();
    world.write("Makefile", "test:\n\ttrue\n").commit();
    for (args, says) in [("", true), ("--base HEAD", false), ("--check true", false)] {
        let ran = world.bash(&format!("goalify verify {args}"));
        assert_eq!(ran.stderr.contains("add --base REF"), says, "{ran:?}");
    }
}

#[test]
fn its_own_report_is_no_change() {
    let world = with_checks(&["test -f sub/a.txt".into()]);
    for script in [
        "goalify verify .goal/b.md --junit reports/x.xml",
        "goalify verify .goal/b.md --junit ./reports/x.xml",
        "cd sub && goalify verify ../.goal/b.md --junit x.xml",
    ] {
        let packet = world.bash(script).exits(0).stdout;
        assert!(!packet.to_lowercase().contains("changed"), "{packet}");
    }
    let world = with_checks(&["touch made".into()]);
    let ran = world.bash("goalify verify .goal/b.md --junit x.xml --json");
    assert_eq!(ran.json()["changed"], serde_json::json!(["made"]));
}

#[test]
fn a_packet_with_a_report_matches_the_tree() {
    let session = Session::with_goal(BRIEF);
    session.run(FIX);
    session.run("goalify verify .goal/fix.md --junit reports/x.xml");
    session.ends("complete");
}

#[test]
fn a_failure_elsewhere_names_the_folder() {
    let world = with_checks(&["test -f a.txt".into()]);
    let from_sub = || world.bash("cd sub && goalify verify ../.goal/b.md").stdout;
    let remark = format!("The checks ran in {}, ", world.project.display());
    assert!(from_sub().contains(&remark) && from_sub().contains("--root DIR"));
    let from_root = world.bash("goalify verify .goal/b.md").exits(1).stdout;
    assert!(!from_root.contains("--root"));
    world.write("a.txt", "");
    assert!(!from_sub().contains("--root"));
}

#[test]
fn output_that_is_left_out_is_mentioned() {
    let packet = |failures: usize| {
        let commands: Vec<_> = (0..failures).map(|n| format!("ls absent{n}")).collect();
        let world = with_checks(&commands);
        world.goalify(&["verify", ".goal/b.md"]).exits(1).stdout
    };
    assert!(packet(8).contains("first 4 of 8 failures; the rest is in the full logs"));
    assert!(!packet(4).contains("Output is shown"));
}
