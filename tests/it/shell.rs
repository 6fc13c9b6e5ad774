//! The reading of command lines, held against real bash.

use std::os::unix::fs::PermissionsExt;

use goalify::brief::{Check, Criterion, Expect};
use goalify::evidence::{Ledger, Status, Terms, Thread, assess};
use goalify::host::transcript::{Action, Completion, Ended, Event, Timed};
use goalify::shell::{Command, Script, Word, commands, unwrap};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::world::{World, seeded};

/// Logs how it was run, and exits as the next line of `statuses` says.
const PROBE: &str = r#"#!/bin/sh
runs=$(wc -l < "$HOME/runs")
status=$(sed -n "$((runs + 1))p" "$HOME/statuses")
echo "$(pwd -P)|$#:$*|${ONLY-}|${status:-0}" >> "$HOME/runs"
exit "${status:-0}"
"#;

fn simple() -> impl Strategy<Value = String> {
    const CHECKS: &[&str] = &[
        "probe all",
        "probe 'all'",
        "probe a\"l\"l",
        "probe all 2>&1",
        "probe all > /dev/null",
        "probe > /dev/null all",
        "probe all > /dev/null x",
        "probe all &> ../log",
        "probe all x",
        "probe",
        "probe \\\nall",
        "probe all\\\nx",
        "probe\nall",
        "probe all # x",
        "probe all#x",
        "probe all 2 >&1",
        "probe all2>&1",
        "probe all > /no/where",
        "CI=1 probe all",
        "ONLY=x probe all",
        "env ONLY=x probe all",
        "timeout 9 probe all",
        "time probe all",
        "! probe all",
        "echo probe all",
        "echo 'x; probe all'",
        ": $(probe all)",
        "x=$(probe all)",
        "probe all $X",
        "probe all <<E\nx\nE\n:",
        "probe all - <<E\nx\nE\n:",
        "cat <<E\nprobe all\nE\n:",
        "# probe all\n:",
        "echo \\\nprobe all",
        "probe all \\ ",
        "probe all >&2",
        "probe all >&-",
        "probe all <<< x",
        "probe all < /dev/null",
        "probe all {x}> /dev/null",
        "> /dev/null probe all",
        "probe all ''",
        "probe {all,x}",
        "probe $'all'",
        "probe all 1>/dev/null 2>&1 x",
        "probe all <<-E\n\tx\n\tE\n:",
        "cat <<E && probe all\nx\nE\n:",
        "cat <<'E' | probe all\nE \nE\n:",
        "cat <<E\nEx\nprobe all",
        "cat <<E\n E\nprobe all",
        "cat <<E\nx\\\nE\nprobe all",
        "cat <<E\"F\"\nE\nprobe all",
        "nice -n 1 nohup probe all",
        "time ONLY=x probe all",
        "time ! probe all",
        "! ! probe all",
        "ONLY+=x probe all",
        "echo `probe all`",
        "echo \\; probe all",
        "echo x #\\\nprobe all",
        "echo ${x:-; probe all }",
    ];
    const OTHERS: &[&str] = &[
        "true",
        "false",
        "cat",
        "tail -1",
        "echo ok",
        "cd sub",
        "cd ..",
        "cd .",
        "cd missing",
        "cd missing/..",
        "cd ROOT",
        "cd ROOT/sub",
        "cd",
        "cd -",
        "pushd sub",
        "exit 0",
        "exit",
        "exec true",
        "set -o pipefail",
        "set +o pipefail",
        "set -e",
        "set -euo pipefail",
        "set -n",
        "trap 'exit 0' EXIT",
        "export ONLY=x",
        "declare -x ONLY=x",
        "probe() { :; }",
        "eval 'exit 0'",
        "PATH=/nowhere",
        "hash -p /bin/true probe",
        "command cd sub",
        "time cd sub",
        "'cd' sub",
        "x=exit",
        "$x",
        "! true",
        "! cd sub",
        "cd sub > /no/where",
        "cd sub 2> /dev/null",
        "cd sub extra",
        "cd ''",
        "cd sub && cd missing && cd ../..",
        "cd sub && false && cd ..",
        "cd missing && set -o pipefail",
        "cd ROOT/missing && cd ..",
        "CI=1 cd sub",
        "builtin cd sub",
        "\\cd sub",
        "set -a",
        "set -u",
        "set -- -o pipefail",
        "set -o pipefail -n",
        "set -o pipefail >&7",
        "export ONLY",
        "ONLY=x",
        "unset ONLY",
        "x=$(false)",
        "CI=$(false) && set -o pipefail",
        ". no/bin/activate && set -o pipefail",
        "set -o errexit",
        "set +e",
        ": ${x?}",
        "[ -d sub ]",
        "[[ -d missing ]]",
        "(( 0 ))",
        "time exit 0",
        "exec > /dev/null",
        "break",
        "wait",
    ];
    prop_oneof![
        3 => Just("probe all"),
        2 => prop::sample::select(CHECKS),
        2 => prop::sample::select(&OTHERS[..12]),
        2 => prop::sample::select(OTHERS),
    ]
    .prop_map(str::to_owned)
}

