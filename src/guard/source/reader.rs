//! Makes a [`Suite`] of a file's text.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::context::Context;
use super::language::{Blocks, Family, Language, Meaning};
use super::lexer::{self, Kind, NEARBY, Tokens};
use super::marks::{self, Effect, Mark, Marks};
use super::outline::{self, Outline, Scope, Shape};
use super::pattern::Hit;
use super::rows::Tables;
use super::{Case, Module, Role, Suite, assertion};

impl Suite {
    /// Outside a file of tests, only tests and the modules that hold them count.
    pub fn read(text: &str, language: &Language, is_test_file: bool) -> Self {
        if !is_test_file && !text.contains("test") && !text.contains("mod ") {
            return Self::default();
        }
        let tokens = &Tokens::new(text, &language.syntax);
        let hits = &language.patterns().find(tokens);
        let outline = &Outline::new(tokens, hits, language);
        let mut reader = Reader {
            tokens,
            hits,
            outline,
            language,
            cases: vec![Case::default(); outline.scopes.len()],
            assertions: Vec::new(),
            inversions: inversions(tokens, hits, language),
        };
        reader.add_assertions();
        reader.add_calls_of_helpers();
        reader.add_rows();
        reader.add_marks();
        Self {
            cases: reader.finish(is_test_file),
            modules: modules(tokens, hits, language),
        }
    }
}

struct Reader<'a> {
    tokens: &'a Tokens<'a>,
    hits: &'a [Hit],
    outline: &'a Outline<'a>,
    language: &'a Language,
    /// One for each scope of the outline.
    cases: Vec<Case>,
    /// Where each assertion starts, in order.
    assertions: Vec<usize>,
    /// The stretches that are expected to fail, in order.
    inversions: Vec<Range<usize>>,
}

