//! A Vulkan layer that loses or hangs devices as a driver does, and logs what the program asks of them.
//!
//! - `FAULT`: `lost` or `hung`. From then on every call on that device says so.
//! - `FAULT_AT`: a call's name in the log, and which of the device's calls of that name is the first to fail: `submit 3`.
//! - `FAULT_DEVICES`: how many devices this happens to.
//! - `FAULT_LOG`: a file that gets a line for each `device`, `submit`, `wait`, `poll`, `acquire` and `present`.

use std::collections::BTreeMap;
use std::ffi::{c_char, c_void, CStr};
use std::io::Write;
use std::mem::transmute;
use std::ptr::null;
use std::sync::Mutex;
use std::time::Duration;

type Pointer = *const c_void;
type GetAddress = unsafe extern "C" fn(Pointer, *const c_char) -> Pointer;

const TIMEOUT: i32 = 2;
const DEVICE_LOST: i32 = -4;
const LOADER_INSTANCE_CREATE_INFO: u32 = 47;
const LOADER_DEVICE_CREATE_INFO: u32 = 48;

/// The start of every structure in a `pNext` chain, followed by the fields of the loader's own.
#[repr(C)]
struct Chained {
    kind: u32,
    next: *mut Chained,
    function: u32,
    link: *mut Link,
}

#[repr(C)]
struct Link {
    next: *mut Link,
    instance_address: GetAddress,
    device_address: GetAddress,
}

struct Device {
    handle: usize,
    address: GetAddress,
    number: usize,
    calls: usize,
    has_failed: bool,
}

static INSTANCE_ADDRESS: Mutex<Option<GetAddress>> = Mutex::new(None);
/// By dispatch table, which a device and its queues share.
static DEVICES: Mutex<BTreeMap<usize, Device>> = Mutex::new(BTreeMap::new());

fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

fn log(call: &str) {
    if let Ok(mut file) = std::fs::File::options().append(true).create(true).open(setting("FAULT_LOG")) {
        file.write_all(format!("{call}\n").as_bytes()).unwrap();
    }
}

/// Takes this layer's link out of the loader's chain.
unsafe fn take_link<'a>(mut info: *mut Chained, kind: u32) -> &'a Link {
    while (*info).kind != kind || (*info).function != 0 {
        info = (*info).next;
    }
    let link = &*(*info).link;
    (*info).link = link.next;
    link
}

unsafe fn with_device<T>(handle: Pointer, act: impl FnOnce(&mut Device) -> T) -> T {
    act(DEVICES.lock().unwrap().get_mut(&*handle.cast::<usize>()).unwrap())
}

/// The function of that name in the layer below.
unsafe fn below(handle: Pointer, name: &CStr) -> Pointer {
    let (address, device) = with_device(handle, |device| (device.address, device.handle));
    address(device as Pointer, name.as_ptr())
}

/// Logs a call, and says whether it fails.
unsafe fn fails(handle: Pointer, call: &str) -> bool {
    log(call);
    let (has_failed, device) = with_device(handle, |device| {
        if let Some((name, count)) = setting("FAULT_AT").split_once(' ') {
            device.calls += usize::from(name == call);
            let is_chosen = device.number <= setting("FAULT_DEVICES").parse().unwrap();
            device.has_failed |= is_chosen && device.calls >= count.parse().unwrap();
        }
        (device.has_failed, device.handle)
    });
    if has_failed {
        // The work of a lost device is over, and its memory may be freed at once.
        transmute::<Pointer, unsafe extern "C" fn(usize) -> i32>(below(handle, c"vkDeviceWaitIdle"))(device);
    }
    has_failed
}

unsafe extern "C" fn create_instance(info: *mut Chained, allocator: Pointer, instance: Pointer) -> i32 {
    let address = take_link(info, LOADER_INSTANCE_CREATE_INFO).instance_address;
    *INSTANCE_ADDRESS.lock().unwrap() = Some(address);
    let create: unsafe extern "C" fn(*mut Chained, Pointer, Pointer) -> i32 =
        transmute(address(null(), c"vkCreateInstance".as_ptr()));
    create(info, allocator, instance)
}

