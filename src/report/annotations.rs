//! Doubts and failures as GitHub Actions' workflow commands, which mark files in a pull request.

use std::path::Path;

use crate::compare::Doubt;
use crate::os::path::tidy;
use crate::project::Repository;
use crate::project::tree::relative;
use crate::text::printable;
use crate::text::secrets::mask;
use crate::verify::Packet;

pub fn annotations(packet: &Packet, root: &Path) -> Vec<String> {
    let top = Repository::around(root).map_or(root.to_owned(), |git| git.top);
    let marks = |doubt: &Doubt| {
        let level = if doubt.accepted { "notice" } else { "warning" };
        let title = format!("title={}", property(&format!("goalify {}", doubt.kind)));
        let files = doubt
            .files
            .iter()
            .filter_map(|file| relative(&top, &tidy(&root.join(file))));
        let mut places: Vec<_> = files
            .map(|file| format!("file={},line=1,", property(&file)))
            .collect();
        places.extend(places.is_empty().then(String::new));
        let mark = |place| format!("::{level} {place}{title}::{}", data(&doubt.detail));
        places.into_iter().map(mark).collect::<Vec<_>>()
    };
    let failures = packet.results.iter().filter(|result| result.miss.is_some());
    let failures = failures.map(|result| {
        format!(
            "::error title=goalify::{}",
            data(&mask(&result.to_string()))
        )
    });
    failures
        .chain(packet.doubts().iter().flat_map(marks))
        .collect()
}

fn data(text: &str) -> String {
    printable(
        &text
            .replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A"),
    )
    .into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
