//! The one GPU that a command's windows and threads share, and what happens when it or a shader fails.
//!
//! A device that fails is replaced, unless that keeps happening. A shader that fails is not run again, because it may
//! be what resets the GPU, and Windows takes a few resets in a minute as a reason to crash.

use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use wgpu::{Instance, Surface, SurfaceTarget};

use super::gpu::{Gpu, adapter};
use super::{Backend, RenderError, ShaderFault};
use crate::display::Shading;

/// No device is opened while this many have failed within `FAILURE_MEMORY`.
pub(super) const MAX_FAILURES: usize = 3;
const FAILURE_MEMORY: Duration = Duration::from_secs(60);
/// The time that a driver is given to finish its reset.
pub(super) const RESET_TIME: Duration = Duration::from_millis(500);
/// One loss may have another cause, such as waking from sleep.
const LOSSES_TO_BLAME_A_SHADER: u32 = 2;

/// What frames are for, which decides what gives way when they cannot be both right and on time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Every frame is exact, however long it takes, and a shader that fails is an error.
    Export,
    /// A coarser picture may stand in for a while, and a shader that fails is left out with a warning.
    Window,
}

/// Why the GPU does not draw.
#[derive(Debug, thiserror::Error)]
pub(super) enum NoGpu {
    #[error("`--renderer cpu` was given")]
    NotWanted,
    #[error("there is no GPU")]
    NoHardware,
    #[error("no Vulkan, Metal or DirectX 12 driver offers a GPU")]
    NoAdapter,
    #[error("the only adapter, {0}, is emulated in software")]
    Emulated(String),
    /// It is worth asking again after [`RESET_TIME`].
    #[error("the GPU is being reset")]
    Resetting,
    #[error("the GPU failed ({0})")]
    Failed(String),
}

/// A handle to the GPU, which is opened when it is first needed. Clones share it.
#[derive(Clone)]
pub struct Graphics {
    pub(super) backend: Backend,
    pub(super) purpose: Purpose,
    warn: Arc<dyn Fn(String) + Send + Sync>,
    state: Arc<Mutex<GraphicsState>>,
}

#[derive(Default)]
struct GraphicsState {
    instance: Option<Instance>,
    gpu: Option<Arc<Gpu>>,
    has_had_gpu: bool,
    /// When each recent device failed or would not open, and why.
    failures: Vec<(Instant, String)>,
    /// By module.
    shader_faults: FxHashMap<Arc<str>, ShaderFault>,
    /// How many devices were lost while each module ran.
    shader_losses: FxHashMap<Arc<str>, u32>,
}

impl Default for Graphics {
    fn default() -> Self {
        Self::for_export(Backend::Cpu)
    }
}

impl Graphics {
    /// Its warnings go to standard error.
    pub fn for_export(backend: Backend) -> Self {
        // With standard error closed there is nobody left to tell.
        let warn = Arc::new(|message| _ = writeln!(std::io::stderr(), "warning: {message}"));
        Self { backend, purpose: Purpose::Export, warn, state: Arc::default() }
    }

    pub fn for_windows(backend: Backend, warn: impl Fn(String) + Send + Sync + 'static) -> Self {
        Self { backend, purpose: Purpose::Window, warn: Arc::new(warn), state: Arc::default() }
    }

    pub(super) fn warn(&self, message: String) {
        (self.warn)(message);
    }

    /// Gives another chance to the shaders whose failure did no harm, since a save may have changed their uniforms.
    pub fn retry_shaders(&self) {
        self.state.lock().shader_faults.retain(|_, fault| matches!(fault, ShaderFault::TooSlow | ShaderFault::Resets));
    }

    /// The GPU that is to draw in a window, and that window's surface.
    pub(super) fn gpu_for_window(
        &self,
        window: impl Into<SurfaceTarget<'static>>,
    ) -> Result<(Arc<Gpu>, Surface<'static>), NoGpu> {
        self.check_wanted()?;
        let state = &mut *self.state();
        let surface = state.instance.get_or_insert_with(adapter::instance).create_surface(window);
        let surface = surface.map_err(|error| NoGpu::Failed(error.to_string()))?;
        Ok((state.open(Some(&surface), self.backend == Backend::Gpu)?, surface))
    }

    /// The GPU that is to draw into memory.
    pub(super) fn gpu_for_drawing(&self) -> Result<Arc<Gpu>, NoGpu> {
        self.check_wanted()?;
        self.wait_for_gpu(self.backend == Backend::Gpu)
    }

    /// Any adapter will do, whatever draws the rest.
    pub(super) fn gpu_for_shaders(&self) -> Result<Arc<Gpu>, ShaderFault> {
        self.wait_for_gpu(true).map_err(|reason| match reason {
            NoGpu::Failed(cause) => ShaderFault::Failed(cause),
            _ => ShaderFault::NoAdapter,
        })
    }

