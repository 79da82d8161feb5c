//! Values that nodes send to their output's receivers.

use std::any::Any;

use super::{GraphError, Playable, PlayableGraph, PlayableOutput};

/// A value that a node pushed to an output.
#[derive(Debug)]
pub struct Notification {
    origin: Playable,
    output: PlayableOutput,
    payload: Box<dyn Any + Send>,
}

impl Notification {
    /// The node that pushed it.
    pub fn origin(&self) -> Playable {
        self.origin
    }

    /// The output that it was pushed to.
    pub fn output(&self) -> PlayableOutput {
        self.output
    }

    /// The value, if it has this type.
    pub fn payload<T: Any>(&self) -> Option<&T> {
        self.payload.downcast_ref()
    }
}

/// Takes an output's notifications, in the order pushed, once the evaluation is over. A closure will do.
pub trait NotificationReceiver: Send + 'static {
    /// Takes one notification.
    fn on_notify(&mut self, notification: &Notification);
}

impl<F: FnMut(&Notification) + Send + 'static> NotificationReceiver for F {
    fn on_notify(&mut self, notification: &Notification) {
        self(notification);
    }
}

impl PlayableGraph {
    /// Queues a value for an output's receivers, which get it when an evaluation next ends or the graph stops.
    ///
    /// # Errors
    /// The output is stale.
    pub fn push_notification(
        &mut self,
        output: PlayableOutput,
        origin: Playable,
        payload: impl Any + Send,
    ) -> Result<(), GraphError> {
        self.output(output)?;
        self.end_straight_run();
        self.notifications.push(Notification { origin, output, payload: Box::new(payload) });
        Ok(())
    }

    #[inline]
    pub(super) fn deliver_notifications(&mut self) {
        if !self.notifications.is_empty() {
            self.notify_receivers();
        }
    }

    #[inline(never)]
    fn notify_receivers(&mut self) {
        for notification in self.notifications.drain(..) {
            if let Some(output) = self.outputs.get_mut(notification.output.0) {
                output.receivers.iter_mut().for_each(|receiver| receiver.on_notify(&notification));
            }
        }
    }
}
