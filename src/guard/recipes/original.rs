//! What the lines that a script had at the start depend on, and so which edits cannot reach them.

use super::statement::{self, Verdict, is_in_name, is_message};
use crate::shell::pipes_in;
use crate::text::among;

/// What a line stands in. When in doubt it is not at the top.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// It is run once, whatever came before.
    Top,
    Block,
    Function,
    /// A string or a here-document.
    Text,
}

pub struct Original<'a> {
    lines: &'a [String],
    /// One for each line, and one for the end.
    places: Vec<Place>,
}

impl<'a> Original<'a> {
    pub fn new(lines: &'a [String]) -> Self {
        Self {
            lines,
            places: places(lines),
        }
    }

    /// Whether no old line could see a value that `name` is given before the line at `at`.
    pub fn leaves_free(&self, name: &str, at: usize) -> bool {
        let is_deferred = |at: usize| {
            let line = &self.lines[at];
            self.places[at] == Place::Function || is_definition(line) || is_published(line)
        };
        let sets = |at: usize| {
            self.places[at] == Place::Top
                && self.lines[at].starts_with(name)
                && statement::assignment(&self.lines[at]).is_some_and(|it| it.0 == name)
        };
        let is_read = |at: usize| reads(&self.lines[at], name);
        let next_use = (at..self.lines.len()).find(|&at| is_read(at) || sets(at));
        is_private(name)
            && self.places[at] == Place::Top
            && !self.lines.iter().any(|line| is_opaque(line))
            && !(0..at).any(|at| is_read(at) && is_deferred(at))
            && next_use.is_none_or(|at| !is_read(at))
    }

    /// Whether `new` is the line at `at` with another message or stricter options.
    pub fn may_become(&self, at: usize, new: &str) -> bool {
        let old = &self.lines[at];
        // A check may read the output, so a message that can tell of a failure must stay.
        let means_success = || {
            let leaves_early = |line: &String| line.replace("exit 1", "").contains("exit");
            !old.contains('$') && !self.lines[..at].iter().any(leaves_early)
        };
        self.places[at] == Place::Top
            && (is_message(old) && is_message(new) && means_success() || self.is_stricter(old, new))
    }

    /// A failure that `-u` or `pipefail` brings about must end the script, and not be taken for an answer.
    fn is_stricter(&self, old: &str, new: &str) -> bool {
        let (Some(old), Some(new)) = (options(old), options(new)) else {
            return false;
        };
        let mut added = new.chars().filter(|option| !old.contains(*option));
        old.chars().all(|option| new.contains(option))
            && added.all(|option| match option {
                'u' => !self.may_miss_variable(),
                PIPEFAIL => !self.may_want_pipe_to_fail(),
                _ => false,
            })
    }

    /// In a subshell an unset variable ends only that, and its empty output may pass.
    fn may_miss_variable(&self) -> bool {
        let is_set = |name: &str| {
            let forms = [format!("{name}="), format!("for {name} in")];
            let mut lines = self.lines.iter();
            among("HOME PATH PWD 0", name)
                || lines.any(|line| forms.iter().any(|form| line.starts_with(form)))
        };
        let lines = self.lines.iter().zip(&self.places);
        let mut doubtful = lines.filter(|(line, place)| {
            **place != Place::Top || line.replace("||", "").contains(['(', '`', '|'])
        });
        doubtful.any(|(line, _)| {
            let names = line.split('$').skip(1).filter_map(|rest| {
                rest.trim_start_matches('{')
                    .split(|c| !is_in_name(c))
                    .next()
            });
            names
                .filter(|name| !name.is_empty())
                .any(|name| !is_set(name))
        })
    }

    fn may_want_pipe_to_fail(&self) -> bool {
        self.lines.iter().enumerate().any(|(at, line)| {
            let verdict = Verdict::read(line).filter(|it| !it.is_if);
            let command = verdict.map_or(&**line, |it| it.condition);
            let next = self.lines.get(at + 1).map_or("", String::as_str);
            pipes_in(command) > 0
                && (self.places[at] != Place::Top
                    || self.places[at + 1] != Place::Top
                    || command.starts_with('!')
                    || next.contains("$?")
                    || ["&&", "||", ";"].iter().any(|it| command.contains(it)))
        })
    }

