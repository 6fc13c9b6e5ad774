//! One criterion at a time: its words, and the checks and warnings that they give.

use goalify::brief::{Brief, Check, Expect};
use goalify::text::Source;

pub fn parse(text: &str) -> Brief {
    Brief::parse(&Source::new("brief.md", text))
        .unwrap_or_else(|refusal| panic!("{text}\n{refusal:?}"))
}

fn describe(check: &Check) -> String {
    let commands: Vec<&str> = check.commands().collect();
    let dir = check
        .dir
        .as_ref()
        .map(|dir| format!(" @{dir}"))
        .unwrap_or_default();
    let expect = match &check.expect {
        Expect::NoNewFailures => " NO NEW FAILURES".into(),
        Expect::Success => String::new(),
        Expect::Failure => " FAILS".into(),
        Expect::Empty => " EMPTY".into(),
        Expect::Output { text } => format!(" PRINTS {text}"),
    };
    format!("{}{dir}{expect}", commands.join(" OR "))
}

/// The criteria with ` / ` between them, then ` !` if there is a warning.
pub fn reading(text: &str) -> String {
    let brief = parse(text);
    let criteria = brief
        .criteria
        .iter()
        .map(|criterion| match criterion.is_manual() {
            true => "manual".to_owned(),
            false => criterion
                .checks
                .iter()
                .map(describe)
                .collect::<Vec<_>>()
                .join(" AND "),
        });
    let warning = if brief.findings.is_empty() { "" } else { " !" };
    criteria.collect::<Vec<_>>().join(" / ") + warning
}

