//! No criterion is read as its opposite.

use crate::brief_wordings::reading;
use crate::world::repository;

/// `pass`, `fail`, `empty`, `out:TEXT` or `manual`, and whether there is a warning.
fn read(item: &str) -> (String, bool) {
    let read = reading(&format!("## Definition of done\n\n- {item}\n"));
    let plain = read.trim_end_matches(" !");
    let label = match plain.split_once(" PRINTS ") {
        Some((_, text)) => &format!("out:{text}"),
        None if plain == "manual" => plain,
        None if plain.ends_with(" FAILS") => "fail",
        None if plain.ends_with(" EMPTY") => "empty",
        None if plain.ends_with(" NO NEW FAILURES") => "no-new",
        None => "pass",
    };
    (label.to_owned(), plain != read)
}

#[test]
fn a_wording_is_read_as_labelled_or_is_manual_with_a_warning() {
    let table = std::fs::read_to_string(repository("tests/wordings.txt")).unwrap();
    let rows = table.lines().filter(|line| !line.starts_with('#'));
    let misread = rows.filter(|row| {
        let (label, item) = row.split_once(" | ").unwrap();
        let (read, warns) = read(item);
        let is_safe = read == "manual" && warns;
        match label.strip_suffix('?') {
            Some(label) => read != label && !is_safe,
            None if label == "manual" => !is_safe,
            None => read != label,
        }
    });
    assert_eq!(misread.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_line_above_a_list_can_cast_doubt_on_its_programs() {
    let list =
        "## Done when\n\nEach of these gives an error:\n\n- `./conv a.csv`\n- `./conv b.csv`\n";
    assert!(!reading(list).contains("./conv"), "{}", reading(list));
}

#[test]
fn done_when_may_open_any_sentence_of_a_paragraph() {
    for ending in [
        "Done when",
        "Done when:",
        "You're done when",
        "It is done when",
    ] {
        let text = format!("Fix it. {ending} `npm test` passes.\n");
        assert_eq!(reading(&text), "npm test", "{text}");
    }
}
