//! `goalify init`.

use goalify::brief::{Brief, Check};
use goalify::text::Source;

use crate::brief_wordings::parse;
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

const PLAN: &str = r#"---
protect: ["tests/**"]
---
# Ferry <fares>

## Acceptance criteria

- [ ] From `api/`, `npm test` passes and `rg oldFare src` finds nothing
- [ ] `npm run dev` shows the <b> tag --> `A  B`
- [ ] The label reads well

## Verification

```sh
python -c "
assert 'a\\b' != ''
"
```
"#;

#[test]
fn a_plan_is_rewritten_in_the_explicit_form() {
    let world = World::default();
    world.write("PLAN.md", PLAN);
    let started = world
        .goalify(&["init", "--from", "PLAN.md", "--json"])
        .exits(0)
        .json();
    assert_eq!(started["to_confirm"], serde_json::json!(["npm run dev"]));
    let text = world.read(started["path"].as_str().unwrap());
    assert!(
        text.contains("\n- [ ] Check: `npm run dev` must pass.\n-->"),
        "{text}"
    );
    let (plan, brief) = (parse(PLAN), parse(&text));
    assert_eq!(brief.findings, []);
    assert_eq!(brief.settings, plan.settings);
    assert_eq!(brief.criteria.len(), plan.criteria.len());
    let forms = |brief: &Brief| {
        brief.criteria[0]
            .checks
            .iter()
            .map(Check::explicit_form)
            .collect::<Vec<_>>()
    };
    assert_eq!(forms(&brief), forms(&plan));
    assert_eq!(brief.criteria[1].unlabelled(), plan.criteria[1].text);
    // The program of several lines reaches its interpreter as it was written.
    let printing = |check: &Check| format!("python() {{ printf %s \"$2\"; }}; {}", check.command);
    let [before, after] = [&plan, &brief].map(|one| {
        world
            .bash(&printing(&one.criteria[3].checks[0]))
            .exits(0)
            .stdout
    });
    assert_eq!(before, after);
}

#[test]
fn a_plan_with_no_criteria_gets_a_placeholder_and_its_commands_to_confirm() {
    let world = World::default();
    world.write("notes.md", "Speed it up. So far `npm test` is green.\n");
    world.goalify(&["init", "--from", "notes.md"]).exits(0);
    let text = world.read(".goal/notes.md");
    assert!(
        text.contains("- [ ] Check: `npm test` must pass.\n-->"),
        "{text}"
    );
    assert_eq!(parse(&text).placeholders.len(), 1);
}

#[test]
fn a_search_that_would_find_the_brief_is_given_a_form_that_does_not() {
    let world = World::default();
    world.write("src/a.txt", "new");
    for (path, search) in [
        (".goal/a.md", "grep -rn oldName ."),
        (".goal/a.md", "git grep -n oldName"),
        ("PLAN.md", "grep -rn oldName ."),
    ] {
        let brief =
            |command: &str| format!("## Done when\n\n- Check: `{command}` must print nothing.\n");
        world.write(path, brief(search)).commit();
        world.bash(search).exits(0);
        let found = world.goalify(&["check", path, "--json"]).json();
        let mended = found["findings"][0]["help"]
            .as_str()
            .unwrap()
            .split('`')
            .nth(1)
            .unwrap();
        world.write(path, brief(mended));
        world.goalify(&["check", path, "--strict"]).exits(0);
        world.bash(mended).exits(1);
        world.write(path, "");
    }
}
