//! Which window goes on which monitor.

use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;

use super::PlayerError;

/// What the speaker asked for.
#[derive(Clone, Debug, Default)]
pub struct MonitorOptions {
    /// The audience's monitor: its name, or its number from 1.
    pub monitor: Option<String>,
    /// Whether there is a presenter's window. By default that takes a second monitor.
    pub presenter: Option<bool>,
    pub is_windowed: bool,
    pub is_swapped: bool,
}

/// Indices of monitors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MonitorChoice {
    pub audience: usize,
    /// `None` if there is no monitor to spare.
    pub presenter: Option<usize>,
}

/// The monitors that are plugged in.
#[derive(Default, PartialEq)]
pub struct Monitors {
    pub monitors: Vec<MonitorHandle>,
    names: Vec<String>,
    /// Each one's position and size.
    places: Vec<[i64; 4]>,
    primary: Option<usize>,
}

impl Monitors {
    pub fn of(events: &ActiveEventLoop) -> Self {
        let (mut monitors, primary) = (Self::default(), events.primary_monitor());
        for monitor in events.available_monitors() {
            let (corner, size) = (monitor.position(), monitor.size());
            monitors.primary =
                monitors.primary.or((primary.as_ref() == Some(&monitor)).then_some(monitors.names.len()));
            monitors.names.push(monitor.name().unwrap_or_default());
            monitors.places.push([corner.x.into(), corner.y.into(), size.width.into(), size.height.into()]);
            monitors.monitors.push(monitor);
        }
        monitors
    }

    fn find(&self, wanted: &str) -> Option<usize> {
        let numbered = wanted.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let named = self.names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
        named.or(numbered.filter(|index| *index < self.names.len()))
    }

    pub fn check(&self, options: &MonitorOptions) -> Result<(), PlayerError> {
        let Some(wanted) = options.monitor.clone().filter(|wanted| self.find(wanted).is_none()) else { return Ok(()) };
        let line = |((name, [.., width, height]), number): ((&String, &[i64; 4]), usize)| {
            format!("\n  {number}  {name}  {width}x{height}")
        };
        Err(PlayerError::NoSuchMonitor {
            wanted,
            known: self.names.iter().zip(&self.places).zip(1..).map(line).collect(),
        })
    }

    /// The speaker sits at the primary monitor, which is the laptop's own where the system does not say.
    pub fn choose(&self, options: &MonitorOptions) -> MonitorChoice {
        let is_built_in = |name: &String| ["eDP", "LVDS", "DSI"].iter().any(|start| name.starts_with(start));
        let speaker = self.primary.or_else(|| self.names.iter().position(is_built_in)).unwrap_or(0);
        // A mirror of a monitor is no second one.
        let apart_from = |taken: usize| {
            let is_apart = |index: &usize| self.places[*index][..2] != self.places[taken][..2];
            std::iter::once(speaker)
                .chain(0..self.places.len())
                .filter(|index| *index < self.places.len())
                .find(is_apart)
        };
        let wanted = options.monitor.as_ref().and_then(|wanted| self.find(wanted));
        let audience = wanted.or_else(|| apart_from(speaker)).unwrap_or(speaker);
        match apart_from(audience) {
            Some(other) if options.is_swapped => MonitorChoice { audience: other, presenter: Some(audience) },
            presenter => MonitorChoice { audience, presenter },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Monitors by their names and left edges.
    fn monitors(monitors: &[(&str, i64)], primary: Option<usize>) -> Monitors {
        let (names, places) = monitors.iter().map(|(name, left)| (name.to_string(), [*left, 0, 1920, 1080])).unzip();
        Monitors { monitors: Vec::new(), names, places, primary }
    }

    fn choice(monitors: &Monitors, monitor: Option<&str>, is_swapped: bool) -> (usize, Option<usize>) {
        let choice = monitors.choose(&MonitorOptions {
            monitor: monitor.map(str::to_owned),
            is_swapped,
            ..MonitorOptions::default()
        });
        (choice.audience, choice.presenter)
    }

    #[test]
    fn the_audience_gets_the_monitor_that_is_not_the_speakers() {
        let two = monitors(&[("HDMI-1", 1920), ("eDP-1", 0)], None);
        assert_eq!(choice(&two, None, false), (0, Some(1)));
        assert_eq!(choice(&two, None, true), (1, Some(0)));
        assert_eq!(choice(&two, Some("2"), false), (1, Some(0)));
        assert_eq!(choice(&two, Some("edp-1"), false), (1, Some(0)));
        assert_eq!(choice(&Monitors { primary: Some(0), ..two }, None, false), (1, Some(0)));
    }

    #[test]
    fn the_talk_goes_on_where_it_can_when_a_monitor_is_unplugged() {
        assert_eq!(choice(&monitors(&[("eDP-1", 0)], Some(0)), Some("HDMI-1"), true), (0, None));
        assert_eq!(choice(&monitors(&[], None), Some("1"), false), (0, None));
    }

    #[test]
    fn notes_never_go_to_a_mirror_of_the_audiences_monitor() {
        assert_eq!(choice(&monitors(&[("eDP-1", 0), ("HDMI-1", 0)], Some(0)), None, false), (0, None));
    }

    #[test]
    fn an_unknown_monitor_is_answered_with_the_known_ones() {
        let options = MonitorOptions { monitor: Some("3".into()), ..MonitorOptions::default() };
        let error = monitors(&[("eDP-1", 0), ("DP-2", 1920)], None).check(&options).unwrap_err();
        assert!(error.to_string().ends_with("\n  1  eDP-1  1920x1080\n  2  DP-2  1920x1080"), "{error}");
    }
}
