//! The loop's clock, and futures that wait on it.

use std::{
    error::Error,
    fmt,
    future::poll_fn,
    panic::Location,
    pin::{Pin, pin},
    task::{Context, Poll},
    time::Duration,
};

use crate::event_loop::{current, read_clock, tasks::Nap, try_with_current};

/// The time since the loop started, on the clock that `performance.now()` reads.
///
/// Unlike `Instant`, it follows virtual time, in which each reading costs 0.01 ms.
///
/// # Panics
///
/// Outside a loop.
#[track_caller]
pub fn now() -> Duration {
    current();
    read_clock().elapsed()
}

/// Waits on one of the host's timers, which starts at this call, or at the first poll if the call
/// is outside a loop. The duration is rounded up to whole milliseconds, and on Node to at least one.
///
/// The timer keeps the loop alive. Dropping the future clears it.
#[inline]
#[track_caller]
pub fn sleep(duration: Duration) -> Sleep {
    let site = Location::caller();
    let timer = try_with_current(|core| core.map(|core| Nap::start(core, duration, site)));
    Sleep { duration, site, timer }
}

/// The future that [`sleep`] returns.
#[must_use = "dropping a sleep clears its timer"]
pub struct Sleep {
    duration: Duration,
    site: &'static Location<'static>,
    timer: Option<Nap>,
}

impl Future for Sleep {
    type Output = ();

    #[inline]
    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<()> {
        match &self.timer {
            // Made in one loop and awaited in another, it would wait for ever on the first one's timer.
            Some(timer) if !timer.is_left_behind() => timer.poll(context.waker()),
            _ => self.start_here().poll(context.waker()),
        }
    }
}

impl Sleep {
    #[cold]
    fn start_here(&mut self) -> &Nap {
        self.timer = None;
        self.timer.insert(Nap::start(&current(), self.duration, self.site))
    }
}

impl fmt::Debug for Sleep {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Sleep").field(&self.duration).finish()
    }
}

/// Gives the output of `future`, or drops it once `limit` has passed on the loop's clock.
///
/// ```
/// use std::time::Duration;
/// use jsloop::{EventLoop, TimedOut, sleep, timeout};
///
/// let slow = timeout(Duration::from_secs(1), sleep(Duration::from_secs(60)));
/// assert_eq!(EventLoop::node().virtual_time().block_on(slow), Err(TimedOut));
/// ```
#[track_caller]
pub fn timeout<F: IntoFuture>(
    limit: Duration,
    future: F,
) -> impl Future<Output = Result<F::Output, TimedOut>> {
    let mut timer = sleep(limit);
    async move {
        let mut future = pin!(future.into_future());
        poll_fn(|context| match future.as_mut().poll(context) {
            Poll::Ready(output) => Poll::Ready(Ok(output)),
            Poll::Pending => Pin::new(&mut timer).poll(context).map(|()| Err(TimedOut)),
        })
        .await
    }
}

/// The error of a [`timeout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimedOut;

impl fmt::Display for TimedOut {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the time limit passed")
    }
}

impl Error for TimedOut {}
