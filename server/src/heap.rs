//! How the system's allocator divides the server's memory.

/// glibc gives nearly every thread an arena, and what is freed in one cannot serve another. Each SQLite connection
/// is a thread, so that would double a small site's heap. No more threads can run at once than there are cores.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "a running program has no other way to set this")]
pub fn keep_an_arena_to_a_core() {
    let cores = std::thread::available_parallelism().ok().and_then(|cores| cores.get().try_into().ok());
    if let Some(cores) = cores.filter(|_| std::env::var_os("MALLOC_ARENA_MAX").is_none()) {
        // SAFETY: it takes no pointer, and is called before the server starts a thread.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, cores) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn keep_an_arena_to_a_core() {}