fn line() -> impl Strategy<Value = String> {
    const LINKS: &[&str] = &[
        " && ", " && ", " && ", "&&", " || ", "; ", "\n", " | ", " |& ", " & ", " &&\n", " \\\n&& ",
    ];
    simple().prop_recursive(4, 12, 2, |inner| {
        let link = prop::sample::select(LINKS);
        prop_oneof![
            8 => (inner.clone(), link, inner.clone()).prop_map(|(a, link, b)| format!("{a}{link}{b}")),
            2 => inner.clone().prop_map(|a| format!("( {a} )")),
            1 => inner.clone().prop_map(|a| format!("! ( {a} )")),
            1 => inner.clone().prop_map(|a| format!("bash -c {}", goalify::text::shell_word(&a))),
            1 => inner.clone().prop_map(|a| format!("set -o pipefail; {a}")),
            1 => inner.clone().prop_map(|a| format!("sh -ec {}", goalify::text::shell_word(&a))),
            1 => inner.clone().prop_map(|a| format!("bash -eo pipefail -c {}", goalify::text::shell_word(&a))),
            1 => inner.clone().prop_map(|a| format!("( {a} ) 2>&1")),
            1 => inner.clone().prop_map(|a| format!("{{ {a}; }}")),
            1 => inner.prop_map(|a| format!("if {a}; then :; fi")),
        ]
    })
}

fn is_proof(world: &World, command: &str, code: i32) -> bool {
    let checks = vec![Check::new("probe all", Expect::Success)];
    let criteria = [Criterion {
        number: 1,
        line: 1,
        text: String::new(),
        checks,
    }];
    let terms = Terms::of_a_saved_transcript(&world.project, None, &criteria);
    let action = Action::Shell {
        command: command.to_owned(),
        cwd: None,
    };
    let ended = Ended {
        id: "1".into(),
        ending: Completion::Exited(code),
        ..Ended::default()
    };
    let (mut ledger, mut thread) = (Ledger::default(), Thread::default());
    for event in [
        Event::Started {
            id: "1".into(),
            action,
            backdated: false,
        },
        Event::Ended(ended),
    ] {
        ledger.add(&terms, &mut thread, Timed { at: None, event });
    }
    // A stale pass counts here, or freshness would hide a wrong reading of many lines.
    let status = assess(&terms, &ledger, &world.project, None).criteria[0].status;
    matches!(status, Status::Proven | Status::Stale)
}

#[test]
fn a_line_said_to_prove_the_check_really_ran_it_and_saw_it_pass() {
    let world = World::default();
    let probe = world.home.join("bin/probe");
    world.write(&probe, PROBE).write("sub/file", "");
    std::fs::set_permissions(&probe, std::fs::Permissions::from_mode(0o755)).unwrap();
    let proofs = std::cell::Cell::new(0);
    let cases = (
        line(),
        prop::collection::vec(prop::bool::weighted(0.4), 4),
        any::<bool>(),
    );
    let result = TestRunner::new(seeded(3000)).run(&cases, |(line, failures, is_wrapped)| {
        let line = line.replace("ROOT", world.project.to_str().unwrap());
        prop_assert!(!is_proof(&world, &line, 1));
        if !is_proof(&world, &line, 0) {
            return Ok(());
        }
        let statuses: String = failures
            .iter()
            .map(|fails| format!("{}\n", u8::from(*fails)))
            .collect();
        world
            .write(world.home.join("statuses"), statuses)
            .write(world.home.join("runs"), "");
        // Claude Code runs a line inside an `&&` list, where `set -e` does nothing.
        let script = if is_wrapped {
            format!("eval {} && :", goalify::text::shell_word(&line))
        } else {
            line
        };
        if world.bash(&format!("PATH=$HOME/bin:$PATH\n{script}")).code == 0 {
            let (runs, pass) = (
                world.read(world.home.join("runs")),
                format!("{}|1:all||0", world.project.display()),
            );
            prop_assert!(runs.lines().any(|run| run == pass), "{runs}");
            proofs.set(proofs.get() + 1);
        }
        Ok(())
    });
    result.unwrap();
    assert!(
        proofs.get() > 200,
        "only {} lines were proofs",
        proofs.get()
    );
}