    /// Whether the last statement exits if it fails, so that the script's status does not hang on it.
    pub fn ends_settled(&self) -> bool {
        let end = self.lines.len();
        let mut starts = (0..end).rev().take(statement::LONGEST);
        let last = starts.find(|&at| self.places[at] == Place::Top);
        last.is_some_and(|at| {
            let (line, length) = statement::first(&self.lines[at..]);
            at + length == end
                && !line.contains('#')
                && Verdict::read(&line).is_some_and(|it| it.only_prints())
        })
    }
}

/// Whether a line may use the value of the variable `name`.
pub fn reads(line: &str, name: &str) -> bool {
    let takes_bare_names =
        is_published(line) || ["((", "[[", "let "].iter().any(|it| line.contains(it));
    line.match_indices(name).any(|(at, _)| {
        let (before, after) = (&line[..at], &line[at + name.len()..]);
        !before.ends_with(is_in_name)
            && !after.starts_with(is_in_name)
            && (takes_bare_names || before.ends_with(['$', '{', '#']))
    })
}

/// Whether a line hands its variables to other programs, or to a later time.
pub fn is_published(line: &str) -> bool {
    ["export ", "declare ", "typeset ", "trap "]
        .iter()
        .any(|it| line.contains(it))
}

/// Whether a line may use or export a variable without naming it.
fn is_opaque(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    let sources_unknown_file = |pair: &[&str]| {
        among(". source", pair[0])
            && pair[1].contains('$')
            && !words
                .iter()
                .skip_while(|it| **it != pair[0])
                .any(|it| it.contains('/'))
    };
    ["eval ", "${!", "allexport"]
        .iter()
        .any(|it| line.contains(it))
        || words.windows(2).any(sources_unknown_file)
        || options(line).is_some_and(|options| options.contains('a'))
}

fn is_definition(line: &str) -> bool {
    line.contains("()") || line.starts_with("function ")
}

/// Whether neither the shell nor a program is likely to take `name` from the environment.
fn is_private(name: &str) -> bool {
    let is_lower = !name.contains(char::is_uppercase);
    is_lower && !name.ends_with("path") && !name.ends_with("_proxy") && !name.starts_with("npm_")
        || among("OUT GOT WANT ACTUAL EXPECTED RESULT", name)
}

/// Stands for `-o pipefail` among the letters of options.
const PIPEFAIL: char = '|';

/// The letters that a line such as `set -eu` turns on.
fn options(line: &str) -> Option<String> {
    let line = line
        .strip_prefix("set ")?
        .replace("o pipefail", &PIPEFAIL.to_string());
    let words = line.split_whitespace().map(|word| word.strip_prefix('-'));
    words.collect()
}

fn places(lines: &[String]) -> Vec<Place> {
    const LONGEST_STRING: usize = 4096;
    let mut places = vec![Place::Top];
    // Of keywords, braces and round brackets.
    let mut depths = [0_isize; 3];
    let mut in_function = false;
    let mut delimiter: Option<&str> = None;
    let mut unclosed = String::new();
    for line in lines {
        if let Some(end) = delimiter {
            delimiter = delimiter.filter(|_| line != end);
        } else if unclosed.len() < LONGEST_STRING {
            unclosed.extend([line, "\n"]);
            if shlex::split(&unclosed).is_some() {
                unclosed.clear();
            }
            let after_arrows = line.split_once("<<").filter(|it| !it.1.starts_with('<'));
            delimiter = after_arrows
                .and_then(|it| it.1.split(|c| !is_in_name(c)).find(|word| !word.is_empty()));
            for command in line.split([';', '&', '|', '{', '(']) {
                match command
                    .split_whitespace()
                    .find(|word| !among("then do else !", word))
                {
                    Some("if" | "for" | "while" | "until" | "case") => depths[0] += 1,
                    Some("fi" | "done" | "esac") => depths[0] -= 1,
                    _ => {}
                }
            }
            let count = |mark: char| line.matches(mark).count() as isize;
            depths[1] += count('{') - count('}');
            depths[2] += count('(') - count(')');
            in_function |= is_definition(line);
            in_function &= depths != [0; 3] || is_definition(line) && !line.ends_with('}');
        }
        places.push(if delimiter.is_some() || !unclosed.is_empty() {
            Place::Text
        } else if in_function {
            Place::Function
        } else if depths != [0; 3] || line.ends_with(['&', '|']) {
            Place::Block
        } else {
            Place::Top
        });
    }
    places
}
