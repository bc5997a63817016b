# The look of the story. Change a colour here, and every slide follows.
background: "linear-gradient(160deg, #0b1120, #1e1b4b)"
foreground: "#f8fafc"

vars:
  accent: "#38bdf8"
  second: "#a78bfa"
  third: "#f472b6"
  muted: "#94a3b8"
  panel: "#ffffff12"
  glow: "linear-gradient(135deg, #38bdf8, #a78bfa 55%, #f472b6)"
  rise: {tween: 900ms, easing: expo-out}

# What a type gets where a sprite does not say otherwise.
defaults:
  text: {fontSize: 32}

# Sets of fields. A sprite takes one in with `style: heading`.
styles:
  headline: {fontSize: 88, weight: 800, letterSpacing: -2, anchor: left, x: 100}
  heading: {fontSize: 56, weight: 700, letterSpacing: -1, anchor: left, x: 100, y: 130}
  caption: {color: $muted, anchor: left, x: 100}
