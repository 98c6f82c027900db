use crate::scratch::Scratch;
use crate::transcript::{Transcript, record};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

const EXTENSION: &str = "Origin: chrome-extension://abc\r\nContent-Type: application/json\r\n";

pub struct Listener {
    pub scratch: Scratch,
    tool: Child,
    address: String,
}

impl Listener {
    fn start() -> Listener {
        Listener::with("dependencies = []")
    }

    pub fn with(settings: &str) -> Listener {
        let scratch = Scratch::with_problem("");
        let root = scratch.read("Cargo.toml");
        scratch.write("Cargo.toml", format!("{root}[workspace.metadata.contest]\n{settings}"));
        let mut tool = scratch
            .tool("listen --port 0")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let greeting =
            BufReader::new(tool.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let address = greeting.split('/').nth(2).unwrap().to_owned();
        assert!(address.starts_with("127.0.0.1:"));
        Listener { scratch, tool, address }
    }

    fn post(&self, headers: &str, body: &str) -> String {
        post(&self.address, headers, body)
    }

    #[track_caller]
    pub fn post_task(&self, task: &Value) -> String {
        post_task(&self.address, task)
    }

    /// Records the body of the reply.
    #[track_caller]
    fn send(&self, task: &Value) {
        let reply = self.post_task(task);
        record(
            &format!("{} at {}", task["name"], task["url"]),
            reply.split_once("\r\n\r\n").unwrap().1,
        );
    }

    fn settings(&self, name: &str) -> toml::Value {
        let manifest: toml::Table =
            self.scratch.read(&format!("crates/{name}/Cargo.toml")).parse().unwrap();
        manifest["package"]["metadata"]["problem"].clone()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.tool.kill().unwrap();
        self.tool.wait().unwrap();
    }
}

fn open(address: &str, headers: &str, length: usize, body: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    let request = format!(
        "POST / HTTP/1.1\r\nHost: localhost\r\n{headers}Content-Length: {length}\r\n\r\n{body}"
    );
    stream.write_all(request.as_bytes()).unwrap();
    stream
}

fn post(address: &str, headers: &str, body: &str) -> String {
    let mut reply = String::new();
    open(address, headers, body.len(), body).read_to_string(&mut reply).unwrap();
    reply
}

#[track_caller]
pub fn post_task(address: &str, task: &Value) -> String {
    let reply = post(address, EXTENSION, &task.to_string());
    assert!(reply.starts_with("HTTP/1.1 200"), "{reply}");
    reply
}

pub fn task(name: &str, url: &str) -> Value {
    json!({
        "name": name, "group": "", "url": url, "memoryLimit": 1024, "timeLimit": 2500,
        "tests": [{ "input": "1\n", "output": "2\n" }], "testType": "single",
        "input": { "type": "stdin" }, "output": { "type": "stdout" },
    })
}

#[test]
fn a_problem_becomes_a_crate_once() {
    let _transcript = Transcript::start();
    let listener = Listener::start();
    let sum = task("A. Sum", "https://atcoder.jp/contests/abc7/tasks/abc7_a");
    listener.send(&sum);
    let expected = toml::toml! {
        title = "A. Sum"
        url = "https://atcoder.jp/contests/abc7/tasks/abc7_a"
        judge = "atcoder"
        time-limit-ms = 2500
        memory-limit-mb = 1024
        check = "tokens"
        unsolved = true
    };
    assert_eq!(listener.settings("abc7-a-sum"), expected.into());
    assert_eq!(listener.scratch.read("fixtures/abc7-a-sum/sample-1.in"), "1\n");
    assert_eq!(listener.scratch.read("fixtures/abc7-a-sum/sample-1.ans"), "2\n");

    listener.scratch.write("crates/abc7-a-sum/src/main.rs", "mine");
    listener.send(&sum);
    assert_eq!(listener.scratch.read("crates/abc7-a-sum/src/main.rs"), "mine");
}

#[test]
fn a_problem_is_one_crate_under_all_its_addresses_and_gains_its_samples() {
    let _transcript = Transcript::start();
    let listener = Listener::start();
    let mut first = task("B. Blank", "https://codeforces.com/contest/7/problems");
    (first["tests"], first["memoryLimit"]) = (json!([]), 1.into());
    listener.send(&first);
    let manifest = listener.scratch.read("crates/cf7-b-blank/Cargo.toml");

    let mut again = task("B. Пусто", "https://codeforces.com/problemset/problem/7/B?locale=ru");
    again["tests"][0]["output"] = "\n".into();
    listener.send(&again);
    assert_eq!(listener.scratch.read("fixtures/cf7-b-blank/sample-1.ans"), "\n");
    assert_eq!(listener.scratch.read("crates/cf7-b-blank/Cargo.toml"), manifest);
    listener.send(&task("B. Blank", "https://codeforces.com/contest/7/problem/B"));
    listener.send(&task("C. Blank", "https://codeforces.com/contest/7/problems"));
}

#[test]
fn another_language_makes_no_other_problem() {
    let _transcript = Transcript::start();
    let listener = Listener::start();
    let aoj = "https://judge.u-aizu.ac.jp/onlinejudge/description.jsp?id=ITP1_1_A";
    let timus = "https://acm.timus.ru/problem.aspx?space=1&num=1000";
    for (url, language) in [(aoj, "&lang=ja"), (timus, "&locale=ru")] {
        for (title, url) in [("Sum", url.to_owned()), ("Сумма", url.to_owned() + language)] {
            let mut task = task(title, &url);
            task["batch"] = json!({ "size": 1 });
            listener.send(&task);
        }
    }
}

#[test]
fn problem_zero_is_the_first_and_any_judges_crate_can_be_a_dependency() {
    let _transcript = Transcript::start();
    let listener = Listener::with("dependencies = [\"proconio\", \"superslice\"]");
    listener.send(&task("A1. Sum", "https://codeforces.com/contest/7/problem/0"));
    listener.send(&task("A1. Sum", "https://codeforces.com/contest/7/problem/A1"));
    let lines =
        "proconio = { version = \"=0.5.0\", features = [\"derive\"] }\nsuperslice = \"=1.0.0\"\n";
    assert!(listener.scratch.read("crates/cf7-a1-sum/Cargo.toml").contains(lines));
}

#[test]
fn a_letter_names_a_problem_of_the_last_contest() {
    let _transcript = Transcript::start();
    let listener = Listener::start();
    listener.send(&task("A - Old", "https://atcoder.jp/a"));
    for title in ["Hello", "World"] {
        let mut task = task(title, &format!("https://open.kattis.com/problems/{title}"));
        task["group"] = "Kattis".into();
        listener.send(&task);
    }
    assert_eq!(listener.settings("kattis-hello")["check"].as_str(), Some("tokens-any-case"));
    listener.scratch.contest("judge a --solution missing").exits(2).stdout_has(&["kattis-hello: "]);
    listener.scratch.contest("judge B --solution missing").exits(2).stdout_has(&["world: "]);
    let added = listener.scratch.contest("new b --checker");
    added.exits(0).stdout_has(&["crates/kattis-world/examples/kattis-world-checker.rs"]);

    let judge_a = || listener.scratch.contest("judge a --solution missing");
    judge_a().fails();
    listener.send(&task("A - New", "https://atcoder.jp/b"));
    listener.send(&task("A - Newer", "https://atcoder.jp/c"));
    judge_a().fails();
}

#[test]
fn a_named_file_becomes_a_setting_and_a_pattern_does_not() {
    let _transcript = Transcript::start();
    let listener = Listener::start();
    let mut cows = task("Cows", "u");
    cows["output"] = json!({ "type": "file", "fileName": "cows.out" });
    listener.send(&cows);
    assert_eq!(listener.settings("cows")["output-file"].as_str(), Some("cows.out"));
    cows["input"] = json!({ "type": "regex", "pattern": "cows.*[.]txt" });
    cows["name"] = "Cup".into();
    listener.send(&cows);
    assert!(listener.settings("cup").get("output-file").is_none());
}

#[test]
fn an_import_has_its_letter_its_tolerance_and_in_time_all_its_samples() {
    let _transcript = Transcript::start();
    let listener = Listener::start();
    let mut area = task("Problem C - Area", "https://open.kattis.com/x");
    area["group"] = "Kattis - NCPC 2026".into();
    area["tests"][0]["output"] = "1.5 -0.1234567 0.123456789012".into();
    listener.send(&area);
    assert_eq!(listener.settings("ncpc-2026-c-area")["check"]["tolerance"].as_float(), Some(1e-7));
    listener
        .scratch
        .contest("judge c --solution missing")
        .exits(2)
        .stdout_has(&["ncpc-2026-c-area: "]);
    listener.scratch.contest("judge a").fails();

    area["tests"] = json!([{ "input": "1", "output": "7" }, { "input": "2", "output": "8" }]);
    listener.send(&area);
    assert_eq!(listener.scratch.read("fixtures/ncpc-2026-c-area/sample-2.ans"), "8");
    assert!(listener.scratch.read("fixtures/ncpc-2026-c-area/sample-1.ans").starts_with("1.5"));
}

#[test]
fn a_judge_that_is_only_assumed_is_never_taken_for_granted() {
    let _transcript = Transcript::start();
    let listener = Listener::start();
    listener.send(&task("Known", "https://cses.fi/problemset/task/1068"));
    assert_eq!(listener.settings("known")["judge"].as_str(), Some("cses"));
    listener.send(&task("Other", "https://example.com/1"));
    listener.scratch.write("crates/other/src/main.rs", "fn main() {}");
    listener.scratch.contest("bundle other").exits(0).record_stderr();
    assert_eq!(listener.scratch.contest("bundle other --judge codeforces").exits(0).stderr, "");
    let manifest =
        listener.scratch.read("crates/other/Cargo.toml").replace("example.com", "cses.fi");
    listener.scratch.write("crates/other/Cargo.toml", manifest);
    listener.scratch.contest("bundle other").exits(0).record_stderr();
}

#[test]
fn every_title_gets_a_name_of_its_own() {
    let _transcript = Transcript::start();
    let listener = Listener::start();
    for title in ["Арбуз", "迷宫", "2048", "???", "Test"] {
        listener.send(&task(title, "https://example.com/one-page"));
    }
    std::thread::scope(|scope| {
        for contest in 0..3 {
            let listener = &listener;
            scope.spawn(move || {
                listener.post_task(&task("B", &format!("https://example.com/{contest}")))
            });
        }
    });
    for name in ["b", "b-2", "b-3"] {
        assert_eq!(listener.settings(name)["title"].as_str(), Some("B"));
    }
}

#[test]
fn dialogues_are_not_answers_and_files_are_pointed_out() {
    let _transcript = Transcript::start();
    let listener = Listener::start();
    let mut guess = task("Guess", "u");
    guess["interactive"] = true.into();
    guess["input"] = json!({ "type": "file", "fileName": "guess.in" });
    guess["timeLimit"] = Value::Null;
    listener.send(&guess);
    assert_eq!(listener.scratch.read("fixtures/guess/page/sample-1.interaction"), "<1\n>2\n");
    (guess["name"], guess["tests"]) = ("Bare".into(), json!([]));
    listener.send(&guess);
}

#[test]
fn text_from_a_page_stays_text() {
    let _transcript = Transcript::start();
    let listener = Listener::start();
    let title = "../x\"\n[lib] {{url}} \\ '''\r*/ \u{202e}<b>";
    listener.send(&task(title, "u\nfn main() {}"));
    assert_eq!(listener.settings("x-lib-url-b")["title"].as_str(), Some(title));
    assert!(
        listener
            .scratch
            .read("crates/x-lib-url-b/README.md")
            .contains("\\[lib\\] {{url}} \\\\ ''' \\*/ \\<b\\>")
    );
    listener.scratch.contest("bundle x-lib-url-b").exits(0);
}

#[test]
fn bad_and_stalled_requests_are_refused_and_serving_goes_on() {
    let _transcript = Transcript::start();
    let listener = Listener::start();
    let good = task("Good", "u");
    let _stalled = open(&listener.address, EXTENSION, 100, "{");
    for (headers, body, status) in [
        (
            "Origin: https://example.com\r\nContent-Type: application/json\r\n",
            good.to_string(),
            403,
        ),
        ("Origin: null\r\nContent-Type: application/json\r\n", good.to_string(), 403),
        ("Content-Type: text/plain\r\n", good.to_string(), 415),
        (EXTENSION, "{\"name\": 1}".into(), 400),
        (EXTENSION, " ".repeat((16 << 20) + 1), 413),
    ] {
        let reply = listener.post(headers, &body);
        assert!(reply.starts_with(&format!("HTTP/1.1 {status}")), "{reply}");
    }
    let mut status = String::new();
    BufReader::new(open(&listener.address, EXTENSION, usize::MAX, ""))
        .read_line(&mut status)
        .unwrap();
    assert!(status.contains("413"), "{status}");

    assert!(!listener.scratch.has("crates/good"));
    listener.send(&good);
}

#[test]
fn a_pages_invisible_spaces_do_not_reject_a_right_solution() {
    let listener = Listener::start();
    let mut sum = task("A. Sum", "https://atcoder.jp/contests/abc7/tasks/abc7_a");
    sum["tests"] = json!([{ "input": "\u{feff}1\u{a0}2\n", "output": "3\u{200b}\n\u{a0}\n3\n" }]);
    listener.post_task(&sum);
    let scratch = &listener.scratch;
    let solution = r#"fn main() {
        let line = std::io::stdin().lines().next().unwrap().unwrap();
        let sum: u8 = line.split(' ').map(|word| word.parse::<u8>().unwrap()).sum();
        println!("{sum}\n\n{sum}");
    }"#;
    scratch.write("crates/abc7-a-sum/src/main.rs", solution);
    scratch.contest("judge abc7-a-sum").exits(0).stdout_has(&["1 AC"]);

    // A file of the user's is taken as it is, so the report must show what differs.
    scratch.write("fixtures/abc7-a-sum/sample-1.ans", "3\n\u{a0}\n3\n");
    scratch.contest("judge abc7-a-sum").exits(1).stdout_has(&["`\\u{a0}`"]);
    assert!(listener.post_task(&sum).contains("sample-1.ans"));
}