impl Reader<'_> {
    fn add_assertions(&mut self) {
        use Meaning::{Assert, AssertLine, Expect, Verdict};
        let Self {
            tokens, outline, ..
        } = *self;
        // Whatever its name, a function of this file asserts only if its body does.
        let local = self.helper_names(|_| true);
        let calls_local = |at: usize| {
            tokens.is(at + 1, b'(')
                && local.contains(&tokens.list[at].hash)
                && outline.scopes[outline.owner(at)].shape == Shape::Test
        };
        // The bracket around the last assertion, and where that assertion ends.
        let mut last: Option<(Option<usize>, usize)> = None;
        for hit in self.hits {
            if !matches!(hit.meaning, Assert | Expect | AssertLine | Verdict) {
                continue;
            }
            let within = tokens.within(hit.start);
            let is_chained = last.is_some_and(|(around, end)| around == within && hit.start < end);
            if is_chained && hit.meaning != Verdict
                || self.assertions.last() == Some(&hit.start)
                || outline.is_name(hit.start)
                || self.language.family == Family::Python && assertion::is_of_tuple(tokens, hit)
                || hit.meaning == Assert && calls_local(hit.start)
            {
                continue;
            }
            if let Some(extent) = assertion::read(tokens, hit) {
                last = Some((within, extent.end));
                let fingerprint = assertion::fingerprint(tokens, hit, extent);
                // `verify(token)` may be the program under test, which is meant to throw.
                let name = tokens.word(hit.start).to_lowercase();
                let is_sure = !name.starts_with("check") && !name.starts_with("verify");
                self.add_assertion(hit.start, fingerprint, is_sure);
            }
        }
    }

    /// A call of a helper that asserts is an assertion too.
    fn add_calls_of_helpers(&mut self) {
        let Self {
            tokens, outline, ..
        } = *self;
        let helpers = self.helper_names(|case| !case.assertions.is_empty());
        if helpers.is_empty() {
            return;
        }
        let counted = |at: usize| self.assertions.binary_search(&at).is_ok();
        let asserts = |&at: &usize| {
            let on_other_object = tokens.follows(at, b'.')
                && !matches!(tokens.word(at.wrapping_sub(2)), "self" | "this" | "s");
            helpers.contains(&tokens.list[at].hash)
                && !outline.is_name(at)
                && !on_other_object
                && !counted(at)
                && !counted(at.wrapping_sub(2))
                && (!tokens.are_commands
                    || assertion::command_can_fail(tokens, at..tokens.line_end(at)))
        };
        let found: Vec<usize> = calls(tokens, 0..tokens.len()).filter(asserts).collect();
        for at in found {
            self.add_assertion(at, assertion::fingerprint_of_call(tokens, at), true);
        }
        self.assertions.sort_unstable();
    }

    fn add_assertion(&mut self, start: usize, mut fingerprint: u32, is_sure: bool) {
        let earlier = self.inversions.partition_point(|it| it.start <= start);
        let names_assertion = |at| self.tokens.word(at).starts_with("Assertion");
        if let Some(around) = self.inversions[..earlier].last()
            && around.contains(&start)
            && (is_sure || around.clone().take(8).any(names_assertion))
        {
            fingerprint |= assertion::INVERTED;
        }
        self.cases[self.outline.owner(start)]
            .assertions
            .push(fingerprint);
        self.assertions.push(start);
    }

    fn helper_names(&self, is_wanted: impl Fn(&Case) -> bool) -> HashSet<u32> {
        let scopes = self.outline.scopes.iter().zip(&self.cases);
        scopes
            .filter(|(scope, case)| scope.shape == Shape::Helper && is_wanted(case))
            .map(|(scope, _)| lexer::hash(scope.name))
            .collect()
    }

    fn add_rows(&mut self) {
        let tokens = self.tokens;
        let tables = Tables::new(tokens);
        let mut counted = HashSet::new();
        for hit in self.hits {
            let owner = self.outline.owner(hit.start);
            let rows = match hit.meaning {
                Meaning::Row => {
                    let open = hit.start + usize::from(tokens.is(hit.start, b'#'));
                    vec![tokens.digest(open..tokens.after(open))]
                }
                Meaning::Rows | Meaning::LoopsOver | Meaning::RowsBefore => {
                    match tables.find(hit) {
                        Some(open) if counted.insert((owner, open)) => tables.rows(open),
                        _ => continue,
                    }
                }
                _ => continue,
            };
            self.cases[owner].rows.get_or_insert_default().extend(rows);
        }
    }

    /// A test bears the marks and tags of all that is around it; anything else only its own.
    fn add_marks(&mut self) {
        let outline = self.outline;
        let marks = Marks {
            tokens: self.tokens,
            outline,
            language: self.language,
            assertions: std::mem::take(&mut self.assertions),
        };
        let mut own: HashMap<usize, Vec<Mark>> = HashMap::new();
        for (token, mark) in self.placed_marks(&marks) {
            let not_inner = |&at: &usize| outline.scopes[at].shape != Shape::Inner;
            let scope = outline.outwards(outline.at(token)).find(not_inner);
            own.entry(scope.unwrap_or(0)).or_default().push(mark);
        }
        let tags = marks.tags(self.hits);
        self.cases[0].marks.extend(marks.of_script());
        for (at, (scope, case)) in outline.scopes.iter().zip(&mut self.cases).enumerate() {
            let reached = || {
                let around = outline.outwards(at);
                around.take_while(move |&around| around == at || scope.shape == Shape::Test)
            };
            case.tags.extend(
                reached()
                    .filter_map(|at| tags.get(&at))
                    .flatten()
                    .take(NEARBY),
            );
            case.marks.extend(marks.of_hook(scope));
            case.marks.extend(
                reached()
                    .filter_map(|at| own.get(&at))
                    .flatten()
                    .take(NEARBY),
            );
        }
    }

    /// Each mark, with the token at which it acts.
    fn placed_marks(&self, marks: &Marks) -> Vec<(usize, Mark)> {
        let tokens = self.tokens;
        let mut placed = Vec::new();
        let mut aliases = HashMap::new();
        for (hit, mark) in self
            .hits
            .iter()
            .filter_map(|hit| Some((hit, marks.read(hit)?)))
        {
            match marks.alias(hit) {
                Some(name) => _ = aliases.insert(name, mark),
                None => placed.push((hit.start, mark)),
            }
        }
        if !aliases.is_empty() {
            let decorators = (0..tokens.len()).filter(|&at| tokens.follows(at, b'@'));
            placed.extend(
                decorators.filter_map(|at| Some((at, *aliases.get(&tokens.list[at].hash)?))),
            );
        }
        // A test that is declared under an `if` is skipped whenever that fails.
        let scopes = self.outline.scopes.iter();
        for scope in scopes.filter(|scope| matches!(scope.shape, Shape::Test | Shape::Group)) {
            let start = scope.extent.start;
            if let Some(condition) = assertion::condition_around(tokens, start) {
                placed.push((start, Mark(Effect::Skip, Some(tokens.digest(condition)))));
            }
        }
        placed
    }

    /// The cases of the scopes that are test code.
    fn finish(self, is_test_file: bool) -> Vec<Case> {
        let Self {
            tokens, outline, ..
        } = self;
        let context = Context::new(tokens, outline, self.language.family);
        let holds_tests = outline.holders();
        let is_among_tests = |scope: &Scope| {
            let mut around = outline.outwards(scope.parent);
            around.any(|group| group > 0 && holds_tests.contains(&group))
        };
        let cases = self
            .cases
            .into_iter()
            .enumerate()
            .filter_map(|(at, mut case)| {
                let scope = &outline.scopes[at];
                let may_fail =
                    !case.assertions.is_empty() || case.rows.is_some() || tokens.are_commands;
                let role = match scope.shape {
                    Shape::Test => Role::Test,
                    Shape::Helper if is_test_file || is_among_tests(scope) => Role::Helper,
                    Shape::File if is_test_file && may_fail => Role::TopLevel,
                    _ => return None,
                };
                if role == Role::Test {
                    case.obstacles = context.obstacles(at);
                }
                Some(described(case, role, scope, tokens))
            });
        cases.collect()
    }
}

