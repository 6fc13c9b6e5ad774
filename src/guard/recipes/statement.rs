//! The few forms of shell statement that a test case is written in.

use super::harmless::chain;
use crate::shell;

/// No case takes more lines.
pub const LONGEST: usize = 12;

/// `if CONDITION; then …; exit 1; fi`, or `CONDITION || { …; exit 1; }`.
pub struct Verdict<'a> {
    pub is_if: bool,
    pub condition: &'a str,
    /// The commands of its branches, other than `exit 1`.
    pub remarks: Vec<&'a str>,
}

impl<'a> Verdict<'a> {
    pub fn read(line: &'a str) -> Option<Self> {
        let inside = line.strip_prefix("if ");
        let (condition, body) = match inside {
            Some(inside) => {
                let (condition, rest) = inside.strip_suffix("fi")?.split_once(';')?;
                (condition, rest.trim_start().strip_prefix("then ")?)
            }
            None => match line.rsplit_once("||").map(|(a, b)| (a, b.trim()))? {
                bare @ (_, "exit 1") => bare,
                (condition, rest) => (condition, rest.strip_prefix('{')?.strip_suffix('}')?),
            },
        };
        let commands = body.trim().strip_suffix(';').unwrap_or(body).split(';');
        let commands = commands.map(|it| it.trim().trim_start_matches("else "));
        let (exits, remarks): (Vec<_>, _) = commands.partition(|it| *it == "exit 1");
        (!exits.is_empty()).then_some(Self {
            is_if: inside.is_some(),
            condition: condition.trim(),
            remarks,
        })
    }

    /// If so, it either ends the script with a failure or leaves the status at zero.
    pub fn only_prints(&self) -> bool {
        self.remarks.iter().all(|remark| is_message(remark))
    }
}

/// An `echo` that runs nothing, sets nothing and writes to no file.
pub fn is_message(line: &str) -> bool {
    line.starts_with("echo ")
        && !line.replace(">&2", "").contains(['|', '>', '<', '&'])
        && !["$(", "${", "$["].iter().any(|it| line.contains(it))
        && chain(line).is_some()
}

/// The name and the value, if the line does nothing but set one variable.
pub fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once('=')?;
    // As an argument it must be one word, and as a line it must run only what it substitutes.
    let is_one_word = || {
        let commands = shell::commands(&format!("echo {value}"));
        commands.first().is_some_and(|words| words.len() == 2)
            && shell::commands(line).len() + 1 == commands.len()
    };
    (!name.is_empty()
        && name.chars().all(is_in_name)
        && !value.starts_with([' ', '\t', '('])
        && chain(value).is_some_and(|commands| commands.len() == 1)
        && is_one_word())
    .then_some((name, value))
}

pub fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The statement that starts `lines` as one line, and how many lines it takes.
pub fn first(lines: &[String]) -> (String, usize) {
    let closer = match &lines[0] {
        line if line.starts_with("if ") && !line.ends_with("fi") => "fi",
        line if line.ends_with("|| {") => "}",
        line => return (line.clone(), 1),
    };
    let Some(last) = lines.iter().take(LONGEST).position(|line| line == closer) else {
        return (lines[0].clone(), 1);
    };
    let mut joined = String::new();
    for line in &lines[..last] {
        let opens = matches!(line.rsplit([' ', ';']).next(), Some("then" | "else" | "{"));
        joined.extend([line.as_str(), if opens { " " } else { "; " }]);
    }
    (joined + closer, last + 1)
}
