//! `goalify BRIEF` and `goalify check`.

use crate::session::assert_holds;
use crate::world::World;

const BRIEF: &str = "# Fix\n\n## Definition of done\n\n- `npm test` passes\n\
                     - `grep -rn TODO src` returns nothing\n- The docs read well\n";

fn project(brief: &str) -> World {
    let world = World::default();
    world.write(".goal/b.md", brief);
    world
}

fn condition(world: &World, options: &[&str]) -> String {
    let printed = world
        .goalify(&[&[".goal/b.md"], options].concat())
        .exits(0)
        .stdout;
    assert_eq!(printed.lines().count(), 1);
    printed.trim_end().to_owned()
}

fn check(world: &World, condition: &str) -> crate::world::Ran {
    world.goalify_with_stdin(&["check", ".goal/b.md", "--condition", "-"], condition)
}

#[test]
fn the_condition_has_its_four_parts_and_the_handoff_holds_it_whole() {
    let world = project(BRIEF);
    let ran = world
        .goalify(&[".goal/b.md", "--turns", "5", "--tokens", "9000"])
        .exits(0);
    assert_holds(&ran.stderr, &format!("/clear\n/goal {}", ran.stdout));
    assert_holds(&ran.stderr, "3. manual  The docs read well");
    // A sentinel is the same in every release, or stored conditions would stop matching.
    assert_eq!(
        ran.stdout.replace(world.project.to_str().unwrap(), ""),
        "Do the work in /.goal/b.md. Done only when the last turn quotes fresh output of \
         `goalify verify /.goal/b.md` showing `npm test` passing, `grep -rn TODO src` printing nothing \
         and ending in GOAL_MET_1CF6BB7EA5, and `goalify claim done` has cited evidence for \
         manual criterion 3. Stop after 5 turns or 9000 tokens.\n"
    );
    assert_eq!(
        walkdir::WalkDir::new(&world.home).into_iter().count(),
        6,
        "it wrote something"
    );
}

#[test]
fn two_hundred_checks_fit_a_paste_but_not_standalone() {
    let items: String = (1..=200)
        .map(|n| format!("- `npm test -- part-{n}.js` passes\n"))
        .collect();
    let world = project(&format!("## Definition of done\n{items}"));
    let text = condition(&world, &[]);
    assert!(text.len() <= 780);
    assert_holds(&text, "all checks 1-200 passing");
    check(&world, &text).exits(0);
    assert_holds(
        check(&world, &text.replace("1-200", "1-199"))
            .exits(1)
            .stdout,
        "part-200",
    );
    let refusal = world.goalify(&[".goal/b.md", "--standalone"]).exits(2);
    assert_holds(
        refusal.stderr,
        "Goal condition is limited to 4000 characters (got ",
    );
}

#[test]
fn no_form_holds_a_dollar_and_each_passes_its_own_check() {
    let odd = "- Check: `test -n \"$HOME\"` must pass.\n- Check: `make a` or `just a` in `api` must print `4 turns`.\n\
               - It costs $5, uses `x.md` and takes 3 turns\n- Says \"stop after 2 turns\" and `foo bar`\n";
    for brief in [
        BRIEF.to_owned(),
        format!("{BRIEF}{odd}"),
        "## Definition of done\n- It reads well".to_owned(),
    ] {
        let world = project(&brief);
        for options in [&[][..], &["--standalone"]] {
            let text = condition(&world, options);
            assert!(!text.contains('$'));
            assert_eq!(text.contains("goalify "), options.is_empty(), "{text}");
            assert_eq!(
                goalify::condition::Condition::read(&text).limits.turns,
                Some(8)
            );
            check(&world, &format!("\u{feff}/goal {text}\r\n")).exits(0);
            check(&world, &text.replacen(' ', "\u{a0}", 20)).exits(0);
        }
    }
}

#[test]
fn what_a_condition_quotes_is_no_part_of_its_bounds() {
    for item in [
        "Check: `cargo check 2>&1` must pass.",
        r#"Check: `grep -q "5 tokens" a` must pass."#,
        r#"Check: `grep -q '"' a` must pass."#,
        r#"It fits a 5" screen"#,
        r#"It says "up to 2 tokens" at the top"#,
    ] {
        let world = project(&format!("## Definition of done\n- {item}"));
        for options in [&[][..], &["--standalone"]] {
            let text = condition(&world, options);
            let limits = goalify::condition::Condition::read(&text).limits;
            assert_eq!((limits.turns, limits.tokens), (Some(8), None), "{text}");
        }
    }
}