/// Adds the name, and the hashes by which `pairing` knows the case again.
fn described(mut case: Case, role: Role, scope: &Scope, tokens: &Tokens) -> Case {
    let body = scope.body..scope.extent.end;
    case.role = role;
    case.group = scope.parent as u32;
    case.name = scope.name.to_owned();
    case.body = tokens.digest(body.clone());
    let attributes = scope.extent.start..scope.body.saturating_sub(1);
    for token in attributes.chain(body.clone()).map(|at| &tokens.list[at]) {
        if !matches!(token.kind, Kind::Punctuation(_)) {
            let bit = token.hash >> 25;
            case.sketch[bit as usize / 64] |= 1 << (bit % 64);
        }
    }
    let values = body
        .clone()
        .filter(|&at| is_value(tokens, at))
        .map(|at| tokens.list[at].hash);
    case.values = values.fold(0, u32::wrapping_add);
    let is_declared =
        |at: usize| matches!(tokens.word(at.wrapping_sub(1)), "def" | "fn" | "function");
    case.calls = calls(tokens, body)
        .filter(|&at| !is_declared(at))
        .map(|at| tokens.list[at].hash)
        .collect();
    let does_nothing = |call: &u32| {
        ["Ok", "function", "func", "async", "assert", "print", "log"]
            .iter()
            .any(|word| lexer::hash(word) == *call)
    };
    case.is_empty = case.assertions.is_empty() && case.calls.iter().all(does_nothing);
    case
}

/// Whether a token is about the program under test, and not part of a test framework's wording.
fn is_value(tokens: &Tokens, at: usize) -> bool {
    #[rustfmt::skip]
    const WORDING: &[&str] = &[
        "_", "do", "self", "this", "t", "async", "function", "to", "eq", "be", "equal", "toBe", "toEqual", "strictEqual", "isEqualTo",
    ];
    let word = tokens.word(at);
    !matches!(tokens.kind(at), Some(Kind::Punctuation(_)))
        && !WORDING.contains(&word)
        && !["assert", "must_", "expect", "should"]
            .iter()
            .any(|start| word.starts_with(start))
}

/// The name in each call of a function or a macro.
fn calls(tokens: &Tokens, range: Range<usize>) -> impl Iterator<Item = usize> {
    range.filter(|&at| {
        tokens.list[at].kind == Kind::Word
            && (tokens.is(at + 1, b'(')
                || tokens.are_commands && tokens.starts_line(at)
                || tokens.is(at + 1, b'!') && tokens.opens(at + 2))
    })
}

/// What each `assert.throws(…)` or `with raises(…):` holds.
fn inversions(tokens: &Tokens, hits: &[Hit], language: &Language) -> Vec<Range<usize>> {
    let heads = hits.iter().filter(|hit| hit.meaning == Meaning::Inverts);
    let stretches = heads.map(|hit| match language.blocks {
        Blocks::Indentation => hit.start + 1..outline::indented_end(tokens, hit.start),
        _ => hit.start + 1..tokens.line_end(hit.start),
    });
    stretches.collect()
}

fn modules(tokens: &Tokens, hits: &[Hit], language: &Language) -> Vec<Module> {
    let declarations = hits
        .iter()
        .enumerate()
        .filter(|(_, hit)| hit.meaning == Meaning::Module);
    let modules = declarations.map(|(index, hit)| {
        let start = outline::attributes_start(tokens, hit.start, language.blocks);
        let attributes = hits[..index]
            .iter()
            .rev()
            .take_while(|other| other.start >= start);
        let gates = attributes.filter(|other| other.meaning == Meaning::HasIf(Effect::Skip));
        let gates = gates.filter_map(|gate| marks::condition(tokens, gate, language.family));
        let path =
            (start..hit.start).find(|&at| tokens.word(at) == "path" && tokens.is(at + 1, b'='));
        Module(
            tokens
                .text(path.map_or(hit.start + 1, |at| at + 2))
                .to_owned(),
            gates.collect(),
        )
    });
    modules.collect()
}
