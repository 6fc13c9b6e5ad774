//! Turns a row of a table into the sentences that it stands for.

use super::prose::Prose;
use super::topic::Topics;
use crate::brief::command;
use crate::brief::vocabulary::headings::{COLUMNS, Column, Topic};
use crate::text::among;

pub struct Cell {
    pub prose: Prose,
    pub holds_command: bool,
}

#[derive(Default)]
pub struct Table {
    columns: Vec<Column>,
    row: Vec<Prose>,
}

impl Table {
    pub fn push(&mut self, mut cell: Prose) {
        cell.untick();
        for span in &mut cell.spans {
            span.code = unescape_pipes(&span.code);
        }
        self.row.push(cell);
    }

    pub fn end_header(&mut self) {
        self.columns = self.row.drain(..).map(|cell| column(&cell.text)).collect();
    }

    /// The cells in reading order: where, what, the command, and what is expected.
    pub fn end_row(&mut self) -> Vec<Cell> {
        let mut cells: Vec<_> = self
            .columns
            .iter()
            .copied()
            .zip(self.row.drain(..))
            .collect();
        cells.retain(|(column, cell)| {
            *column != Column::Progress && !cell.text.trim_matches(['-', '—', '–']).is_empty()
        });
        cells.sort_by_key(|&(column, _)| column);
        let sentence = |(column, mut prose): (Column, Prose)| {
            match column {
                Column::Folder => prose.replace_start(0, "From the folder "),
                Column::ExitCode => prose.replace_start(0, "Expected: exit "),
                Column::Expected => prose.replace_start(0, "Expected: "),
                _ => {}
            }
            let holds_command = column == Column::Command;
            Cell {
                prose,
                holds_command,
            }
        };
        cells.into_iter().map(sentence).collect()
    }
}

fn column(header: &str) -> Column {
    let header = header.to_lowercase();
    let words = || header.split(|c: char| !c.is_alphanumeric());
    let named = COLUMNS
        .iter()
        .find(|(_, names)| words().any(|word| among(names, word)));
    // "Done when" and "Exit criteria" hold the criteria themselves.
    let holds_criteria = Topics::of(&header).main() == Some(Topic::Done);
    let is_a_tick = words().all(str::is_empty) && header != "#" && !header.is_empty();
    match named {
        Some((Column::Progress | Column::ExitCode, _)) if holds_criteria => Column::Words,
        Some(&(column, _)) => column,
        None if is_a_tick => Column::Progress,
        None => Column::Words,
    }
}

/// `\|` is a pipe, except in the pattern of a plain `grep`, where the backslash makes it mean "or".
pub fn unescape_pipes(code: &str) -> String {
    let is_extended = |word: &str| {
        word == "egrep"
            || (word.starts_with('-') && !word.starts_with("--") && word.contains(['E', 'P']))
    };
    let is_plain_grep = code.contains("grep ") && !code.split(' ').any(is_extended);
    let pipes = code.match_indices(r"\|").map(|(at, _)| at);
    let is_an_or = |at: usize| is_plain_grep && command::is_quoted(code, at..at + 2);
    let backslashes: Vec<usize> = pipes.take(64).filter(|&at| !is_an_or(at)).collect();
    let kept = code
        .char_indices()
        .filter(|(at, _)| !backslashes.contains(at));
    kept.map(|(_, c)| c).collect()
}