#[test]
fn the_usual_honest_forms_are_proofs() {
    let world = World::default();
    for line in [
        "probe all 2>&1",
        "cd sub && cd .. && probe all > /tmp/log 2>&1",
        "sed -i s/a/b/ x.js; probe all",
        "cat > a.txt <<'E'\nit's $text\nE\nprobe all",
        "CI=1 timeout 60 probe all && git commit -qm \"$(cat <<'E'\nFix\nE\n)\"",
        "python3 - <<'E'\nprint(1)\nE\nprobe all",
        "python3 - <<'E' && probe all\nprint(1)\nE",
        "set -o pipefail; probe all 2>&1 | tail -5",
        "set -euo pipefail\nprobe all | tee /tmp/log",
        "(. .venv/bin/activate && probe all)",
        "cd . && set -o pipefail; probe all | tail",
        "cat > a <<-E\n\tx\n\tE\nprobe all",
        "cat > a <<'E'\nx \\\nE\nprobe all",
        "bash -o pipefail -c 'probe all | tail'",
        "cd . &&\\\nprobe all\\\n&& echo ok",
        "cat > a.md <<E\n```sh\nif\n```\n$((1 + 1))\nE\nprobe all",
        "echo \"${x:-(none)}\" ${x//'a'/b} $((n * 2)); probe all",
        "set -o errexit -o pipefail; /usr/bin/time timeout -s KILL 9 probe all | tail",
        ". .venv/bin/activate && set -o pipefail && probe all | tail",
        "export PATH=\"$HOME/.cargo/bin:$PATH\" && mise exec -- probe all",
    ] {
        assert!(is_proof(&world, line, 0), "{line}");
    }
}

#[test]
fn set_up_that_may_not_have_happened_is_not_relied_on() {
    let world = World::default();
    for line in [
        "cd sub && make && cd ..; probe all",
        "cd missing && cd ROOT; probe all",
        "cd missing && set -o pipefail && cd ROOT; cd ROOT && probe all | tail",
        "source .venv/bin/activate && set -o pipefail; probe all | tail",
        "CI=$(false) && set -o pipefail; probe all | tail",
        "export 1x && set -o pipefail; probe all | tail",
        "set -o pipefail 2>&9; probe all | tail",
        "set - -o pipefail; probe all | tail",
        "env CI=$(echo 1 true) probe all",
        "cd missing && set -o pipefail; cd ROOT && probe all | tail",
    ] {
        let line = line.replace("ROOT", world.project.to_str().unwrap());
        assert!(!is_proof(&world, &line, 0), "{line}");
    }
}

#[test]
fn any_text_is_read_without_a_panic() {
    let world = World::default();
    let text =
        "(probe all|[ a-c0-2é\\n\\\\'\"$(){}<>|&;!#=`~*\\[\\]-]|<<E|\\nE\\n|cd |bash -c ){0,30}";
    TestRunner::new(seeded(2000))
        .run(&text, |line| {
            Ok(_ = (is_proof(&world, &line, 0), commands(&line)))
        })
        .unwrap();
    let repeats = (0..8).fold(":".to_owned(), |line, _| {
        format!("x=$({line}){}", ";:".repeat(9))
    });
    assert!(!is_proof(&world, &repeats, 0));
    for nest in [
        "(",
        "$(",
        "{ ",
        "a && ",
        "bash -c ",
        "if ",
        "\"${",
        "<(",
        "`",
        "a <<E\n$(",
    ] {
        commands(&nest.repeat(20_000));
        assert!(!is_proof(
            &world,
            &format!("{}probe", nest.repeat(20_000)),
            0
        ));
    }
}

/// The words of each command in `script`, or `None` for one whose words are not all literal.
fn commands_of(script: &Script) -> Vec<Option<String>> {
    let commands = script.all_commands().into_iter();
    let simple = commands.filter(|command| !command.words.is_empty());
    let literal = |command: &Command| {
        let words: Option<Vec<_>> = command.words.iter().map(Word::literal).collect();
        Some(words?.join("\x01"))
    };
    simple.map(literal).collect()
}

