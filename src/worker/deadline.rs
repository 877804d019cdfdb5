//! For waiting on what may never come.

use std::{cell::Cell, rc::Rc};

use wasm_bindgen::prelude::*;

use crate::{scope, wake_up};

/// Work resumes when it passes.
pub struct Deadline {
    has_passed: Rc<Cell<bool>>,
    timer: i32,
    _on_passing: Closure<dyn Fn()>,
}

impl Deadline {
    pub fn after(millis: i32) -> Self {
        let has_passed = Rc::<Cell<bool>>::default();
        let flag = has_passed.clone();
        let on_passing = Closure::new(move || {
            flag.set(true);
            wake_up::soon();
        });
        let timer =
            scope().set_timeout_with_callback_and_timeout_and_arguments_0(on_passing.as_ref().unchecked_ref(), millis);
        Self { has_passed, timer: timer.unwrap_throw(), _on_passing: on_passing }
    }

    pub fn has_passed(&self) -> bool {
        self.has_passed.get()
    }
}

impl Drop for Deadline {
    fn drop(&mut self) {
        scope().clear_timeout_with_handle(self.timer);
    }
}
