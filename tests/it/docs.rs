//! The examples in the README and the docs, and the links between the pages.

use std::path::PathBuf;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::world::{World, repository};

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = std::fs::read_dir(repository("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages
        .chain([repository("README.md")])
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
}

/// The text of each element that `starts` picks out.
fn texts(page: &str, starts: impl Fn(&Tag) -> bool) -> Vec<String> {
    let (mut texts, mut is_inside) = (Vec::new(), false);
    for event in Parser::new(page) {
        match event {
            Event::Start(tag) if starts(&tag) => {
                is_inside = true;
                texts.push(String::new());
            }
            Event::Text(text) | Event::Code(text) if is_inside => {
                *texts.last_mut().unwrap() += &text
            }
            Event::End(TagEnd::CodeBlock | TagEnd::Heading(_)) => is_inside = false,
            _ => {}
        }
    }
    texts
}

/// In `expected`, `…` stands for any text.
pub fn is_like(actual: &str, expected: &str) -> bool {
    let Some((start, rest)) = expected.split_once('…') else {
        return actual == expected;
    };
    let starts_of_rest = |after: &str| {
        (0..=after.len()).any(|at| after.get(at..).is_some_and(|end| is_like(end, rest)))
    };
    actual.strip_prefix(start).is_some_and(starts_of_rest)
}

#[test]
fn console_examples_print_what_they_show() {
    let mut commands = 0;
    for (path, page) in pages() {
        let is_console = |tag: &Tag| matches!(tag, Tag::CodeBlock(CodeBlockKind::Fenced(kind)) if &**kind == "console");
        let world = World::default();
        let example =
            goalify::text::shell_word(repository("docs/example").to_str().unwrap()).into_owned();
        world
            .bash(&format!("mkdir docs && cp -R {example} docs/"))
            .exits(0);
        let mut place = String::new();
        for step in format!("\n{}", texts(&page, is_console).concat())
            .split("\n$ ")
            .skip(1)
        {
            let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
            let printed = world.bash(&format!("exec 2>&1; {place}{command}")).stdout;
            assert!(
                is_like(printed.trim_end(), expected.trim_end()),
                "{path:?}: {command}\n{printed}"
            );
            if command.starts_with("cd ") {
                place += &format!("{command}; ");
            }
            commands += 1;
        }
    }
    assert!(commands >= 8);
}

#[test]
fn links_lead_to_a_page_and_a_heading() {
    let anchor = |heading: &String| {
        let kept = heading
            .chars()
            .filter(|c| c.is_alphanumeric() || " -_".contains(*c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    for (path, page) in pages() {
        for event in Parser::new(&page) {
            let Event::Start(Tag::Link { dest_url, .. }) = event else {
                continue;
            };
            let (file, heading) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() {
                path.clone()
            } else {
                path.with_file_name(file)
            };
            assert!(
                file.contains("://") || target.exists(),
                "{path:?}: {dest_url}"
            );
            if !heading.is_empty() && !file.contains("://") {
                let headings = texts(&std::fs::read_to_string(target).unwrap(), |tag| {
                    matches!(tag, Tag::Heading { .. })
                });
                assert!(
                    headings.iter().map(anchor).any(|own| own == heading),
                    "{path:?}: {dest_url}"
                );
            }
        }
    }
}
