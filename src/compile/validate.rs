//! The faults that show only in a sprite as a whole, found after an action has written to it.

use rustc_hash::FxHashMap;

use super::Compiler;
use super::scope::Scope;
use crate::geometry::contour_count;
use crate::source::{Code, Diagnostic, Result, Span, suggest};
use crate::sprite::common::{H, W};
use crate::sprite::layer::{CLIP, MASK};
use crate::sprite::shape::{DASH, TRIM, TRIM_MODE, TrimWay, path};
use crate::timeline::InstanceId;
use crate::value::{FromValue, PathData, Prop, Target, Value};

type Written = (InstanceId, &'static Prop, Span);

impl Compiler {
    pub fn validate(&mut self, scope: &Scope) {
        let mut written = std::mem::take(&mut self.transaction.written);
        written.sort_by_key(|written| written.0);
        let scopes: FxHashMap<_, _> = std::mem::take(&mut self.transaction.scopes).into_iter().collect();
        let mut found: Vec<_> = self.find_cycle(&written).into_iter().collect();
        for writes in written.chunk_by(|a, b| a.0 == b.0) {
            let id = writes[0].0;
            let errors =
                [self.check_trim(id, writes), self.check_stencils(id, writes)].into_iter().filter_map(Result::err);
            found.extend(errors.chain(self.check_picture(id, writes)).map(|diagnostic| (id, diagnostic)));
        }
        for (id, diagnostic) in found {
            self.transaction.has_failed |= diagnostic.is_error();
            self.report(diagnostic, scopes.get(&id).unwrap_or(scope));
        }
        self.transaction.written = written;
    }

    fn check_trim(&self, id: InstanceId, writes: &[Written]) -> Result<()> {
        let instance = &self.timeline[id];
        if TRIM.iter().all(|prop| instance.track(prop).is_none()) {
            return Ok(());
        }
        let refuse = |code, cause: &'static Prop, message: &str, hint: &str| {
            let mode_is_way_out = ![Code::TrimDash, Code::TrimEmpty].contains(&code);
            if self.is_unsure(id, cause) || mode_is_way_out && self.unsure.contains(&(id, &TRIM_MODE)) {
                return Err(Diagnostic::consequence());
            }
            let written = writes
                .iter()
                .find(|written| written.1 == cause)
                .or_else(|| writes.iter().find(|written| TRIM.contains(&written.1)));
            Err(Diagnostic::error(code, written.unwrap_or(&writes[0]).2, message).hint(hint))
        };
        if !matches!(instance.target(&DASH), Target::Derived | Target::Const(Value::None)) {
            return refuse(
                Code::TrimDash,
                &DASH,
                "a trimmed shape cannot be dashed",
                "draw a dashed stroke on with `reveal` instead, or give it `dash: none`",
            );
        }
        if *instance.kind != path::PATH {
            return Ok(());
        }
        let contours = match instance.target(&path::DATA) {
            Target::Const(data) => data.as_data::<PathData>().map(|data| contour_count(&data.outline.figure.body)),
            _ => None,
        };
        let is_live = !instance.target(&path::DATA).inputs().is_empty();
        let changed_at = instance.track(&path::DATA).and_then(|track| track.segments.last()).map(|last| last.action);
        let is_animated = instance.morphs.last().is_some_and(|morph| {
            morph.from == id && Some(morph.timing.action) == changed_at && morph.timing.end() > self.now.ticks
        });
        let way_out = "add `trimMode: sequential`, or `trimMode: parallel` to trim each contour by itself";
        match contours {
            Some(0) => refuse(
                Code::TrimEmpty,
                &path::DATA,
                "this path has no segment to trim",
                "give it one, as in \"M 0,0 H 100\"",
            ),
            _ if TrimWay::from_value(self.model(id, &TRIM_MODE)) != TrimWay::Single => Ok(()),
            _ if instance.is_given(&path::VIEW_BOX) => {
                refuse(Code::TrimViewbox, &path::VIEW_BOX, "a trimmed path cannot have a `viewBox`", way_out)
            }
            _ if is_live || is_animated => refuse(
                Code::TrimDynamic,
                &path::DATA,
                "a trimmed path cannot change while it plays",
                "add `trimMode: sequential` to measure it again at each change",
            ),
            Some(count @ 2..) => refuse(
                Code::TrimContours,
                &path::DATA,
                &format!("a trimmed path needs one contour, and this has {count}"),
                way_out,
            ),
            _ => Ok(()),
        }
    }

    fn check_stencils(&self, id: InstanceId, writes: &[Written]) -> Result<()> {
        for (_, prop, span) in writes.iter().filter(|written| *written.1 == *CLIP || *written.1 == *MASK) {
            let Target::Const(Value::Text(name)) = self.timeline[id].target(prop) else { continue };
            match self.names.get(id, name).map(|child| self.timeline[child].kind) {
                None if self.names.is_doubtful(id, name) => return Err(Diagnostic::consequence()),
                None => {
                    let hint = suggest(
                        name,
                        self.names.children(id).iter().map(|child| &self.timeline[*child].name),
                        "its children are",
                    );
                    return Err(Diagnostic::error(
                        Code::UnknownSprite,
                        *span,
                        format!("this layer has no child `{name}`"),
                    )
                    .hint(hint));
                }
                Some(kind) if **prop == *CLIP && kind.shape().is_none() => {
                    return Err(Diagnostic::error(
                        Code::BadValue,
                        *span,
                        format!("`{name}` is not a shape, so it cannot clip"),
                    )
                    .hint("use it as a `mask` instead"));
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    fn check_picture(&self, id: InstanceId, writes: &[Written]) -> Vec<Diagnostic> {
        let kind = self.timeline[id].kind;
        let matters = |prop: &Prop| kind.own.contains(&prop) || *prop == *W || *prop == *H;
        let (Some(check), Some(first)) =
            (kind.picture().and_then(|picture| picture.check), writes.iter().find(|written| matters(written.1)))
        else {
            return Vec::new();
        };
        let earlier = Span { end: first.2.start, ..first.2 };
        let place = |prop: &Prop| writes.iter().find(|written| written.1 == prop).map_or(earlier, |written| written.2);
        let mut found = self.with_model(id, |sprite| check(&sprite.props(), &place));
        // A warning about what an earlier action wrote was given there.
        found.retain(|fault| fault.is_error() || fault.span != earlier);
        found
    }
}
