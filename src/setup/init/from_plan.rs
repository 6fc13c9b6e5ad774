//! Rewrites a loose plan as a brief in the explicit form. What is doubtful is left for the user to confirm.

use anyhow::Result;

use crate::brief::{
    Brief, Check, Criterion, Expect, PassedOver, Settings, explicit_form, template,
};

/// `fallback` is the lines to add if the plan has no check.
pub fn brief(plan: &Brief, plan_path: &str, title: &str, fallback: Vec<String>) -> Result<String> {
    let comments = |criterion: Option<usize>| {
        let own = plan
            .passed_over
            .iter()
            .filter(move |one| one.criterion == criterion);
        own.map(to_confirm)
    };
    let mut lines = Vec::new();
    if plan.criteria.iter().all(Criterion::is_manual) {
        lines.extend(template::opening_lines(&fallback));
    }
    for criterion in &plan.criteria {
        lines.push(item(criterion));
        lines.extend(comments(Some(criterion.number)));
    }
    lines.extend(comments(None));
    let description = format!("Carry out the plan in {}.", template::escaped(plan_path));
    Ok(front_matter(&plan.settings)? + &template::filled(title, &description, &lines)?)
}

/// The settings that the plan has, each as JSON, which is YAML too.
fn front_matter(settings: &Settings) -> Result<String> {
    let all: serde_json::Map<_, _> = serde_json::from_value(serde_json::to_value(settings)?)?;
    let set = all.iter().filter(|(_, value)| {
        !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty())
    });
    let lines: String = set
        .map(|(key, value)| format!("{key}: {value}\n"))
        .collect();
    Ok(if lines.is_empty() {
        lines
    } else {
        format!("---\n{lines}---\n\n")
    })
}

fn item(criterion: &Criterion) -> String {
    if criterion.is_manual() {
        return format!(
            "- [ ] Manual: {}",
            template::escaped_around_code(criterion.unlabelled())
        );
    }
    // With no backticks left in them, the words before `Check:` hold no command.
    let words = criterion
        .text
        .split("Check: `")
        .next()
        .unwrap_or_default()
        .replace('`', "");
    let words = template::escaped(words.trim_end_matches(['.', ' ']));
    let label = (!words.is_empty()).then(|| format!("{words}."));
    let sentences: Vec<String> = label
        .into_iter()
        .chain(criterion.checks.iter().map(sentence))
        .collect();
    format!("- [ ] {}", sentences.join(" "))
}

fn sentence(check: &Check) -> String {
    let check = Check {
        command: on_one_line(&check.command),
        ..check.clone()
    };
    format!("Check: {}.", check.explicit_form())
}

/// A code span cannot hold a line break, so a command of several lines is quoted for bash.
fn on_one_line(command: &str) -> String {
    if !command.contains('\n') {
        return command.to_owned();
    }
    let quoted = command
        .replace('\\', r"\\")
        .replace('\'', r"\x27")
        .replace('\n', r"\n");
    format!("eval $'{quoted}'")
}

fn to_confirm(doubtful: &PassedOver) -> String {
    let form = explicit_form(&on_one_line(&doubtful.command), &Expect::Success);
    let comment = format!(
        "To confirm: not run, because {}. To run it, correct the next line and take it out of this comment.\n- [ ] {form}",
        doubtful.reason
    );
    format!("<!-- {}\n-->", comment.replace("-->", "-- >"))
}
