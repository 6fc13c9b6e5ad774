//! `docs/architecture.md` lists the folders of `src/` in layers, and a folder imports only from lower ones.

use std::collections::BTreeMap;

use walkdir::WalkDir;

use crate::world::repository;

/// From rows such as ``| 3 | `brief/` | … |``.
fn layers() -> BTreeMap<String, u32> {
    let page = std::fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let row = |line: &str| {
        let mut cells = line.split('|').skip(1).map(str::trim);
        let layer = cells.next()?.parse().ok()?;
        Some((cells.next()?.trim_matches(['`', '/']).to_owned(), layer))
    };
    page.lines().filter_map(row).collect()
}

#[test]
fn every_folder_is_listed_and_imports_only_downwards() {
    let (layers, src) = (layers(), repository("src"));
    let names = std::fs::read_dir(&src)
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = names
        .filter(|name| name != "lib.rs" && name != "bin")
        .collect();
    names.sort();
    assert_eq!(names, Vec::from_iter(layers.keys().map(String::as_str)));
    for (folder, layer) in &layers {
        let entries = WalkDir::new(src.join(folder)).into_iter().flatten();
        for entry in entries.filter(|entry| entry.file_type().is_file()) {
            let source = std::fs::read_to_string(entry.path()).unwrap();
            for path in source.split("crate::").skip(1) {
                let used = path
                    .split(|c: char| !c.is_alphanumeric() && c != '_')
                    .next()
                    .unwrap();
                let is_lower = layers.get(used).is_some_and(|theirs| theirs < layer);
                assert!(
                    is_lower || used == folder || used == "seeded",
                    "{} imports `{used}`",
                    entry.path().display()
                );
            }
        }
    }
}
