//! The choices that come from a machine being a little slow.
//!
//! While exploring, the loop may lose time just before it sets a timer or looks for due ones.
//! Nothing happens more than the slack later than it would on a machine that loses none.

use std::time::Duration;

use super::{
    Chooser, Core, Time, current,
    timeline::{History, Reach, TimerStart},
    with_current,
};
use crate::runtime::current_site;

const MILLISECOND: Duration = Duration::from_millis(1);

impl Core {
    /// See [`start_timer`].
    #[inline]
    pub(crate) fn start_timer(&self, delay: Duration) -> Time {
        self.close_groups();
        if let Some(chooser) = &self.chooser {
            self.maybe_dawdle(chooser, delay);
        }
        let start = self.clock.now();
        self.make_way_for_timer(start + delay);
        start
    }

    fn maybe_dawdle(&self, chooser: &Chooser, delay: Duration) {
        let history = &mut *self.timeline.0.borrow_mut();
        let spare = chooser.slack.saturating_sub(history.lateness).as_millis() as usize;
        let choice = (spare > 0).then(|| chooser.position());
        let millis = chooser.choose(spare + 1, &|millis| {
            let place = current_site().map(|site| format!(" at {site}")).unwrap_or_default();
            format!(
                "{millis} ms passed just before the {} ms timer was set{place}",
                delay.as_secs_f64() * 1e3
            )
        });
        let lost = MILLISECOND * millis as u32;
        self.clock.advance_to(self.clock.now() + lost);
        history.lateness += lost;
        let History { stretch, lateness, .. } = *history;
        let start = self.clock.now();
        let due = (start + delay).whole_millis();
        let meets_outside =
            self.outside.may_bring_anything_by(start + delay + chooser.slack + MILLISECOND);
        history.late_timers.insert(due, lateness);
        history.timers.push(TimerStart { choice, start, delay, due, stretch, meets_outside });
    }
}

/// The time from which a new timer's `delay` counts. While exploring, time may pass first.
#[inline]
pub(crate) fn start_timer(delay: Duration) -> Time {
    with_current(|core| core.start_timer(delay))
}

/// Asks whether a timer's `deadline`, which is still ahead, has come by the time the host looks.
/// If so the clock now stands there. Always false in an ordinary run. `timer` names it in words.
pub(crate) fn maybe_reach(deadline: Time, timer: impl Fn() -> String) -> bool {
    let core = current();
    let Some(chooser) = &core.chooser else { return false };
    let now = core.clock.now();
    let lost = deadline - now;
    if lost.is_zero() || core.timeline.0.borrow().lateness + lost > chooser.slack {
        return false;
    }
    let choice = chooser.position();
    let reached =
        chooser.choose(2, &|_| format!("{} was already due when the loop looked", timer()));
    let history = &mut *core.timeline.0.borrow_mut();
    let tasks_before = history.tasks.len();
    history.reaches.push(Reach { choice, time: now.whole_millis(), tasks_before });
    if reached == 1 {
        history.lateness += lost;
        core.clock.advance_to(deadline);
    }
    reached == 1
}
