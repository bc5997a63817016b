//! The libraries in `tests/shims/`, which make the system fail for one program.
#![cfg(target_os = "linux")]

use std::process::Command;
use std::sync::LazyLock;

use serde_json::json;

use crate::support::Folder;

pub static INOTIFY: LazyLock<String> = LazyLock::new(|| build("inotify"));
static VULKAN_LAYER: LazyLock<String> = LazyLock::new(|| build("vulkan_layer"));

/// Returns the library's path.
fn build(name: &str) -> String {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (draft, library) = (folder.path().join("draft.so"), format!("{}/{name}.so", env!("CARGO_TARGET_TMPDIR")));
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2021", "--crate-type=cdylib", "-Dwarnings", "-Cstrip=symbols", "-o"]).arg(&draft);
    assert!(rustc.arg(format!("{}/tests/shims/{name}.rs", env!("CARGO_MANIFEST_DIR"))).status().unwrap().success());
    // Another run of the tests may be using the earlier one.
    std::fs::rename(draft, &library).unwrap();
    library
}

/// The Vulkan layer, set up in a folder.
pub struct FaultLayer<'a> {
    folder: &'a Folder,
    variables: Vec<(&'static str, String)>,
}

impl<'a> FaultLayer<'a> {
    /// It only counts calls.
    pub fn harmless(folder: &'a Folder) -> Self {
        Self::new(folder, "", "", 0)
    }

    pub fn new(folder: &'a Folder, fault: &str, at: &str, devices: usize) -> Self {
        let layer = json!({
            "name": "VK_LAYER_SEGUE_fault", "type": "GLOBAL", "library_path": *VULKAN_LAYER,
            "api_version": "1.3.0", "implementation_version": "1", "description": "Makes devices fail",
            "functions": {"vkGetInstanceProcAddr": "layer_instance_address", "vkGetDeviceProcAddr": "layer_device_address"},
        });
        folder.bytes("layer/fault.json", json!({"file_format_version": "1.0.0", "layer": layer}).to_string());
        let path = |name| folder.path(name).display().to_string();
        let variables = vec![
            ("VK_LAYER_PATH", path("layer")),
            ("VK_INSTANCE_LAYERS", "VK_LAYER_SEGUE_fault".to_owned()),
            ("FAULT", fault.to_owned()),
            ("FAULT_AT", at.to_owned()),
            ("FAULT_DEVICES", devices.to_string()),
            ("FAULT_LOG", path("layer/log")),
        ];
        let layer = Self { folder, variables };
        layer.clear_log();
        layer
    }

    pub fn variables(&self) -> Vec<(&str, &str)> {
        self.variables.iter().map(|(name, value)| (*name, value.as_str())).collect()
    }

    pub fn clear_log(&self) {
        self.folder.bytes("layer/log", "");
    }

    pub fn count(&self, call: &str) -> usize {
        std::fs::read_to_string(self.folder.path("layer/log")).unwrap().lines().filter(|line| *line == call).count()
    }
}
