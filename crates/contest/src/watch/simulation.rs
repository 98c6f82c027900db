//! A randomised test of the state machine. [`World`] stands in for the files, Cargo, the workers
//! and the user. It sends events in seeded random orders, and checks the effects that come back.

use super::keys::Key;
use super::machine::{Change, Effect, Event, Machine};
use super::metadata::{ProblemFacts, WorkspaceFacts};
use super::round::ProblemResult;
use super::worker::{Task, WorkItem};
use crate::examine::{Examination, Objection, Submission};
use fastrand::Rng;
use std::time::{Duration, SystemTime};

const PROBLEMS: [&str; 3] = ["a", "b", "c"];

/// The state of a problem's inputs, as two counters of changes: one for its files, and one for what
/// only Cargo can see.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
struct Version {
    files: u32,
    cargo: u32,
}

impl Version {
    /// The bundle that this version gives.
    fn text(self) -> String {
        format!("{self:?}")
    }

    /// Whether this version passes its cases. An arbitrary third of all versions fail.
    fn is_correct(self) -> bool {
        !(self.files + self.cargo).is_multiple_of(3)
    }
}

/// The running worker.
struct Running {
    item: WorkItem,
    /// The version of each problem that the worker sees.
    read: [Version; 3],
    messages_sent: u32,
}

#[derive(Clone, Copy)]
struct SimulatedIdleWorker {
    /// [`World::fingerprints`] when the worker was started, which it is to check.
    fingerprints: [Option<u32>; 3],
    has_loaded: bool,
}

#[derive(Default)]
struct World {
    machine: Machine,
    /// The true version of each problem. Like the other arrays, it is in the order of [`PROBLEMS`].
    current: [Version; 3],
    /// The `cargo` counter that each problem's result was built from. `None` if it has no fresh
    /// result.
    fingerprints: [Option<u32>; 3],
    idle_worker: Option<SimulatedIdleWorker>,
    /// The versions at the time when the metadata was last loaded.
    loaded_versions: [Version; 3],
    running: Option<Running>,
    /// Whether Cargo fails to read the workspace.
    is_broken: bool,
    /// The name of the contest that was imported last.
    contest: u32,
    /// The time of the last save, in milliseconds.
    clock: u64,
    /// Whether the user has answered `y` to the question about the current command.
    is_confirmed: bool,
    /// Whether a question has been asked since the last key.
    is_asked: bool,
    /// How many cases the user has finished typing.
    cases_ended: usize,
    /// How many jobs to add a case have been started.
    cases_added: usize,
    deliveries: usize,
}

fn index(problem: &str) -> usize {
    PROBLEMS.iter().position(|name| *name == problem).unwrap()
}

impl World {
    /// Gives an event to the machine, then checks and simulates its effects.
    fn handle(&mut self, event: Event) {
        for effect in self.machine.handle(event) {
            match effect {
                Effect::LoadMetadata => {
                    self.idle_worker = Some(SimulatedIdleWorker {
                        fingerprints: self.fingerprints,
                        has_loaded: false,
                    });
                }
                Effect::RemoveStaleFiles => {
                    assert!(self.idle_worker.is_some_and(|idle| idle.has_loaded))
                }
                Effect::Start(item) => {
                    assert!(self.running.is_none());
                    assert!(self.idle_worker.take().is_some_and(|idle| idle.has_loaded));
                    // A worker reads the files as they are, but uses the metadata that it loaded.
                    self.cases_added += usize::from(matches!(item.task, Task::AddCase(_)));
                    let read = [0, 1, 2].map(|at| Version {
                        cargo: self.loaded_versions[at].cargo,
                        ..self.current[at]
                    });
                    self.running = Some(Running { item, read, messages_sent: 0 });
                }
                Effect::Stop => assert!(!self.running.take().unwrap().item.task.edits_files()),
                Effect::Ask(_) => self.is_asked = true,
                Effect::Send(examination) => {
                    let version = self.current[index(&examination.problem)];
                    assert_eq!(examination.submission.as_ref().unwrap().text, version.text());
                    assert_eq!(Some(&examination.problem), self.machine.round.focus.as_ref());
                    assert!(version.is_correct() || self.is_confirmed);
                    self.deliveries += 1;
                }
                Effect::Show(page) => {
                    assert_eq!(Some(&page.problem), self.machine.round.focus.as_ref())
                }
                _ => {}
            }
        }
    }

    fn press(&mut self, key: Key) {
        let is_typing = matches!(self.machine.mode, super::actions::Mode::Typing { .. });
        self.cases_ended += usize::from(is_typing && key == Key::End);
        if std::mem::take(&mut self.is_asked) {
            self.is_confirmed = key == Key::Char('y');
        } else if matches!(self.machine.mode, super::actions::Mode::Ready) {
            self.is_confirmed = false;
        }
        self.handle(Event::Key(key));
    }

    /// Changes a file of each of these problems: its solution if `is_solution`, or else another
    /// input.
    fn save(&mut self, problems: &[usize], is_solution: bool) {
        self.clock += 70;
        let edited = SystemTime::UNIX_EPOCH + Duration::from_millis(self.clock);
        let mut changes = Vec::new();
        for &at in problems {
            self.current[at].files += 1;
            self.fingerprints[at] = None;
            changes.push(Change {
                problem: PROBLEMS[at].into(),
                saved: is_solution.then_some(edited),
                is_stale: true,
            });
        }
        self.handle(Event::Changed(changes));
    }

