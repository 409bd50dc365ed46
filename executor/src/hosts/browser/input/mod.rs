//! What a user does, and when.

mod keyboard;

use std::{cell::RefCell, time::Duration};

use super::{Origin, browser, dom, ui_events::WHEEL_EVENT, viewport};
use crate::{
    event_loop::{Arrival, Time, arrive_between, fail, now},
    heap::{Result, lit},
    runtime::{SortedMap, closure_job, observe::Cause, realm_local},
    web::events::{Event, Flag},
};

/// Something that a user does, for [`EventLoop::input`](crate::EventLoop::input) and
/// [`Running::send`](crate::Running::send).
///
/// Each action is one task. Its events are trusted, and microtasks run after each listener.
#[derive(Clone, Debug, PartialEq)]
#[must_use = "input does nothing until it is given to a loop"]
pub struct Input {
    action: Action,
    count: u32,
    interval: Duration,
}

#[derive(Clone, Debug, PartialEq)]
enum Action {
    Click(String),
    Key(String),
    Text(String),
    ScrollTo(f64),
    ScrollBy(f64),
    Resize(u32, u32),
}

impl Input {
    fn once(action: Action) -> Self {
        Self { action, count: 1, interval: Duration::ZERO }
    }

    /// Presses and releases the mouse on the first element that matches `selector`, or on the page
    /// for `"document"` or `"window"`. The run fails if there is no such element by then.
    pub fn click(selector: impl Into<String>) -> Self {
        Self::once(Action::Click(selector.into()))
    }

    /// Presses and releases a key, named as in `KeyboardEvent.key`: `"a"`, `"Enter"`, `"Backspace"`.
    /// It goes to the element with the focus, and edits it if that is a text field.
    pub fn key(key: impl Into<String>) -> Self {
        Self::once(Action::Key(key.into()))
    }

    /// Types each character of `text` as a key, 100 ms apart unless [`Input::every`] says otherwise.
    pub fn text(text: impl Into<String>) -> Self {
        let text = text.into();
        let count = text.chars().count().try_into().unwrap_or(u32::MAX);
        Self { action: Action::Text(text), count, interval: Duration::from_millis(100) }
    }

    /// Scrolls the window to `top` pixels from the top. The `scroll` event comes with the next frame.
    pub fn scroll(top: impl Into<f64>) -> Self {
        Self::once(Action::ScrollTo(top.into()))
    }

    /// Turns the wheel: a `wheel` event, and unless that is cancelled, a scroll by `distance` pixels.
    pub fn scroll_by(distance: impl Into<f64>) -> Self {
        Self::once(Action::ScrollBy(distance.into()))
    }

    /// Resizes the window, which starts at 1280 by 720. The `resize` event comes with the next frame.
    pub fn resize(width: u32, height: u32) -> Self {
        Self::once(Action::Resize(width, height))
    }

    /// Does the action `count` times, `interval` apart. [`Input::scroll`] gets there in equal steps.
    pub fn burst(self, count: u32, interval: Duration) -> Self {
        let per_action = if let Action::Text(_) = self.action { self.count } else { 1 };
        Self { count: count.saturating_mul(per_action), interval, ..self }
    }

    /// Sets the time between the keys of a text, or between the actions of a burst.
    pub fn every(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }
}

impl Action {
    fn name(&self) -> &'static str {
        match self {
            Action::Click(_) => "click",
            Action::Key(_) | Action::Text(_) => "keydown",
            Action::ScrollTo(_) | Action::ScrollBy(_) => "scroll",
            Action::Resize(..) => "resize",
        }
    }

    /// `left` counts this action and those of its burst that are still to come.
    fn perform(&self, left: u32) -> Result<()> {
        let (from_left, from_top) = viewport::position();
        match self {
            Action::Click(selector) => click(selector)?,
            Action::Key(key) | Action::Text(key) => keyboard::press(key)?,
            &Action::ScrollTo(top) => {
                viewport::scroll_to(from_left, from_top + (top - from_top) / f64::from(left))
            }
            &Action::ScrollBy(distance) => {
                let wheel = Event::trusted(&WHEEL_EVENT, "wheel")
                    .flagged(&[Flag::Bubbles, Flag::Cancelable]);
                if wheel.with(lit!("deltaY"), distance).fire(dom::page_body().object())? {
                    viewport::scroll_to(from_left, viewport::position().1 + distance);
                }
            }
            &Action::Resize(width, height) => viewport::resize(width, height),
        }
        if let Action::Click(_) | Action::Key(_) = self {
            browser().frames.hurry();
        }
        Ok(())
    }

    /// The next action of a burst. A text gives up its first character, which goes to its end.
    fn next(&mut self) -> Action {
        let Action::Text(text) = self else { return self.clone() };
        let letter = text.remove(0);
        text.push(letter);
        Action::Key(if letter == '\n' { "Enter".into() } else { letter.into() })
    }
}

fn click(selector: &str) -> Result<()> {
    let found = match selector {
        "document" | "window" => Ok(vec![dom::page_body()]),
        _ => dom::select(selector),
    };
    let problem = match found.as_deref() {
        Ok([element, ..]) => return dom::click_as_user(element),
        Ok([]) => "no element matches it".to_owned(),
        Err(thrown) => thrown.clone().into_value().describe(),
    };
    fail(format!("at {}, the user cannot click `{selector}`: {problem}", now()));
    Ok(())
}

/// Only the next action is ever expected, so that exploring cannot put one user's actions out of order.
#[derive(Default)]
struct Planned(RefCell<Plan>);

#[derive(Default)]
struct Plan {
    inputs: SortedMap<(Time, u64), Input>,
    serial: u64,
    arrival: Option<Arrival>,
}

impl Plan {
    fn add(&mut self, time: Time, input: Input) {
        if input.count > 0 {
            self.serial += 1;
            self.inputs.insert((time, self.serial), input);
        }
    }

    fn expect_next(&mut self) {
        self.arrival.take().into_iter().for_each(Arrival::cancel);
        self.arrival = self.inputs.first().map(|((time, _), input)| {
            let (wait, label) = (time - now(), format!("the user's {}", input.action.name()));
            arrive_between(wait, wait, label, move || {
                realm_local::<Planned>().0.borrow_mut().queue_due(time.max(now()))
            })
        });
    }

    fn queue_due(&mut self, now: Time) {
        while let Some(((time, _), mut input)) = self.inputs.pop_first_if(|(time, _)| time <= now) {
            let (action, left) = (input.action.next(), input.count);
            browser().queue(
                Origin::new(Cause::Input, action.name()),
                closure_job(move || action.perform(left)),
            );
            self.add(time + input.interval, Input { count: left - 1, ..input });
        }
        self.expect_next();
    }
}

/// Plans the input that the builder was given.
pub(crate) fn expect_configured() {
    let planned = realm_local::<Planned>();
    let mut plan = planned.0.borrow_mut();
    browser()
        .options
        .inputs
        .iter()
        .for_each(|(time, input)| plan.add(Time::ZERO + *time, input.clone()));
    plan.expect_next();
}

pub(crate) fn expect_now(input: Input) {
    let planned = realm_local::<Planned>();
    let mut plan = planned.0.borrow_mut();
    plan.add(now(), input);
    plan.queue_due(now());
}
