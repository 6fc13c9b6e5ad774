//! `goalify init`.

use goalify::brief::Brief;
use goalify::text::Source;

use crate::world::World;

/// The brief that `init` writes, which must read with no warning.
fn start(world: &World, title: &str) -> Brief {
    let path = world.goalify(&["init", title]).exits(0).stdout;
    let brief = Brief::parse(&Source::new("b", &world.read(path.trim_end()))).unwrap();
    assert_eq!(brief.findings, []);
    brief
}

fn checks(files: &[(&str, &str)]) -> Vec<String> {
    let world = World::default();
    for (path, content) in files {
        world.write(path, content);
    }
    let criteria = start(&world, "Work").criteria.into_iter();
    criteria
        .flat_map(|criterion| criterion.checks)
        .map(|check| check.command)
        .collect()
}

#[test]
fn fills_in_only_the_checks_that_the_project_has() {
    assert_eq!(checks(&[]), [""; 0]);
    assert_eq!(checks(&[("Cargo.toml", "[package]")]), ["cargo test"]);
    assert_eq!(
        checks(&[("Cargo.toml", "[workspace]"), ("clippy.toml", "")]),
        [
            "cargo test --workspace",
            "cargo clippy --workspace --all-targets -- -D warnings"
        ]
    );
    assert_eq!(checks(&[("go.mod", "")]), ["go test ./...", "go vet ./..."]);
    assert_eq!(
        checks(&[
            ("pyproject.toml", "[tool.ruff]\n[tool.pytest.ini_options]"),
            ("uv.lock", "")
        ]),
        ["uv run pytest", "uv run ruff check ."]
    );
    assert_eq!(
        checks(&[("tests/test_a.py", "class A(unittest.TestCase): pass")]),
        ["python3 -m unittest discover -s tests"]
    );
}

#[test]
fn scripts_go_through_the_projects_package_manager() {
    let package = "\u{feff}{\"scripts\": {\"test\": \"jest\", \"lint\": \"eslint --fix\", \"build\": \"tsc\", \"dev\": \"vite\"}}";
    assert_eq!(
        checks(&[("package.json", package)]),
        ["npm test", "npm run build"]
    );
    assert_eq!(
        checks(&[("package.json", package), ("bun.lock", "")]),
        ["bun run test", "bun run build"]
    );
    let stub = r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#;
    assert_eq!(checks(&[("package.json", stub)]), [""; 0]);
}

#[test]
fn a_recipe_replaces_the_tools_own_command() {
    let makefile = ".PHONY: lint\nbuild := x\ntest: deps\n\tgo test\n";
    assert_eq!(
        checks(&[("go.mod", ""), ("Makefile", makefile)]),
        ["make test", "go vet ./..."]
    );
    assert_eq!(
        checks(&[("justfile", "test *args:\n  x\nlint file:\n  y\n")]),
        ["just test"]
    );
}

#[test]
fn python_tools_come_from_the_projects_virtual_environment() {
    let python = (".venv/bin/python", "");
    assert_eq!(
        checks(&[python, ("pyproject.toml", "[tool.ruff]\n[tool.pytest]")]),
        [
            ".venv/bin/python -m pytest",
            ".venv/bin/python -m ruff check ."
        ]
    );
    assert_eq!(
        checks(&[python, ("manage.py", "")]),
        [".venv/bin/python manage.py test"]
    );
}

#[test]
fn check_points_at_each_placeholder_until_it_is_filled_in() {
    let world = World::default();
    world
        .write("Cargo.toml", "")
        .goalify(&["init", "a"])
        .exits(0);
    let checked = world.goalify(&["check", ".goal/a.md"]).exits(1);
    assert_eq!(checked.stdout.matches("is not filled in").count(), 2);
    let started = world.read(".goal/a.md");
    let kept = started.lines().filter(|line| !line.contains("TODO"));
    world.write(".goal/a.md", kept.collect::<Vec<_>>().join("\n"));
    world.goalify(&["check", ".goal/a.md", "--strict"]).exits(0);
}

#[test]
fn never_overwrites() {
    let world = World::default();
    world.write(".goal/fix-the-login.md", "mine");
    let ran = world.goalify(&["init", "Fix", "the", "login"]).exits(2);
    assert!(ran.stderr.contains("already exists"), "{ran:?}");
    assert_eq!(world.read(".goal/fix-the-login.md"), "mine");
}

#[test]
fn writes_at_the_root_of_the_repository() {
    let world = World::default();
    world.write("src/a", "").commit();
    let ran = world
        .bash("cd src && goalify init '../Café: it works!'")
        .exits(0);
    assert_eq!(
        ran.stdout.trim_end(),
        world
            .project
            .join(".goal/café-it-works.md")
            .to_str()
            .unwrap()
    );
}

#[test]
fn a_title_stays_a_title() {
    for title in [
        "Notes",
        "Manual",
        "Verification",
        "Definition of done",
        "<!-- `rm -rf *` #",
        "a\n- [ ] b",
        "???",
    ] {
        let world = World::default();
        world.write("Cargo.toml", "");
        let brief = start(&world, title);
        assert_eq!(brief.title, Some(title.replace('\n', " ")));
        assert_eq!(brief.criteria.len(), 2, "{title}");
        assert_eq!(brief.criteria[1].checks[0].command, "cargo test");
    }
}
