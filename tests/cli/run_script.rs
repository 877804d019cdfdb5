//! `./run` installs no system package unless it is told to.

use std::{fs, os::unix::fs::PermissionsExt, process::Command};

use super::folder;

/// Calls the script's `apt_install` on a pretended Debian. Returns what it asked `apt-get` for.
fn apt_calls(ci: &str) -> String {
    let script = fs::read_to_string("run").unwrap();
    let functions = script.split_once("\ncommand=").unwrap().0;
    let tools =
        folder(&[("apt-get", "#!/bin/sh\necho \"$1\" >&2\n"), ("grep", "#!/bin/sh\n"), ("id", "#!/bin/sh\necho 0\n")]);
    for tool in fs::read_dir(tools.path()).unwrap() {
        fs::set_permissions(tool.unwrap().path(), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", tools.path().display(), std::env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    let output =
        bash.args(["-c", &format!("{functions}\napt_install xvfb")]).envs([("PATH", &*path), ("CI", ci)]).output();
    String::from_utf8(output.unwrap().stderr).unwrap()
}

#[test]
fn system_packages_are_installed_unasked_only_in_ci() {
    assert_eq!(apt_calls(""), "==> Not installing xvfb\n");
    assert_eq!(apt_calls("true"), "==> Installing xvfb\nupdate\ninstall\n");
}
