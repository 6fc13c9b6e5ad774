//! Criteria under other tools' keys, such as `test_command` or `exit_condition`.

use std::ops::Range;

use serde_yaml::Value;

use super::Field;
use super::value::{self, text_of};
use crate::brief::command::Shape;
use crate::brief::layout::topic::Topics;
use crate::brief::vocabulary::headings::Topic;

pub struct Demand {
    pub wording: Wording,
    pub source: Range<usize>,
}

pub enum Wording {
    /// Its key says that it is a command.
    Command(String),
    Markdown(String),
}

/// What a key's name says of its value.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Commands,
    Criteria,
    /// As in `verification: not started`.
    CriteriaOrState,
}

/// `None` unless the key would head criteria.
pub(super) fn of(field: &Field) -> Option<Vec<Demand>> {
    let is_command = field.name.ends_with("_command") || field.name.ends_with("_commands");
    let holds = match Topics::of(&field.name).main()? {
        Topic::Done | Topic::Proof | Topic::Testing if is_command => Holds::Commands,
        Topic::Done => Holds::Criteria,
        Topic::Proof => Holds::CriteriaOrState,
        _ => return None,
    };
    let wordings = wordings(field.value, holds);
    let demand = |wording| Demand {
        wording,
        source: field.range.clone(),
    };
    Some(wordings.into_iter().map(demand).collect())
}

fn wordings(raw: &str, holds: Holds) -> Vec<Wording> {
    let (items, is_list) = match value::parse(raw) {
        Ok(Value::Sequence(items)) => (items, true),
        Ok(one) => (vec![one], false),
        Err(_) => return vec![as_markdown(raw)],
    };
    if holds != Holds::CriteriaOrState && items.iter().any(Value::is_mapping) {
        return vec![as_markdown(raw)];
    }
    // A word or two is a state or a mode, except in a list of criteria.
    let is_demand = |text: &String| {
        (is_list && holds == Holds::Criteria)
            || text.split(' ').count() > 2
            || matches!(Shape::of(text), Some(Shape::Known | Shape::Lone))
    };
    let texts = items.iter().filter_map(text_of);
    match holds {
        Holds::Commands => texts.map(Wording::Command).collect(),
        _ => texts.filter(is_demand).map(Wording::Markdown).collect(),
    }
}

/// A backtick or a colon keeps a sentence from being a YAML string, but it is still asked for.
fn as_markdown(raw: &str) -> Wording {
    let is_comment = |line: &&str| line.trim_start().starts_with('#');
    let lines = raw.split_inclusive('\n').filter(|line| !is_comment(line));
    Wording::Markdown(lines.collect())
}