unsafe extern "C" fn create_device(
    adapter: Pointer,
    info: *mut Chained,
    allocator: Pointer,
    device: *mut Pointer,
) -> i32 {
    log("device");
    let link = take_link(info, LOADER_DEVICE_CREATE_INFO);
    let create: unsafe extern "C" fn(Pointer, *mut Chained, Pointer, *mut Pointer) -> i32 =
        transmute((link.instance_address)(null(), c"vkCreateDevice".as_ptr()));
    let result = create(adapter, info, allocator, device);
    if result == 0 {
        // The loader unloads the layer with each instance, so only the log remembers earlier devices.
        let number = std::fs::read_to_string(setting("FAULT_LOG")).unwrap().matches("device").count();
        let made =
            Device { handle: *device as usize, address: link.device_address, number, calls: 0, has_failed: false };
        DEVICES.lock().unwrap().insert(*(*device).cast::<usize>(), made);
    }
    result
}

/// For each function: its name in the log, its arguments after the device or queue, and its answer on a hung device.
macro_rules! intercept {
    ($($name:literal $call:literal ($($argument:ident: $type:ty),*) => $when_hung:expr;)*) => {
        fn interceptor(name: &CStr) -> Option<Pointer> {
            $(if name == $name {
                unsafe extern "C" fn function(handle: Pointer, $($argument: $type),*) -> i32 {
                    if fails(handle, $call) {
                        return if setting("FAULT") == "hung" { $when_hung } else { DEVICE_LOST };
                    }
                    transmute::<Pointer, unsafe extern "C" fn(Pointer, $($type),*) -> i32>(below(handle, $name))(handle, $($argument),*)
                }
                return Some(function as Pointer);
            })*
            None
        }
    };
}

fn time_out(nanoseconds: u64) -> i32 {
    std::thread::sleep(Duration::from_nanos(nanoseconds));
    TIMEOUT
}

intercept! {
    c"vkQueueSubmit" "submit" (count: u32, submits: Pointer, fence: u64) => 0;
    c"vkQueuePresentKHR" "present" (info: Pointer) => 0;
    c"vkAcquireNextImageKHR" "acquire" (chain: u64, limit: u64, signal: u64, fence: u64, index: Pointer) => time_out(limit);
    c"vkGetSemaphoreCounterValue" "poll" (semaphore: u64, value: *mut u64) => { *value = 0; 0 };
    c"vkWaitSemaphores" "wait" (info: Pointer, limit: u64) => time_out(limit);
    c"vkQueueWaitIdle" "idle" () => time_out(u64::MAX);
    c"vkDeviceWaitIdle" "idle" () => time_out(u64::MAX);
}

#[no_mangle]
unsafe extern "C" fn layer_device_address(device: Pointer, name: *const c_char) -> Pointer {
    let name = CStr::from_ptr(name);
    let own = if name == c"vkGetDeviceProcAddr" { Some(layer_device_address as Pointer) } else { interceptor(name) };
    own.unwrap_or_else(|| below(device, name))
}

#[no_mangle]
unsafe extern "C" fn layer_instance_address(instance: Pointer, name: *const c_char) -> Pointer {
    match CStr::from_ptr(name).to_bytes() {
        b"vkGetInstanceProcAddr" => layer_instance_address as Pointer,
        b"vkGetDeviceProcAddr" => layer_device_address as Pointer,
        b"vkCreateInstance" => create_instance as Pointer,
        b"vkCreateDevice" => create_device as Pointer,
        _ => {
            let address = *INSTANCE_ADDRESS.lock().unwrap();
            address.map_or(null(), |address| address(instance, name))
        }
    }
}