    /// Saves a solution without changing it, long after any other save.
    fn save_unchanged(&mut self, at: usize) {
        self.clock += 1000;
        let saved = Some(SystemTime::UNIX_EPOCH + Duration::from_millis(self.clock));
        let problem = PROBLEMS[at];
        self.handle(Event::Changed(vec![Change {
            problem: problem.into(),
            saved,
            is_stale: false,
        }]));
        assert_eq!(self.machine.round.focus.as_deref(), Some(problem));
    }

    /// Lets the idle worker finish loading the metadata. Returns false if none is loading.
    fn step_idle_worker(&mut self) -> bool {
        let Some(SimulatedIdleWorker { fingerprints, has_loaded: false }) = self.idle_worker else {
            return false;
        };
        if self.is_broken {
            self.idle_worker = None;
            self.handle(Event::CargoFailed("broken".into()));
            return true;
        }
        self.idle_worker = Some(SimulatedIdleWorker { fingerprints, has_loaded: true });
        self.loaded_versions = self.current;
        let stale = (0..3)
            .filter(|&at| fingerprints[at].is_some_and(|cargo| cargo != self.current[at].cargo));
        let changes: Vec<_> = stale
            .map(|at| Change { problem: PROBLEMS[at].into(), saved: None, is_stale: true })
            .collect();
        for change in &changes {
            self.fingerprints[index(&change.problem)] = None;
        }
        let problem =
            |name: &str| ProblemFacts { has_generator: name != "c", ..ProblemFacts::default() };
        let facts = WorkspaceFacts {
            problems: PROBLEMS.map(|name| (name.into(), problem(name))).into(),
            contest: Some(self.contest.to_string()),
            round: PROBLEMS.map(|name| (name.into(), name.into())).into(),
            open: None,
        };
        self.handle(Event::MetadataLoaded(facts, changes));
        true
    }

    /// Lets the running worker take its next step. Returns false if none is running. A judging
    /// sends a partial result, then a complete one, and then exits. Any other job just exits.
    fn step_running_worker(&mut self) -> bool {
        let Some(running) = &mut self.running else { return false };
        running.messages_sent += 1;
        if running.item.task != Task::Judge || running.messages_sent == 3 {
            self.running = None;
            self.handle(Event::WorkerEnded);
            return true;
        }
        let at = index(&running.item.problem);
        let read = running.read[at];
        let is_complete = running.messages_sent == 2;
        assert_eq!(read.files, self.current[at].files, "a save has not stopped its judging");
        self.fingerprints[at] = Some(read.cargo);
        let examination = Examination {
            problem: PROBLEMS[at].into(),
            objection: (!read.is_correct()).then(|| Objection::Doubtful(String::new())),
            submission: Some(Submission { text: read.text(), ..Submission::default() }),
            ..Examination::default()
        };
        self.handle(Event::Examined(ProblemResult {
            examination: examination.into(),
            is_complete,
        }));
        true
    }

    /// Makes one random thing happen: a save, a change that only Cargo sees, a key or a worker's
    /// step.
    fn random_event(&mut self, rng: &mut Rng) {
        match rng.u8(..41) {
            0 | 1 => self.save(&[rng.usize(..3)], rng.bool()),
            2 => self.save(&[0, 1, 2][rng.usize(..2)..], rng.bool()),
            3 => {
                self.current[rng.usize(..3)].cargo += 1;
                self.contest += u32::from(rng.bool());
                self.is_broken = rng.u8(..8) == 0;
                self.handle(Event::LayoutChanged);
            }
            4 if self.running.as_ref().is_some_and(|running| running.item.task == Task::Stress) => {
                self.handle(Event::StressStale)
            }
            4..12 => {
                self.press(Key::Char(rng.choice("sssyyyctax".chars().collect::<Vec<_>>()).unwrap()))
            }
            12..15 => {
                let others =
                    [Key::Next, Key::Previous, Key::Escape, Key::End, Key::Pasted("sy".into())];
                self.press(rng.choice(others).unwrap())
            }
            40 => self.save_unchanged(rng.usize(..3)),
            15..27 => _ = self.step_idle_worker(),
            _ => _ = self.step_running_worker(),
        }
    }
}

#[test]
fn in_any_order_of_events_only_fresh_bundles_are_delivered_and_all_work_ends() {
    let mut deliveries = 0;
    for seed in 0..1500 {
        let mut world = World::default();
        let rng = &mut Rng::with_seed(seed);
        world.handle(Event::LayoutChanged);
        world.step_idle_worker();
        for _ in 0..rng.usize(..200) {
            world.random_event(rng);
        }

        // Repair the workspace, cancel any question, and let the workers finish.
        world.is_broken = false;
        world.handle(Event::LayoutChanged);
        world.press(Key::Escape);
        let steps = (0..100)
            .take_while(|_| world.step_idle_worker() || world.step_running_worker())
            .count();
        assert!(steps < 100 && !world.machine.is_busy(), "seed {seed} never falls quiet");
        assert_eq!(world.cases_added, world.cases_ended, "seed {seed} has lost a case");
        for (name, version) in PROBLEMS.into_iter().zip(world.current) {
            let result = world.machine.round.complete_result(name);
            let text = result.map(|result| result.submission.as_ref().unwrap().text.clone());
            assert!(text.is_some() || version.files == 0, "seed {seed} has not judged {name}");
            assert!(
                text.is_none_or(|text| text == version.text()),
                "seed {seed} is stale on {name}"
            );
        }
        deliveries += world.deliveries;
    }
    assert!(deliveries > 500, "only {deliveries} handovers were tried");
}
