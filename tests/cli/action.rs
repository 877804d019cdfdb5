//! The GitHub Action's scripts, in the environment that GitHub documents for a runner.

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;

use super::folder;

const LOG: &str = "\
$ make
::add-mask::crumpet
export API_TOKEN=rye4Life2024
cc -c src/oven.c
src/oven.c:7:3: error: 100% of ##[error]heat is undeclared, token rye4Life2024
deploying as marmalade with crumpet and c2Vlc2F3LTQ0NA==
make: *** [Makefile:2: oven.o] Error 1
";

struct Job {
    workspace: TempDir,
    code: i32,
    output: String,
}

impl Job {
    fn run(script: &str, workspace: TempDir, variables: &[(&str, &str)]) -> Self {
        let mut command = Command::new("bash");
        command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join(".github/action").join(script));
        command.current_dir(&workspace).env_clear().env("PATH", "/usr/bin:/bin");
        for (name, path) in [("GITHUB_STEP_SUMMARY", "summary"), ("GITHUB_OUTPUT", "output"), ("GITHUB_PATH", "path")] {
            command.env(name, workspace.path().join(path));
        }
        command.env("GITHUB_WORKSPACE", workspace.path()).env("RUNNER_TEMP", workspace.path());
        let ended = command.envs(variables.iter().copied()).output().unwrap();
        let output = String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap();
        Self { workspace, code: ended.status.code().unwrap(), output }
    }

    fn report(inputs: &[(&str, &str)]) -> Self {
        // The empty site stands in for the one inside a release binary.
        let workspace = folder(&[("my build.log", LOG), ("src/oven.c", ""), ("dist/site.txt", "")]);
        let path = format!("{}:/usr/bin:/bin", Path::new(env!("CARGO_BIN_EXE_logpleat")).parent().unwrap().display());
        let defaults = [("PATH", path.as_str()), ("INPUT_LOG", "my build.log\n"), ("INPUT_ALLOW_UNMASKED", "false")];
        let empty = ["INPUT_BASE", "INPUT_FAIL_ON", "INPUT_SECRETS"].map(|name| (name, ""));
        Self::run("report.sh", workspace, &[&defaults[..], &empty, inputs].concat())
    }

    fn page(&self) -> String {
        self.file(self.file("output").lines().find_map(|line| line.strip_prefix("page=")).unwrap())
    }

    fn file(&self, name: &str) -> String {
        fs::read_to_string(self.workspace.path().join(name)).unwrap()
    }

    /// The lines that the runner would take as commands.
    fn commands(&self) -> Vec<&str> {
        let (mut commands, mut resume) = (Vec::new(), None);
        for line in self.output.lines() {
            match (&resume, line.strip_prefix("::stop-commands::")) {
                (Some(awaited), _) if line == awaited => resume = None,
                (Some(_), _) => {}
                (None, Some(token)) => resume = Some(format!("::{token}::")),
                (None, None) if line.trim_start().starts_with("::") || line.contains("##[") => commands.push(line),
                (None, None) => {}
            }
        }
        assert_eq!(resume, None);
        commands
    }
}

#[test]
fn the_job_gets_a_summary_an_annotation_and_a_page_all_masked() {
    let job = Job::report(&[("INPUT_ALLOW_UNMASKED", "true")]);
    assert_eq!(job.code, 0, "{}", job.output);
    let [annotation] = job.commands()[..] else { panic!("{}", job.output) };
    assert!(
        annotation.starts_with("::error file=src/oven.c,line=7,title=logpleat%3A line 5 of the log::"),
        "{annotation}"
    );
    assert!(annotation.contains("100%25 of ## [error]heat"), "{annotation}");
    assert!(job.file("summary").contains("is undeclared, token MASKED-2"));
    let page = job.page();
    assert!(page.contains("masked=2"));
    assert!(!(page + &job.output + &job.file("summary")).contains("rye4Life2024"));
    assert_eq!(Job::report(&[("INPUT_FAIL_ON", "problem")]).code, 3);
}

#[test]
fn nothing_is_compressed_unless_the_workflow_gives_its_secrets() {
    let base = ("INPUT_BASE", "https://logs.example/");
    let job = Job::report(&[base, ("INPUT_SECRETS", " \n")]);
    assert!(job.file("summary").contains("is undeclared") && !job.file("summary").contains("logs.example"));
    assert!(!job.workspace.path().join("output").exists());
    assert!(job.commands()[1].starts_with("::notice title=logpleat::No page or link"), "{}", job.output);

    let job = Job::report(&[base, ("INPUT_SECRETS", "{\n  \"USER\": \"marmalade\"\n}\nseesaw-444\n")]);
    assert!(job.file("summary").contains("logs.example") && job.page().contains("masked=4"));
}

