//! Every phrase that the analysis knows, with an example of each.
//!
//! A row is a regular expression. It may have English, or the output of a runtime, a build tool or a CI service, but
//! never the wording of one program. A tag's flags apply to all of its rows.

use std::sync::OnceLock;

use crate::read::text::fixed_regex::{self, Regex};

macro_rules! lexicon {
    ($($(#[$doc:meta])* $tag:ident $flags:literal { $first:literal => $first_example:literal, $($phrase:literal => $example:literal,)* })+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Tag {
            $($(#[$doc])* $tag,)+
        }

        impl Tag {
            /// A tag's rows are compiled when it is first asked for, because most logs need few tags.
            pub fn regex(self) -> &'static Regex {
                match self {
                    $(Self::$tag => {
                        static REGEX: OnceLock<Regex> = OnceLock::new();
                        fixed_regex::compiled(&REGEX, concat!($flags, $first, $("|", $phrase,)*))
                    })+
                }
            }
        }

        #[cfg(test)]
        const ROWS: &[(Tag, &str, &str)] = &[$(
            (Tag::$tag, concat!($flags, $first), $first_example),
            $((Tag::$tag, concat!($flags, $phrase), $example),)*
        )+];
    };
}

impl Tag {
    /// The capture groups of the tag's first match, with an empty string for one that took no part.
    pub fn groups<const COUNT: usize>(self, text: &str) -> Option<[&str; COUNT]> {
        fixed_regex::groups(self.regex(), text)
    }

    pub fn is_in(self, text: &str) -> bool {
        fixed_regex::is_match(self.regex(), text)
    }
}

lexicon! {
    // Single words. These are matched against one word at a time.
    FailureWord "(?i)" {
        r"^(?:fail(?:s|ed|ures?)?|errors?|fatal|panic|exception|aborted|unable|cannot)$" => "failed",
    }
    SuccessWord "(?i)" {
        r"^(?:finish(?:ed)?|done|completed?|succeeded|success(?:ful(?:ly)?)?|ready|ok|passed)$" => "Done",
    }
    BeginningWord "(?i)" {
        r"^(?:start(?:s|ing|ed)?|begin(?:s|ning)?|wait(?:ing)?|attempting|trying|enter(?:ing)?)$" => "Starting",
    }
    EndingWord "(?i)" {
        r"^(?:end(?:s|ed)?|exit(?:ing)?|leave|leaving)$" => "Leaving",
    }
    /// It closes a piece of work as an ending does, but tells no outcome.
    ClosingWord "(?i)" {
        r"^(?:stop|finishing)$" => "Stop",
    }
    ConditionWord "(?i)" {
        r"^(?:up|down|on|off|online|offline|not|no|unknown|unreachable|unavailable|(?:un)?healthy)$" => "down",
    }
    FailureCountWord "(?i)" {
        r"^(?:fail(?:ed|ing|ures?)|errors?)$" => "failing",
    }

    // The states of objects.
    FailedState "(?i)" {
        r"^(?:failed|failure|error|aborted)$" => "Failed",
    }
    FinishedState "(?i)" {
        r"^(?:completed?|done|finished|succeeded|success|deleted|terminated|stopped|closed|cancell?ed)$" => "Succeeded",
    }
    /// The last word of a state in which an object may stay for good.
    SteadyWord "(?i)" {
        r"^(?:running|ready|active|available|healthy|bound|idle|up|on|online|started|connected|established)$" => "Ready",
        r"^(?:steady|stable|serving|leader|leading|follower|following|synced|enabled|open|true|ok|normal)$" => "leader",
    }
    /// It only ends in a steady word.
    NotYetSteady "(?i)" {
        r"^(?:not|non|un)|not[ _-]?[a-z]+$" => "NotReady",
        r"ing[ _-]?(?:up|on)$|for[ _-]?[a-z]+$" => "ScalingUp",
    }
    PassingState "(?i)" {
        r"[a-z]{3}ing|^(?:not|un)|progress|queued|backoff" => "Pending",
    }

    // Trouble.
    /// A class of words that the model of gravity weighs, among all others. It decides nothing by itself.
    TroubleWord "" {
        r"\b(?:fail(?:s|ed|ures?|ing)?|errors?|err|fatal|panic(?:ked)?|exception|abort(?:ed|ing)?|crash(?:ed)?|killed|dead)\b" => "mix failed",
        r"\b(?:unable|cannot|refused|denied|rejected|forbidden|unauthori[sz]ed|unreachable|unavailable|unhealthy|stuck)\b" => "unable",
        r"\b(?:corrupt(?:ed|ion)?|invalid|illegal|broken|incorrect|bad|wrong|malformed|incompatible|mismatch|differs?)\b" => "bad rye",
        r"\b(?:un(?:defined|declared|resolved|expected(?:ly)?|supported|recogni[sz]ed|known)|missing|lost|insufficient)\b" => "unknown rye",
        r"\b(?:exceeded|expired|exhausted|timeout|retrying|problems?|violations?|conflicts?|segfault)\b" => "retrying",
        r"\b(?:(?:could|can|does|did|is|was) not|not (?:found|be)|no (?:such|space)|timed out|too many|is down|g(?:iving|ave) up)\b" => "timed out",
        r"\b(?:out of (?:memory|space|range)|in use)\b" => "in use",
    }
    /// Code that would print a message, as in a listing or a dump of the configuration.
    FormatExpression "" {
        r#"%[sd]\b.*["'] % [\w(]"# => r#""cannot bake %s" % (loaf)"#,
    }
    OutOfMemory "" {
        r"OOMKilled|Out of memory: Kill|invoked oom-killer" => "oven invoked oom-killer",
        r"OutOfMemoryError:|heap out of memory|runtime: out of memory" => "java.lang.OutOfMemoryError: Java heap space",
        r"^(?:\S+: line \d+: +\d+ )?Killed(?:$|  )" => "Killed",
    }
    Crash "" {
        r"Segmentation fault|segfault at|SIGSEGV:|\(core dumped\)|Kernel panic|BUG: soft lockup" => "Aborted (core dumped)",
        r"FATAL EXCEPTION|Fatal signal | panicked at |A fatal error has been detected|Fatal Python error:" => "Fatal signal 11",
        r"^\W*(?i:crash(?:ed)?)\W*$" => "Crashed!",
        r"caused an Access Violation|EXCEPTION_ACCESS_VIOLATION|Exception Type: +EXC_" => "oven.dll caused an Access Violation",
        r"(?:terminated|killed|crashed|exited) (?:by|with|on) signal:? (?:[4679]|11)\b" => "oven was killed by signal 9",
    }
    CrashLoop "" {
        r"CrashLoopBackOff" => "oven-0 is in CrashLoopBackOff",
    }
    /// The program was only told to stop.
    Interrupt "" {
        r"^(?:KeyboardInterrupt|Interrupt|SignalException: SIG(?:TERM|INT))\W*$" => "KeyboardInterrupt",
        r"(?:terminated|killed|stopped) (?:by|with) (?:SIG(?:TERM|INT)|signal (?:2|15))\b" => "oven was stopped by SIGTERM",
        r"exited with (?:code|status) (?:130|143)\b|exit code 130\b" => "exit code 130",
    }
    /// Every healthy server logs this error.
    RoutineError "" {
        r"/favicon\.ico" => "no such file /srv/favicon.ico",
    }
    Retry "(?i)" {
        r"\b(?:retry(?:ing)?|retries|requeu(?:e|ing)|back-?off)\b" => "will retry",
        r"\b(?:next attempt|attempt[ :=#]+\d)" => "attempt 3",
    }
    /// The group is the exception, without what a runtime prints before it.
    TracePrefix "" {
        r#"^\s*(?:Caused by:|\[cause\]:|Exception in thread "[^"]*"|Unhandled [Ee]xception[.:]|Uncaught) +(\S.*)"# => "Caused by: ColdError",
    }
    /// A frame in a language's runtime, in a widely used framework, or in a folder of installed packages.
    LibraryFrame "" {
        r"(?:site|dist)-packages|[/\\][Ll]ib(?:64)?[/\\]python|\\Python\d*\\[Ll]ib\\|<frozen " => r#"File "/usr/lib/python3/os.py""#,
        r"node_modules|\bnode:[a-z]|[( ]internal/|<anonymous>\)$" => "at read (node:fs:4:1)",
        r"/gems/|/lib/ruby/|<internal:|[/\\]vendor[/\\]|\{main\}" => "#3 {main}",
        r"/pkg/mod/|/go/src/[a-z]+/[\w/]+\.go" => "/usr/local/go/src/net/http/server.go:9",
        r"^\s*(?:created by )?(?:runtime[./]|testing\.|reflect\.|sync\.|net/http\.|panic\(|go\.uber\.org/zap|github\.com/go-logr/)" => "runtime.main()",
        r"/rustc/|\.cargo/registry|^\s*\d+:\s+(?:0x\w+ - )?<?(?:std|core|alloc|tokio)::|rust_begin_unwind|__rust" => "1: core::panicking::panic",
        r"^\s*(?:#011)?at (?:\S*/)?(?:java|javax|jakarta|jdk|sun|com\.sun|kotlin|kotlinx|scala|groovy|android|com\.android|dalvik|reactor|System|Microsoft)\." => "at java.lang.Thread.run(Thread.java:1)",
        r"^\s*(?:#011)?at (?:\S*/)?(?:org\.(?:springframework|apache|hibernate|junit|eclipse|gradle|jboss|codehaus|postgresql)|io\.(?:netty|undertow|grpc)|com\.(?:google|fasterxml|zaxxer|mysql))\." => "at org.junit.Assert.fail(Assert.java:1)",
        r"^\s*\.\.\. \d+|^\s*--- End of" => "... 12 more",
    }

    // A program's life.
    Boot "" {
        r"^(?:\[[ \d.]+\] )?(?:Linux version \d|-- (?:Boot \w+|Reboot) --)" => "Linux version 6.1.0",
    }
    ProgramStart "(?i)" {
        r"^\W*log(?:ging| file)? (?:started|opened)\b" => "Log file opened",
        r"^\W*\w+ is starting\b|^\W*(?:\w+ )?starting up\W*$" => "Oven is starting",
        r"^!SESSION\b" => "!SESSION",
    }
    /// With a version or a process id, this announces a start.
    StartVerb "(?i)" {
        r"(?:^|[ :\]])(?:starting|started|booting|launching)\b" => "Starting Oven",
    }
    Version "" {
        r"[\w)](?: [(v]?|/|[=:] ?v?)\d+\.\d+(?:\.\d+)?(?:$|[ ,)\]+-]|\.?[A-Za-z])" => "Oven 2.1",
    }
    NoVersion "" {
        r"\d\.\d+ ?(?:ms|s|secs?|seconds|[KMG]i?B|%)\b|\.\d+\.\d+\.\d+|HTTP/" => "in 2.1 seconds",
        r"\b(?:since|until|before|than|removed in|as of) " => "deprecated since version 2.1",
    }
    ProcessId "(?i)" {
        r"\b(?:pid|as process)[ :=]+\d" => "with pid 7",
    }
    /// What starts is only a part of the program.
    Part "(?i)" {
        r"\b(?:worker|child|spawned|thread|background|job|task|plugin|container|session|request|download|upgrade|module|engine|bundle)\b" => "Starting worker",
    }
    Ready "(?i)" {
        r"\bready (?:to (?:accept|handle|receive|serve)|in \d)|\b(?:ready|waiting) for (?:connections|requests)" => "Ready to serve",
        r"\bstart-?up (?:complete|finished|in \W?\d)|^started \S+ in \d|\) started in \d|^done \([\d.]+s\)" => "Started Oven in 3.2 seconds",
        r"^\W*(?:\w+ )?(?:initiali[sz]ation|boot|start-?up) (?:\w+ )?(?:complete|finished|done|took)" => "Initialization complete",
        r"\b(?:server|service|application|app|node|daemon) (?:has |is )?(?:successfully )?(?:started|ready|running|up)\b" => "Server has started",
        r"^(?:\S+ ){0,2}(?:has )?started(?: successfully)?(?:\W*$|[.!] | \([\w.:]+\)$)" => "Oven started!",
        r"\bis (?:now )?(?:up and running|ready)\W*$" => "Oven is ready",
    }
    Listening "(?i)" {
        r"\blistening (?:on|at)\W*(?:$|.*[\d/])" => "Listening on :8080",
        r"\b(?:running|serving|up)(?: \w+)? (?:on|at):? (?:http|socket|port|\S*:\d\d)" => "Serving on port 80",
    }
    Shutdown "(?i)" {
        r"\bshutting down\b|\bshut ?down (?:initiated|request|complete|signal)|\bis shut down\b|\bgraceful(?:ly)? (?:shut|stop)" => "Shutting down",
        r"\b(?:received|got|caught|handling)\b.{0,20}\b(?:sig(?:term|int|quit)|signal:? (?:2|15|term|int)|interrupt|ctrl\W?c)\b" => "Received SIGTERM",
        r"\bexiting (?:gracefully|on signal (?:2|15)\b)|^(?:now )?exiting\W*$|^\W*(?:good)?bye\b|\bterminated successfully\b" => "Exiting.",
        r"^stopping (?:the )?(?:server|service|application)\b" => "Stopping the server",
        r"\b(?:initiat|start|beginn)ing shut ?down\b" => "Initiating shutdown",
    }
    /// Among a message's first words, this makes it no announcement of a shutdown.
    NoShutdownWord "(?i)" {
        r"^(?:not|cannot|register(?:ing|ed))$" => "Registering",
    }
    Received "(?i)" {
        r"\b(?:received|got|caught|handling|on signal)\b" => "Caught a signal",
    }
    /// A program's last lines say this whatever ended it.
    CleanUp "(?i)" {
        r"\b(?:exit|stop|shut|clos|terminat|destroy|unregister|paus|reason)" => "Closing the till",
    }

    // Hints at a chapter, which the fitted models weigh.
    StartWord "(?i)" {
        r"\b(?:start(?:s|ing|up|-up)?|restart\w*|launch\w*|boot(?:ing)?|begin(?:s|ning)?|entering)\b" => "Starting",
    }
    VersionWord "(?i)" {
        r"\bversion\W{1,4}v?\d+\.\d|\b(?:copyright|welcome)\b" => "Version 2.1",
    }
    SetUpWord "(?i)" {
        r"\b(?:initiali|config|load|enabled|using|regist|setting|default|plugin|module)" => "Loading",
    }
    ReadyWord "(?i)" {
        r"\b(?:ready|started|listen(?:s|ing)?|serving|accepting|(?:is|now) (?:running|up)|up and running|established|initiali[sz]ed|connected|logged in|successfully registered|loaded in|sync(?:ed| done| complete))\b" => "Oven started",
    }
    StopWord "(?i)" {
        r"\b(?:exit|stop|shut|clos(?:ing|ed)|terminat|destroy|unregister|kill|abort|quit|bye|signal|sigterm)" => "Stopping",
    }
    WorkWord "(?i)" {
        r"\b(?:install|build|compil|clon|fetch|deploy|push|upload|test|migrat|upgrad|generat|prepar|train|backup|restor|appl[yi]|plan|packag|publish|check|run)" => "Installing",
    }
    StepWord "(?i)" {
        r"^\W*(?:[\w.-]+\W+){0,2}(?:phase|stage|step|epoch|round|fold|trial|iteration)\b" => "Entering phase BUILD",
        r"^\W*executing\W*%|^\W*\[\d+/\d+\]" => "[2/4] Baking",
    }
    /// The group is the name of the step.
    StepLeadIn "(?i)" {
        r"^(?:(?:starting|entering|running|beginning) )?(?:phase|stage|step)(?: is)?[\s#\d/:.-]+(\W?[a-z].*)" => "Entering phase BUILD",
    }

    // How a run ended.
    JobTimedOut "" {
        r"No output has been received in|Too long with no output|Job failed: execution took longer" => "Too long with no output",
        r"(?:job|action)\b.* (?:exceeded the maximum|has timed out|ran longer than the maximum)" => "The action has timed out.",
        r"^Build timed out|Job complete, result: TIMED_OUT" => "Build timed out",
    }
    JobCancelled "" {
        r"^The [Oo]peration (?:was|will be) cancell?ed|runner has received a shutdown signal" => "The operation was canceled.",
        r"^Finished: ABORTED|Job failed: cancell?ed|^Done: Job Cancelled|^Build was (?:cancell?ed|aborted)" => "Finished: ABORTED",
    }
    JobFailed "" {
        r"Done\. Your build exited with [1-9]|Your build has been stopped" => "Done. Your build exited with 1.",
        r"^Finished: (?:FAILURE|UNSTABLE)|^(?:ERROR: )?Job failed\b|Job complete, result: (?:POST_)?FAILURE" => "Finished: FAILURE",
    }
    JobPassed "" {
        r"Done\. Your build exited with 0|^Finished: SUCCESS|^Job succeeded|Job complete, result: SUCCESS" => "Job succeeded",
    }
    /// The group is the code.
    ExitCode "(?i)" {
        r#"(?:\bexit[ _]?(?:code|status|value)|\bexited(?: with)?(?: (?:an? |non-zero )*(?:exit |error )?(?:code|status))?|return code of \[.*\]|non-zero (?:exit )?code|failed with (?:error )?(?:code|status))(?: was| is| of)?[ :=('"]+(-?\d+)\b"# => "Bash exited with code '1'.",
    }
    CommandFailed "(?i)" {
        r"\b(?:build|archive|compilation|configuration|installation|test run) (?:has )?(?:failed|failure)\b|\bcommand failed\b" => "BUILD FAILED",
        r"\*\* test failed|build did not complete|ninja: build stopped|configuring incomplete|errors while running ctest" => "ninja: build stopped",
        r"make(?:\.exe)?(?:\[\d+\])?: \*\*\*|^configure: error:|^rpm build errors|bad exit status from" => "make: *** [rye] Error 1",
        r"^npm (?:err!|error)|\belifecycle\b|^node\.js v[\d.]+$|^rake aborted|^execution halted" => "npm error code 1",
        r"^(?:error: )?(?:could not compile|aborting due to|test failed, to rerun|failed to (?:solve|build|compile)\b)" => "error: could not compile `oven`",
        r"subprocess-exited-with-error|metadata-generation-failed|evaluation failed :\(|^\(\d+ failures?\)$" => "error: metadata-generation-failed",
        r"\bbuild(?:er)? (?:of|for) \S+ failed|failed \(\w+ phase\)|^! emergency stop|fatal error occurred, no output" => "! Emergency stop.",
    }
    FailedOnWarnings "(?i)" {
        r"warnings? treated as errors|found too many warnings" => "cc1: all warnings treated as errors",
    }
    CommandPassed "(?i)" {
        r"\b(?:build|archive|test run) (?:success|succeeded|(?:completed|finished) successfully)|\*\* test succeeded" => "BUILD SUCCESSFUL",
        r"^successfully (?:installed|built|tagged)|congratulations :\)|compiled successfully|^done in [\d.]+m?s" => "Successfully built oven",
        r"^finished .*target\(s\) in|^\++ exit 0$" => "+ exit 0",
    }
    /// A count of at least one failure.
    FailureCount "(?i)" {
        r"(?:^|[^\w.:/#=-])'?[1-9]\d*'? (?:of \d+ )?(?:tests? |specs? |examples? )?(?:fail(?:ed|ing|ures?)|errors?|errored|offenses?)(?:$|[,.;)(|]| +(?:[\d(|]|in |out of|and |found|generated|detected|occurred))" => "3 failed, 40 passed",
        r"\b(?:failures|errors|failed|failing|fail)(?:: *|=)[1-9]\d*(?:$|[,.;) ])|^\W*fail [1-9]\d*$" => "Failures: 2",
    }
    TestsFailed "(?i)" {
        r"^(?:fail|failed|failures!|result: fail|failed tests:)$|^test result: failed|^fail\s+\S+\s+[\d.]+s$" => "FAIL",
    }
    TestsPassed "(?i)" {
        r"(?:^|[ ,(])(?:\d+ (?:tests? )?(?:passed|passing)|(?:0|no) (?:failures|failed|errors?))\b|all tests (?:passed|successful)" => "9 passed",
        r"^(?:# )?fail(?:ed|ures)?:? +0$|^(?:ok|pass|result: pass)$|^ok \(\w|^ok\s+\S+\s+(?:[\d.]+s|\(cached\))" => "ok  shop/oven  0.2s",
    }

    // The lines of a build's output.
    /// The group is what follows the level or the name that tools such as sbt and npm put before every line.
    ToolPrefix "" {
        r"^(?:\[(?:error|ERROR|info|INFO)\]|npm (?:ERR!|error)|\[[\d:]{8}\])\s+(.*)" => "[error] oven is cold",
    }
    Passed "" {
        r"^(?:--- |\[ *)?(?:PASS(?:ED)?|SKIP(?:PED)?|XFAIL|OK|Passed|Skipped)\b|^ok\s|^[✓✔√○↓]|^(?:success|successful|skip):\s" => "--- PASS: TestOven",
        r"(?:\.\.\. ?(?:ok|OK|ignored|skipped|yes|done)| (?:PASSED|SKIPPED|XFAIL)|: +OK)(?: +[\[(].*)?$| Passed +[\d.]+ sec" => "test bakes ... ok",
        r"\(ignored\)$|^\d+\) Skipped:|^not ok .*# TODO" => "not ok 4 # TODO",
    }
    Command "" {
        r"^(?:\$ |\++ [\w./'\[]|\[command\]|> \S+@[\d.]+ )" => "+ make rye",
    }
    Advice "(?i)" {
        r"^[\W\d]*(?:(?:note|hint|help|info):? )?(?:to see |for (?:more|further|help)\b|re-?run |run with |please (?:refer|see|report|check the log|file)|see (?:full|also|above|http|the |\S+ for ))" => "For more, see the manual",
        r"^[\W\d]*(?:(?:note|hint|help|info):? )?(?:get more |visit http|learn more|more info|read more|if you need support|a complete log of|after correcting the)" => "Learn more online",
        r"^[\W\d]*(?:(?:note|hint|help|info):? )?(?:this is probably not a problem|this (?:error originates|is an issue with)|try:$|\[?help \d\]|https?://\S+$)" => "* Try:",
        r"^[\W\d]*(?:(?:note|hint|help|info):? )?(?:\w+ <(?:goals|args)> |some errors have detailed|\S*[/\\]_logs[/\\]\S+$)" => "mvn <goals> -rf :oven",
    }
    FailedTest "" {
        r"^(?:--- |\[ *)?FAIL(?:ED|URE)? *[\]:]?\s+\S|^(?:failure|Failure): \S+(?: \[)?$|^not ok\b|^[✗✘✕✖×●] +[^\d\s]" => "--- FAIL: TestOven",
        r"^\d+\)(?: +\S|$)|^ERROR: \S+ \([\w.]+\)|^#\s+Failed test|^Failed \S+ \[\d" => "1) Oven heats up",
        r"\S +(?:\.\.\. ?(?:FAIL|ERROR)(?:ED)?|FAILED|\*\*\* FAILED \*\*\*|<<< (?:FAILURE|ERROR)!|\(Failed\))(?: +[\[(].*)?$|\*\*\*Failed|\S  +FAIL +[\d.]+s" => "test bakes ... FAILED",
    }
    /// It looks like a failed test, but is about a whole build or task.
    NoTest "" {
        r"^(?:\*\* )?(?:BUILD|FAILURE: Build|FAILED \()|^> Task |^test result|[Bb]uild failed|not run successfully" => "BUILD FAILED",
        r"^FAILED: (?:\[code=|\S*/\S+ *$)|^\[FAILED\] \w+ .* " => "FAILED: out/oven.o",
    }
    FailedPackage "(?i)" {
        r"^fail\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])$" => "FAIL shop/oven 0.2s",
    }
    /// The line says only that something else failed.
    Consequence "(?i)" {
        r"^\W*fail(?:ed|ure)?\W*$|one or more errors\W*$|\d subtests? failed|did not run successfully|invocationerror|' errored after" => "Failed!",
        r"recipe for target .* failed|(?:leaving|entering) directory|not remade because|^compilation terminated|\bld returned \d+ exit" => "compilation terminated.",
        r"marked build as failure|the build has been terminated|^> task \S+ failed|^failed: (?:\[code=|\S*/\S+$)" => "> Task :bake FAILED",
    }
    /// A tool's verdict gives a reason too, unless it also has [`Tag::NoReason`].
    Reason "(?i)" {
        r"\*\*\* [^\[]|^configure: error:|^npm (?:err!|error) +(?:[^\sc]|c[^o]|co[^dm])|failed to solve: [^p]" => "make: *** No rule",
        r"(?:failed|failure)\W*: .*\w+ \w+ \w+|(?:code|status):? \d+\W*: \w+ \w+" => "Build failed: gas is off",
    }
    NoReason "(?i)" {
        r"\*\*\* waiting for|command failed: |(?:exit|non-zero) \w+:? \d+\W*$" => "make: *** Waiting for jobs",
        r"^npm \S+ +(?:errno|exit status|failed at|path |argv|\S+@\S+ \S+: `|test failed|lifecycle|workspace|location|$)" => "npm ERR! errno 1",
    }
    ErrorChain "(?i)" {
        r#"^error: (?:[^"`]*: ){3}"# => "error: bake: heat: gas: off",
    }
    /// A place in the code or an excerpt of it, and nothing else.
    Place "" {
        r"^(?:-->|at|from|#|In \[\w+\] at:|Error Trace:|❯)?\s*[\w./\\@:+~-]+\.[a-z]{1,5}:\d+(?::\d+)?:?(?: @ .*| \w+(?:Error|Exception)| \+0x\w+|:? ?in [`'<\w].*)?$" => "--> src/oven.rs:4:9",
        r#"^at .*(?:\(.*\)|:\d+)(?: ~?\[.*\])?(?: \{)?$|^File ".*", line \d+(?:, in .*)?$|^\.\.\. \d+ more"# => "at Oven.bake(Oven.java:4)",
        r"^>? *\d+ +[|│](?: |$)" => "4 | bake(rye)",
    }
    /// An error of a compiler, a linker, a linter or a memory checker.
    Diagnostic "" {
        r"^\S.*(?::\d+|\(\d+(?:, ?\d+)?\)) ?[:-] ?(?:fatal |parse |runtime |syntax )?(?:error|Error|ERROR|LaTeX Error)\b" => "oven.c:4:9: error: no gas",
        r"^error(?:\[\w+\]| [A-Z]+\d+):|^e: |^\d+:\d+\s+error\s|^\S+\.\w+:\[\d+,\d+\] |^ERROR in \S| : error [A-Z]+\d+|^CMake Error" => "error[E0308]: mismatched types",
        r"^! (?:LaTeX Error|Package \S+ Error|Undefined |Missing |Font |Fatal |I can't|Extra |Misplaced |File ended)|^\S+\.tex:\d+: [A-Z]" => "! Undefined control sequence.",
        r"undefined reference to|multiple definition of|nothing provides|have unmet dependencies" => "undefined reference to `bake'",
        r"^(?:==\d+== ?)?(?:ERROR|WARNING): \w+Sanitizer:|^==\d+== (?:Invalid (?:read|write|free)|.* uninitialised value)" => "==71== Invalid write of size 4",
    }
    Warning "(?i)" {
        r"^\W*(?:\S+ )?(?:\S+ )?\[?warn(?:ing)?\b|^\S+ (?:\w+: )?\w+warning:|^\W*deprecat" => "warning: unused tray",
    }
    Heading "(?i)" {
        r"^[^[:alnum:]]*(?:\d+\) )?(?:(?:summary of )?failures?|errors?|failed (?:tests|examples)|tests in error|failing scenarios|offenses)[^[:alnum:]]*$" => "Failures:",
        r"^[-+] (?:expected|received)(?: +[-+] \d+)?$" => "- Expected",
        r"^[^[:alnum:]]*(?:\d+\) )?(?:what went wrong|caused by|compilation error|the following tests failed|traceback \(most recent call last\)|summary of all failing tests)[^[:alnum:]]*$" => "* What went wrong:",
    }
    Exception "" {
        r#"(?:^|[ "'\t(])(?:[\w.$\\:]*[.\\:])?[A-Z]\w*(?:Error|Exception|Failure)(?: \[\w+\]| ?)(?::|$)|^Errno::E"# => "ValueError: no flour",
    }
    Error "" {
        r#"(?:^|[ "'\t(:])(?:[Ff]atal|FATAL|[Ee]rror|ERROR)(?: \w+\d+)?:(?:\s|$)|^(?:E:|\*\* \(\w)|make\S*: \*\*\* "# => "fatal: no gas",
    }
    Assertion "(?i)" {
        r"^\W*(?:\S+:\d+:? )?(?:(?:un)?expect(?:ed)?\b|assert\w*|(?:actual|received|got|left|right|but was)\s*:|failed asserting)" => "expected: 4",
        r"\b(?:want(?:ed)?|expected)\b.*\b(?:got|but|actual)\b|\bgot\b.*\b(?:want|expected)\b|mismatch|not equal" => "heat: got 3, want 4",
    }
    /// A file, a line and a message.
    Located "" {
        r"^\S*[\w)]\.[A-Za-z]\w{0,5}(?:: ?\d+(?::\d+)?| ?\(\d+(?:, ?\d+)?\)) ?:? +\S.*\w" => "oven.go:9: too hot",
    }
    /// Loggers write their call site with no column.
    LocatedWithColumn "" {
        r"^\S+(?::\d+:\d+|\(\d+, ?\d+\))" => "oven.go:9:2: too hot",
    }
    LocatedNote "" {
        r"^\S+ (?:note|info|hint|remark):" => "oven.c:9:2: note: declared here",
    }
    /// A command's name, as it puts that before a complaint.
    ToolName "" {
        r"^[a-z./][\w./-]*: " => "cp: cannot stat 'rye'",
    }
    ToolRemark "(?i)" {
        r"^\S*\W?(?:warn|note|info|debug)|: warning" => "tar: warning: missing rye",
    }
    Diff "" {
        r"^(?:diff |@@ |--- [\w./]|\+\+\+ [\w./]|[-+]\t|[-+]  )|^Diff in " => "@@ -1,3 +1,4 @@",
    }
    /// The line says what failed and leaves the reason to the next, though it ends in no colon.
    ReasonFollows "" {
        r"^\s*(?:Execution failed for task|A problem occurred|Could not resolve all )" => "Execution failed for task ':bake'.",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_has_its_example_and_not_a_plain_sentence() {
        for &(tag, phrase, example) in ROWS {
            let row = fixed_regex::compile(phrase).unwrap();
            assert!(row.is_match(example) && tag.is_in(example), "{tag:?}: {phrase} misses {example}");
            assert!(!tag.is_in("Rye loaves cool by the door"), "{tag:?}");
        }
    }
}
