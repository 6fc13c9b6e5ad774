//! `goalify skill`, and the skill that it writes.

use goalify::skill::{self, Flavour};

use crate::world::{World, repository};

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
    let on_disk = walkdir::WalkDir::new(repository("skill")).into_iter();
    let on_disk = on_disk.filter(|entry| entry.as_ref().unwrap().file_type().is_file());
    assert_eq!(on_disk.count(), files.len());
}

#[test]
fn writing_replaces_our_skill_and_nobody_elses() {
    let world = World::default();
    let printed = world.goalify(&["skill"]).exits(0).stdout;
    world.goalify(&["skill", "--out", "ours"]).exits(0);
    world.write("ours/goalify/SKILL.md", printed.replace("MIT", "old"));
    world.goalify(&["skill", "--out", "ours"]).exits(0);
    assert_eq!(world.read("ours/goalify/SKILL.md"), printed);

    let theirs = "---\nname: goalify\ndescription: Mine.\n---\n  generated-by: goalify\n";
    world.write("theirs/goalify/SKILL.md", theirs);
    let refused = world.goalify(&["skill", "--out", "theirs"]).exits(2);
    assert!(refused.stderr.contains("holds a different skill"));
    assert_eq!(world.read("theirs/goalify/SKILL.md"), theirs);
    assert!(!world.project.join("theirs/goalify/references").exists());
}
