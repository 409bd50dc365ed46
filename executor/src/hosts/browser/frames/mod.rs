//! The render step: <https://html.spec.whatwg.org/multipage/webappapis.html#update-the-rendering>.

mod report;
mod timing;

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

pub use self::report::{Frame, FrameReport, LateFrame};
use self::timing::Timing;
use super::{Browser, browser, task::Origin, viewport};
use crate::{
    event_loop::{Time, flush_output, now, run_callback, unlabelled},
    heap::{Job, Result, Value},
    runtime::{
        Call, Member, SortedMap, closure_job, is_halted, method,
        observe::{self, Cause, Event, Queue, Work},
    },
    web::events::arguments,
};

#[derive(Default)]
pub(super) struct Frames {
    timing: Timing,
    callbacks: RefCell<SortedMap<i32, Request>>,
    last_id: Cell<i32>,
    /// What is running, and since when, if a frame was wanted then.
    running: Cell<Option<(Origin, Option<Time>)>>,
    /// What has held the wanted frame back for longest.
    culprit: Cell<Option<(Origin, Duration)>>,
    /// While a frame is under way: when it was due.
    rendering: Cell<Option<Time>>,
    pub(super) report: RefCell<FrameReport>,
}

struct Request {
    callback: Callback,
    origin: Origin,
    /// The id under which an observer knows it.
    work: u64,
}

enum Callback {
    /// Takes the frame's timestamp.
    Function(Value),
    Job(Job),
}

impl Frames {
    pub(super) fn is_rendering(&self) -> bool {
        self.rendering.get().is_some()
    }

    /// The deadline of the frame that is under way or wanted.
    fn awaited(&self) -> Option<Time> {
        self.rendering.get().or(self.due())
    }

    pub(super) fn note_start(&self, origin: Origin) {
        self.running.set(Some((origin, self.awaited().map(|_| now()))));
    }

    /// Blames what is running, if it has kept a frame waiting for longer than anything else.
    pub(super) fn note_progress(&self) {
        let Some((due, (origin, start))) = self.awaited().zip(self.running.get()) else { return };
        let held = now() - start.map_or(due, |start| start.max(due));
        if held > self.culprit.get().map_or(Duration::ZERO, |(_, longest)| longest) {
            self.culprit.set(Some((origin, held)));
        }
    }
}

impl Browser {
    pub(super) fn request_frame_job(&self, job: Job) {
        let (job, work) = unlabelled(job, Cause::AnimationFrame);
        self.add_frame_request(Origin::new(Cause::AnimationFrame, ""), work, Callback::Job(job));
    }

    fn add_frame_request(&self, origin: Origin, work: Work, callback: Callback) -> i32 {
        let id = self.frames.last_id.get() + 1;
        self.frames.last_id.set(id);
        self.frames.callbacks.borrow_mut().insert(id, Request { callback, origin, work: work.id });
        observe::emit(|| Event::Queued { work, queue: Queue::Render });
        self.want_frame();
        id
    }

    pub(super) fn take_frame(&self) -> Job {
        closure_job(|| browser().render())
    }

    fn render(&self) -> Result<()> {
        let start = now();
        let due = self.begin_frame(start);
        self.frames.rendering.set(Some(due));
        self.idle.end_period(start);
        observe::emit(|| Event::Phase("render"));
        self.frames.note_start(Origin::new(Cause::Event, "scroll or resize"));
        viewport::fire_pending_events()?;
        self.run_frame_callbacks(start.as_millis_f64().into());
        self.frames.rendering.set(None);
        if !is_halted() {
            self.paint(start, due);
        }
        self.end_frame();
        if !self.frames.callbacks.borrow().is_empty() || viewport::has_pending_events() {
            self.want_frame();
        }
        Ok(())
    }

    /// The callbacks are those waiting now, less any that are cancelled meanwhile.
    fn run_frame_callbacks(&self, timestamp: Value) {
        let last_id = self.frames.last_id.get();
        let next = || Some(self.frames.callbacks.borrow_mut().pop_first_if(|id| id <= last_id)?.1);
        while let Some(Request { callback, origin, work }) = next().filter(|_| !is_halted()) {
            observe::emit(|| Event::Phase("render"));
            self.frames.note_start(origin);
            run_callback(|| {
                observe::running(work, || match callback {
                    Callback::Function(function) => {
                        function.call_with(std::slice::from_ref(&timestamp)).map(drop)
                    }
                    Callback::Job(job) => job.run(),
                })
            });
        }
    }

    fn paint(&self, start: Time, due: Time) {
        let culprit = self.frames.culprit.take().map(|(origin, _)| origin);
        let frame =
            self.frames.report.borrow_mut().add(start, due, self.options.frame_period, culprit);
        observe::emit(|| Event::Phase("paint"));
        observe::emit(|| Event::Frame { due: due.as_millis_f64(), dropped: frame.dropped });
        if let Some(hook) = &self.options.paint {
            flush_output();
            hook.borrow_mut()(&frame);
        }
    }
}

fn request(call: &Call) -> Result {
    let callback = arguments::callback(call, "Window")?;
    let origin = Origin::calling(Cause::AnimationFrame, callback);
    Ok(browser()
        .add_frame_request(origin, origin.work(), Callback::Function(callback.clone()))
        .into())
}

fn cancel(call: &Call) -> Result {
    let id = call.arg(0).to_int32()?;
    let request = browser().frames.callbacks.borrow_mut().remove(id);
    request.into_iter().for_each(|request| observe::emit(|| Event::Cancelled { id: request.work }));
    Ok(Value::UNDEFINED)
}

pub(super) static GLOBALS: &[Member] =
    &[method!("requestAnimationFrame", 1, request), method!("cancelAnimationFrame", 1, cancel)];
