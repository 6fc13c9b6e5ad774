//! `goalify skill`, and the skill that it writes.

mod examples;

use std::io::Write;
use std::path::PathBuf;

use goalify::skill::{self, Flavour};

use crate::world::{Ran, World, repository};

#[test]
fn the_checked_in_skill_is_current() {
    let files = skill::goalify(Flavour::Portable).unwrap();
    for file in &files {
        let checked_in = std::fs::read_to_string(repository("skill").join(&file.path)).unwrap();
        assert!(
            checked_in == file.text,
            "skill/{} is out of date; run `cargo run -- skill --out skill`",
            file.path
        );
    }
    let on_disk = walkdir::WalkDir::new(repository("skill/goalify")).into_iter();
    let on_disk = on_disk.filter(|entry| entry.as_ref().unwrap().file_type().is_file());
    assert_eq!(on_disk.count(), files.len());
}

const TITLES: [&str; 14] = [
    "",
    "🎉🎉",
    "修复登录",
    "goal",
    "Goalify!",
    "a --- b",
    "---",
    "Fix: the [login] #1, \"quoted\" \\ it's",
    "<script>alert(1)</script> & <b>",
    "null",
    "2024",
    "1e3",
    "Élan $ARGUMENTS $1 !`date`",
    "\u{1b}[2J\u{202e}\u{85}x",
];

/// The skill folders that `--skill` writes for briefs with awkward titles and paths.
fn skills_for_awkward_briefs(world: &World) -> Vec<PathBuf> {
    let long = ["word ".repeat(100), "修".repeat(500)];
    let titles = TITLES.into_iter().chain(long.iter().map(String::as_str));
    let emit = |(at, title): (usize, &str)| {
        let (brief, out) = (format!("{at}---it's: ü/修.md"), format!("out/{at}"));
        let criteria = "- Check: `true` must pass.\n- Manual: it reads well.";
        world.write(
            &brief,
            format!("# {title}\n\n## Definition of done\n\n{criteria}\n"),
        );
        world.goalify(&[&brief, "--skill", &out]).exits(0);
        let mut folders = std::fs::read_dir(world.project.join(out)).unwrap();
        folders.next().unwrap().unwrap().path()
    };
    titles.enumerate().map(emit).collect()
}

#[test]
fn a_briefs_skill_keeps_to_the_specification_whatever_its_title() {
    let world = World::default();
    for folder in skills_for_awkward_briefs(&world) {
        let text = world.read(folder.join("SKILL.md"));
        let yaml = text.split("---").nth(1).unwrap();
        let front: serde_yaml::Value = serde_yaml::from_str(yaml).unwrap();
        let [name, description] =
            ["name", "description"].map(|key| front[key].as_str().expect(yaml));
        assert!(folder.ends_with(name) && name.len() <= 64, "{yaml}");
        assert!(!["goal", "goalify"].contains(&name));
        assert!(description.chars().count() <= 1024 && !description.contains(['<', '>']));
        assert!(text.contains("\n/goal Do the work in ") && text.contains("--criterion 2 "));
        assert!(!text.contains(" !`") && !text.contains(" $ARGUMENTS") && !text.contains('\u{1b}'));
    }
}

#[test]
fn a_briefs_skill_replaces_only_its_own_earlier_copy() {
    let world = World::default();
    let brief = "# Ship\n\n## Definition of done\n\n- Check: `true` must pass.\n";
    world.write("a.md", brief).write("b.md", brief);
    for (brief, code) in [("a.md", 0), ("a.md", 0), ("b.md", 2)] {
        world.goalify(&[brief, "--skill", "out"]).exits(code);
    }
    assert!(world.read("out/ship/SKILL.md").contains("/a.md"));
}

#[test]
fn the_reference_validator_accepts_every_skill() {
    let Some(validator) = std::env::var_os("AGENTSKILLS_BIN") else {
        // Not `eprintln!`, which libtest hides when a test passes.
        let notice = b"SKIP: skill::the_reference_validator: AGENTSKILLS_BIN is not set\n";
        return std::io::stderr().write_all(notice).unwrap();
    };
    let world = World::default();
    let validate = |folder: &PathBuf| {
        let output = world
            .command(&validator)
            .arg("validate")
            .arg(folder)
            .output();
        Ran::from(output.unwrap())
    };
    validate(&repository("skill/goalify")).exits(0);
    for folder in skills_for_awkward_briefs(&world) {
        validate(&folder).exits(0);
    }
    // The validator can fail, and this is why the hint is not in the portable skill.
    let hinted = skill::goalify(Flavour::WithArgumentHint).unwrap();
    let refused = validate(&skill::write("--out", &world.project, &hinted).unwrap()).exits(1);
    assert!(refused.stderr.contains("argument-hint"));
}
