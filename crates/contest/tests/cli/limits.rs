//! What the judge measures and cleans up. The solutions are in Rust, so this runs on every system.

use crate::scratch::{Scratch, eventually, problem, run};
use crate::transcript::Transcript;
use std::{fs::File, process::Stdio};

/// Its input says how it misbehaves. A child holds a lock on a file for as long as it lives.
const SOLUTION: &str = r#"
use std::{env, fs, hint::black_box, process::Command, thread, time::*};

fn down(n: u32) {
    let frame = [1u8; 100];
    if n > 0 { down(n - 1) }
    black_box(&frame);
}

fn main() {
    let nap = || thread::sleep(Duration::from_secs(100));
    if let Some(path) = env::args().nth(1) {
        let file = fs::File::create(&path).unwrap();
        file.lock().unwrap();
        fs::write(path + ".taken", "").unwrap();
        return nap();
    }
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    match input.split_once(' ').unwrap() {
        ("deep", n) => down(n.parse().unwrap()),
        ("hold", n) => {
            black_box(vec![1u8; n.parse::<usize>().unwrap() << 20]);
            thread::sleep(Duration::from_millis(100));
        }
        ("spin", "here") => loop {},
        ("spin", _) => thread::spawn(|| loop {}).join().unwrap(),
        ("nap", _) => nap(),
        (how, path) => {
            Command::new(env::current_exe().unwrap()).arg(path).spawn().unwrap();
            while fs::metadata(format!("{path}.taken")).is_err() {}
            if how == "stay" { nap() }
        }
    }
    println!("2");
}
"#;

fn misbehaving(settings: &str) -> Scratch {
    let scratch = problem(settings);
    scratch.solution(SOLUTION);
    scratch
}

#[test]
#[ignore = "slow; `just prove` runs it"]
fn the_stack_the_time_and_the_memory_are_held_to_the_judges() {
    let _transcript = Transcript::start();
    let scratch = misbehaving("time-limit-ms = 1000\nmemory-limit-mb = 128");
    for (input, status) in [
        ("deep 500000", 0),
        ("hold 60", 0),
        ("hold 300", 1),
        ("nap now", 1),
        ("spin here", 1),
        ("spin elsewhere", 1),
    ] {
        scratch.write("fixtures/p/a.in", input);
        let mut tool = scratch.tool("judge .");
        run(tool.current_dir(scratch.join("crates/p/src"))).exits(status).record_verdicts();
    }
    scratch.write("fixtures/p/a.in", "deep 500000");
    scratch.contest("run p a").exits(0).stdout_has(&["2"]);
}

#[test]
fn a_child_ends_with_its_run_and_with_the_tool() {
    let scratch = misbehaving("time-limit-ms = 100000");
    for how in ["leave", "stay"] {
        let lock = scratch.join(how);
        scratch.write("fixtures/p/a.in", format!("{how} {}", lock.display()));
        let mut tool = scratch.tool("judge p").stdout(Stdio::null()).spawn().unwrap();
        assert!(eventually(|| lock.with_extension("taken").exists()));
        if how == "stay" {
            assert!(File::open(&lock).unwrap().try_lock().is_err());
            tool.kill().unwrap();
        }
        assert_eq!(tool.wait().unwrap().success(), how == "leave");
        assert!(eventually(|| File::open(&lock).unwrap().try_lock().is_ok()));
    }
}