/// Each line is an item, ` ==> ` and its reading.
#[track_caller]
fn assert_items(table: &str) {
    let wrong = table.trim().lines().filter_map(|line| {
        let (item, expected) = line.trim().split_once(" ==> ").unwrap();
        let read = reading(&format!("## Definition of done\n\n- [ ] {item}\n"));
        (read != expected).then(|| format!("{item}\n  expected {expected}\n  read     {read}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn the_explicit_form_has_one_reading() {
    assert_items(
        "Nothing fails. Check: `frob` must pass. ==> frob
         Check: `npm test` must fail ==> npm test FAILS
         **Check:** `frob x` or `frab x` in `my app/` must print nothing. ==> frob x OR frab x @my app EMPTY
         Check: `frob` must print `a...b`. Check: `frab` must pass. ==> frob PRINTS a...b AND frab
         Check: `npm ci` must pass. ==> npm ci
         `npm ci` must pass. ==> manual !
         Install check: `npm ci` must pass. ==> manual !
         `npm run lint` passes. Check: `npm test` must pass. ==> npm test !
         `npm run dev` starts. Check: `./smoke.sh` must pass. ==> ./smoke.sh !
         The `slug` helper works. Check: `npm test` must pass. ==> npm test
         Check: `a` or `b` must pass. Check: `a` or `c` must pass. ==> a OR b AND a OR c
         Manual entry works. Check: `npm test` must pass. ==> npm test
         Manually set dates parse. Check: `npm test` must pass. ==> npm test
         Manual test: `npm test` passes on a phone. ==> manual !
         Manual: it is quick. Check: `npm test` must pass. ==> manual
         Manual: `npm test` passes on a phone. ==> manual
         **Manual:** `npm run dev` looks right. ==> manual",
    );
}

#[test]
fn the_documented_examples_read_without_a_warning() {
    let page = std::fs::read_to_string(crate::world::repository("docs/briefs.md")).unwrap();
    let example = page
        .split("```markdown\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    assert_eq!(
        reading(example),
        "npm test / ./convert bad.csv FAILS / grep -rn bufferRows src EMPTY / \
         ./convert --version PRINTS 2.0.0 / npm run contract @packages/api / make e2e OR just e2e / manual"
    );
}

#[test]
fn a_search_is_never_read_the_wrong_way_round() {
    assert_items(
        "`grep -rn TODO src` returns nothing ==> grep -rn TODO src EMPTY
         `rg old src` finds no references ==> rg old src EMPTY
         `rg old src` → 0 matches ==> rg old src EMPTY
         `rg old src` (should be empty) ==> rg old src EMPTY
         `rg old src` does not match ==> rg old src EMPTY
         `rg old src` does not find anything ==> rg old src EMPTY
         `rg old src` returns none ==> rg old src EMPTY
         `rg old src` returns zero ==> manual !
         `rg old src` exits 1 ==> rg old src FAILS
         `rg old src` is clean ==> rg old src EMPTY
         `rg new src` is not empty ==> rg new src
         `grep -q old a.txt` finds nothing ==> grep -q old a.txt FAILS
         `grep -c old a.txt` shows no matches ==> grep -c old a.txt PRINTS 0
         `grep -r old . | wc -l` is 0 ==> grep -r old . | wc -l PRINTS 0
         `grep -r new . | wc -l` returns >= 1 ==> manual !
         `grep -c new a.txt` gives 1+ ==> grep -c new a.txt
         `grep -c old a.txt` gives at most 3 ==> manual !
         `! grep -q old a.txt` prints nothing ==> ! grep -q old a.txt
         No output from `rg old src` ==> manual !
         No callers remain: `rg old src` ==> manual !
         The helper is removed (`rg old src`) ==> manual !
         The guard is not removed (`rg guard src`) ==> manual !
         `rg old src` returns 0 ==> manual !
         `rg old src` has zero hits in the touched lines ==> manual !
         `rg old src README.md` ==> manual !
         `ls old.ts` returns \"No such file or directory\" ==> manual !
         `rg old src` shows only the changelog ==> manual !
         `rg old src` finds nothing outside the tests ==> manual !
         `rg old src` returns no matches except in the changelog ==> manual !
         `rg old src` tidak ada hasil ==> manual !
         `grep TODO` returns nothing ==> manual !
         `grep -rn TODO $SRC` returns nothing ==> manual !",
    );
}

#[test]
fn a_phrase_says_what_is_expected() {
    assert_items(
        r#"`npm test` passes for empty input ==> npm test
         `npm test` has no failing tests ==> npm test
         Do not stop until `npm test` passes ==> npm test
         <code>npm test</code> passes ==> npm test
         `echo hi` prints `hi` ==> echo hi PRINTS hi
         `pytest` passes, including `test_tz` ==> pytest
         `npm test` fails if a route is removed ==> manual !
         The failing test now passes: `pytest -k tz` ==> pytest -k tz
         `./conv bad.csv` exits with code 1 ==> ./conv bad.csv FAILS
         `./conv bad.csv` does not exit 0 ==> ./conv bad.csv FAILS
         `./conv ok.csv` exits 0 and prints `done` ==> ./conv ok.csv PRINTS done
         Unlike `make a`, `make b` passes ==> make b !
         After `./prepare x`, `make b` must pass ==> make b !
         `npm.cmd run check` passes ==> npm.cmd run check
         `npm audit --prod` exits 0 ==> npm audit --prod
         `vercel --prod` succeeds ==> manual !
         `node tools/send-digest.js` succeeds ==> manual !
         `git merge-base --is-ancestor v1 HEAD` succeeds ==> git merge-base --is-ancestor v1 HEAD
         `make a`, `make b` and the slow `make c` are not run ==> manual !
         `grep -q slug a.ts` — the helper is gone ==> manual !
         `grep slug a.ts` — helper moved (not a copy) ==> manual !
         `make site` — `tsc` compiles cleanly ==> manual !
         `frob check --strict` ==> frob check --strict
         `go run .` starts on port 8080 ==> manual !
         `./conv ok.csv` prints `a` and `b` ==> ./conv ok.csv PRINTS a AND ./conv ok.csv PRINTS b
         `./conv ok.csv` prints "3 rows" ==> ./conv ok.csv PRINTS 3 rows
         `./conv --version` prints 1.2.0 ==> ./conv --version PRINTS 1.2.0
         `./conv ok.csv` → {"rows":3} ==> manual !
         `./conv --help` mentions `--json` ==> manual !
         `./conv --help` does not show `--xml` ==> manual !
         Bad input is rejected: `./conv bad.csv` ==> manual !
         `./conv x` fails when the file is missing ==> manual !
         Run `make` and expect `libx.a` to build without warnings ==> make !
         `cargo fmt --check` reports no changes ==> cargo fmt --check
         `test -f a && echo PASS || echo FAIL` ==> test -f a && echo PASS || echo FAIL PRINTS PASS
         `npm test` passes and no output from `rg old` ==> npm test !"#,
    );
}

#[test]
fn a_check_that_is_weaker_than_its_words_is_pointed_out() {
    assert_items(
        "`pytest --cov` passes with coverage ≥ 80% ==> pytest --cov !
         `npm run schema` reports the new fields ==> manual !
         `./conv bad.csv` fails and prints `bad row` ==> ./conv bad.csv FAILS !
         `npm test` passes and the page looks right ==> npm test !
         `npm test` passes and `npm run dev` starts ==> npm test !
         `npm test` and `pytest <file>` pass ==> npm test !
         `npm test` and `frob lint` pass ==> npm test AND frob lint
         `npm test` and `lint` pass ==> npm test !
         `npm test`, `lint` all exit 0 ==> npm test !
         `npm run build` outputs `dist/a.js` ==> npm run build !
         `npm test` passes. The docs are rewritten too. ==> npm test !
         `git status` is clean ==> manual !
         No other file is touched (`git status`) ==> manual !
         `ls out/` shows `a.txt b.txt` ==> manual !
         `make test` → `pytest -q` and the rest pass ==> make test !
         `./paint --demo` opens a window ==> manual !
         `./tools/check.ps1` passes ==> ./tools/check.ps1
         `git log` shows two commits, and nothing is pushed ==> manual !
         `frob` exits 0 ==> manual !
         `./bin/fleet` draws every worktree ==> manual !
         `git diff` shows only the rename ==> manual !
         `curl localhost:3000/x` returns 404 ==> manual !",
    );
}

#[test]
fn output_that_is_only_described_is_not_proved_by_exit_0() {
    assert_items(
        r#"`./conv --version` shows the new version ==> manual !
         `grep "fn load" a.rs` shows the type `Option<Row>` ==> manual !
         `grep "fn load" a.rs` shows the new function ==> grep "fn load" a.rs
         `python -c "import a; print(a.rows())"` ==> manual !
         `python -c "import a; print(a.rows())"` prints `3` ==> python -c "import a; print(a.rows())" PRINTS 3
         `python -c "import a; print('ok')"` ==> python -c "import a; print('ok')"
         `python -c "import a; assert a.n; print(a.n)"` ==> python -c "import a; assert a.n; print(a.n)"
         `grep -c load a.rs` → at least 3 ==> manual !
         `grep -c load a.rs` → at least 1 ==> grep -c load a.rs
         `cargo test` shows the new cases ==> manual !
         `cargo bench` ==> manual !
         Verification command: `rg -n old a.json` ==> manual !
         `npm run bench:parse` passes ==> npm run bench:parse
         `rows if rows else none` → `rows or []` ==> manual !
         `rg \"load|save\" a.rs` finds a match ==> manual !
         `./scripts/live-smoke.sh` passes ==> manual !
         Slow tests are opt-in: `make test-slow` ==> manual !
         Proof: uv run python -m compileall app tests ==> manual !
         `go test ./... -run TestName` passes ==> manual !"#,
    );
}

#[test]
fn folders_and_alternatives_stay_with_their_command() {
    assert_items(
        "From `api/`, run `go test ./...` ==> go test ./... @api
         `npm test` passes in `web` ==> npm test @web
         `pytest` (from the backend directory) passes ==> pytest @backend
         `npm test` passes from the repo root ==> npm test
         `cargo test` passes in `release` mode ==> cargo test
         `rg old src` finds nothing in `src/` ==> rg old src EMPTY
         Tests in `src/a/` pass: `npm test` ==> npm test
         `npm test` or `yarn test` passes in `web/` ==> npm test OR yarn test @web
         `make test` (or `just test`) passes ==> make test !
         `make test` or `make deploy` passes ==> make test
         `cargo test` inside `nix develop` passes ==> cargo test !",
    );
}

#[test]
fn what_is_only_named_is_not_run() {
    assert_items(
        "The page loads quickly ==> manual
         `node >= 20` is enforced ==> manual
         `Not Found` shows for `./src/app.ts` ==> manual
         `scripts/check.sh` is executable ==> manual !
         `./check.sh` contains `set -e` ==> manual !
         CI runs `npm test` on every push ==> manual !
         The `npm run e2e` script exists ==> manual !
         `cargo bench` is not run ==> manual !
         The base is recorded with `git rev-parse HEAD` ==> manual !
         A wheel made with `uv build`, once installed, starts ==> manual !
         `make a` passes; `make b` is fine on BSD ==> make a !
         make the header sticky ==> manual
         go through the list ==> manual
         python tests pass ==> manual
         docker image builds ==> manual
         git history is clean ==> manual
         task edit --add-ref adds a link to the task ==> manual !
         The suite is started via `just scenario` ==> manual !",
    );
}

#[test]
fn an_objective_gives_the_check_that_it_names() {
    assert_items(
        "make `npm test` pass ==> npm test
         make npm test pass ==> npm test
         fix the parser so that `cargo test -p core` is green ==> cargo test -p core
         get `pytest -q` passing without touching `conftest.py` ==> pytest -q
         fix the failing `npm test` ==> npm test
         fix `cargo clippy` warnings ==> cargo clippy
         fix the bug that makes `npm test` fail ==> manual !
         `npm test` fails, fix it ==> manual !
         don't break `npm test` ==> npm test
         rename `foo` to `bar` ==> manual
         fix the typo near `npm test` in the guide ==> manual !
         stop using `npm install` ==> manual !
         stop using `npm test` ==> manual !
         replace `npm test` with `vitest run` ==> manual !
         move from `yarn test` to `pnpm test` ==> manual !",
    );
}

#[test]
fn what_is_not_demanded_is_not_run() {
    assert_items(
        "Optional: `cargo bench` ==> manual !
         `cargo bench` (optional) ==> manual !
         `npm test` passes with optional fields ==> npm test
         ~~`cargo deny check` passes~~ ==> manual !
         The previously failing `pytest -k tz` passes ==> pytest -k tz
         The README mentions it: `grep -n json README.md` ==> manual !
         The README mentions it: `grep -q json README.md` ==> grep -q json README.md
         Known issue: `make asan` is broken ==> manual !
         There is no need to run `make dist` ==> manual !
         The README shows `make demo` ==> manual !
         `make old` no longer exists ==> manual !
         `ls dist/` lists a wheel ==> manual !
         `pnpm e2e` は実行しない ==> manual !
         Não executar `make e2e` ==> manual !
         Find out why `pytest -q` fails ==> manual !
         `pytest -q` currently fails ==> manual !
         A stray field makes `make lint` fail ==> manual !
         If the cache is down, `./api --probe` exits 1 ==> manual !",
    );
}

#[test]
fn commands_that_change_things_or_keep_running_are_manual() {
    let manual = "npm install; npm ci; npm version patch; brew reinstall shellcheck; docker rmi test; \
        git worktree add ../test; pip install -e .; npx prisma migrate deploy; pnpm db:generate; git push; \
        make test deploy; rm -rf test; kubectl delete ns test; ./scripts/deploy.sh; eslint --fix .; \
        npm run lint:fix; cargo fmt; go mod download; sudo make test; bash -c 'git push'; \
        curl -X DELETE localhost/a; psql -c 'DROP TABLE a'; npm test && git commit -am x; \
        cargo run --bin gen > schema.sql; find . -name '*.o' -delete; terraform apply; \
        python run_migrations.py; npm start; ./app --serve; yarn test:watch; uv run uvicorn app:app; python -m http.server; tsc -w; \
        python manage.py runserver; go run ./cmd/server; docker run -it alpine; cargo watch -x test";
    let checks = "npm run format:check; npx prisma migrate status; \
        cargo test deploy; pytest tests/test_install.py; mvn clean verify; npm run test:server; \
        npm publish --dry-run; cargo bench -p studio_core; ./gradlew :app:test; pre-commit run -a; \
        docker compose exec server pytest; npm test > test.log; grep -q install README.md";
    for command in manual.split("; ") {
        assert_items(&format!("`{command}` passes ==> manual !"));
    }
    for command in checks.split("; ") {
        assert_items(&format!("`{command}` passes ==> {command}"));
    }
}

#[test]
fn a_warning_points_at_the_command_and_suggests_the_explicit_form() {
    let text = "# Café\n\n## Done when\n\n- Migrated: `rake db:migrate` works\n";
    let [finding] = &parse(text).findings[..] else {
        panic!()
    };
    assert_eq!(
        (finding.place.line, &text[finding.place.span.clone()]),
        (5, "`rake db:migrate`")
    );
    assert!(finding.message.contains("may change things"), "{finding:?}");
    assert!(
        finding.help.contains("Check: `rake db:migrate` must pass."),
        "{finding:?}"
    );
}

#[test]
fn an_explicit_check_is_a_check_whatever_its_program_is_called() {
    assert_items(
        "Check: `python3 server.py --selftest` must pass. ==> python3 server.py --selftest
         Check: `npm run dev` must pass. ==> npm run dev
         Check: `grep -r x $SRC` must print nothing. ==> grep -r x $SRC EMPTY
         Check: `grep -c '<div>' a.html` must print 3. ==> grep -c '<div>' a.html PRINTS 3
         Check: `for f in *.sh; do sh -n $f; done` must pass. ==> for f in *.sh; do sh -n $f; done",
    );
}

#[test]
fn an_explicit_check_that_cannot_be_one_is_an_error() {
    for item in [
        "Check: `npm ci` must pass or be skipped.",
        "Check: `./convert bad.csv` must fial.",
        "Check: `frob <name>` must pass.",
        "Check: `npm test` in `<folder>` must pass.",
        "Check: `grep TODO` must print nothing.",
        "Check: `python3 server.py --selftest` passes.",
        "Check: `./a` must pass. Check: `./a` must fail.",
    ] {
        let source = Source::new("b", &format!("## Done when\n\n- {item}\n"));
        let error = Brief::parse(&source).unwrap_err();
        assert!(error.message.contains("`Check:`"), "{item}: {error:?}");
        assert_eq!(error.place.line, 3);
    }
}

#[test]
fn commands_and_their_output_keep_their_spaces() {
    let item = "Check: `printf 'a  b'` must print `a  b`.";
    let brief = parse(&format!("## Done when\n\n- {item}\n"));
    assert_eq!(brief.criteria[0].text, item);
    assert_eq!(
        describe(&brief.criteria[0].checks[0]),
        "printf 'a  b' PRINTS a  b"
    );
    assert_eq!(
        reading("## Done when\n\n- `grep -rn 'a  b'\n  src` returns nothing"),
        "grep -rn 'a  b' src EMPTY"
    );
}

#[test]
fn curly_quotes_are_straightened_unless_they_are_searched_for() {
    assert_items(
        "Check: `grep -rn “old name” src` must print nothing. ==> grep -rn \"old name\" src EMPTY
         `grep -rn ‘old’\u{a0}src` returns nothing ==> grep -rn 'old' src EMPTY
         `grep -rn \"don’t\" docs` returns nothing ==> grep -rn \"don’t\" docs EMPTY",
    );
}
