//! The one-line installers, run as a release's notes give them, against a server on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};

use crate::install::files::{QUIET_POWERSHELL, shell};
use crate::world::{Ran, World, repository, skip};

/// Serves the files of `folder`, and gives its address.
fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let name = &head[0].split(' ').nth(1).unwrap()[1..];
            let file = std::fs::read(folder.join(name));
            let (status, body) = file.map_or((404, Vec::new()), |body| (200, body));
            let length = body.len();
            let head = format!("HTTP/1.0 {status} -\r\nContent-Length: {length}\r\n\r\n");
            let _ = stream.write_all(&[head.into_bytes(), body].concat());
        }
    });
    address
}

/// Publishes the archives in `dist`, and checks the line of the notes that starts with `start`.
fn assert_installs(world: &World, start: &str, suffix: &str, run: impl Fn(&str) -> Ran) {
    let script = repository(".github/installers.sh");
    if !script.exists() {
        return skip("the installers are not part of the crate");
    }
    let mut publish = world.command("bash");
    let address = serve(world.project.join("dist"));
    let published = publish.arg(script).args(["1.2.3", &address, "dist"]);
    let notes = Ran::from(published.output().unwrap()).exits(0).stdout;
    let mut lines = notes.lines().map(str::trim);
    let line = lines.find(|line| line.starts_with(start)).unwrap();
    let folder = world.home.join(".local/bin");
    let [goalify, hook] =
        ["goalify", "goal-hook"].map(|name| folder.join(name.to_owned() + suffix));

    // The second time is an upgrade.
    for _ in 0..2 {
        assert!(run(line).exits(0).stdout.contains("Add that folder"));
        assert_eq!([&goalify, &hook].map(|file| world.read(file)), ["new\n"; 2]);
        world.write(&goalify, "old");
    }
    for (damage, complaint) in [
        ("for f in dist/goalify-*; do echo >> $f; done", "checksum"),
        ("rm dist/goalify-*", "cannot download"),
    ] {
        world.bash(damage).exits(0);
        let refused = run(line).exits(1);
        assert!(refused.stderr.contains(complaint), "{refused:?}");
        assert_eq!(world.read(&goalify), "old");
        assert_eq!(folder.read_dir().unwrap().count(), 2);
    }
}

#[test]
fn the_sh_installer_installs_only_what_matches_its_checksum() {
    let world = World::default();
    let pack = "mkdir dist; for name in goalify-1.2.3-{x86_64,aarch64}-{unknown-linux-musl,apple-darwin}; do
        mkdir $name; echo new | tee $name/goalify $name/goal-hook; tar -czf dist/$name.tar.gz $name; done";
    if world.bash("command -v curl && command -v sha256sum").code != 0 {
        return skip("curl or sha256sum is missing");
    }
    world.bash(pack).exits(0);
    assert_installs(&world, "curl", "", |line| world.bash(line));
}

#[test]
fn the_powershell_installer_installs_only_what_matches_its_checksum() {
    let Some(pwsh) = shell("PWSH_BIN") else {
        return;
    };
    let world = World::named("it's [mine]");
    let run = |line: &str| {
        let mut command = world.command(&pwsh);
        command.envs(QUIET_POWERSHELL).env("OS", "Windows_NT");
        Ran::from(
            command
                .args(["-NoProfile", "-Command", line])
                .output()
                .unwrap(),
        )
    };
    let name = "goalify-1.2.3-x86_64-pc-windows-msvc";
    for program in ["goalify.exe", "goal-hook.exe"] {
        world.write(Path::new(name).join(program), "new\n");
    }
    let pack = format!("mkdir dist; python3 -m zipfile -c dist/{name}.zip {name}");
    world.bash(&pack).exits(0);
    assert_installs(&world, "irm", ".exe", run);
}
