//! Preloaded into one program, this takes inotify from it alone. `INOTIFY` says how: `no-instances` and `no-watches`
//! are the two limits, and `silent` accepts a watch and never reports anything, as a network folder does.

use std::ffi::{c_char, c_int, c_uint};
use std::sync::atomic::{AtomicI32, Ordering};

const EMFILE: c_int = 24;
const ENOSPC: c_int = 28;

extern "C" {
    fn __errno_location() -> *mut c_int;
    fn eventfd(value: c_uint, flags: c_int) -> c_int;
}

fn refusal(mode: &str, error: c_int) -> Option<c_int> {
    (std::env::var("INOTIFY").as_deref() == Ok(mode)).then(|| {
        unsafe { *__errno_location() = error };
        -1
    })
}

/// Gives a descriptor that never has anything to read. eventfd's flags have the same values as inotify's.
#[no_mangle]
extern "C" fn inotify_init1(flags: c_int) -> c_int {
    refusal("no-instances", EMFILE).unwrap_or_else(|| unsafe { eventfd(0, flags) })
}

#[no_mangle]
extern "C" fn inotify_add_watch(_: c_int, _: *const c_char, _: u32) -> c_int {
    static NEXT: AtomicI32 = AtomicI32::new(1);
    refusal("no-watches", ENOSPC).unwrap_or_else(|| NEXT.fetch_add(1, Ordering::Relaxed))
}