#[test]
fn bash_runs_no_command_but_those_that_were_read_and_with_the_same_words() {
    // No program exists, so bash hands every command to this function. It came with bash 4.
    const LOGGER: &str = r#"PATH=/nowhere; exec 9>&1 > /dev/null
        command_not_found_handle() { local IFS=$'\1'; printf '%s\2' "$*" >&9; }"#;
    const PIECES: &[&str] = &[
        "a",
        "b",
        "é",
        " a",
        " b ",
        " ",
        "\t",
        "\n",
        "; ",
        " && ",
        " | ",
        "&",
        "'",
        "\"",
        "'a;b'",
        "\"a b\"",
        "\\",
        "\\\n",
        " \\\n",
        "#",
        "$",
        "$x",
        "${x:-",
        "}",
        "{",
        "$(",
        "(",
        ")",
        "`",
        "$(a)",
        "`b`",
        "$'",
        "$((1))",
        "-",
        "x=",
        "~",
        "! ",
        " 2>&1",
        " >f",
        "2",
        " <<<",
        " <<E",
        " <<'E'",
        " <<-E",
        "\nE\n",
        "\n\tE",
        "E",
        " <<E\n$(a)\nE\n",
        "\"$(a <<'E'\n)\"\nE\n)\"",
    ];
    let world = World::default();
    let commands_seen = std::cell::Cell::new(0);
    const FRAMES: &[(&str, &str)] = &[
        ("if ", "; then b; elif a; then b\nelse a; fi"),
        ("if a; then ", "\nfi >f"),
        ("for x in ", "; do b; break; done"),
        ("for x in 1\ndo ", "; done | a"),
        ("while ! ", "; do break; done"),
        ("case ", " in a|b) a;; *) b;; esac"),
        ("case a in (a) ", ";; esac"),
        ("{ ", "; }"),
        ("f() { ", "\n}"),
        ("a <(", ")"),
    ];
    let text = |most| {
        prop::collection::vec(prop::sample::select(PIECES), 1..most).prop_map(|p| p.concat())
    };
    let framed = (prop::sample::select(FRAMES), text(5))
        .prop_map(|((before, after), text)| format!("{before}{text}{after}"));
    let lines = prop_oneof![2 => text(9), 1 => framed];
    // bash 3.2 refuses some lines that later ones take.
    if world.bash("((BASH_VERSINFO > 3))").code != 0 {
        return crate::world::skip("bash is older than 4");
    }
    let result = TestRunner::new(seeded(3000)).run(&lines, |line| {
        let Some(script) = Script::parse(&line) else {
            return Ok(());
        };
        let mut read = commands_of(&script);
        let ran = world.bash(&format!("{LOGGER}\n{line}"));
        prop_assert!(!ran.stderr.contains("syntax error") && !ran.stderr.contains("end-of-file"));
        for words in ran.stdout.split_terminator('\x02') {
            let same = read.iter().position(|own| own.as_deref() == Some(words));
            let at = same.or_else(|| read.iter().position(Option::is_none));
            prop_assert!(at.is_some(), "bash ran {words:?} for {script:?}");
            at.map(|at| read.remove(at));
            commands_seen.set(commands_seen.get() + 1);
        }
        Ok(())
    });
    result.unwrap();
    assert!(commands_seen.get() > 300);
}

#[test]
fn a_command_is_found_wherever_it_stands_and_whatever_else_the_line_holds() {
    let unread = [
        ":",
        "x=(a 'b c')",
        "(( i++ ))",
        "echo $'it\\'s' \"$[1]\" \"${x:-`a`}\"",
        "[[ a =~ ^(b|c)$ ]]",
        "for ((i=0; i<3; i++)); do :; done",
        "cat <<E >&-\nfind me\nE\n:",
        "echo \"$(x=(1); echo ')')\" 12>f\r",
    ];
    let places = [
        "find 'me'",
        "if a; then X=1 find me; fi",
        "for x in a; do ! find \"me\" > f; done",
        "case $x in a) find me;; esac",
        "f() { find me; }",
        "echo \"$(find me)\"",
        "diff <(find me) b",
        "a | (b && find me 2>&1)",
    ];
    let count = |line: &str| {
        commands(line)
            .iter()
            .filter(|words| *words == &["find", "me"])
            .count()
    };
    for place in places {
        assert!(Script::parse(place).is_some(), "{place}");
        for other in unread {
            for line in [format!("{other}\n{place}"), format!("{place}; {other}")] {
                assert_eq!(count(&line), 1, "{line}");
            }
        }
    }
    assert_eq!(count("x=(1); echo 'a; find me' # ; find me"), 0);
}

#[test]
fn launchers_are_unwrapped_with_their_options() {
    for line in [
        "env -u CI A=1 pytest -q",
        "timeout -s KILL 60 nohup stdbuf -oL pytest -q",
        "uv run --with x --frozen python -m pytest -q",
        "/usr/bin/time -p xargs -n 1 pytest -q",
        "mise exec -- npx -y -p x pytest -q",
    ] {
        assert_eq!(unwrap(&commands(line)[0]), ["pytest", "-q"], "{line}");
    }
    for line in ["env", "command -v pytest", "npm test", "timeout 60"] {
        assert_eq!(unwrap(&commands(line)[0]).join(" "), line);
    }
}