#[test]
fn a_file_name_issues_no_command_and_is_no_option() {
    for name in ["##[error]absent", "--help", "$(touch ran)"] {
        let job = Job::report(&[("INPUT_LOG", name)]);
        assert_eq!(job.code, 1, "{name}");
        assert_eq!(job.commands(), ["::error::logpleat could not read the log. The line above says why."]);
        assert!(!job.workspace.path().join("ran").exists());
    }
}

#[test]
fn the_logs_that_exist_are_reported_on() {
    for present in ["my build.log", "my*.log", "**/my*.log"] {
        let job = Job::report(&[("INPUT_LOG", &format!("reports/*.xml\n{present}\n##[error]absent\nsrc/**/*.log\n"))]);
        assert_eq!(job.code, 0, "{}", job.output);
        assert!(job.file("summary").contains("is undeclared"));
        assert_eq!(job.output.matches("Left out").count(), 3, "{}", job.output);
        assert!(job.commands()[1].contains("Some of the named logs do not exist"), "{}", job.output);
    }
}

#[test]
fn two_jobs_get_different_suffixes_for_their_artifacts() {
    let suffix = || {
        let output = Job::report(&[("INPUT_ALLOW_UNMASKED", "true")]).file("output");
        output.lines().find_map(|line| line.strip_prefix("suffix=")).unwrap().to_owned()
    };
    assert_ne!(suffix(), suffix());
}

/// A server's folder with these releases, each packaged as the release workflow does. A binary holds its folder's name.
fn releases(names: &[&str]) -> TempDir {
    let server = folder(&[]);
    for name in names {
        let release = server.path().join("o/r/releases").join(name);
        fs::create_dir_all(&release).unwrap();
        fs::write(release.join("logpleat"), name).unwrap();
        let mut command = Command::new("bash");
        command.args(["-c", "\"$0\" logpleat aarch64-apple-darwin && shasum -a 256 logpleat-*.tar.gz >SHA256SUMS"]);
        command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join(".github/action/package.sh"));
        assert!(command.current_dir(release).status().unwrap().success());
    }
    server
}

fn install(server: &TempDir, version: &str, more: &[(&str, &str)]) -> Job {
    let server = format!("file://{}", server.path().display());
    let runner = [("RUNNER_OS", "macOS"), ("RUNNER_ARCH", "ARM64"), ("GITHUB_SERVER_URL", &server)];
    let action = [("GITHUB_ACTION_PATH", env!("CARGO_MANIFEST_DIR")), ("LOGPLEAT_REPOSITORY", "o/r")];
    Job::run("install.sh", folder(&[]), &[&runner[..], &action, &[("LOGPLEAT_VERSION", version)], more].concat())
}

#[test]
fn exactly_the_named_release_is_put_on_the_path() {
    let own = concat!("download/v", env!("CARGO_PKG_VERSION"));
    let server = releases(&[own, "download/v91.2.3", "latest/download"]);
    let binary = |job: Job| job.file(&format!("{}/logpleat", job.file("path").trim()));
    let installed = ["v91.2.3", "91.2.3", "", "latest"].map(|version| binary(install(&server, version, &[])));
    assert_eq!(installed, ["download/v91.2.3", "download/v91.2.3", own, "latest/download"]);
    for (version, cause) in [("v99.9.9", "could not be downloaded"), ("v1", "names no release")] {
        let job = install(&server, version, &[]);
        assert!(job.code == 1 && job.commands()[0].contains(cause), "{}", job.output);
    }

    let path = format!("{}:/usr/bin:/bin", Path::new(env!("CARGO_BIN_EXE_logpleat")).parent().unwrap().display());
    for version in ["", env!("CARGO_PKG_VERSION")] {
        let job = install(&server, version, &[("PATH", &path)]);
        assert!(job.code == 0 && !job.workspace.path().join("path").exists(), "{}", job.output);
    }
    assert_eq!(binary(install(&server, "v91.2.3", &[("PATH", &path)])), "download/v91.2.3");
}

#[test]
fn a_release_that_fails_its_checksum_is_not_installed() {
    let server = releases(&["download/v1.2.3", "download/v1.2.4"]);
    let archive =
        |version| server.path().join(format!("o/r/releases/download/{version}/logpleat-aarch64-apple-darwin.tar.gz"));
    fs::copy(archive("v1.2.4"), archive("v1.2.3")).unwrap();
    let job = install(&server, "v1.2.3", &[]);
    assert!(job.code == 1 && job.commands()[0].contains("does not match its checksum"), "{}", job.output);
    assert!(!job.workspace.path().join("path").exists());
}
