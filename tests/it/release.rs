//! Completions, manual pages and the CI recipe.

use crate::world::World;

/// The subcommands that `--help` lists.
fn subcommands(world: &World) -> Vec<String> {
    let help = world.goalify(&["-h"]).exits(0).stdout;
    let listed = help.split_once("Commands:\n").unwrap().1.lines();
    let names = listed.map_while(|line| line.split_whitespace().next());
    let names: Vec<_> = names
        .filter(|name| *name != "help")
        .map(String::from)
        .collect();
    assert!(names.contains(&"report".to_owned()), "{help}");
    names
}

#[test]
fn every_shell_completes_every_subcommand() {
    let world = World::default();
    let names = subcommands(&world);
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        let script = world.goalify(&["completions", shell]).exits(0).stdout;
        assert!(names.iter().all(|name| script.contains(name)), "{shell}");
        let hook = world
            .goalify(&["completions", shell, "--hook"])
            .exits(0)
            .stdout;
        assert!(
            hook.contains("goal-hook") && hook.contains("transcript"),
            "{shell}"
        );
    }
    let unknown = world.goalify(&["completions", "csh"]).exits(2);
    assert!(unknown.stderr.contains("bash"), "{}", unknown.stderr);
}

#[test]
fn bash_completes_options_and_the_verbs_of_goal() {
    for (typed, completed) in [
        ("report --mark", "--markdown"),
        ("goal pa", "pause"),
        ("goal --acc", "--accept"),
        ("goal status --ch", "--chip"),
    ] {
        let script = format!(
            r#"eval "$(goalify completions bash)"
            COMP_WORDS=(goalify {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _goalify goalify "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
            echo "${{COMPREPLY[@]}}""#
        );
        assert_eq!(World::default().bash(&script).stdout.trim(), completed);
    }
}

#[test]
fn zsh_takes_the_first_word_for_the_subcommand_and_offers_files_beside_it() {
    let script = World::default().goalify(&["completions", "zsh"]).stdout;
    assert!(script.contains("case $line[1] in") && !script.contains("$line[2]"));
    assert_eq!(script.matches(":: :{_files; _goalify").count(), 2);
}

#[test]
fn every_command_has_a_page_with_examples() {
    let world = World::default();
    world.goalify(&["man", "--out", "share/man1"]).exits(0);
    let mut names: Vec<_> = subcommands(&world)
        .iter()
        .map(|name| format!("goalify-{name}"))
        .collect();
    names.extend(["goalify".to_owned(), "goal-hook".to_owned()]);
    for name in names {
        let page = world.read(format!("share/man1/{name}.1"));
        assert!(page.contains(&format!(".TH {name} 1")), "{page}");
        assert!(page.contains(".SH EXAMPLES\n.nf\n"), "{page}");
    }
    assert_eq!(
        world.goalify(&["man"]).exits(0).stdout,
        world.read("share/man1/goalify.1")
    );
}

#[test]
fn a_ci_job_passes_fails_and_follows_the_brief_to_done() {
    let command = "goalify verify .goal/fix.md --junit reports/goalify.xml";
    let world = World::default();
    let brief = "## Definition of done\n\n- [ ] `test -f built` passes\n- [ ] It reads well\n";
    world.write(".goal/fix.md", brief);
    world.bash(command).exits(1);
    assert!(world.read("reports/goalify.xml").contains("<failure"));
    world
        .bash("touch built; mkdir .goal/done; mv .goal/fix.md .goal/done")
        .exits(0);
    world.bash(command).exits(0);
    let xml = world.read("reports/goalify.xml");
    assert!(
        !xml.contains("<failure") && xml.contains("<skipped"),
        "{xml}"
    );
}
