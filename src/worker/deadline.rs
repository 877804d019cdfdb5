//! A timeout for a message or a block that may never arrive.

use std::{cell::Cell, rc::Rc};

use wasm_bindgen::prelude::*;

use crate::{global_scope, wake_up};

/// A timer that wakes the worker when it expires. Dropping it cancels the timer.
pub struct Deadline {
    has_passed: Rc<Cell<bool>>,
    timer: i32,
    _on_timeout: Closure<dyn Fn()>,
}

impl Deadline {
    pub fn after(millis: i32) -> Self {
        let has_passed = Rc::<Cell<bool>>::default();
        let flag = has_passed.clone();
        let on_timeout = Closure::new(move || {
            flag.set(true);
            wake_up::soon();
        });
        let timer = global_scope()
            .set_timeout_with_callback_and_timeout_and_arguments_0(on_timeout.as_ref().unchecked_ref(), millis);
        Self { has_passed, timer: timer.unwrap_throw(), _on_timeout: on_timeout }
    }

    pub fn has_passed(&self) -> bool {
        self.has_passed.get()
    }
}

impl Drop for Deadline {
    fn drop(&mut self) {
        global_scope().clear_timeout_with_handle(self.timer);
    }
}
