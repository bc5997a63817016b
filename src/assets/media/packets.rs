//! The packets that `ffprobe` lists, summed up as they are read. A recording of some hours has a million of them.

use rustc_hash::FxHashMap;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// By the index of the stream.
#[derive(Default)]
pub(super) struct PacketsByStream(pub FxHashMap<usize, StreamPackets>);

/// The packets of a stream that are played, from the first that can be decoded by itself. Times are in the stream's units.
#[derive(Default)]
pub(super) struct StreamPackets {
    /// In the order in which they are stored.
    pub timestamps: Vec<i64>,
    /// Of the one that ends last.
    pub end: Option<i64>,
    /// Whether some are decoded only for the sake of later ones, as after trimming a clip without encoding it again.
    pub has_edits: bool,
    has_key_frame: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Packet {
    stream_index: usize,
    pts: Option<i64>,
    dts: Option<i64>,
    duration: i64,
    flags: String,
}

impl StreamPackets {
    fn add(&mut self, packet: &Packet) {
        let is_discarded = packet.flags.contains('D');
        self.has_edits |= is_discarded;
        self.has_key_frame |= packet.flags.contains('K');
        if let Some(timestamp) = packet.pts.or(packet.dts).filter(|_| self.has_key_frame && !is_discarded) {
            self.timestamps.push(timestamp);
            self.end = self.end.max(Some(timestamp.saturating_add(packet.duration)));
        }
    }
}

impl<'de> Deserialize<'de> for PacketsByStream {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for PacketsByStream {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a list of packets")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(packet) = list.next_element::<Packet>()? {
            self.0.entry(packet.stream_index).or_default().add(&packet);
        }
        Ok(self)
    }
}
