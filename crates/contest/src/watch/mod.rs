//! `contest watch`: judges whatever was just saved, and submits it at a key.

mod keys;
mod saves;
mod worker;

pub use worker::{FLAG as WORKER, serve};

use crate::commands::judge::Examination;
use crate::handover::hand_over;
use crate::report::{WatchScreen, screen};
use crate::status::Status;
use crate::{listen, outbox, output};
use anyhow::Result;
use keys::{Pause, Press};
use saves::{Kind, Saves};
use std::sync::mpsc::TryRecvError;
use std::sync::{Arc, Mutex};
use std::{path::Path, time::Duration};
use worker::{Message, Order, Worker};

/// How soon a key, or a line of a run, is noticed.
const TICK: Duration = Duration::from_millis(5);
/// As shells report Ctrl-C.
const INTERRUPTED: i32 = 130;

/// With a port, also takes problems from the browser.
pub fn watch(root: &Path, port: Option<u16>) -> Result<Status> {
    let (mut saves, importing) = (Saves::from_now(root)?, Arc::new(Mutex::new(())));
    let _server =
        port.map(|port| listen::start(root.into(), port, importing.clone())).transpose()?;
    say!("Watching. A save judges its problem, s submits that, and Ctrl-C stops.");
    let (keys, mut due, mut last, mut spare) = (keys::listen(), Vec::new(), None, None);
    let (mut running, mut pause) = (None::<(String, Worker)>, None::<Pause>);
    loop {
        let press = keys.try_recv().ok();
        if press.is_some() || saves.are_likely(TICK) {
            let (_whole_problems, fault) = (importing.lock(), saves.fault.clone());
            let mut look = saves.look();
            spare.take_if(|_| look.is_reloaded);
            look.changes.sort_by_key(|it| (Some(&it.problem) == last.as_ref(), it.edited));
            if let Some(error) =
                saves.fault.as_ref().filter(|_| saves.fault != fault || !look.changes.is_empty())
            {
                remark!("error", "{error}");
            }
            if let Some(newest) = look.changes.last() {
                running.take().inspect(|_| say!("  stopped for a newer save"));
                last = Some(newest.problem.clone());
                let own = look
                    .changes
                    .iter()
                    .filter(|it| it.kind != Kind::Shared || it.problem == newest.problem);
                (due, pause) = (own.rev().map(|it| it.problem.clone()).collect(), None);
                outbox::remove_stale(&saves.workspace, &|_| true)?;
            }
        }
        match (press, &last) {
            (Some(Press::Quit), _) => std::process::exit(INTERRUPTED),
            (Some(Press::Submit(keys)), Some(name)) => {
                (running, due, pause) = (None, vec![name.clone()], Some(keys))
            }
            (Some(_), None) => say!("No problem has been saved yet, so none is submitted."),
            (None, _) => {}
        }
        while let Some((name, worker)) = &running {
            match worker.message() {
                Ok(Message::Line(stream, text)) => output::print(stream, &text),
                Ok(Message::Judged(examination)) => {
                    let Examination { record, submission, objection, .. } = *examination;
                    saves.note_build(name, record);
                    if let (Some(_keys), Some(submission), None) =
                        (pause.take(), submission, objection)
                    {
                        let problem = saves.workspace.problem(name);
                        Status::of(
                            problem
                                .and_then(|it| hand_over(&it, &submission))
                                .map(|()| Status::Fine),
                        );
                    }
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => running = None,
            }
        }
        if running.is_none() && saves.fault.is_none() {
            let mut worker = spare.take().map_or_else(|| Worker::start(root), Ok)?;
            let Some(problem) = due.pop() else {
                spare = Some(worker);
                continue;
            };
            let ((rows, columns), has_colours) = (screen(), console::colors_enabled());
            say!("");
            worker.order(&Order {
                problem: problem.clone(),
                screen: WatchScreen { rows, columns },
                has_colours,
            })?;
            running = Some((problem, worker));
        }
    }
}
