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
        self.file(self.file("output").trim().strip_prefix("page=").unwrap())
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
fn a_packaged_release_is_put_on_the_path() {
    let releases = folder(&[("logpleat", "the binary"), ("o/r/releases/download/v1.2.3/notes", "")]);
    let package = Path::new(env!("CARGO_MANIFEST_DIR")).join(".github/action/package.sh");
    let mut command = Command::new(package);
    command.arg(releases.path().join("logpleat")).arg("aarch64-apple-darwin");
    assert!(command.current_dir(releases.path().join("o/r/releases/download/v1.2.3")).status().unwrap().success());

    let server = format!("file://{}", releases.path().display());
    let install = |version| {
        let runner = [("RUNNER_OS", "macOS"), ("RUNNER_ARCH", "ARM64"), ("GITHUB_SERVER_URL", &server)];
        let inputs = [("LOGPLEAT_REPOSITORY", "o/r"), ("LOGPLEAT_VERSION", version)];
        Job::run("install.sh", folder(&[]), &[&runner[..], &inputs].concat())
    };
    let job = install("v1.2.3");
    assert_eq!(job.file(&format!("{}/logpleat", job.file("path").trim())), "the binary");
    let job = install("v9.9.9");
    assert!(job.code == 1 && job.commands()[0].contains("could not be downloaded"));
}
