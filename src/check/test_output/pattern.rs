//! The patterns in which the table of forms is written.
//!
//! | Field | Stands for |
//! |---|---|
//! | `*` | Any text |
//! | `{name}` | A test's name. `{id}` is one with no space in it |
//! | `{group}` | Its module, class or file, with no space in it |
//! | `{case}` | Its parameters |
//! | `{n}` | Any number |
//! | `{passed}`, `{failed}`, `{skipped}`, `{total}` | A number that is added to that count |
//! | `{time}` | A duration such as ` (2 ms)`, ` [0.1ms]` or ` 5ms`, or nothing |
//!
//! Text ends at the first place where what follows it fits, so a line is matched with no
//! backtracking. Compiling as many regexes would take longer than a short check does.

/// What the fields of a pattern stood for in a line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fields<'a> {
    pub group: &'a str,
    pub name: &'a str,
    pub case: &'a str,
    pub passed: Option<u64>,
    pub failed: Option<u64>,
    pub skipped: Option<u64>,
    pub total: Option<u64>,
}

#[derive(Clone, Copy)]
enum Text {
    Any,
    Name,
    Id,
    Group,
    Case,
}

#[derive(Clone, Copy)]
enum Atom {
    Literal(&'static str),
    Number,
    Passed,
    Failed,
    Skipped,
    Total,
    Time,
}

const TEXTS: [(&str, Text); 5] = [
    ("*", Text::Any),
    ("{name}", Text::Name),
    ("{id}", Text::Id),
    ("{group}", Text::Group),
    ("{case}", Text::Case),
];

const ATOMS: [(&str, Atom); 6] = [
    ("{n}", Atom::Number),
    ("{passed}", Atom::Passed),
    ("{failed}", Atom::Failed),
    ("{skipped}", Atom::Skipped),
    ("{total}", Atom::Total),
    ("{time}", Atom::Time),
];

#[derive(Default)]
pub struct Pattern {
    start: Vec<Atom>,
    /// Each field of text, with the atoms up to the next one.
    rest: Vec<(Text, Vec<Atom>)>,
}

impl Pattern {
    pub fn new(mut source: &'static str) -> Self {
        let mut pattern = Self::default();
        while !source.is_empty() {
            if let Some((field, text)) = TEXTS.iter().find(|(field, _)| source.starts_with(field)) {
                pattern.rest.push((*text, Vec::new()));
                source = &source[field.len()..];
                continue;
            }
            let field = ATOMS.iter().find(|(field, _)| source.starts_with(field));
            let (written, atom) = field.copied().unwrap_or_else(|| {
                let next_field = source.match_indices(['*', '{']).find(|(at, _)| *at > 0);
                let literal = &source[..next_field.map_or(source.len(), |(at, _)| at)];
                (literal, Atom::Literal(literal))
            });
            match pattern.rest.last_mut() {
                Some((_, atoms)) => atoms.push(atom),
                None => pattern.start.push(atom),
            }
            source = &source[written.len()..];
        }
        pattern
    }

    /// Whether a line that starts with this byte could fit.
    pub fn may_start_with(&self, byte: u8) -> bool {
        match self.start.first() {
            Some(Atom::Literal(literal)) => literal.as_bytes().first() == Some(&byte),
            Some(Atom::Time) | None => true,
            Some(_) => byte.is_ascii_digit(),
        }
    }

    /// `None` unless the whole of `line` fits.
    pub fn fit<'a>(&self, line: &'a str) -> Option<Fields<'a>> {
        let last = self.rest.last().and_then(|(_, atoms)| atoms.last());
        if matches!(last, Some(Atom::Literal(end)) if !line.ends_with(end)) {
            return None;
        }
        let (mut line, mut fields) = after(&self.start, line, Fields::default())?;
        for (index, (text, atoms)) in self.rest.iter().enumerate() {
            let is_last = index + 1 == self.rest.len();
            let earliest = match atoms.first() {
                Some(Atom::Literal(literal)) => line.find(literal)?,
                Some(_) => 0,
                None => line.len(),
            };
            let mut ends = (earliest..=line.len()).filter(|end| line.is_char_boundary(*end));
            let taken;
            (taken, (line, fields)) = ends.find_map(|end| {
                let (rest, fields) = after(atoms, &line[end..], fields)?;
                (!is_last || rest.is_empty()).then_some((&line[..end], (rest, fields)))
            })?;
            match text {
                Text::Any => {}
                Text::Id | Text::Group if taken.is_empty() || taken.contains(' ') => return None,
                Text::Name | Text::Id => fields.name = taken,
                Text::Group => fields.group = taken,
                Text::Case => fields.case = taken,
            }
        }
        line.is_empty().then_some(fields)
    }
}

/// What follows `atoms` at the start of `line`, and `fields` with their numbers added.
fn after<'a>(
    atoms: &[Atom],
    mut line: &'a str,
    mut fields: Fields<'a>,
) -> Option<(&'a str, Fields<'a>)> {
    for atom in atoms {
        line = match atom {
            Atom::Literal(literal) => line.strip_prefix(literal)?,
            Atom::Time => after_time(line).unwrap_or(line),
            Atom::Number => after_number(line, &mut None)?,
            Atom::Passed => after_number(line, &mut fields.passed)?,
            Atom::Failed => after_number(line, &mut fields.failed)?,
            Atom::Skipped => after_number(line, &mut fields.skipped)?,
            Atom::Total => after_number(line, &mut fields.total)?,
        };
    }
    Some((line, fields))
}

fn after_number<'a>(line: &'a str, count: &mut Option<u64>) -> Option<&'a str> {
    let (digits, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    add(count, digits.parse().ok()?);
    Some(rest)
}

fn after_time(line: &str) -> Option<&str> {
    let line = line.strip_prefix(' ')?;
    let line = line.strip_prefix(['(', '[']).unwrap_or(line);
    let unit = after_number(line, &mut None)?;
    let unit = unit.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ' ');
    let rest = ["ms", "µs", "s"]
        .iter()
        .find_map(|u| unit.strip_prefix(u))?;
    Some(rest.strip_prefix([')', ']']).unwrap_or(rest))
}

pub fn add(count: &mut Option<u64>, number: u64) {
    *count = Some(count.unwrap_or(0).saturating_add(number));
}