#[test]
fn each_fault_in_a_condition_gets_a_finding_at_its_line() {
    let world = project(BRIEF);
    let good = condition(&world, &[]);
    let path = world.project.join(".goal/b.md").display().to_string();
    let sentinel = &good[good.find("GOAL_MET_").unwrap()..][..19];
    for (bad, message, place) in [
        (
            good.replace("`npm test` passing, ", ""),
            "leaves out a check",
            "b.md:5:",
        ),
        (
            good.replace("showing", "showing `make lint` passing,"),
            "the brief lacks",
            "<stdin>:1:",
        ),
        (
            good.replace("printing nothing", "passing"),
            "expects something else",
            "<stdin>:1:",
        ),
        (
            good.replace("`goalify claim done`", "it"),
            "leaves out a manual criterion",
            "b.md:7:",
        ),
        (
            good.replace(&path, ".goal/b.md"),
            "must be absolute",
            "<stdin>:1:",
        ),
        (good.replace("b.md", "c.md"), "another brief", "<stdin>:1:"),
        (
            good.replace("fresh output", "something"),
            "fresh output",
            "<stdin>:1:",
        ),
        (
            good.replace(sentinel, "DONE"),
            "lacks a sentinel",
            "<stdin>:1:",
        ),
        (
            good.replace("Stop after 8 turns.", ""),
            "lacks a turn bound",
            "<stdin>:1:",
        ),
        (
            good.replace(sentinel, "GOAL_MET_0123456789"),
            "older than its brief",
            "<stdin>:1:",
        ),
        (
            format!("{good}\nKeep $HOME clean."),
            "holds a `$`",
            "<stdin>:2:6",
        ),
        (format!("/goal {path}"), "only a path", "<stdin>:1:7"),
        (
            format!("{good}{}", "😀".repeat(2000)),
            "limited to 4000 characters",
            "<stdin>:1:",
        ),
    ] {
        let findings = check(&world, &bad).exits(1).stdout;
        assert_holds(&findings, message);
        assert_holds(&findings, place);
    }
}

#[test]
fn ticking_boxes_and_adding_notes_keep_a_condition_current() {
    let world = project(&BRIEF.replace("- ", "- [ ] "));
    let text = condition(&world, &[]);
    world.write(
        ".goal/b.md",
        BRIEF
            .replace("- ", "- [x] ")
            .replace("# Fix\n", "# Fix\n\nGoing well.\n"),
    );
    check(&world, &text).exits(0);
}

#[test]
fn a_check_that_cannot_fail_is_warned_of() {
    let world = project("## Definition of done\n- Check: `npm test || true` must pass.\n");
    assert_holds(
        world.goalify(&["check", ".goal/b.md"]).exits(0).stdout,
        "warning: this check cannot fail",
    );
    assert_eq!(
        world
            .goalify(&["check", ".goal/b.md", "--strict", "--json"])
            .exits(1)
            .json()["findings"][0]["line"],
        2
    );
}

#[test]
fn a_bad_brief_exits_2_and_says_what_to_do() {
    let world = World::default();
    world
        .write("empty.md", "")
        .write("binary.md", b"\x7fELF\0\0")
        .write("notes.md", "# Notes\n\nWords.\n");
    for (brief, words) in [
        ("missing.md", "goalify init"),
        ("empty.md", "## Definition of done"),
        ("binary.md", "not a text file"),
        ("notes.md", "## Definition of done"),
        (".", "is not a file"),
    ] {
        for command in [&[brief][..], &["check", brief], &["verify", brief]] {
            let ran = world.goalify(command).exits(2);
            assert_holds(&ran.stderr, words);
            assert_eq!(ran.stdout, "");
        }
    }
}

#[test]
fn a_slip_is_answered_with_what_was_meant() {
    let world = project(BRIEF);
    for (args, words) in [
        (
            &["verfy", ".goal/b.md"][..],
            "did you mean `goalify verify`?",
        ),
        (&["accept"], "did you mean `goalify goal --accept all`?"),
        (&["status"], "did you mean `goalify goal status`?"),
        (&["this:", "fix", "it"], "a message for your agent"),
        (&["verify", "b.md"], "/.goal/b.md?"),
    ] {
        assert_holds(world.goalify(args).exits(2).stderr, words);
    }
}

#[test]
fn every_command_has_help_with_examples() {
    let world = World::default();
    let help = world.goalify(&["--help"]).exits(0).stdout;
    let listed = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = listed.filter(|command| *command != "help").collect();
    assert!(commands.contains(&"goal"));
    for command in commands {
        assert_holds(
            world.goalify(&[command, "--help"]).exits(0).stdout,
            "Examples:",
        );
    }
}

#[test]
fn the_explicit_form_survives_small_slips() {
    let items = [
        "`make a` MUST FAIL",
        "`make b` must not pass",
        "`sh add.sh 1 1` must print 2",
    ];
    let world = project(&format!(
        "## Definition of done\n{}",
        items.map(|item| format!("- Check: {item}.\n")).concat()
    ));
    assert_holds(
        condition(&world, &[]),
        "`make a` failing, `make b` failing, `sh add.sh 1 1` printing `2`",
    );
}

#[test]
fn a_protect_glob_that_matches_nothing_is_pointed_out() {
    let world = World::default();
    let brief = "---\nprotect:\n  - test/**\n  - tests/**\n  - '!test/b.js'\n---\n\
                 ## Done when\n\n- `npm test` passes\n";
    world.write("test/a.js", "").write(".goal/b.md", brief);
    let warning = "`tests/**` in `protect` matches no file";
    let findings = &world.goalify(&["check", ".goal/b.md", "--json"]).json()["findings"];
    assert_eq!(findings.as_array().unwrap().len(), 1, "{findings}");
    assert_eq!(findings[0]["message"], warning);
    assert_eq!(findings[0]["line"], 4);
    let remarks = world.goalify(&[".goal/b.md"]).exits(0).stderr;
    assert_holds(&remarks, warning);
    assert_holds(&remarks, "as two separate messages");
}
