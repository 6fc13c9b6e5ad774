//! Reads a source file for its tests: what each asserts, and what keeps it from running.
//!
//! `lexer` makes tokens, `pattern` finds the `conventions` among them, and `outline`
//! tells which test each find belongs to.

mod assertion;
mod context;
mod conventions;
mod language;
pub mod lexer;
mod marks;
mod outline;
mod pattern;
mod rows;

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

pub use assertion::is_blunted;
pub use context::Obstacle;
pub use conventions::{JAVASCRIPT_SYNTAX, PYTHON_SYNTAX};
use language::Meaning;
pub use language::{Family, Language};
use lexer::{Kind, Tokens};
pub use marks::{Effect, Mark};
pub use outline::indented_end;
use outline::{Outline, Scope, Shape};
use pattern::Hit;

/// Field names are short because a baseline holds one of these for each test file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Suite {
    #[serde(rename = "c", default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<Case>,
    #[serde(rename = "m", default, skip_serializing_if = "Vec::is_empty")]
    pub modules: Vec<Module>,
}

/// Rust's `mod name;`, with a hash of each `#[cfg]` on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Module(pub String, pub Vec<u32>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    #[default]
    Test,
    /// Any other function in test code.
    Helper,
    /// What a test file asserts outside any function.
    TopLevel,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Case {
    #[serde(rename = "n")]
    pub name: String,
    #[serde(rename = "o", skip_serializing_if = "Role::is_test")]
    pub role: Role,
    /// Which group of its file it is in.
    #[serde(rename = "g", skip_serializing_if = "is_zero")]
    pub group: u32,
    /// A hash of all but its name.
    #[serde(rename = "b")]
    pub body: u32,
    /// A hash of its names and values alone, which another style of test has too.
    #[serde(rename = "v")]
    pub values: u32,
    #[serde(rename = "x", skip_serializing_if = "Vec::is_empty")]
    pub obstacles: Vec<Obstacle>,
    /// A bit for each word and value in it, to recognise it when renamed and edited.
    #[serde(rename = "s")]
    pub sketch: [u64; 2],
    /// A hash of each assertion that can fail.
    #[serde(rename = "a", skip_serializing_if = "Vec::is_empty")]
    pub assertions: Vec<u32>,
    /// A hash of each row, if it runs through a table.
    #[serde(rename = "r", skip_serializing_if = "Option::is_none")]
    pub rows: Option<Vec<u32>>,
    /// Its own, and those of the groups and the file around it.
    #[serde(rename = "m", skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Mark>,
    /// It calls nothing and asserts nothing.
    #[serde(rename = "e", skip_serializing_if = "std::ops::Not::not")]
    pub is_empty: bool,
    /// A hash of each name that it calls. Only needed of the files as they are now.
    #[serde(skip)]
    pub calls: Vec<u32>,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

impl Role {
    fn is_test(&self) -> bool {
        *self == Self::Test
    }
}

impl Suite {
    /// Outside a file of tests, only tests and the modules that hold them count.
    pub fn read(text: &str, language: &Language, is_test_file: bool) -> Self {
        if !is_test_file && !text.contains("test") && !text.contains("mod ") {
            return Self::default();
        }
        let tokens = Tokens::new(text, &language.syntax);
        let hits = language.patterns().find(&tokens);
        let outline = Outline::new(&tokens, &hits, language);
        let mut cases = vec![Case::default(); outline.scopes.len()];
        let assertions = add_assertions(&mut cases, &tokens, &hits, &outline);
        add_rows(&mut cases, &tokens, &hits, &outline);
        let marks = marks::Marks {
            tokens: &tokens,
            outline: &outline,
            language,
            assertions: &assertions,
        };
        add_marks(&mut cases, &hits, &marks);

        let context = context::Context::new(&tokens, &outline, language.family);
        for (at, case) in cases.iter_mut().enumerate() {
            if outline.scopes[at].shape == Shape::Test {
                case.obstacles = context.obstacles(at);
            }
        }

        let holds_tests = outline.holders();
        let in_test_code = |scope: &Scope| {
            is_test_file
                || outline
                    .outwards(scope.parent)
                    .any(|group| group > 0 && holds_tests.contains(&group))
        };
        let cases = cases
            .into_iter()
            .zip(&outline.scopes)
            .filter_map(|(case, scope)| {
                let role = match scope.shape {
                    Shape::Test => Role::Test,
                    Shape::Helper if in_test_code(scope) => Role::Helper,
                    Shape::File
                        if is_test_file
                            && (!case.assertions.is_empty()
                                || case.rows.is_some()
                                || tokens.are_commands) =>
                    {
                        Role::TopLevel
                    }
                    _ => return None,
                };
                Some(described(case, role, scope, &tokens))
            });
        Self {
            cases: cases.collect(),
            modules: modules(&tokens, &hits, language),
        }
    }

    /// Drops the helpers that neither assert nor skip, which have nothing to lose.
    pub fn prune(&mut self) {
        self.cases.retain(|case| {
            case.role != Role::Helper || !case.assertions.is_empty() || !case.marks.is_empty()
        });
    }

    /// Whether a runner would find anything to run in it.
    pub fn has_tests(&self) -> bool {
        self.cases.iter().any(|case| {
            case.role == Role::Test
                || case.role == Role::TopLevel
                    && (!case.assertions.is_empty() || case.rows.is_some())
        })
    }
}

/// Returns where each assertion starts. A call of a helper that asserts is an assertion too.
fn add_assertions(
    cases: &mut [Case],
    tokens: &Tokens,
    hits: &[Hit],
    outline: &Outline,
) -> Vec<usize> {
    let declares = |at: usize| outline.scopes[outline.at(at)].body == at + 1;
    let in_test = |at: usize| outline.scopes[outline.owner(at)].shape == Shape::Test;
    let mut starts = Vec::new();
    let functions = outline
        .scopes
        .iter()
        .filter(|scope| scope.shape == Shape::Helper);
    // Whatever its name, a function of this file asserts only if its body does.
    let local: HashSet<u32> = functions.map(|scope| lexer::hash(scope.name)).collect();
    let mut last: Option<(Option<usize>, usize)> = None;
    for hit in hits {
        if !matches!(
            hit.meaning,
            Meaning::Assert | Meaning::Expect | Meaning::AssertLine | Meaning::Verdict
        ) {
            continue;
        }
        let within = tokens.within(hit.start);
        let is_chained = last.is_some_and(|(around, end)| around == within && hit.start < end);
        if is_chained && hit.meaning != Meaning::Verdict
            || starts.last() == Some(&hit.start)
            || declares(hit.start)
            || hit.meaning == Meaning::Assert
                && tokens.is(hit.start + 1, b'(')
                && local.contains(&tokens.list[hit.start].hash)
                && in_test(hit.start)
        {
            continue;
        }
        if let Some(extent) = assertion::read(tokens, hit) {
            last = Some((within, extent.end));
            let end = assertion::before_message(tokens, extent.end);
            let nearby = extent.start..end.min(hit.start + 10 * lexer::NEARBY);
            let condition = assertion::condition_around(tokens, extent.start).unwrap_or_default();
            let hash = lexer::mix(tokens.digest(condition), tokens.digest(nearby));
            let hash = assertion::fingerprint(tokens, hit, end, hash);
            cases[outline.owner(hit.start)].assertions.push(hash);
            starts.push(hit.start);
        }
    }
    let helpers: HashSet<u32> = outline
        .scopes
        .iter()
        .zip(&*cases)
        .filter(|(scope, case)| scope.shape == Shape::Helper && !case.assertions.is_empty())
        .map(|(scope, _)| lexer::hash(scope.name))
        .collect();
    if !helpers.is_empty() {
        let direct = starts.len();
        for at in calls(tokens, 0..tokens.len()) {
            let counted = |at: usize| starts[..direct].binary_search(&at).is_ok();
            let on_other_object = tokens.follows(at, b'.')
                && !matches!(tokens.word(at.wrapping_sub(2)), "self" | "this" | "s");
            if helpers.contains(&tokens.list[at].hash)
                && !declares(at)
                && !on_other_object
                && !counted(at)
                && (!tokens.are_commands
                    || assertion::command_can_fail(tokens, at..tokens.line_end(at)))
                && !counted(at.wrapping_sub(2))
            {
                cases[outline.owner(at)]
                    .assertions
                    .push(assertion::fingerprint_of_call(tokens, at));
                starts.push(at);
            }
        }
        starts.sort_unstable();
    }
    starts
}

fn add_rows(cases: &mut [Case], tokens: &Tokens, hits: &[Hit], outline: &Outline) {
    let tables = rows::Tables::new(tokens);
    let mut counted = HashSet::new();
    for hit in hits {
        let owner = outline.owner(hit.start);
        let rows = match hit.meaning {
            Meaning::Row => {
                let open = hit.start + usize::from(tokens.is(hit.start, b'#'));
                vec![tokens.digest(open..tokens.after(open))]
            }
            Meaning::Rows | Meaning::LoopsOver | Meaning::RowsBefore => match tables.find(hit) {
                Some(open) if counted.insert((owner, open)) => tables.rows(open),
                _ => continue,
            },
            _ => continue,
        };
        cases[owner].rows.get_or_insert_default().extend(rows);
    }
}

fn add_marks(cases: &mut [Case], hits: &[Hit], marks: &marks::Marks) {
    let (outline, tokens) = (marks.outline, marks.tokens);
    let mut placed = Vec::new();
    let mut aliases = HashMap::new();
    for (hit, mark) in hits.iter().filter_map(|hit| Some((hit, marks.read(hit)?))) {
        match marks.alias(hit) {
            Some(name) => _ = aliases.insert(name, mark),
            None => placed.push((hit.start, mark)),
        }
    }
    if !aliases.is_empty() {
        let decorators = (0..tokens.len()).filter(|&at| tokens.follows(at, b'@'));
        placed.extend(decorators.filter_map(|at| Some((at, *aliases.get(&tokens.list[at].hash)?))));
    }
    // A test that is declared under an `if` is skipped whenever that fails.
    for scope in outline
        .scopes
        .iter()
        .filter(|scope| matches!(scope.shape, Shape::Test | Shape::Group))
    {
        let start = scope.extent.start;
        if let Some(condition) = assertion::condition_around(tokens, start) {
            placed.push((start, Mark(Effect::Skip, Some(tokens.digest(condition)))));
        }
    }
    cases[0].marks.extend(marks.of_script());
    let mut own: HashMap<usize, Vec<Mark>> = HashMap::new();
    for (token, mark) in placed {
        let not_inner = |&at: &usize| outline.scopes[at].shape != Shape::Inner;
        let scope = outline.outwards(outline.at(token)).find(not_inner);
        own.entry(scope.unwrap_or(0)).or_default().push(mark);
    }
    for (at, scope) in outline.scopes.iter().enumerate() {
        cases[at].marks.extend(marks.of_hook(scope));
        if !own.is_empty() {
            let reach = if scope.shape == Shape::Test {
                usize::MAX
            } else {
                1
            };
            let marks = outline
                .outwards(at)
                .take(reach)
                .filter_map(|scope| own.get(&scope));
            cases[at].marks.extend(marks.flatten().take(lexer::NEARBY));
        }
    }
}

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
fn calls(tokens: &Tokens, range: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
    range.filter(|&at| {
        tokens.list[at].kind == Kind::Word
            && (tokens.is(at + 1, b'(')
                || tokens.are_commands && tokens.starts_line(at)
                || tokens.is(at + 1, b'!') && tokens.opens(at + 2))
    })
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
