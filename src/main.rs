/// Frames make many small allocations on one thread and free them on another, which the system's allocator does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Mesa's layer for choosing among GPUs tries to reach Wayland, whose library prints an error where there is no
    // runtime folder, as under cron, ssh or in a container. Unless it has been asked to choose, it can be left out.
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_os = "macos")))
        && !["XDG_RUNTIME_DIR", "DRI_PRIME", "MESA_VK_DEVICE_SELECT"].into_iter().any(is_set)
    {
        // SAFETY: no other thread exists yet that could read the environment. The layer has no other switch.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    segue::cli::run()
}