    /// Lets the CPU draw in the GPU's place, unless `--renderer gpu` forbids that. A talk that has begun goes on.
    /// Returns what to say of the choice.
    pub(super) fn accept_cpu(&self, reason: &NoGpu) -> Result<String, RenderError> {
        let has_begun = self.purpose == Purpose::Window && self.state.lock().has_had_gpu;
        let is_forbidden = self.backend == Backend::Gpu && !has_begun;
        match reason {
            NoGpu::Failed(cause) if is_forbidden => return Err(RenderError::Gpu(cause.clone())),
            _ if is_forbidden => return Err(RenderError::NoGpu),
            NoGpu::Failed(_) => self.warn(format!("{reason}, so the CPU draws")),
            _ => {}
        }
        Ok(format!("the CPU, because {reason}"))
    }

    /// Runs a shader, unless it has failed before. `None` if it is to be left out of the picture.
    pub(super) fn try_shader<T>(
        &self,
        shading: &Shading,
        run: impl FnOnce() -> Result<T, ShaderFault>,
    ) -> Result<Option<T>, RenderError> {
        match self.check_shader(shading).and_then(|()| run()) {
            Ok(made) => Ok(Some(made)),
            Err(fault) => self.shader_failed(shading, fault).map(|()| None),
        }
    }

    pub(super) fn check_shader(&self, shading: &Shading) -> Result<(), ShaderFault> {
        self.state().shader_faults.get(&shading.module).cloned().map_or(Ok(()), Err)
    }

    /// Keeps the shader from running again. That is an error only for an export.
    pub(super) fn shader_failed(&self, shading: &Shading, fault: ShaderFault) -> Result<(), RenderError> {
        self.record_fault(&mut self.state.lock(), shading, &fault);
        match self.purpose {
            Purpose::Export => Err(RenderError::Shader { file: shading.file.clone(), fault }),
            Purpose::Window => Ok(()),
        }
    }

    fn record_fault(&self, state: &mut GraphicsState, shading: &Shading, fault: &ShaderFault) {
        let is_new = state.shader_faults.insert(shading.module.clone(), fault.clone()).is_none();
        if is_new && self.purpose == Purpose::Window {
            self.warn(format!("the shader `{}` is left out: it {fault}", shading.file));
        }
    }

    fn check_wanted(&self) -> Result<(), NoGpu> {
        match self.backend {
            Backend::Cpu => Err(NoGpu::NotWanted),
            Backend::Auto if !adapter::may_have_hardware() => Err(NoGpu::NoHardware),
            Backend::Auto | Backend::Gpu => Ok(()),
        }
    }

    fn wait_for_gpu(&self, may_be_emulated: bool) -> Result<Arc<Gpu>, NoGpu> {
        loop {
            let opened = self.state().open(None, may_be_emulated);
            match opened {
                Err(NoGpu::Resetting) => std::thread::sleep(RESET_TIME),
                opened => return opened,
            }
        }
    }

    /// Locks the state, first letting go of the device if that has failed and blaming the shaders that it was running.
    fn state(&self) -> parking_lot::MutexGuard<'_, GraphicsState> {
        let mut state = self.state.lock();
        let Some(gpu) = state.gpu.take_if(|gpu| gpu.device.check().is_err()) else { return state };
        state.instance = None;
        let suspects = gpu.shaders.lock().unfinished();
        if gpu.device.is_hung() && !suspects.is_empty() {
            suspects.iter().for_each(|shading| self.record_fault(&mut state, shading, &ShaderFault::TooSlow));
            return state;
        }
        let cause = gpu.device.fault().unwrap_or_default().to_owned();
        self.warn(format!("the GPU failed ({cause})"));
        state.failures.push((Instant::now(), cause));
        for shading in suspects {
            let losses = state.shader_losses.entry(shading.module.clone()).or_default();
            *losses += 1;
            if *losses >= LOSSES_TO_BLAME_A_SHADER {
                self.record_fault(&mut state, &shading, &ShaderFault::Resets);
            }
        }
        state
    }
}

impl GraphicsState {
    fn open(&mut self, surface: Option<&Surface<'_>>, may_be_emulated: bool) -> Result<Arc<Gpu>, NoGpu> {
        let check = |adapter: &wgpu::Adapter| match may_be_emulated || !adapter::is_emulated(adapter) {
            true => Ok(()),
            false => Err(NoGpu::Emulated(adapter::describe(adapter))),
        };
        if let Some(gpu) = &self.gpu {
            return check(&gpu.adapter).map(|()| gpu.clone());
        }
        self.failures.retain(|(when, _)| when.elapsed() < FAILURE_MEMORY);
        if let Some((_, cause)) = self.failures.get(MAX_FAILURES - 1) {
            return Err(NoGpu::Failed(cause.clone()));
        }
        let found = adapter::find(self.instance.get_or_insert_with(adapter::instance), surface);
        let opened = found.ok_or(NoGpu::NoAdapter).and_then(|adapter| {
            check(&adapter)?;
            Gpu::open(adapter).map_err(NoGpu::Failed)
        });
        match opened {
            Ok(gpu) => {
                self.has_had_gpu = true;
                Ok(self.gpu.insert(Arc::new(gpu)).clone())
            }
            // A driver offers nothing for a moment after a reset.
            Err(_) if let Some((_, cause)) = self.failures.last() => {
                self.failures.push((Instant::now(), cause.clone()));
                self.instance = None;
                Err(NoGpu::Resetting)
            }
            Err(reason) => Err(reason),
        }
    }
}
